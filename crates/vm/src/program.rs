//! The code of a script and its classes, with operands worked out beforehand.

use crate::{Halt, Heap, ObjectId, Symbol, Value, scalar};
use bytewright_gs2::bytecode::{Module, Op};
use rustc_hash::FxHashMap;

/// Stands for an instruction whose operand is unusable. Like [`END`], it is no file's opcode.
const MALFORMED: Op = Op(Op::LIMIT);
/// Follows the last instruction of each unit.
pub(crate) const END: Op = Op(Op::LIMIT + 1);
const SLOTS: i32 = 1024;

/// A script or a class, numbered from 0 in the order of loading.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct UnitId(pub u32);

/// A function, or the top-level code of a unit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct FunctionId(u32);

#[derive(Clone, Copy)]
pub(crate) struct Instruction {
    pub(crate) op: Op,
    /// A target, a slot, a mode, or an index into the constants or the names.
    pub(crate) operand: u32,
}

pub(crate) struct Function {
    pub(crate) unit: UnitId,
    /// The top-level code has none.
    pub(crate) name: Option<Symbol>,
    pub(crate) entry: usize,
}

/// All the code that is loaded.
#[derive(Default)]
pub struct Program {
    pub(crate) code: Vec<Instruction>,
    pub(crate) constants: Vec<Value>,
    pub(crate) names: Vec<Symbol>,
    functions: Vec<Function>,
    top_levels: Vec<FunctionId>,
    by_name: FxHashMap<(UnitId, Symbol), FunctionId>,
    /// `function Button.onAction` is found by both its names.
    by_owner: FxHashMap<(Symbol, Symbol), FunctionId>,
    lambdas: FxHashMap<(UnitId, Symbol), FunctionId>,
}

impl Program {
    /// Adds a unit. Faults in its code show only when they are reached.
    pub fn load(&mut self, module: &Module<'_>, heap: &mut Heap) -> Result<UnitId, Halt> {
        let (unit, start) = (UnitId(self.top_levels.len() as u32), self.code.len());
        // Many instructions may share one long string.
        let mut operands = FxHashMap::default();
        for (index, instruction) in module.code.iter().enumerate() {
            let op = instruction.op;
            let operand = match (op, module.string_of(index)) {
                (Op::STRING | Op::NAME, None) => None,
                (Op::STRING | Op::NAME, Some(text)) => {
                    let key = (op, text.as_ptr());
                    Some(match operands.get(&key) {
                        Some(&known) => known,
                        None => *(operands.entry(key)).or_insert(self.add_string(op, text, heap)?),
                    })
                }
                (Op::NUMBER, _) => (module.number_text(index))
                    .map(|text| scalar::leading_number(text).unwrap_or(-1.0))
                    .or(instruction.integer().map(f64::from))
                    .map(|number| push(&mut self.constants, Value::Number(number))),
                (Op::STORE_SLOT | Op::LOAD_SLOT, _) => (instruction.integer())
                    .filter(|slot| (0..SLOTS).contains(slot))
                    .map(i32::cast_unsigned),
                _ if op.is_jump() => (instruction.target())
                    .filter(|&target| target <= module.code.len())
                    .map(|target| (start + target) as u32),
                _ => Some(instruction.integer().unwrap_or(0).cast_unsigned()),
            };
            self.code.push(Instruction {
                op: if operand.is_some() { op } else { MALFORMED },
                operand: operand.unwrap_or(0),
            });
        }
        self.code.push(Instruction {
            op: END,
            operand: 0,
        });
        let top_level = self.add_function(unit, None, start);
        self.top_levels.push(top_level);
        let mut functions = module.functions.clone();
        // Of two functions with one name, the first in the code counts.
        functions.sort_by_key(|function| function.entry);
        for function in functions {
            let entry = start + module.code.len().min(function.entry as usize);
            // The reference lists `universe.f` as `f,universe.f`.
            for name in function.name.splitn(2, |&byte| byte == b',') {
                self.declare(unit, name, entry, heap);
            }
        }
        Ok(unit)
    }

    fn add_string(&mut self, op: Op, text: &[u8], heap: &mut Heap) -> Result<u32, Halt> {
        Ok(match op {
            Op::NAME => push(&mut self.names, heap.symbols.intern(text)),
            _ => push(&mut self.constants, heap.new_text(text)?),
        })
    }

    fn add_function(&mut self, unit: UnitId, name: Option<Symbol>, entry: usize) -> FunctionId {
        FunctionId(push(&mut self.functions, Function { unit, name, entry }))
    }

    fn declare(&mut self, unit: UnitId, name: &[u8], entry: usize, heap: &mut Heap) {
        let name = name.strip_prefix(b"public.").unwrap_or(name);
        let symbol = heap.symbols.intern(name);
        let function = self.add_function(unit, Some(symbol), entry);
        self.by_name.entry((unit, symbol)).or_insert(function);
        if let Some(dot) = memchr::memrchr(b'.', name) {
            let [owner, own] = [&name[..dot], &name[dot + 1..]].map(|it| heap.symbols.intern(it));
            self.by_owner.entry((owner, own)).or_insert(function);
        } else if name.starts_with(b"function_") {
            self.lambdas.entry((unit, symbol)).or_insert(function);
        }
    }

    /// Lets `class::f()` reach each function of a unit.
    pub(crate) fn qualify(&mut self, unit: UnitId, class: &[u8], heap: &mut Heap) {
        for index in self.top_level(unit).0..self.functions.len() as u32 {
            if let Some(name) = self.functions[index as usize].name {
                let qualified = [class, b"::", heap.symbols.spelling(name)].concat();
                let key = (unit, heap.symbols.intern(&qualified));
                self.by_name.entry(key).or_insert(FunctionId(index));
            }
        }
    }

    /// The code of a unit that lies outside its functions.
    pub fn top_level(&self, unit: UnitId) -> FunctionId {
        self.top_levels[unit.0 as usize]
    }

    /// The function of this name in a unit.
    #[inline]
    pub fn find(&self, unit: UnitId, name: Symbol) -> Option<FunctionId> {
        self.by_name.get(&(unit, name)).copied()
    }

    /// The function of this name in an object's script, or else in its classes.
    #[inline]
    pub(crate) fn method(&self, heap: &Heap, owner: ObjectId, name: Symbol) -> Option<FunctionId> {
        let units = &heap.object(owner).units;
        heap.charge(units.len());
        units.iter().find_map(|&unit| self.find(unit, name))
    }

    pub(crate) fn declared_for(&self, owner: Symbol, name: Symbol) -> Option<FunctionId> {
        self.by_owner.get(&(owner, name)).copied()
    }

    pub(crate) fn lambda(&self, within: FunctionId, name: Symbol) -> Option<FunctionId> {
        let unit = self.function(within).unit;
        self.lambdas.get(&(unit, name)).copied()
    }

    #[inline]
    pub(crate) fn function(&self, id: FunctionId) -> &Function {
        &self.functions[id.0 as usize]
    }
}

fn push<T>(list: &mut Vec<T>, item: T) -> u32 {
    list.push(item);
    list.len() as u32 - 1
}

//! What the machine asks of its surroundings.

use crate::{FunctionId, Halt, Heap, ObjectId, Program, Symbol, TextId, Value};

/// A call of a function that the script lacks.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    /// The object before the dot, or else that of an enclosing `with`.
    pub receiver: Option<ObjectId>,
    /// Whether the call has an object before a dot.
    pub is_method: bool,
    /// The object whose code makes the call.
    pub caller: ObjectId,
    /// The function's name.
    pub name: Symbol,
    /// Its arguments, first to last.
    pub arguments: &'a [Value],
}

/// Everything that is not the language.
pub trait Host {
    /// The most decimals in the text of a number.
    const DECIMALS: usize = 9;

    /// Answers a call. It may load more code.
    fn call(
        &mut self,
        call: Call<'_>,
        heap: &mut Heap,
        program: &mut Program,
    ) -> Result<Value, Halt>;

    /// Says whether a `sleep` suspends the script.
    fn sleep(&mut self, seconds: f64, heap: &Heap) -> bool;

    /// A number from `a` towards `b`.
    fn random(&mut self, a: f64, b: f64) -> f64;

    /// Hears of a `new`.
    fn construct(&mut self, class: TextId, name: Symbol, heap: &mut Heap) -> Result<(), Halt>;

    /// The value of a variable that the script has not set.
    fn unset(&mut self, name: Symbol, heap: &mut Heap) -> Result<Value, Halt>;

    /// The elements of such a variable, when it is used as an object.
    fn unset_items(&mut self, _name: Symbol, _heap: &mut Heap) -> Result<Vec<Value>, Halt> {
        Ok(Vec::new())
    }

    /// Whether `with` takes a text or number that names no object of the script for one of the host's.
    fn has_objects(&self) -> bool {
        false
    }

    /// The result of `_(text)`.
    fn translate(&mut self, text: Value, _heap: &mut Heap) -> Result<Value, Halt> {
        Ok(text)
    }

    /// Hears that an anonymous function was evaluated.
    fn lambda(&mut self, _function: FunctionId) {}

    /// Names each value that the host keeps from one instruction to another.
    fn roots(&self, _keep: &mut dyn FnMut(Value)) {}

    /// The bytes that the host holds for the script.
    fn size(&self) -> usize {
        0
    }
}

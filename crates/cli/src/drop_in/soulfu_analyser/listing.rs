//! The original analyser's listing, to the byte, quirks of layout included.

use bytewright_soulfu::bytecode::{
    Function, Instruction, Module, Operand, SLOT_NAMES, Variable, Width,
};
use std::io::{self, Write};
use std::path::Path;

pub(super) fn of(path: &Path, module: &Module<'_>) -> Vec<u8> {
    let mut listing = Vec::new();
    // Writing to memory cannot fail.
    let _ = tables(&mut listing, path, module).and_then(|()| code(&mut listing, module));
    listing
}

fn tables(out: &mut Vec<u8>, path: &Path, module: &Module<'_>) -> io::Result<()> {
    out.extend([b"File ", path.as_os_str().as_encoded_bytes()].concat());
    writeln!(out, ", loaded {} bytes.", module.bytes.len())?;

    match module.fast_functions().next() {
        None => writeln!(
            out,
            "No fast functions filled in. The file not functionized."
        )?,
        Some(_) => writeln!(out, "Fast functions:")?,
    }
    for (slot, offset) in module.fast_functions() {
        writeln!(out, "  {offset:04x} {}()", SLOT_NAMES[slot])?;
    }

    match module.functions.len() {
        0 => writeln!(out, "No functions imported.")?,
        count => writeln!(out, "{count} function(s):")?,
    }
    module
        .functions
        .iter()
        .try_for_each(|function| signature(out, function))?;

    match module.strings.len() {
        0 => writeln!(out, "No strings defined.")?,
        count => writeln!(out, "{count} string(s):")?,
    }
    module
        .strings
        .iter()
        .for_each(|string| out.extend([b"  ", string.text, b"\n"].concat()));
    Ok(())
}

fn signature(out: &mut Vec<u8>, function: &Function<'_>) -> io::Result<()> {
    let type_name = |letter: &u8| match letter {
        b'I' => "int",
        b'F' => "float",
        _ => "WRONG_TYPE",
    };
    let (result, parameters) = function.signature.split_first().unwrap_or((&0, &[]));
    write!(out, "  {:04x} {} ", function.offset, type_name(result))?;
    out.extend(function.name);
    writeln!(
        out,
        "({})",
        parameters
            .iter()
            .map(type_name)
            .collect::<Vec<_>>()
            .join(", ")
    )
}

fn code(out: &mut Vec<u8>, module: &Module<'_>) -> io::Result<()> {
    let mut entries: Vec<_> = module.functions.iter().collect();
    entries.sort_by_key(|function| function.offset);
    let mut entries = entries.into_iter().peekable();
    for instruction in &module.instructions {
        while let Some(function) = entries.next_if(|function| function.offset <= instruction.offset)
        {
            if function.offset == instruction.offset {
                out.extend([b"\n", function.name, b":\n"].concat());
            }
        }
        let bytes = module.bytes_of(instruction);
        write!(
            out,
            "{:04x}:  {:10}  ",
            instruction.offset,
            hex(instruction, bytes)
        )?;
        text(out, instruction, bytes)?;
        out.push(b'\n');
    }
    Ok(())
}

fn hex(instruction: &Instruction<'_>, bytes: &[u8]) -> String {
    let digits = |bytes: &[u8]| {
        bytes
            .iter()
            .map(|byte| format!("{byte:02x}"))
            .collect::<String>()
    };
    match instruction.operand {
        Operand::Call(_) => digits(&bytes[..1]) + "..",
        // The original shows the first byte of a variable push twice.
        Operand::Variable(_) if instruction.op.mnemonic() == "PUSH" => {
            digits(&bytes[..1]) + &digits(bytes)
        }
        _ => digits(bytes),
    }
}

fn text(out: &mut Vec<u8>, instruction: &Instruction<'_>, bytes: &[u8]) -> io::Result<()> {
    match bytes[0] {
        0xE7 => return write!(out, "PUSH STRING (?)"),
        0xEA.. => return write!(out, "PUSH INVALID"),
        _ => out.extend(instruction.op.mnemonic().bytes()),
    }
    match instruction.operand {
        Operand::None => Ok(()),
        Operand::Variable(Variable::Int(slot)) => write!(out, " I{slot:02}"),
        Operand::Variable(Variable::Float(slot)) => write!(out, " F{slot:02}"),
        Operand::Variable(Variable::Property { base, index }) => {
            write!(out, " [I{base:02}].{index}")
        }
        Operand::BadTarget(_) => write!(out, " ERR"),
        Operand::Jump(target) => write!(out, " {target:04x}"),
        Operand::Call(call) => {
            call.words
                .iter()
                .try_for_each(|word| write!(out, " {word:08x}"))?;
            out.write_all(&[b" \"", call.name, b"\""].concat())
        }
        Operand::Int(value, Width::Implied) => write!(out, " {value}"),
        Operand::Int(value, Width::Byte) => write!(out, " BYTE {:02x}", value as u8),
        Operand::Int(value, Width::Short) => write!(out, " SHORT {:04x}", value as u16),
        Operand::Int(value, Width::Long) => write!(out, " INT {value:08x}"),
        Operand::FloatOne => write!(out, " 1.0f"),
        Operand::Float(bits) => write!(out, " FLOAT {}", as_c_prints(f32::from_bits(bits))),
        Operand::Address(offset) => write!(out, " FILE PTR {offset:08x}"),
        Operand::Member(number) => write!(out, " FILE DATA REF {number:08x}"),
    }
}

/// C's `%f`.
fn as_c_prints(value: f32) -> String {
    match (value.is_nan(), value.is_sign_negative()) {
        (true, true) => "-nan".into(),
        (true, false) => "nan".into(),
        _ => format!("{:.6}", f64::from(value)),
    }
}

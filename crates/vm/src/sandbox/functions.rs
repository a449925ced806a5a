//! The functions of texts, numbers and arrays that have no opcode, and need no game.

use crate::{Call, Halt, Heap, Kind, ObjectId, Value, scalar};
use memchr::memmem;

/// The result, if `name`, in lower case, is one of these.
pub(super) fn call(name: &[u8], call: Call<'_>, heap: &mut Heap) -> Result<Option<Value>, Halt> {
    let [a, b] = [0, 1].map(|index| call.arguments.get(index).copied().unwrap_or_default());
    match call.receiver {
        Some(receiver) if call.is_method => method(name, receiver, a, heap),
        _ => function(name, a, b, heap),
    }
}

fn function(name: &[u8], a: Value, b: Value, heap: &mut Heap) -> Result<Option<Value>, Halt> {
    Ok(Some(match name {
        b"strtofloat" => Value::Number(heap.number(a)),
        b"degtorad" => Value::Number(heap.number(a).to_radians()),
        b"radtodeg" => Value::Number(heap.number(a).to_degrees()),
        b"tan" => Value::Number(heap.number(a).tan()),
        b"arcsin" => Value::Number(heap.number(a).asin()),
        b"arccos" => Value::Number(heap.number(a).acos()),
        b"lowercase" => recase(a, u8::to_ascii_lowercase, heap)?,
        b"uppercase" => recase(a, u8::to_ascii_uppercase, heap)?,
        b"strlen" => Value::Number(bytes(a, heap)?.len() as f64),
        b"getascii" => Value::Number(bytes(a, heap)?.first().map_or(0.0, |&code| code.into())),
        b"strequals" | b"strcontains" => {
            let a = bytes(a, heap)?.to_ascii_lowercase();
            let b = bytes(b, heap)?.to_ascii_lowercase();
            heap.spend(8 + (a.len() + b.len()) / 2)?;
            match name {
                b"strequals" => (a == b).into(),
                _ => memmem::find(&a, &b).is_some().into(),
            }
        }
        _ => return Ok(None),
    }))
}

fn method(name: &[u8], id: ObjectId, a: Value, heap: &mut Heap) -> Result<Option<Value>, Halt> {
    let receiver = Value::Object(id);
    Ok(Some(match name {
        b"lower" => recase(receiver, u8::to_ascii_lowercase, heap)?,
        b"upper" => recase(receiver, u8::to_ascii_uppercase, heap)?,
        b"addarray" => {
            let other = heap.list(a)?;
            let added = heap.object(other).items.clone();
            heap.spend(added.len())?;
            let count = heap.object(id).items.len() + added.len();
            heap.items_mut(id, count)?.extend(added);
            Value::ZERO
        }
        b"sortascending" | b"sortdescending" => {
            sort(id, heap)?;
            if name == b"sortdescending" {
                heap.items_mut(id, 0)?.reverse();
            }
            Value::ZERO
        }
        b"getdynamicvarnames" => member_names(id, heap)?,
        _ => return Ok(None),
    }))
}

fn bytes(value: Value, heap: &mut Heap) -> Result<&[u8], Halt> {
    heap.text(value).map(|text| heap.bytes(text))
}

fn recase(value: Value, change: fn(&u8) -> u8, heap: &mut Heap) -> Result<Value, Halt> {
    let text = heap.text(value)?;
    heap.spend(heap.bytes(text).len() / 4)?;
    let changed = heap.build_text(heap.bytes(text).len(), |heap, changed| {
        changed.extend(heap.bytes(text).iter().map(change));
    });
    changed.map(Value::Text)
}

/// Numbers come before texts. The language's own comparison is no total order, so it cannot sort.
fn sort(array: ObjectId, heap: &mut Heap) -> Result<(), Halt> {
    let mut items = std::mem::take(heap.items_mut(array, 0)?);
    let text = |value| match value {
        Value::Text(text) => Some(heap.bytes(text)),
        _ => None,
    };
    let weights = items
        .iter()
        .map(|&it| 2 + text(it).map_or(0, <[u8]>::len) / 4);
    let passes = items.len().max(2).ilog2() as usize;
    heap.spend(
        weights
            .fold(0, usize::saturating_add)
            .saturating_mul(passes),
    )?;
    items.sort_by(|&a, &b| match (text(a), text(b)) {
        (Some(a), Some(b)) => scalar::compare_texts(a, b),
        (None, None) => heap.number(a).total_cmp(&heap.number(b)),
        (a, b) => a.is_some().cmp(&b.is_some()),
    });
    heap.object_mut(array).items = items;
    Ok(())
}

fn member_names(owner: ObjectId, heap: &mut Heap) -> Result<Value, Halt> {
    let mut names = Vec::new();
    for index in 0..heap.object(owner).members().len() {
        heap.spend(4)?;
        match heap.object(owner).members()[index] {
            (_, Value::Unset) => {}
            (_, Value::Object(id)) if matches!(heap.object(id).kind, Kind::Implied { .. }) => {}
            (name, _) => {
                let spelling = heap.symbols.spelling(name).to_vec();
                names.push(heap.new_text(&spelling)?);
            }
        }
    }
    heap.new_array(names).map(Value::Object)
}

//! `libgs2compiler`: Bytewright's GS2 compiler as a C library.
//!
//! The functions without a `gs2_` prefix have the names and layout of gs2-parser's library, so its
//! hosts and bindings work unchanged. The comments on public items become `include/gs2compiler.h`.

#![expect(unsafe_code, reason = "a C interface is made of raw pointers")]

mod context;
mod diagnostic;
mod error_text;
mod header;
mod result;

pub use context::Gs2Context;
pub use diagnostic::Gs2Diagnostic;
pub use result::Gs2Result;

use bytewright::{Header, Mode, Side};
use std::ffi::{CStr, c_char};
use std::{ptr, slice};

/// The reference compiler's bytes, defects included, for the whole text.
pub const GS2_MODE_COMPAT: u32 = 0;

/// Corrected code; of a script with `//#CLIENTSIDE`, by default only the client's half.
pub const GS2_MODE_CORRECTED: u32 = 1;

/// The official Graal compiler's bytes; the half is chosen as in `GS2_MODE_CORRECTED`.
pub const GS2_MODE_OFFICIAL: u32 = 2;

/// What the mode implies: the whole text in `GS2_MODE_COMPAT`, and otherwise the client's half.
pub const GS2_SIDE_DEFAULT: u32 = 0;

/// The whole text as given, in which markers such as `//#CLIENTSIDE` are comments.
pub const GS2_SIDE_UNSPLIT: u32 = 1;

/// Makes a context in `GS2_MODE_COMPAT`. End it with `delete_context`.
#[unsafe(no_mangle)]
pub extern "C" fn get_context() -> *mut Gs2Context {
    Box::into_raw(Box::new(Gs2Context::new()))
}

/// Ends a context. Results outlive it; its diagnostics and joined classes do not.
///
/// # Safety
/// `context` is null or a live context that no other thread is using.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn delete_context(context: *mut Gs2Context) {
    if !context.is_null() {
        // SAFETY: a live context is a box that `get_context` gave away.
        drop(unsafe { Box::from_raw(context) });
    }
}

/// Compiles `source` to bytecode with the network header, marked as cacheable.
/// `script_type` is "weapon" or "class". A null context gives a result that is all zero.
///
/// # Safety
/// `context` is as for `delete_context`. Each string is null or ends in a NUL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn compile_code(
    context: *mut Gs2Context,
    source: *const c_char,
    script_type: *const c_char,
    script_name: *const c_char,
) -> Gs2Result {
    // SAFETY: the caller vouches for every pointer.
    let (context, source, kind, name) = unsafe {
        (
            context.as_mut(),
            text(source),
            text(script_type),
            text(script_name),
        )
    };
    let header = kind.zip(name).map(|(kind, name)| Header::Named {
        kind: kind.to_vec(),
        name: name.to_vec(),
        cacheable: true,
    });
    match (context, source, header) {
        (None, ..) => Gs2Result::EMPTY,
        (Some(context), Some(source), Some(header)) => context.compile(source, Some(header)),
        (Some(context), ..) => context.refuse_null(),
    }
}

/// Compiles `source` to bare bytecode. A null context gives a result that is all zero.
///
/// # Safety
/// As for `compile_code`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn compile_code_no_header(
    context: *mut Gs2Context,
    source: *const c_char,
) -> Gs2Result {
    // SAFETY: the caller vouches for both pointers.
    let (context, source) = unsafe { (context.as_mut(), text(source)) };
    compile_bare(context, source)
}

/// As `compile_code_no_header`, for `size` bytes of source that need not end in a NUL.
///
/// # Safety
/// `context` is as for `delete_context`. `source` is null or points to `size` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gs2_compile(
    context: *mut Gs2Context,
    source: *const c_char,
    size: usize,
) -> Gs2Result {
    // SAFETY: the caller vouches for both pointers, and for the size.
    let (context, source) = unsafe { (context.as_mut(), bytes(source.cast(), size)) };
    compile_bare(context, source)
}

/// Gives a copy of `size` bytes of bytecode with the header that `compile_code` would give it.
/// `cacheable` says whether a client may keep the script on disk. An earlier header is replaced.
///
/// # Safety
/// `bytecode` is null or points to `size` bytes. Each string is null or ends in a NUL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gs2_add_header(
    bytecode: *const u8,
    size: usize,
    script_type: *const c_char,
    script_name: *const c_char,
    cacheable: bool,
) -> Gs2Result {
    // SAFETY: the caller vouches for every pointer, and for the size.
    match unsafe { (bytes(bytecode, size), text(script_type), text(script_name)) } {
        (Some(bytecode), Some(kind), Some(name)) => header::add(bytecode, kind, name, cacheable),
        _ => Gs2Result::failure(b"an argument is a null pointer\n"),
    }
}

/// Frees the buffers of a result and sets it to zero, so that a second call does nothing.
///
/// # Safety
/// `result` is null or points to a result whose buffers are each null or not yet freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gs2_free_result(result: *mut Gs2Result) {
    // SAFETY: the caller vouches for the pointer and for the buffers.
    unsafe {
        if let Some(result) = result.as_mut() {
            result.free();
        }
    }
}

/// Chooses the mode of later compiles: one of the `GS2_MODE_` constants.
/// Returns false, and changes nothing, if this release has no such mode or `context` is null.
///
/// # Safety
/// `context` is as for `delete_context`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gs2_set_mode(context: *mut Gs2Context, mode: u32) -> bool {
    let mode = match mode {
        GS2_MODE_COMPAT => Mode::Compat,
        GS2_MODE_CORRECTED => Mode::Corrected,
        GS2_MODE_OFFICIAL => Mode::Official,
        _ => return false,
    };
    // SAFETY: the caller vouches for the pointer.
    let context = unsafe { context.as_mut() };
    context.map(|context| context.mode = mode).is_some()
}

/// Sets the number in the names of anonymous functions in `GS2_MODE_OFFICIAL`, which is 1000 at first.
/// Returns false if `context` is null.
///
/// # Safety
/// `context` is as for `delete_context`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gs2_set_lambda_id(context: *mut Gs2Context, id: u32) -> bool {
    // SAFETY: the caller vouches for the pointer.
    let context = unsafe { context.as_mut() };
    context
        .map(|context| context.lambda_id = Some(id))
        .is_some()
}

/// Chooses the part of a script that later compiles take: one of the `GS2_SIDE_` constants.
/// Returns false, and changes nothing, if this release has no such side or `context` is null.
///
/// # Safety
/// `context` is as for `delete_context`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gs2_set_side(context: *mut Gs2Context, side: u32) -> bool {
    let side = match side {
        GS2_SIDE_DEFAULT => None,
        GS2_SIDE_UNSPLIT => Some(Side::Unsplit),
        _ => return false,
    };
    // SAFETY: the caller vouches for the pointer.
    let context = unsafe { context.as_mut() };
    context.map(|context| context.side = side).is_some()
}

/// An error or warning of the last compile, counted from 0, or null past the last.
/// Up to 100 are kept. It is valid until the context compiles again or ends.
///
/// # Safety
/// `context` is as for `delete_context`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gs2_diagnostic(
    context: *const Gs2Context,
    index: usize,
) -> *const Gs2Diagnostic {
    // SAFETY: the caller vouches for the pointer.
    let context = unsafe { context.as_ref() };
    let diagnostic = context.and_then(|context| context.diagnostic(index));
    diagnostic.map_or(ptr::null(), ptr::from_ref)
}

/// A class that the last compiled script joins, counted from 0, or null past the last.
/// It is valid until the context compiles again or ends.
///
/// # Safety
/// `context` is as for `delete_context`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gs2_joined_class(
    context: *const Gs2Context,
    index: usize,
) -> *const c_char {
    // SAFETY: the caller vouches for the pointer.
    let context = unsafe { context.as_ref() };
    let class = context.and_then(|context| context.joined_class(index));
    class.map_or(ptr::null(), CStr::as_ptr)
}

fn compile_bare(context: Option<&mut Gs2Context>, source: Option<&[u8]>) -> Gs2Result {
    match (context, source) {
        (None, _) => Gs2Result::EMPTY,
        (Some(context), Some(source)) => context.compile(source, None),
        (Some(context), None) => context.refuse_null(),
    }
}

/// # Safety
/// `start` is null, or points to `size` bytes that live for `'a`.
unsafe fn bytes<'a>(start: *const u8, size: usize) -> Option<&'a [u8]> {
    // SAFETY: it is not null, and the caller vouches for the rest.
    (!start.is_null()).then(|| unsafe { slice::from_raw_parts(start, size) })
}

/// # Safety
/// `string` is null, or ends in a NUL and lives for `'a`.
unsafe fn text<'a>(string: *const c_char) -> Option<&'a [u8]> {
    // SAFETY: it is not null, and the caller vouches for the rest.
    (!string.is_null()).then(|| unsafe { CStr::from_ptr(string) }.to_bytes())
}

/// Runs the manual's Rust example as a test.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/embedding.md")]
struct EmbeddingPage;

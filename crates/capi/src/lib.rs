//! `libgs2compiler`: Bytewright's GS2 compiler as a C library.
//!
//! The functions without a `gs2_` prefix have the names and layout of gs2-parser's library, so its
//! hosts and bindings work unchanged. The comments on public items become `include/gs2compiler.h`.

#![expect(unsafe_code, reason = "a C interface is made of raw pointers")]

mod context;
mod diagnostic;
mod result;

pub use context::Gs2Context;
pub use diagnostic::Gs2Diagnostic;
pub use result::Gs2Result;

use bytewright::Header;
use std::ffi::{CStr, c_char};
use std::ptr;

/// Makes a context, which compiles to the reference compiler's bytes. End it with `delete_context`.
#[unsafe(no_mangle)]
pub extern "C" fn get_context() -> *mut Gs2Context {
    Box::into_raw(Box::default())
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
    let request = source.zip(header.map(Some));
    context.map_or(Gs2Result::EMPTY, |context| context.compile(request))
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
    let request = source.map(|source| (source, None));
    context.map_or(Gs2Result::EMPTY, |context| context.compile(request))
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

/// Chooses between corrected code (true) and the reference compiler's bytes (false).
///
/// # Safety
/// `context` is as for `delete_context`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn gs2_set_corrected(context: *mut Gs2Context, corrected: bool) {
    // SAFETY: the caller vouches for the pointer.
    if let Some(context) = unsafe { context.as_mut() } {
        context.set_corrected(corrected);
    }
}

/// An error or warning of the last compile, counted from 0, or null past the last.
/// It is valid until the context compiles again or ends.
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

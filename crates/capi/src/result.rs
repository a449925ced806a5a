//! The result of a compile, in the layout and from the allocators that existing hosts expect.

use std::ffi::{c_char, c_void};
use std::ptr;

/// What a compile gives: 32 bytes on a 64-bit target. Free it with `gs2_free_result`.
///
/// The padding fields are not for use. They are always zero, as .NET reads `Success` as four bytes.
#[repr(C)]
#[expect(
    non_snake_case,
    reason = "existing hosts know the fields by these names"
)]
pub struct Gs2Result {
    /// Whether there is bytecode. Warnings do not count against it.
    pub Success: bool,
    padding: [u8; 3],
    #[cfg(target_pointer_width = "64")]
    wide_padding: u32,
    /// Null on success, or else the errors, each ending in a newline.
    /// It comes from `malloc`, or on Windows from `CoTaskMemAlloc`.
    pub ErrMsg: *mut c_char,
    /// The bytecode, from `malloc`, or null on failure.
    pub ByteCode: *mut u8,
    /// The number of bytes at `ByteCode`.
    pub ByteCodeSize: u32,
    #[cfg(target_pointer_width = "64")]
    end_padding: u32,
}

impl Gs2Result {
    pub(crate) const EMPTY: Self = Self {
        Success: false,
        padding: [0; 3],
        #[cfg(target_pointer_width = "64")]
        wide_padding: 0,
        ErrMsg: ptr::null_mut(),
        ByteCode: ptr::null_mut(),
        ByteCodeSize: 0,
        #[cfg(target_pointer_width = "64")]
        end_padding: 0,
    };

    pub(crate) fn success(bytecode: &[u8]) -> Self {
        let Ok(size) = u32::try_from(bytecode.len()) else {
            return Self::failure(b"the bytecode is larger than 4 GiB\n");
        };
        let buffer = copy(bytecode, libc::malloc);
        if buffer.is_null() {
            return Self::failure(b"out of memory\n");
        }
        Self {
            Success: true,
            ByteCode: buffer,
            ByteCodeSize: size,
            ..Self::EMPTY
        }
    }

    pub(crate) fn failure(message: &[u8]) -> Self {
        Self {
            ErrMsg: copy(&[message, b"\0"].concat(), message_heap::malloc).cast(),
            ..Self::EMPTY
        }
    }

    /// # Safety
    /// Each buffer is null or as this module allocated it.
    pub(crate) unsafe fn free(&mut self) {
        // SAFETY: each buffer returns to the heap that it came from, and both heaps accept null.
        unsafe {
            message_heap::free(self.ErrMsg.cast());
            libc::free(self.ByteCode.cast());
        }
        *self = Self::EMPTY;
    }
}

/// A copy of `bytes` that the host may free, or null if there is no memory for it.
fn copy(bytes: &[u8], allocate: unsafe extern "C" fn(usize) -> *mut c_void) -> *mut u8 {
    // SAFETY: the buffer is new, has room for `bytes`, and is written only if it exists.
    unsafe {
        let buffer = allocate(bytes.len()).cast::<u8>();
        if !buffer.is_null() {
            buffer.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len());
        }
        buffer
    }
}

// .NET frees a returned string itself: with `free`, or on Windows with `CoTaskMemFree`.
#[cfg(not(windows))]
use libc as message_heap;

/// cbindgen:ignore
#[cfg(windows)]
mod message_heap {
    use std::ffi::c_void;

    #[link(name = "ole32")]
    unsafe extern "system" {
        fn CoTaskMemAlloc(size: usize) -> *mut c_void;
        #[link_name = "CoTaskMemFree"]
        pub(super) fn free(buffer: *mut c_void);
    }

    pub(super) unsafe extern "C" fn malloc(size: usize) -> *mut c_void {
        // SAFETY: any size may be asked for.
        unsafe { CoTaskMemAlloc(size) }
    }
}

/* libgs2compiler: Bytewright's GS2 compiler as a C library. MIT OR Apache-2.0.
 * Generated; refresh with `SNAPSHOTS=overwrite cargo test -p bytewright-capi`. */

#ifndef GS2COMPILER_H
#define GS2COMPILER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if UINTPTR_MAX > UINT32_MAX
#define GS2_64_BIT
#endif

// The reference compiler's bytes, defects included, for the whole text.
#define GS2_MODE_COMPAT 0

// Corrected code; of a script with `//#CLIENTSIDE`, by default only the client's half.
#define GS2_MODE_CORRECTED 1

// The official Graal compiler's bytes; the half is chosen as in `GS2_MODE_CORRECTED`.
#define GS2_MODE_OFFICIAL 2

// What the mode implies: the whole text in `GS2_MODE_COMPAT`, and otherwise the client's half.
#define GS2_SIDE_DEFAULT 0

// The whole text as given, in which markers such as `//#CLIENTSIDE` are comments.
#define GS2_SIDE_UNSPLIT 1

// A compiler's settings and last findings. Use each from one thread at a time.
typedef struct Gs2Context Gs2Context;

// What a compile gives: 32 bytes on a 64-bit target. Free it with `gs2_free_result`.
//
// The padding fields are not for use. They are always zero, as .NET reads `Success` as four bytes.
typedef struct {
  // Whether there is bytecode. Warnings do not count against it.
  bool Success;
  uint8_t padding[3];
#if defined(GS2_64_BIT)
  uint32_t wide_padding;
#endif
  // Null on success, or else the errors, each ending in a newline.
  // It comes from `malloc`, or on Windows from `CoTaskMemAlloc`.
  char *ErrMsg;
  // The bytecode, from `malloc`, or null on failure.
  uint8_t *ByteCode;
  // The number of bytes at `ByteCode`.
  uint32_t ByteCodeSize;
#if defined(GS2_64_BIT)
  uint32_t end_padding;
#endif
} Gs2Result;

// An error or a warning. Later releases may add fields at the end.
typedef struct {
  // Whether it stopped the compile.
  bool is_error;
  // The line, counted from 1, or 0 for the script as a whole.
  uint32_t line;
  // The column in characters, counted from 1, or 0 for the script as a whole.
  uint32_t column;
  // The stable name of its kind, such as "missing-semicolon".
  const char *code;
  // What is wrong, in UTF-8.
  const char *message;
  // What to do about it; empty if there is no advice.
  const char *help;
} Gs2Diagnostic;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Makes a context in `GS2_MODE_COMPAT`. End it with `delete_context`.
Gs2Context *get_context(void);

// Ends a context. Results outlive it; its diagnostics and joined classes do not.
//
// # Safety
// `context` is null or a live context that no other thread is using.
void delete_context(Gs2Context *context);

// Compiles `source` to bytecode with the network header, marked as cacheable.
// `script_type` is "weapon" or "class". A null context gives a result that is all zero.
//
// # Safety
// `context` is as for `delete_context`. Each string is null or ends in a NUL.
Gs2Result compile_code(Gs2Context *context,
                       const char *source,
                       const char *script_type,
                       const char *script_name);

// Compiles `source` to bare bytecode. A null context gives a result that is all zero.
//
// # Safety
// As for `compile_code`.
Gs2Result compile_code_no_header(Gs2Context *context, const char *source);

// As `compile_code_no_header`, for `size` bytes of source that need not end in a NUL.
//
// # Safety
// `context` is as for `delete_context`. `source` is null or points to `size` bytes.
Gs2Result gs2_compile(Gs2Context *context, const char *source, size_t size);

// Gives a copy of `size` bytes of bytecode with the header that `compile_code` would give it.
// `cacheable` says whether a client may keep the script on disk. An earlier header is replaced.
//
// # Safety
// `bytecode` is null or points to `size` bytes. Each string is null or ends in a NUL.
Gs2Result gs2_add_header(const uint8_t *bytecode,
                         size_t size,
                         const char *script_type,
                         const char *script_name,
                         bool cacheable);

// Frees the buffers of a result and sets it to zero, so that a second call does nothing.
//
// # Safety
// `result` is null or points to a result whose buffers are each null or not yet freed.
void gs2_free_result(Gs2Result *result);

// Chooses the mode of later compiles: one of the `GS2_MODE_` constants.
// Returns false, and changes nothing, if this release has no such mode or `context` is null.
//
// # Safety
// `context` is as for `delete_context`.
bool gs2_set_mode(Gs2Context *context, uint32_t mode);

// Sets the number in the names of anonymous functions in `GS2_MODE_OFFICIAL`, which is 1000 at first.
// Returns false if `context` is null.
//
// # Safety
// `context` is as for `delete_context`.
bool gs2_set_lambda_id(Gs2Context *context,
                       uint32_t id);

// Chooses the part of a script that later compiles take: one of the `GS2_SIDE_` constants.
// Returns false, and changes nothing, if this release has no such side or `context` is null.
//
// # Safety
// `context` is as for `delete_context`.
bool gs2_set_side(Gs2Context *context, uint32_t side);

// An error or warning of the last compile, counted from 0, or null past the last.
// Up to 100 are kept. It is valid until the context compiles again or ends.
//
// # Safety
// `context` is as for `delete_context`.
const Gs2Diagnostic *gs2_diagnostic(const Gs2Context *context, size_t index);

// A class that the last compiled script joins, counted from 0, or null past the last.
// It is valid until the context compiles again or ends.
//
// # Safety
// `context` is as for `delete_context`.
const char *gs2_joined_class(const Gs2Context *context, size_t index);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* GS2COMPILER_H */

#undef GS2_64_BIT

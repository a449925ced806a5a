// The C++ interface that GServer-v2 expects of its GS2 compiler, over the C library.
// MIT OR Apache-2.0.

#ifndef GS2COMPILER_GS2CONTEXT_H
#define GS2COMPILER_GS2CONTEXT_H

#include "gs2compiler.h"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <set>
#include <string>
#include <utility>
#include <vector>

// The server uses these without including them.
#include <functional>
#include <unordered_map>

// One of the `GS2_MODE_` constants. The CMake option of the same name sets it.
#ifndef GS2COMPILER_MODE
#define GS2COMPILER_MODE GS2_MODE_COMPAT
#endif

// Bytecode, which it owns.
class Buffer {
public:
    Buffer() = default;
    Buffer(const uint8_t *bytes, size_t length) : bytes_(bytes, bytes + length) {}

    const uint8_t *buffer() const { return bytes_.data(); }
    size_t length() const { return bytes_.size(); }

private:
    std::vector<uint8_t> bytes_;
};

enum class ErrorLevel { E_INFO, E_WARNING, E_ERROR };

// An error or a warning.
class GS2CompilerError {
public:
    GS2CompilerError(ErrorLevel level, std::string message) : level_(level), message_(std::move(message)) {}

    ErrorLevel level() const { return level_; }
    // The place and the cause, with no level in front and no newline after.
    const std::string &msg() const { return message_; }

private:
    ErrorLevel level_;
    std::string message_;
};

// What a compile gives. It outlives later compiles, and the context.
struct CompilerResponse {
    // Whether there is bytecode. Warnings do not count against it.
    bool success = false;
    // The errors and the warnings. A failure has at least one error.
    std::vector<GS2CompilerError> errors;
    Buffer bytecode;
    // The classes that the script names in calls of `join`.
    std::set<std::string> joinedClasses;
};

// A compiler. Use each from one thread at a time.
class GS2Context {
public:
    GS2Context() {
        gs2_set_mode(context_.get(), GS2COMPILER_MODE);
        // The server has already cut out the part that it wants compiled.
        gs2_set_side(context_.get(), GS2_SIDE_UNSPLIT);
    }

    // Compiles the whole text to bare bytecode. Markers such as `//#CLIENTSIDE` are comments.
    CompilerResponse compile(const std::string &source) {
        const Owned owned{gs2_compile(context_.get(), source.data(), source.size())};
        CompilerResponse response;
        response.success = owned.result.Success;
        response.bytecode = owned.bytecode();
        for (size_t i = 0; const Gs2Diagnostic *found = gs2_diagnostic(context_.get(), i); i++)
            response.errors.push_back(describe(*found));
        // A fault that is not the script's, such as a lack of memory, has no diagnostic.
        if (!response.success && std::none_of(response.errors.begin(), response.errors.end(), is_error))
            response.errors.emplace_back(ErrorLevel::E_ERROR, owned.first_error());
        for (size_t i = 0; const char *joined = gs2_joined_class(context_.get(), i); i++)
            response.joinedClasses.insert(joined);
        return response;
    }

    // Puts the network header before bytecode. `type` is "weapon" or "class".
    // The result is empty if the bytecode is, or if the name is too long for a header.
    static Buffer CreateHeader(const Buffer &bytecode, const std::string &type, const std::string &name,
                               bool saveToDisk) {
        const Owned owned{
            gs2_add_header(bytecode.buffer(), bytecode.length(), type.c_str(), name.c_str(), saveToDisk)};
        return owned.bytecode();
    }

private:
    struct Owned {
        Gs2Result result;

        ~Owned() { gs2_free_result(&result); }
        Buffer bytecode() const { return {result.ByteCode, result.ByteCodeSize}; }
        std::string first_error() const {
            const std::string lines = result.ErrMsg ? result.ErrMsg : "out of memory";
            return lines.substr(0, lines.find('\n'));
        }
    };

    static bool is_error(const GS2CompilerError &found) { return found.level() == ErrorLevel::E_ERROR; }

    static GS2CompilerError describe(const Gs2Diagnostic &found) {
        std::string place;
        if (found.line != 0)
            place = "line " + std::to_string(found.line) + ", column " + std::to_string(found.column) + ": ";
        return {found.is_error ? ErrorLevel::E_ERROR : ErrorLevel::E_WARNING, place + found.message};
    }

    std::unique_ptr<Gs2Context, decltype(&delete_context)> context_{get_context(), delete_context};
};

#endif

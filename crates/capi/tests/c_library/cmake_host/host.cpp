// Uses the C++ interface as GServer-v2 does, then writes its argument's bytecode.

#include "CompilerThreadJob.h"
#include "GS2Context.h"
#include "compiler/GS2Context.h"
#include "utils/ContextThreadPool.h"

#include <cassert>
#include <cstdio>
#include <fmt/format.h>

using namespace std::string_literals;

static std::string bytes(const Buffer &buffer) {
    return {buffer.buffer(), buffer.buffer() + buffer.length()};
}

static void responses_outlive_later_compiles_and_the_context() {
    std::unordered_map<std::string, CompilerResponse> cache;
    {
        GS2Context context;
        for (const char *name : {"door", "lock"})
            cache.insert({name, context.compile(fmt::format("join(\"{}\");", name))});
    }
    for (const auto &[name, response] : cache) {
        assert(response.success && response.errors.empty());
        assert(response.joinedClasses == std::set{name});
        assert(bytes(response.bytecode).find(name) != std::string::npos);
    }
}

static void markers_are_comments(GS2Context &context) {
    const CompilerResponse marked = context.compile("a = 1;\n//#CLIENTSIDE\nb = 2;\n//#GS1\nc = 3;");
    assert(marked.success && marked.errors.empty());
    assert(bytes(marked.bytecode) == bytes(context.compile("a = 1; b = 2; c = 3;").bytecode));
}

static void a_warning_keeps_the_bytecode(GS2Context &context) {
    const CompilerResponse response = context.compile("\nif (a = 1) { f(); }");
    assert(response.success && response.bytecode.length() > 0);
    assert(response.errors.at(0).level() == ErrorLevel::E_WARNING);
    assert(response.errors.at(0).msg().starts_with("line 2, column "));
    assert(context.compile("break;").success == (GS2COMPILER_MODE == GS2_MODE_COMPAT));
}

static void a_failure_has_a_message_and_no_bytecode(GS2Context &context) {
    const std::string level = "GLEVNW01\nNPC - 1 1\nf();\nNPCEND\nNPC - 2 2\ng();\nNPCEND\n";
    for (const std::string &source : {"a = ;"s, level}) {
        const CompilerResponse response = context.compile(source);
        assert(!response.success && response.bytecode.length() == 0);
        const GS2CompilerError &error = response.errors.at(0);
        assert(error.level() == ErrorLevel::E_ERROR && !error.msg().empty() && error.msg().back() != '\n');
    }
}

static void text_after_a_nul_is_not_dropped_in_silence(GS2Context &context) {
    assert(!context.compile("a = 1;\0b = 2;"s).errors.empty());
}

static void a_header_wraps_cached_bytecode(GS2Context &context) {
    const auto wrap = [&](const char *source) {
        return bytes(GS2Context::CreateHeader(context.compile(source).bytecode, "class", "door", true));
    };
    const std::string headed = wrap("a = 1;");
    assert(headed.starts_with(" 7class,door,1,"));
    assert(headed.substr(25) == bytes(context.compile("a = 1;").bytecode));
    assert(headed.substr(15, 10) != wrap("a = 2;").substr(15, 10));
    assert(wrap("a = ;").empty());
}

static void a_pool_does_every_job(size_t workers) {
    std::vector<std::future<CompilerResponse>> results;
    {
        CustomThreadPool<CallbackThreadJob> pool(workers);
        for (int i = 0; i < 20; i++) {
            auto job = [i](CallbackThreadJob::thread_context &context, auto &promise) {
                promise.set_value(context.gs2context.compile(fmt::format("join(\"c{}\");", i)));
            };
            results.push_back(pool.queue(CallbackThreadJob{std::move(job)}));
        }
    }
    for (int i = 0; i < 20; i++) assert(results[i].get().joinedClasses.contains(fmt::format("c{}", i)));
}

int main(int count, char **arguments) {
    assert(count == 2);
    responses_outlive_later_compiles_and_the_context();
    a_pool_does_every_job(0);
    a_pool_does_every_job(3);

    GS2Context context;
    markers_are_comments(context);
    a_warning_keeps_the_bytecode(context);
    a_failure_has_a_message_and_no_bytecode(context);
    text_after_a_nul_is_not_dropped_in_silence(context);
    a_header_wraps_cached_bytecode(context);

    const Buffer bytecode = context.compile(arguments[1]).bytecode;
    std::fwrite(bytecode.buffer(), 1, bytecode.length(), stdout);
}

// Uses every function of the library, then writes its argument's bytecode in both modes.

#include <assert.h>
#include <gs2compiler.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#if UINTPTR_MAX > UINT32_MAX
static_assert(sizeof(Gs2Result) == 32, "the layout that bindings expect");
static_assert(offsetof(Gs2Result, ErrMsg) == 8, "the layout that bindings expect");
static_assert(offsetof(Gs2Result, ByteCode) == 16, "the layout that bindings expect");
static_assert(offsetof(Gs2Result, ByteCodeSize) == 24, "the layout that bindings expect");
#endif

static bool is_zero(const void *start, size_t from, size_t to) {
    static const char zeros[sizeof(Gs2Result)];
    return memcmp((const char *)start + from, zeros, to - from) == 0;
}

static void padding_is_zero_and_buffers_outlive_the_context(void) {
    Gs2Context *context = get_context();
    Gs2Result result = compile_code_no_header(context, "x = 1;");
    delete_context(context);
    assert(result.Success && !result.ErrMsg && result.ByteCode[result.ByteCodeSize - 1] == '\n');
    assert(is_zero(&result, 1, offsetof(Gs2Result, ErrMsg)));
    assert(is_zero(&result, offsetof(Gs2Result, ByteCodeSize) + 4, sizeof result));
    free(result.ByteCode);
}

static void the_header_comes_before_the_bare_bytecode(Gs2Context *context) {
    Gs2Result bare = compile_code_no_header(context, "x = 1;");
    Gs2Result headed = compile_code(context, "x = 1;", "weapon", "Bow");
    const char *fields = "weapon,Bow,1,";
    size_t header_size = 2 + strlen(fields) + 10;
    assert(headed.ByteCodeSize == header_size + bare.ByteCodeSize);
    assert(memcmp(headed.ByteCode + 2, fields, strlen(fields)) == 0);
    assert(memcmp(headed.ByteCode + header_size, bare.ByteCode, bare.ByteCodeSize) == 0);
    gs2_free_result(&bare);
    gs2_free_result(&headed);
    gs2_free_result(&headed);
    assert(is_zero(&headed, 0, sizeof headed));
}

static void errors_keep_the_old_wording_until_a_host_opts_in(Gs2Context *context) {
    const char *source = "//#CLIENTSIDE\nfunction onCreated() \n\t}";
    Gs2Result result = compile_code_no_header(context, source);
    assert(!result.Success && !result.ByteCode && result.ByteCodeSize == 0);
    assert(strcmp(result.ErrMsg, "malformed input at line 3: \t}\n") == 0);
    const Gs2Diagnostic *error = gs2_diagnostic(context, 0);
    assert(error->is_error && error->line == 3 && error->column == 2 && *error->code);
    free(result.ErrMsg);

    assert(gs2_set_mode(context, GS2_MODE_CORRECTED));
    result = compile_code_no_header(context, source);
    assert(strstr(result.ErrMsg, "line 3, column 2: ") == result.ErrMsg);
    assert(strstr(result.ErrMsg, gs2_diagnostic(context, 0)->message));
    gs2_free_result(&result);
    assert(gs2_set_mode(context, GS2_MODE_COMPAT));
}

static void a_warning_leaves_the_bytecode(Gs2Context *context) {
    Gs2Result result = compile_code_no_header(context, "join(\"door\");\nif (a = 1) { join(\"lock\"); }");
    assert(result.Success && result.ByteCode && !result.ErrMsg);
    assert(!gs2_diagnostic(context, 0)->is_error && gs2_diagnostic(context, 0)->line == 2);
    assert(strcmp(gs2_joined_class(context, 0), "door") == 0);
    assert(strcmp(gs2_joined_class(context, 1), "lock") == 0);
    assert(!gs2_joined_class(context, 2));
    gs2_free_result(&result);

    result = compile_code_no_header(context, "");
    assert(result.Success && !gs2_diagnostic(context, 0) && !gs2_joined_class(context, 0));
    gs2_free_result(&result);
}

static void a_finding_can_be_compiled_in_turn(Gs2Context *context) {
    Gs2Result result = compile_code_no_header(context, "join(\"join(\\\"inner\\\");\");");
    gs2_free_result(&result);
    result = compile_code_no_header(context, gs2_joined_class(context, 0));
    assert(result.Success && strcmp(gs2_joined_class(context, 0), "inner") == 0);
    gs2_free_result(&result);
}

static void expect_failure(Gs2Result result) {
    assert(!result.Success && result.ErrMsg && !result.ByteCode);
    gs2_free_result(&result);
}

static void expect_same(Gs2Result first, Gs2Result second) {
    assert(first.Success && second.Success && first.ByteCodeSize == second.ByteCodeSize);
    assert(memcmp(first.ByteCode, second.ByteCode, first.ByteCodeSize) == 0);
    gs2_free_result(&first);
    gs2_free_result(&second);
}

static void a_header_can_be_added_later(Gs2Context *context) {
    Gs2Result bare = gs2_compile(context, "x = 1; and no more", 6);
    Gs2Result headed = gs2_add_header(bare.ByteCode, bare.ByteCodeSize, "class", "door", false);
    assert(memcmp(headed.ByteCode + 2, "class,door,0,", 13) == 0);
    expect_same(gs2_add_header(headed.ByteCode, headed.ByteCodeSize, "weapon", "Bow", true),
                compile_code(context, "x = 1;", "weapon", "Bow"));

    expect_failure(gs2_add_header((const uint8_t *)"x = 1;", 6, "weapon", "Bow", true));
    expect_failure(gs2_add_header(bare.ByteCode, 0, "weapon", "Bow", true));
    expect_failure(gs2_add_header(NULL, 0, "weapon", "Bow", true));
    expect_failure(gs2_add_header(bare.ByteCode, bare.ByteCodeSize, NULL, "Bow", true));
    gs2_free_result(&bare);
    gs2_free_result(&headed);
}

static void official_code_is_folded_and_takes_a_lambda_number(void) {
    Gs2Context *context = get_context();
    assert(gs2_set_mode(context, GS2_MODE_OFFICIAL) && gs2_set_lambda_id(context, 7));
    expect_same(compile_code_no_header(context, "x = 2 * 3; f = function () {};"),
                compile_code_no_header(context, "x = 6; f = function () {};"));
    Gs2Result result = compile_code_no_header(context, "f = function () {};");
    assert(strcmp((const char *)result.ByteCode + 24, "public.function_7_1") == 0);
    gs2_free_result(&result);
    delete_context(context);
}

static void corrected_code_can_be_had_for_a_whole_text(void) {
    const char *marked = "a = 1;\n//#CLIENTSIDE\nb = 2;\n//#GS1\nc = 3;";
    Gs2Context *context = get_context();
    assert(gs2_set_mode(context, GS2_MODE_CORRECTED) && gs2_set_side(context, GS2_SIDE_UNSPLIT));
    expect_same(compile_code_no_header(context, marked), compile_code_no_header(context, "a = 1; b = 2; c = 3;"));
    assert(gs2_set_side(context, GS2_SIDE_DEFAULT));
    expect_same(compile_code_no_header(context, marked), compile_code_no_header(context, "b = 2;"));
    delete_context(context);
}

static void null_pointers_and_bad_input_are_refused(Gs2Context *context) {
    Gs2Result result = compile_code(NULL, "x = 1;", "weapon", "Bow");
    assert(is_zero(&result, 0, sizeof result));
    result = compile_code_no_header(NULL, "x = 1;");
    assert(is_zero(&result, 0, sizeof result));
    expect_failure(compile_code_no_header(context, NULL));
    assert(!gs2_joined_class(context, 0));
    expect_failure(compile_code(context, NULL, "weapon", "Bow"));
    expect_failure(compile_code(context, "x = 1;", NULL, "Bow"));
    expect_failure(compile_code(context, "x = 1;", "weapon", NULL));
    assert(!gs2_diagnostic(NULL, 0) && !gs2_joined_class(NULL, 0));
    assert(!gs2_set_mode(NULL, GS2_MODE_CORRECTED));
    assert(!gs2_set_mode(context, 1000));
    assert(!gs2_set_side(NULL, GS2_SIDE_UNSPLIT) && !gs2_set_side(context, 1000));
    expect_failure(gs2_compile(context, NULL, 0));
    gs2_free_result(NULL);
    delete_context(NULL);

    static char deep[10000];
    memset(deep, '(', sizeof deep - 1);
    expect_failure(compile_code_no_header(context, deep));
}

static void *compile_repeatedly(void *class_name) {
    char source[32];
    snprintf(source, sizeof source, "join(\"%s\");", (const char *)class_name);
    Gs2Context *context = get_context();
    for (int round = 0; round < 50; round++) {
        Gs2Result result = compile_code_no_header(context, source);
        assert(result.Success && strcmp(gs2_joined_class(context, 0), class_name) == 0);
        gs2_free_result(&result);
    }
    delete_context(context);
    return NULL;
}

static void separate_contexts_work_on_separate_threads(void) {
    char *names[] = {"north", "east", "south", "west"};
    pthread_t threads[4];
    for (int i = 0; i < 4; i++) assert(pthread_create(&threads[i], NULL, compile_repeatedly, names[i]) == 0);
    for (int i = 0; i < 4; i++) assert(pthread_join(threads[i], NULL) == 0);
}

static void write_bytecode(Gs2Context *context, const char *source) {
    Gs2Result result = compile_code_no_header(context, source);
    assert(result.Success);
    fwrite(result.ByteCode, 1, result.ByteCodeSize, stdout);
    gs2_free_result(&result);
}

int main(int count, char **arguments) {
    assert(count == 2);
    padding_is_zero_and_buffers_outlive_the_context();
    separate_contexts_work_on_separate_threads();
    corrected_code_can_be_had_for_a_whole_text();
    official_code_is_folded_and_takes_a_lambda_number();

    Gs2Context *context = get_context();
    the_header_comes_before_the_bare_bytecode(context);
    a_header_can_be_added_later(context);
    errors_keep_the_old_wording_until_a_host_opts_in(context);
    a_warning_leaves_the_bytecode(context);
    a_finding_can_be_compiled_in_turn(context);
    null_pointers_and_bad_input_are_refused(context);

    write_bytecode(context, arguments[1]);
    assert(gs2_set_mode(context, GS2_MODE_CORRECTED));
    write_bytecode(context, arguments[1]);
    delete_context(context);
    return 0;
}

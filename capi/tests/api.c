// Uses every function of the library as a C program would. tests/run builds it against each kind of library.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <wavelift.h>

#define CHECK(condition) \
    do { \
        if (!(condition)) { \
            fprintf(stderr, "%s:%d: failed: %s\n", __FILE__, __LINE__, #condition); \
            exit(1); \
        } \
    } while (0)

static const char KERNEL[] = "@tile = addrspace(3) global [64 x float] undef\n"
                             "declare float @twice(float)\n"
                             "define amdgpu_kernel void @\"caf\\C3\\A9\"(float %x, i32 %i) {\n"
                             "  %y = call float @twice(float %x)\n"
                             "  %p = getelementptr float, ptr addrspace(3) @tile, i32 %i\n"
                             "  store volatile float %y, ptr addrspace(3) %p\n"
                             "  ret void\n"
                             "}\n";
static const char LIBRARY[] = "define float @twice(float %x) {\n  %y = fadd float %x, %x\n  ret float %y\n}\n";

static void succeed(wavelift_error *error) {
    if (error) fprintf(stderr, "%s\n", error->text);
    CHECK(!error);
}

static void fail(wavelift_error *error, wavelift_error_kind kind, const char *words) {
    CHECK(error);
    if (!strstr(error->message, words)) fprintf(stderr, "%s\n", error->text);
    CHECK(error->kind == kind && strstr(error->message, words) && strstr(error->text, words));
    wavelift_error_free(error);
}

static wavelift_compiler *new_compiler(void) {
    wavelift_compiler *compiler = wavelift_compiler_new();
    succeed(wavelift_compiler_set(compiler, "target", "gfx942:xnack-"));
    succeed(wavelift_compiler_link(compiler, "library.ll", LIBRARY, strlen(LIBRARY)));
    return compiler;
}

static wavelift_output *compile(wavelift_compiler *compiler) {
    wavelift_output *output;
    succeed(wavelift_compile(compiler, "kernel.ll", KERNEL, strlen(KERNEL), &output));
    return output;
}

static bool same(const wavelift_output *a, const wavelift_output *b) {
    size_t size = wavelift_output_size(a);
    return size == wavelift_output_size(b) && !memcmp(wavelift_output_data(a), wavelift_output_data(b), size);
}

static bool holds(const wavelift_output *output, const char *words) {
    for (size_t at = 0; at + strlen(words) <= wavelift_output_size(output); at++) {
        if (!memcmp(wavelift_output_data(output) + at, words, strlen(words))) return true;
    }
    return false;
}

static void an_output_outlives_its_compiler(void) {
    wavelift_compiler *compiler = new_compiler();
    wavelift_output *output = compile(compiler);
    wavelift_compiler_free(compiler);

    CHECK(wavelift_output_size(output) > 64 && !memcmp(wavelift_output_data(output), "\177ELF", 4));
    const wavelift_kernel *kernel = wavelift_output_kernel(output, 0);
    CHECK(kernel && !strcmp(kernel->name, "caf\xC3\xA9") && !wavelift_output_kernel(output, 1));
    CHECK(kernel->lds == 256 && kernel->vgprs > 0 && kernel->scratch == 0 && !kernel->uses_dynamic_stack);
    wavelift_output_free(output);
}

static void options_change_the_output(void) {
    wavelift_compiler *compiler = new_compiler();
    succeed(wavelift_compiler_set(compiler, "emit", "asm"));
    succeed(wavelift_compiler_set(compiler, "round-f32", "zero"));
    wavelift_output *output = compile(compiler);
    CHECK(holds(output, "gfx942:xnack-") && holds(output, ".amdhsa_float_round_mode_32 3"));
    wavelift_output_free(output);
    wavelift_compiler_free(compiler);
}

static void errors_have_places_and_change_nothing(void) {
    wavelift_compiler *compiler = new_compiler();
    wavelift_output *before = compile(compiler), *output = before;

    const char text[] = "define amdgpu_kernel void @k() {\n  leap \0 void\n}\n";
    wavelift_error *error = wavelift_compile(compiler, "bad.ll", text, sizeof text - 1, &output);
    CHECK(error && !output && !strcmp(error->file, "bad.ll") && error->line == 2 && error->column > 0);
    CHECK(strstr(error->text, "bad.ll:2:") && !strstr(error->message, "bad.ll"));
    wavelift_error_free(error);
    fail(wavelift_compiler_set(compiler, "target", "gfx1101x"), WAVELIFT_ERROR_KIND_INVALID, "gfx1101");
    fail(wavelift_compiler_set(compiler, "colour", "blue"), WAVELIFT_ERROR_KIND_INVALID, "fp-contract");
    fail(wavelift_compiler_set(compiler, "round", "sideways"), WAVELIFT_ERROR_KIND_INVALID, "nearest");

    output = compile(compiler);
    CHECK(same(before, output));
    wavelift_output_free(before);
    wavelift_output_free(output);
    wavelift_compiler_free(compiler);
}

static void misuse_is_refused(void) {
    const wavelift_error_kind invalid = WAVELIFT_ERROR_KIND_INVALID;
    wavelift_compiler *compiler = wavelift_compiler_new();
    wavelift_output *output;
    fail(wavelift_compile(compiler, "k.ll", LIBRARY, strlen(LIBRARY), &output), invalid, "a target must be given");
    fail(wavelift_compile(NULL, "k.ll", "", 0, &output), invalid, "`compiler` is NULL");
    fail(wavelift_compile(compiler, NULL, "", 0, &output), invalid, "`name` is NULL");
    fail(wavelift_compile(compiler, "k.ll", NULL, 1, &output), invalid, "`text` is NULL");
    fail(wavelift_compile(compiler, "k.ll", "", SIZE_MAX, &output), invalid, "`size`");
    fail(wavelift_compile(compiler, "k.ll", "", 0, NULL), invalid, "`output` is NULL");
    fail(wavelift_compiler_set(compiler, "target", "\xff"), invalid, "`value` is not UTF-8");
    CHECK(!wavelift_output_data(NULL) && !wavelift_output_size(NULL) && !wavelift_output_kernel(NULL, 0));
    wavelift_compiler_free(compiler);
    wavelift_compiler_free(NULL);
    wavelift_output_free(NULL);
    wavelift_error_free(NULL);
}

int main(void) {
    an_output_outlives_its_compiler();
    options_change_the_output();
    errors_have_places_and_change_nothing();
    misuse_is_refused();
    printf("wavelift %s: passed\n", wavelift_version());
    return 0;
}

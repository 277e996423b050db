/* libFuzzer's entry points. $MOTIOND_FUZZ names the target. */
#include "fuzz/target.h"

#include "json/read.h"

#include <sodium.h>
#include <stdlib.h>

static target_function *chosen;

void add_target(const char *name, target_function *function)
{
    const char *wanted = getenv("MOTIOND_FUZZ");
    if (wanted && strcmp(name, wanted) == 0)
        chosen = function;
}

void insist(bool condition, const char *text)
{
    if (condition)
        return;
    fprintf(stderr, "finding: %s\n", text);
    abort();
}

int LLVMFuzzerInitialize(int *count, char ***arguments)
{
    (void)count, (void)arguments;
    insist(chosen, "MOTIOND_FUZZ names no target");
    insist(sodium_init() >= 0, "libsodium did not start");
    json_setup();
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = calloc(size + 1, 1);
    if (!text)
        return 0;
    struct input input = {.data = memcpy(text, data, size), .size = size};
    if (!chosen(&input))
        insist(input.error.status != MD_OK && *input.error.detail, "a refusal has no cause");
    md_arena_free(&input.arena);
    free(text);
    return 0;
}

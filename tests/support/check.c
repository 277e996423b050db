#include "support/check.h"

#include "base/random.h"

#include <stdio.h>

struct md_arena arena;
struct md_error error;

uint64_t seed_under_test;

static struct CMUnitTest tests[1024];
static size_t test_count;
static json_t *kept;
static uint64_t random_state;

void check_between(double value, double low, double high, const char *text, const char *file,
                   int line)
{
    if (value >= low && value <= high)
        return;
    print_error("%s is %.12g, and not from %.12g to %.12g\n", text, value, low, high);
    _fail(file, line);
}

void check_contains(const char *text, const char *part, const char *file, int line)
{
    if (text && strstr(text, part))
        return;
    print_error("\"%s\" is not in \"%.600s\"\n", part, text ? text : "(nothing)");
    _fail(file, line);
}

void add_test(const char *name, CMUnitTestFunction test)
{
    if (test_count == MD_COUNT(tests))
        abort();
    tests[test_count++] = (struct CMUnitTest){.name = name, .test_func = test};
}

int run_scenarios(const char *pattern, CMFixtureFunction setup, CMFixtureFunction teardown)
{
    for (size_t i = 0; i < test_count; i++) {
        tests[i].setup_func = setup;
        tests[i].teardown_func = teardown;
    }
    cmocka_set_test_filter(pattern);
    return _cmocka_run_group_tests("motiond", tests, test_count, NULL, NULL) != 0;
}

int release_test_memory(void **state)
{
    (void)state;
    if (seed_under_test)
        print_error("the seed was %llu\n", (unsigned long long)seed_under_test);
    seed_under_test = 0;
    md_arena_free(&arena);
    json_decref(kept);
    kept = NULL;
    return 0;
}

void *allocate(size_t count, size_t size)
{
    void *memory = md_arena_array(&arena, count, size);
    check(memory);
    return memory;
}

const char *text_of(const char *format, ...)
{
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int size = vasprintf(&text, format, arguments);
    va_end(arguments);
    check(size >= 0);
    const char *copy = memcpy(allocate((size_t)size + 1, 1), text, (size_t)size);
    free(text);
    return copy;
}

json_t *keep(json_t *value)
{
    kept = kept ? kept : json_array();
    check(json_array_append_new(kept, value) == 0);
    return value;
}

struct bytes read_file(const char *path)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        fail_with("cannot read %s\n", path);
    fseek(file, 0, SEEK_END);
    size_t size = (size_t)ftell(file);
    char *data = allocate(size + 1, 1);
    rewind(file);
    size = fread(data, 1, size, file);
    fclose(file);
    return (struct bytes){data, size};
}

void write_file(const char *path, const char *text)
{
    FILE *file = fopen(path, "wb");
    check(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

void seed_random(uint64_t seed)
{
    random_state = seed;
}

double uniform(double low, double high)
{
    return low + (high - low) * md_random(&random_state);
}

size_t below(size_t count)
{
    return (size_t)uniform(0, (double)count);
}

#include "support/check.h"
#include "json/write.h"

SCENARIO(numbers_keep_their_digits)
{
    seed_random(1);
    for (int round = 0; round < 5000; round++) {
        double value = uniform(-1, 1) * pow(10, uniform(-12, 20));
        struct buffer fixed = {0}, exact = {0};
        put_fixed(&fixed, NULL, value);
        put_number(&exact, NULL, value);
        assert_near(strtod(buffer_keep(&fixed, &arena), NULL), value,
                    5.01e-10 + 4e-16 * fabs(value));
        assert_near(strtod(buffer_keep(&exact, &arena), NULL), value, 0);
    }
}

SCENARIO(documents_are_punctuated)
{
    struct buffer out = {0};
    put_open(&out, NULL, '{');
    put_fixed_array(&out, "a", (double[]){0, -1e-12, -0.5, 0.9999999996, 10.000000001, NAN}, 6);
    put_open(&out, "b", '[');
    put_text(&out, NULL, "[");
    put_whole(&out, NULL, INT64_MIN);
    put_close(&out, ']');
    put_close(&out, '}');
    assert_string_equal(
        buffer_keep(&out, &arena),
        "{\"a\":[0,0,-0.5,1,10.000000001,null],\"b\":[\"[\",-9223372036854775808]}");
}

SCENARIO(any_bytes_make_a_valid_string)
{
    const char *sound = "\"\\\n\x01 \xC3\xA9 \xE6\x9C\xBA \xF0\x9F\xA4\x96";
    seed_random(2);
    for (int round = 0; round < 5000; round++) {
        char noise[7] = "";
        for (size_t i = 0; i + 1 < sizeof noise; i++)
            noise[i] = (char)(below(2) ? 128 + below(64) : below(256));
        struct buffer out = {0};
        put_text(&out, NULL, text_of("%s%s", sound, noise));
        assert_contains(
            json_string_value(keep(json_loads(buffer_keep(&out, &arena), JSON_DECODE_ANY, NULL))),
            sound);
    }
}

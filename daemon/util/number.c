#include "util/number.h"

#include <endian.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char *format_digits(char *at, uint64_t value)
{
    char *end = at + 1;
    for (uint64_t rest = value; rest >= 10; rest /= 10)
        end++;
    for (char *digit = end; digit-- > at; value /= 10)
        *digit = (char)('0' + value % 10);
    return end;
}

static const double fixed_range =
    4e6; /* beyond this, a billion times a value is no exact integer */

/* A digit in each byte, the first in the lowest. Each step halves all groups of digits at once. */
static uint64_t eight_digits(uint64_t value)
{
    uint64_t fours = value / 10000 | (value % 10000) << 32;
    uint64_t hundreds = (fours * 10486 >> 20) & 0x7F0000007F,
             twos = hundreds | (fours - 100 * hundreds) << 16;
    uint64_t tens = (twos * 103 >> 10) & 0x000F000F000F000F;
    return tens | (twos - 10 * tens) << 8;
}

static inline char *format_decimals(char *at, double value)
{
    const uint64_t unit = 1000000000;
    const double rounder = 0x1p52;
    uint64_t scaled = (uint64_t)(int64_t)(fabs(value) * (double)unit + rounder - rounder),
             decimals = scaled % unit;
    *at = '-';
    at += (value < 0) & (scaled > 0);
    *at = (char)('0' + scaled / unit);
    at = scaled < 10 * unit ? at + 1 : format_digits(at, scaled / unit);
    if (!decimals)
        return at;
    uint64_t rest = eight_digits(decimals % (unit / 10)), text = htole64(rest | 0x3030303030303030);
    at[0] = '.';
    at[1] = (char)('0' + decimals / (unit / 10));
    memcpy(at + 2, &text, sizeof text);
    return at + 2 + (rest ? 8 - __builtin_clzll(rest) / 8 : 0);
}

char *format_exact(char *at, double value)
{
    if (!isfinite(value))
        return stpcpy(at, "null");
    if (fabs(value) >= 1e-4 && fabs(value) < fixed_range && rint(value * 1e9) / 1e9 == value)
        return format_decimals(at, value);
    int size = 0;
    for (int digits = 15; digits <= 17; digits++) {
        size = snprintf(at, NUMBER_BYTES, "%.*g", digits, value);
        if (strtod(at, NULL) == value)
            break;
    }
    return at + size;
}

char *format_fixed(char *at, double value)
{
    return fabs(value) < fixed_range ? format_decimals(at, value) : format_exact(at, value);
}

char *format_fixed_list(char *at, const double *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        *at = ',';
        at = format_fixed(at + (i > 0), values[i]);
    }
    return at;
}

#pragma once

#include <stddef.h>

/* The length of the UTF-8 character that starts at a byte above 127, or 0 if there is none. */
static inline size_t utf8_character_size(const unsigned char *text)
{
    size_t size = *text > 0xF4 ? 0 : *text >= 0xF0 ? 4 : *text >= 0xE0 ? 3 : *text >= 0xC2 ? 2 : 0;
    unsigned low = *text == 0xE0 ? 0xA0 : *text == 0xF0 ? 0x90 : 0x80;
    unsigned high = *text == 0xED ? 0x9F : *text == 0xF4 ? 0x8F : 0xBF;
    for (size_t i = 1; i < size; i++, low = 0x80, high = 0xBF)
        if (text[i] < low || text[i] > high)
            return 0;
    return size;
}

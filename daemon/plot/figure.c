#include "plot/figure.h"

#include "util/utf8.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { TEXT_BYTES = 512, LETTER_WIDTH = 7, KEY_WIDTH = 22, LINE_HEIGHT = 20 };

static void escape(struct buffer *out, const char *text)
{
    for (const unsigned char *c = (const unsigned char *)text; *c;) {
        size_t size = *c > 127 ? utf8_character_size(c) : *c >= ' ';
        /* XML has no way to write control characters, U+FFFE or U+FFFF. */
        if (!size || (c[0] == 0xEF && c[1] == 0xBF && c[2] >= 0xBE))
            buffer_append(out, "?", 1);
        else if (strchr("<>&\"", *c))
            buffer_printf(out, "&#%d;", *c);
        else
            buffer_append(out, c, size);
        c += size ? size : 1;
    }
}

void figure_escape(struct figure *figure, const char *text)
{
    escape(&figure->body, text);
}

void figure_text(struct figure *figure, double x, double y, unsigned lettering, const char *format,
                 ...)
{
    char text[TEXT_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    buffer_printf(
        &figure->body, "<text x=\"%.1f\" y=\"%.1f\"%s%s%s%s>", x, y,
        lettering & CENTRED       ? " text-anchor=\"middle\""
        : lettering & FLUSH_RIGHT ? " text-anchor=\"end\""
                                  : "",
        lettering & BOLD ? " font-weight=\"600\"" : "", lettering & MUTED ? " opacity=\".7\"" : "",
        lettering & HALOED
            ? " class=\"haloed\" stroke=\"#fff\" stroke-width=\"4\" paint-order=\"stroke\""
            : "");
    escape(&figure->body, text);
    buffer_printf(&figure->body, "</text>\n");
}

void figure_stroke(struct figure *figure, struct stroke stroke)
{
    buffer_printf(&figure->body, " fill=\"none\" stroke=\"%s\" stroke-width=\"%g\"%s%s",
                  stroke.color, stroke.width, stroke.dashed ? " stroke-dasharray=\"4 4\"" : "",
                  stroke.faint ? " stroke-opacity=\".5\"" : "");
}

void figure_heading(struct figure *figure, const char *format, ...)
{
    char text[TEXT_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    figure->height += 32;
    buffer_printf(&figure->body, "<g font-size=\"14\">");
    figure_text(figure, MARGIN, figure->height - 4, BOLD, "%s", text);
    buffer_printf(&figure->body, "</g>\n");
}

void figure_key(struct figure *figure, double *x, struct key key)
{
    double width = KEY_WIDTH + LETTER_WIDTH * (double)strlen(key.label) + 16;
    if (*x == 0 || *x + width > figure->width) {
        *x = MARGIN;
        figure->height += LINE_HEIGHT;
    }
    double y = figure->height - 8;
    if (key.shape == KEY_LINE)
        buffer_printf(&figure->body, "<path d=\"M%.1f %.1fh16\"", *x, y);
    else if (key.shape == KEY_PATCH)
        buffer_printf(&figure->body, "<path d=\"M%.1f %.1fh16v10h-16z\"", *x, y - 5);
    else
        buffer_printf(&figure->body, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"5\"", *x + 10, y);
    if (key.shape == KEY_LINE || key.shape == KEY_RING)
        figure_stroke(figure, key.stroke);
    else
        buffer_printf(&figure->body, " fill=\"%s\"%s", key.stroke.color,
                      key.stroke.faint ? " fill-opacity=\".25\"" : "");
    buffer_printf(&figure->body, "/>");
    figure_text(figure, *x + KEY_WIDTH, y + 4, PLAIN, "%s", key.label);
    *x += width;
}

void figure_finish(struct figure *figure, const char *title, struct buffer *out)
{
    double width = figure->width, height = figure->height + MARGIN;
    buffer_printf(out,
                  "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%.0f\" height=\"%.0f\" "
                  "viewBox=\"0 0 %.0f %.0f\" color=\"#1b2430\" fill=\"" INK "\" "
                  "font-family=\"system-ui, sans-serif\" font-size=\"12\" "
                  "stroke-linejoin=\"round\" role=\"img\" aria-label=\"",
                  width, height, width, height);
    escape(out, title);
    buffer_printf(out,
                  "\">\n<rect class=\"paper\" width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n");
    buffer_append(out, figure->body.data, figure->body.size);
    buffer_printf(out, "</svg>\n");
    out->failed = out->failed || figure->body.failed;
    buffer_free(&figure->body);
}

#include "doc/scores.h"

#include "json/write.h"

#include <stdio.h>
#include <string.h>

/* The row after the last scenario's is of them all. */
static struct md_score score_at(const struct scores *scores, size_t row, size_t policy)
{
    struct md_score sum = MD_NO_SCORE;
    bool all = row == scores->scenario_count;
    for (size_t i = all ? 0 : row; i < row + !all; i++)
        md_score_add(&sum, scores->cells[i * scores->policy_count + policy]);
    return sum;
}

static void write_row(struct buffer *out, const char *key, const struct scores *scores, size_t row)
{
    put_open(out, key, '[');
    for (size_t policy = 0; policy < scores->policy_count; policy++) {
        struct md_score score = score_at(scores, row, policy);
        double robots = (double)score.robots;
        put_open(out, NULL, '{');
        put_text(out, "policy", scores->policies[policy]);
        put_whole(out, "robots", (int64_t)score.robots);
        put_whole(out, "safe", (int64_t)score.safe);
        put_whole(out, "steps_too_close", (int64_t)score.close_steps);
        put_fixed(out, "least_clearance", score.least_clearance);
        put_fixed(out, "delay", score.delay / robots);
        put_fixed(out, "switches", (double)score.switches / robots);
        put_fixed(out, "off_route", score.off_route / robots);
        put_fixed(out, "formation_error", score.off_shape / robots);
        put_close(out, '}');
    }
    put_close(out, ']');
}

void scores_write(struct buffer *out, const struct scores *scores)
{
    put_open(out, NULL, '{');
    put_open(out, "scenarios", '[');
    for (size_t row = 0; row < scores->scenario_count; row++) {
        put_open(out, NULL, '{');
        put_text(out, "name", scores->scenarios[row]);
        write_row(out, "scores", scores, row);
        put_close(out, '}');
    }
    put_close(out, ']');
    write_row(out, "all", scores, scores->scenario_count);
    put_close(out, '}');
}

static const char heading[] = "     safe close   delay switches off route";

static size_t count_characters(const char *text)
{
    size_t count = 0;
    for (; *text; text++)
        count += (*text & 0xC0) != 0x80;
    return count;
}

/* A control character would garble the table, or the terminal. */
static void print_name(struct buffer *out, const char *name, size_t width)
{
    for (const char *c = name; *c; c++)
        buffer_append(out, (unsigned char)*c < ' ' ? "?" : c, 1);
    for (size_t used = count_characters(name); used < width; used++)
        buffer_append(out, " ", 1);
}

void scores_print(struct buffer *out, const struct scores *scores)
{
    size_t width = strlen("scenario"), rows = scores->scenario_count;
    for (size_t row = 0; row < rows; row++)
        width = (size_t)md_max((double)count_characters(scores->scenarios[row]), (double)width);
    print_name(out, "", width);
    for (size_t policy = 0; policy < scores->policy_count; policy++) {
        buffer_printf(out, " | ");
        print_name(out, scores->policies[policy],
                   policy + 1 < scores->policy_count ? strlen(heading) : 0);
    }
    buffer_printf(out, "\n%-*s", (int)width, "scenario");
    for (size_t policy = 0; policy < scores->policy_count; policy++)
        buffer_printf(out, " | %s", heading);
    for (size_t row = 0; row < rows + (rows > 1); row++) {
        buffer_printf(out, "\n");
        print_name(out, row < rows ? scores->scenarios[row] : "all", width);
        for (size_t policy = 0; policy < scores->policy_count; policy++) {
            struct md_score score = score_at(scores, row, policy);
            double robots = (double)score.robots;
            char safe[48];
            snprintf(safe, sizeof safe, "%zu/%zu", score.safe, score.robots);
            buffer_printf(out, " | %9s %5zu %5.2f s %8.1f %7.2f m", safe, score.close_steps,
                          score.delay / robots, (double)score.switches / robots,
                          score.off_route / robots);
        }
    }
}

#include "page/recording.h"

#include "util/clock.h"

#include <string.h>

enum { PAGE_ROWS = 4000, REACH_SECONDS = 60, WRITE_SECONDS = 2 /* history may lag by that */ };

static const double ages = 1e12; /* s */

/* The columns of a decision's document. */
enum {
    ID,
    RECEIVED,
    FLEET,
    ROBOT,
    RUN,
    TIME,
    X,
    Y,
    VX,
    VY,
    HEADING,
    TRACKING_ERROR,
    BEHAVIOR,
    COMMAND_VX,
    COMMAND_VY,
    COMMAND_TURN_RATE,
    STATUS,
    REASON,
    BLOCKING_ROBOT,
    SHIELDED,
    CLEARANCE,
    NEAREST,
    NEAREST_ROBOT,
    NEAREST_X,
    NEAREST_Y
};

static bool says(const struct cell *cell, const char *word)
{
    return cell->text && strcmp(cell->text, word) == 0;
}

static struct md_vec2 vector_in(const struct cell *cells)
{
    return (struct md_vec2){cells[0].real, cells[1].real};
}

struct logged logged_read(const struct rows *rows, size_t row)
{
    const struct cell *cells = row_at(rows, row);
    struct moment moment = {.position = vector_in(cells + X),
                            .speed = md_norm2(vector_in(cells + COMMAND_VX)),
                            .clearance = cells[CLEARANCE].real,
                            .tracking_error = cells[TRACKING_ERROR].real,
                            .shielded = says(cells + SHIELDED, "true"),
                            .blocked = says(cells + STATUS, "blocked")};
    if (!md_behavior_find(cells[BEHAVIOR].text, strlen(cells[BEHAVIOR].text), &moment.behavior))
        moment.behavior = MD_STOP;
    bool differential = !isnan(cells[COMMAND_TURN_RATE].real);
    return (struct logged){
        cells[ID].integer,
        cells[RUN].integer,
        cells[RECEIVED].real,
        says(cells + REASON, "out_of_order") ? NAN : cells[TIME].real,
        cells[FLEET].text,
        .held = !says(cells + STATUS, "moving"),
        .turning = fabs(cells[COMMAND_TURN_RATE].real) > 0.1,
        moment,
        {cells[ROBOT].text, moment.position,
         differential ? md_direction2(cells[HEADING].real) : vector_in(cells + VX), moment.behavior,
         moment.blocked, moment.shielded, .has_sighting = cells[NEAREST].text,
         .sighting = vector_in(cells + NEAREST_X)},
        cells[NEAREST_ROBOT].text};
}

bool logged_find(struct db *db, int64_t id, struct md_arena *arena, struct rows *rows,
                 struct md_error *error)
{
    struct decision_search search = {id, id, -ages, ages, .limit = 1};
    return decisions_search(db, search, arena, rows, &(int64_t){0}, error) &&
           (rows->count ||
            md_fail(error, MD_UNKNOWN, "history has no decision %lld", (long long)id));
}

/*
 * Fills the recording's arrays outward from their middle, MOST_RECORDED. `*count` is how many it
 * took, and `*cut` whether it gave up before the search's end.
 */
static bool load_side(struct db *db, struct decision_search search, struct recording *recording,
                      size_t *count, bool *cut, struct md_error *error)
{
    for (*count = 0, *cut = true; *cut && *count < MOST_RECORDED;) {
        struct md_arena scratch = {0};
        struct rows rows;
        int64_t reached;
        bool found = decisions_search(db, search, &scratch, &rows, &reached, error);
        for (size_t i = 0; found && i < rows.count; i++, ++*count) {
            struct logged row = logged_read(&rows, i);
            size_t at = search.newest_first ? MOST_RECORDED - 1 - *count : MOST_RECORDED + *count;
            recording->trace.moments[at] = row.moment;
            recording->stamps[at] =
                (struct stamp){row.id, row.received, row.time, row.held, row.turning};
            if (search.newest_first)
                search.last = row.id - 1;
            else
                search.first = row.id + 1;
        }
        md_arena_free(&scratch);
        if (!found)
            return false;
        if (rows.count < PAGE_ROWS) {
            *cut = reached;
            break;
        }
    }
    return true;
}

/* The robot's own clock counts where it runs forward, since a simulator may outpace the daemon's.
 */
static void count_seconds(struct recording *recording, double valid_for)
{
    struct moment *moments = recording->trace.moments;
    double time = recording->stamps[0].time, origin = time;
    for (size_t i = 1; i < recording->trace.count; i++) {
        const struct stamp *stamp = &recording->stamps[i];
        double before = moments[i - 1].seconds;
        bool runs_on = stamp->time >= time;
        moments[i].seconds = md_max(
            runs_on ? stamp->time - origin : before + stamp->received - stamp[-1].received, before);
        moments[i - 1].last_before_silence = moments[i].seconds - before > valid_for + 1e-6;
        if (!isnan(stamp->time)) {
            time = stamp->time;
            origin = runs_on ? origin : time - moments[i].seconds;
        }
    }
}

/* A robot may have sent nothing more before its run ended, or to this day. */
static bool find_last_silence(struct db *db, const struct logged *around, double valid_for,
                              struct md_arena *arena, struct recording *recording,
                              struct md_error *error)
{
    const struct cell *run;
    if (!db_find(db, SQL("SELECT ended FROM run_log WHERE id = ?", db_integer(around->run)), arena,
                 &run, error))
        return false;
    size_t last = recording->trace.count - 1;
    double end =
        md_min(run ? run->real : around->received + REACH_SECONDS, clock_seconds(CLOCK_REALTIME));
    recording->last_silence = end - recording->stamps[last].received;
    recording->trace.moments[last].last_before_silence =
        !recording->cut_after && recording->last_silence > valid_for + WRITE_SECONDS;
    return true;
}

bool recording_load(struct db *db, const struct logged *around, double valid_for,
                    struct md_arena *arena, struct recording *recording, struct md_error *error)
{
    _Static_assert(MOST_RECORDED % PAGE_ROWS == 0, "a page never overruns a side");
    double reach = around->run ? ages : REACH_SECONDS;
    struct decision_search after = {
        around->id,  INT64_MAX,     around->received - reach, around->received + reach,
        around->run, around->fleet, around->robot.name,       .limit = PAGE_ROWS};
    struct decision_search before = after;
    before.first = 1;
    before.last = around->id - 1;
    before.newest_first = true;
    size_t earlier, later;
    recording->trace.moments = md_arena_take(arena, sizeof(struct moment[2 * MOST_RECORDED]));
    recording->stamps = md_arena_take(arena, sizeof(struct stamp[2 * MOST_RECORDED]));
    if (!((recording->trace.moments && recording->stamps) || md_fail_memory(error)) ||
        !load_side(db, before, recording, &earlier, &recording->cut_before, error) ||
        !load_side(db, after, recording, &later, &recording->cut_after, error))
        return false;
    if (!later)
        return md_fail(error, MD_UNKNOWN, "history has no decision %lld", (long long)around->id);
    recording->trace.moments += MOST_RECORDED - earlier;
    recording->stamps += MOST_RECORDED - earlier;
    recording->trace.count = earlier + later;
    count_seconds(recording, valid_for);
    return find_last_silence(db, around, valid_for, arena, recording, error);
}

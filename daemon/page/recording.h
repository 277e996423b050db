/* One robot's logged decisions around one of them: its run, or else a minute each way. */
#pragma once

#include "plot/floor.h"
#include "store/decisions.h"

enum { MOST_RECORDED = 36000 /* each way: half an hour at the default period */ };

struct logged {
    int64_t id, run; /* the second is 0 for none */
    double received;
    double time; /* on the robot's clock; NaN if it sent none, or one out of order */
    const char *fleet;
    bool held;    /* its status is not `moving` */
    bool turning; /* it was told to turn */
    struct moment moment;
    struct floor_robot robot;
    const char *nearest_robot; /* or NULL */
};

/* One row of decisions_search. The texts stay in the row. */
struct logged logged_read(const struct rows *rows, size_t row);

/* `rows` gets the one decision. Fails as MD_UNKNOWN. */
bool logged_find(struct db *db, int64_t id, struct md_arena *arena, struct rows *rows,
                 struct md_error *error);

/* What goes with each moment of a recording. */
struct stamp {
    int64_t id;
    double received, time;
    bool held, turning;
};

struct recording {
    struct trace trace; /* never empty */
    struct stamp *stamps;
    bool cut_before, cut_after; /* the log may go on */
    double last_silence;        /* s, if the last moment comes before one */
};

/* `valid_for` is how long a command lasts, in s. The recording lives in `arena`. */
bool recording_load(struct db *db, const struct logged *around, double valid_for,
                    struct md_arena *arena, struct recording *recording, struct md_error *error);

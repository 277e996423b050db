#include "store/decisions.h"

enum { MOST_SCANNED = 200000 };

#define DOCUMENTS                                                                                  \
    "SELECT id, received, fleet, robot, run, time, x, y, vx, vy, heading, tracking_error, "        \
    "behavior, command_vx, command_vy, command_turn_rate, status, reason, blocking_robot, "        \
    "iif(shielded, 'true', 'false') AS \"shielded json\", clearance, nearest, nearest_robot, "     \
    "nearest_x, nearest_y, policy, version FROM decision_log WHERE "
#define FILTERED                                                                                   \
    " AND (?4 IS NULL OR robot = ?4) AND (?5 IS NULL OR fleet = ?5) "                              \
    "AND (?6 IS NULL OR status = ?6) AND received BETWEEN ?8 AND ?9 ORDER BY id "

/* A run's ids come from its index alone, so that only the rows of one page are read. */
#define OF_A_RUN                                                                                   \
    DOCUMENTS "id IN (SELECT id FROM decision_log WHERE run = ?3 AND id BETWEEN ?1 AND "           \
              "?2)" FILTERED
#define OF_ANY_RUN DOCUMENTS "id BETWEEN ?1 AND ?2" FILTERED

bool decisions_find_time(struct db *db, double time, int64_t *id, struct md_error *error)
{
    return db_number(
        db,
        SQL("WITH RECURSIVE halves (low, high) AS ("
            "SELECT coalesce((SELECT min(id) FROM decision_log), 1), "
            "       coalesce((SELECT max(id) FROM decision_log), 0) + 1 "
            "UNION ALL "
            "SELECT iif(received < ?1, id + 1, low), iif(received < ?1, high, (low + high) / 2) "
            "FROM halves JOIN decision_log "
            "ON id = (SELECT min(id) FROM decision_log WHERE id >= (low + high) / 2) "
            "WHERE low < high) SELECT max(low) FROM halves",
            db_real(time)),
        id, error);
}

bool decisions_search(struct db *db, struct decision_search search, struct md_arena *arena,
                      struct rows *rows, int64_t *reached, struct md_error *error)
{
    static const char *const queries[2][2] = {{OF_ANY_RUN "LIMIT ?7", OF_ANY_RUN "DESC LIMIT ?7"},
                                              {OF_A_RUN "LIMIT ?7", OF_A_RUN "DESC LIMIT ?7"}};
    int64_t first, end;
    if (!decisions_find_time(db, search.since, &first, error) ||
        !decisions_find_time(db, nextafter(search.until, INFINITY), &end, error))
        return false;
    first = first > search.first ? first : search.first;
    int64_t last = end <= search.last ? end - 1 : search.last;
    *reached = 0;
    if (!search.run && last - first >= MOST_SCANNED) {
        if (search.newest_first)
            *reached = first = last - MOST_SCANNED + 1;
        else
            *reached = last = first + MOST_SCANNED - 1;
    }
    return db_query(db,
                    SQL(queries[search.run != 0][search.newest_first], db_integer(first),
                        db_integer(last), db_integer(search.run), db_text(search.robot),
                        db_text(search.fleet), db_text(search.status), db_integer(search.limit),
                        db_real(search.since), db_real(search.until)),
                    arena, rows, error);
}

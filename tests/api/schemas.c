/* A database of each schema's version, with what the daemon said of it then, must open whole. */
#include "api/workload.h"

#include <glob.h>
#include <signal.h>

/* An object may have gained members. */
static bool still_holds(json_t *then, json_t *now) // NOLINT(*-no-recursion)
{
    const char *key;
    json_t *inner;
    bool holds = json_typeof(then) == (now ? json_typeof(now) : JSON_NULL);
    if (json_is_number(then) && json_is_number(now))
        return fabs(json_number_value(then) - json_number_value(now)) < 1e-6;
    if (!json_is_object(then) && !json_is_array(then))
        return json_equal(then, now);
    json_object_foreach(then, key, inner)
    {
        if (holds && !(holds = still_holds(inner, json_object_get(now, key))))
            print_error("%s has changed\n", key);
    }
    for (size_t i = 0; holds && i < json_array_size(then); i++)
        holds = still_holds(json_array_get(then, i), json_array_get(now, i));
    return holds && json_array_size(then) == json_array_size(now);
}

static json_t *rows_of(const char *name)
{
    const char *columns = query(text_of("SELECT group_concat(quote(name) || ', ' || name) FROM "
                                        "pragma_table_info('%s')",
                                        name));
    return keep(json_loads(
        query(text_of("SELECT json_group_array(json_object(%s)) FROM %s", columns, name)), 0,
        NULL));
}

static void expect_still_usable(json_t *said)
{
    json_t *plan = expect(200, send_json("POST", "/v1/plans", at(said, "plan_request")));
    assert_near(number_at(plan, "learned_from"), 2, 0);
    plan = expect(201, send_text("POST", "/v1/plans",
                                 "{'arm': 'six', 'samples': false, 'path': {'waypoints': "
                                 "[[0, 0, 0, 0, 0, 0], [0.5, 0.2, 0, 0, 0, 0]]}}"));
    check(json_is_false(at(plan, "probe")));
    json_t *decision = expect(200, send_text("POST", "/v1/fleets/floor/decisions",
                                             "{'robot': 'Zoë\\u0027s', 'position': [0, 0]}"));
    assert_string_equal(text_at(decision, "policy"), "trained");
    assert_string_equal(text_at(decision, "status"), "moving"); /* to the goal that it had */
    assert_string_equal(query("PRAGMA integrity_check; PRAGMA foreign_key_check"), "ok");
}

static void open_fixture(const char *folder)
{
    json_t *said = keep(json_load_file(text_of("%s/said.json", folder), 0, NULL)), *then;
    const char *key;
    assert_int_equal(daemon_stop(SIGTERM), 0);
    expect_script(text_of("rm motiond.db* && cat '%s/motiond.sqlite' >motiond.db", folder));
    write_file(motiond.config = in_folder("test.conf"), "history_days = 36500\n");
    motiond.token = text_at(said, "token");
    daemon_start();
    json_object_foreach(at(said, "replies"), key, then)
    {
        if (!still_holds(then, GET(key)))
            fail_with("%s: GET %s\n", folder, key);
    }
    json_object_foreach(at(said, "rows"), key, then)
    {
        if (!json_array_size(then) || !still_holds(then, rows_of(key)))
            fail_with("%s: the rows of %s\n", folder, key);
    }
    expect_still_usable(said);
}

SCENARIO(a_database_of_every_schema_opens_whole)
{
    glob_t folders;
    check(glob(SOURCE_DIR "/tests/data/schema-*", 0, NULL, &folders) == 0);
    assert_string_equal(query("PRAGMA user_version"), text_of("%zu", folders.gl_pathc));
    for (size_t i = 0; i < folders.gl_pathc; i++)
        open_fixture(folders.gl_pathv[i]);
    globfree(&folders);
}

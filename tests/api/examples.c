/* What a new user runs first: the examples, and the README's commands. */
#include "api/workload.h"

#include <unistd.h>

#define EXAMPLES SOURCE_DIR "/etc/examples/"

static double number_after(const char *text, const char *words)
{
    assert_contains(text, words);
    return strtod(strstr(text, words) + strlen(words), NULL);
}

SCENARIO(the_example_fleet_arrives_and_keeps_its_distance)
{
    motiond.token = new_token("admin", "admin");
    const char *output = expect_script(EXAMPLES "fleet_manager.py");
    assert_between(number_after(output, "All arrived after"), 10 / 1.5, 30);
    assert_between(number_after(output, "Least spacing:"), 0.75, 6);
}

SCENARIO(the_example_lever_gets_faster_and_is_never_overloaded)
{
    const char *output = expect_script(EXAMPLES "learn_arm.py"), *last = output;
    for (const char *line = output; *line; line = strchr(line, '\n') + 1) {
        assert_between(number_after(line, ", at"), 0, 101);
        last = line;
    }
    assert_between(number_after(last, ", at"), 90, 101);
    assert_between(number_after(last, "took"), 0.5, number_after(output, "took") / 2);
}

SCENARIO(the_example_in_curl_ends_with_a_faster_plan)
{
    motiond.token = new_token("admin", "admin");
    const char *output = expect_script(EXAMPLES "first_steps.sh");
    assert_contains(output, "\"status\":\"moving\"");
    assert_contains(output, "\"state\":\"done\"");
    assert_between(number_after(strstr(output, "The plan now"), "\"duration\":"), 0.1,
                   0.9 * number_after(output, "\"duration\":"));
}

SCENARIO(the_example_in_c_runs_on_the_shared_library)
{
    const char *output = expect_script("LD_LIBRARY_PATH=" BUILD_DIR " " BUILD_DIR "/tests/library");
    json_t *plan =
        expect(201, send_bytes("POST", "/v1/plans", read_file(EXAMPLES "plan.json"), NULL));
    assert_near(number_after(output, "The move takes"), number_at(plan, "duration"), 0.001);
    assert_contains(output, "The robot is moving");
}

/* The lines of its shell blocks, but for those that install or build, with our port for 8470. */
static const char *readme_commands(void)
{
    const char *script = "";
    bool inside = false;
    char *rest = (char *)read_file(SOURCE_DIR "/README.md").data;
    for (char *line; (line = strsep(&rest, "\n"));) {
        const char *port = strstr(line, ":8470");
        if (strncmp(line, "```", 3) == 0)
            inside = strcmp(line, "```sh") == 0;
        else if (inside && port)
            script = text_of("%s%.*s:%u%s\n", script, (int)(port - line), line, motiond.port,
                             port + strlen(":8470"));
        else if (inside && strstr(line, "./bootstrap") != line && strstr(line, "sudo") != line)
            script = text_of("%s%s\n", script, line);
    }
    return script;
}

SCENARIO(the_commands_of_the_readme_work)
{
    const char *commands = readme_commands();
    assert_contains(commands, "curl");
    check(symlink(BUILD_DIR, in_folder("build")) == 0 &&
          symlink(SOURCE_DIR "/etc", in_folder("etc")) == 0);
    expect_script(text_of("curl() { command curl -sS --fail-with-body \"$@\"; }\n%s", commands));
    check(strcmp(query("SELECT count(*) FROM plans"), "0") != 0);
}

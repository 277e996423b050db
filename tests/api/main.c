#include "api/client.h"

/* An argument is a pattern on the tests' names. */
int main(int count, char **arguments)
{
    curl_global_init(CURL_GLOBAL_DEFAULT);
    journal = count > 1 ? NULL : fopen(BUILD_DIR "/tests/api/journal.jsonl", "we");
    int status = run_scenarios(count > 1 ? arguments[1] : NULL, daemon_setup, daemon_teardown);
    curl_global_cleanup();
    return status;
}

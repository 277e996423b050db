#include "support/check.h"

/* An argument is a pattern on the tests' names. */
int main(int count, char **arguments)
{
    return run_scenarios(count > 1 ? arguments[1] : NULL, NULL, release_test_memory);
}

/* Small requests of each kind, for tests that care about the service and not about the answers. */
#pragma once

#include "api/client.h"

#define DECISIONS "/v1/fleets/default/decisions"
#define STATE "{'robot': 'r', 'position': [0, 0]}"
#define FLEET "{'robot': {'radius': 0.3, 'max_speed': 1.5, 'max_accel': 1.5}}"
#define DECISION_COUNT "SELECT count(*) FROM decisions"

/* Each must be answered. */
void decide(int count);

/* One joint's move over that distance. `more` is empty, or members that each end with a comma. */
const char *plan_body(size_t distance, const char *more);

/* Learning that would take hours. Returns the job's id once it runs. */
int start_long_job(void);

/* Puts an arm, and plans for it. Returns the path that takes its feedback. */
const char *plan_for_feedback(void);

/* Of that plan, within its limits. Each number gives another log. */
const char *log_body(size_t number);

/* Adds rows to `decisions` from outside, as copies of its newest with a robot name of 100 bytes. */
void pad_history(int rows);

const char *repeated(char c, size_t count);

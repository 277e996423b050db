/* Runs the daemon's plans on a simulated arm, as its controller would. */
#pragma once

#include "api/client.h"
#include "support/plant.h"

/* Waits until the job is done. */
json_t *await_result(const json_t *job);

/* The example arm with 1.5 kg in its hand, and rotors and friction. */
struct plant example_plant(uint64_t seed);

/*
 * Asks for one of a few paths on the arm "six", with no samples. `settings` are more members, each
 * with a comma after it.
 */
json_t *plan_path(int path, const char *settings);

/* A sample of the log for each of the plan's, at the plant's rate. */
struct plant_run run_plan(const struct plant *plant, const json_t *plan);

json_t *log_document(const struct plant_run *run, bool with_positions);

/* To the plan's feedback, with its revision. */
struct reply post_run(const json_t *plan, json_t *log);

/* Plans, runs within every limit, reports, and returns the job's result. */
json_t *run_and_report(const struct plant *plant, int path, const char *settings);

/* `members` are those of the request, with no braces. */
struct reply post_plan(const char *members);

/* A simulated arm that differs from its model, and the logs that it gives. */
#pragma once

#include "feedback/log.h"
#include "timing/profile.h"

struct plant {
    struct md_arm arm;
    double noise;       /* a share of each limit */
    double rate, delay; /* of its logger: Hz, and s */
    bool unmodelled;    /* it has cable springs, and friction that grows with the load */
};

/*
 * The model, with a payload near its tool, rotors and friction, all drawn by the seeded generator.
 */
struct plant random_plant(const struct md_arm *model, double payload_kg);

void add_payload(struct plant *plant, double kg);

void plant_torque(const struct plant *plant, const double *q, const double *velocity,
                  const double *acceleration, double *torque);

/* The greatest share of a limit. */
double plant_share(const struct plant *plant, const double *velocity, const double *torque);

void add_noise(const struct plant *plant, double *torque);

struct plant_run {
    size_t count;
    double *time, *torque, *position;
    double peak; /* the greatest true share of a torque limit */
};

/* The log has `idle` seconds of rest before and after. */
struct plant_run run_plant(const struct plant *plant, const struct md_curve *curve,
                           const struct md_profile *profile, double idle);

static inline struct md_torque_log log_of(const struct plant_run *run, bool with_positions)
{
    return (struct md_torque_log){run->count, run->time, run->torque,
                                  with_positions ? run->position : NULL};
}

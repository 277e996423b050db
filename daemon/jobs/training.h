/* The job that trains a policy's next version. */
#pragma once

#include "jobs/job.h"
#include "live/table.h"

/* For the loop: activates in `policies` what trainings have stored. With NULL, it is dropped. */
void training_swap_in(struct news *news, struct table *policies);

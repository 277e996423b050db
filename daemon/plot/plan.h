/* Why a plan is as it is. Each of these takes a story that has been explained. */
#pragma once

#include "doc/plan_story.h"
#include "plot/chart.h"

/* Which limit of which joint binds when. */
void plot_bindings(struct figure *figure, const struct plan_story *story);

/* The limit curve, what feedback ruled out, and each revision's profile. */
void plot_phase_plane(struct figure *figure, const struct plan_story *story);

/* Each joint's velocity, acceleration and torque against its limits, and the measured torque. */
void plot_joints(struct figure *figure, const struct plan_story *story);

/* All three, under headings. */
void plot_plan(struct figure *figure, const struct plan_story *story);

const char *binding_color(const struct md_binding *binding);

/* Over time, the stretches on which that cause binds. */
void mark_binding(struct marks marks, const struct plan_story *story,
                  const struct md_binding *cause);

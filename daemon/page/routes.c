#include "page/routes.h"

#include "page/plots.h"

const struct route page_routes[] = {
    {"GET", "/", FOR_ANYONE, {ON_LOOP, page_index}, NO_BODY, {0}},
    {"GET", "/page/{text}", FOR_ANYONE, {ON_LOOP, page_file}, NO_BODY, {0}},

    {"GET",
     "/v1/fleets/{name}/floor.svg",
     FOR_READER,
     {ON_LOOP, page_live_floor},
     NO_BODY,
     {FLOOR_KEYS, "robot"}},
    {"GET", "/v1/replays/{text}", FOR_READER, {ON_WORKER, page_replay}, NO_BODY, {0}},
    {"GET",
     "/v1/replays/{text}/timeline.svg",
     FOR_READER,
     {ON_WORKER, page_replay_timeline},
     NO_BODY,
     {"width"}},
    {"GET",
     "/v1/replays/{text}/floor.svg",
     FOR_READER,
     {ON_WORKER, page_replay_floor},
     NO_BODY,
     {FLOOR_KEYS, "at"}},
    {"GET",
     "/v1/trainings/{text}/curve.svg",
     FOR_READER,
     {ON_WORKER, page_learning_curve},
     NO_BODY,
     {"width"}},
    {0},
};

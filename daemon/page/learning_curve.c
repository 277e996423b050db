#include "page/plots.h"
#include "page/routes.h"
#include "plot/learning.h"

struct next page_learning_curve(struct call *call)
{
    int64_t id;
    struct figure figure;
    struct rows rows;
    const struct cell *training;
    if (!call_number(call, 0, &id) || !read_figure(call, &figure) ||
        !db_find(call->db,
                 SQL("SELECT recipe ->> 'decisions', curve FROM trainings WHERE job = ?",
                     db_integer(id)),
                 &call->arena, &training, &call->error) ||
        !(training ||
          md_fail(&call->error, MD_UNKNOWN, "there is no training %s", call->names[0])) ||
        !db_query(call->db,
                  SQL("SELECT value ->> 'decisions', value ->> 'score', value ->> 'reward', "
                      "value ->> 'loss' FROM json_each(?) ORDER BY key",
                      db_text(training[1].text)),
                  &call->arena, &rows, &call->error))
        return refuse();
    struct learning_point *points = MD_NEW(&call->arena, struct learning_point, rows.count);
    if (!points) {
        (void)md_fail_memory(&call->error);
        return refuse();
    }
    for (size_t i = 0; i < rows.count; i++) {
        const struct cell *row = row_at(&rows, i);
        points[i] = (struct learning_point){row[0].real, row[1].real, row[2].real, row[3].real};
    }
    plot_learning(&figure, points, rows.count, training[0].real);
    return reply_with_figure(call, &figure, "The learning curve");
}

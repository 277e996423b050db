#include "page/plots.h"

#include "doc/fleet.h"

enum { LEAST_SIZE = 200, MOST_SIZE = 8000, FLOOR_HEIGHT = 600 }; /* px */

static const double least_view = 0.1, most_view = 1e12; /* m */

static bool read_size(struct call *call, const char *key, double *size)
{
    struct field query;
    return call_parse_query(call, &query) &&
           read_number(member(&query, key), LEAST_SIZE, MOST_SIZE, size);
}

bool read_figure(struct call *call, struct figure *figure)
{
    *figure = (struct figure){.width = FILE_WIDTH};
    return read_size(call, "width", &figure->width);
}

static bool read_view(struct field field, struct view *view)
{
    double edges[4];
    if (!read_numbers(field, MD_COUNT(edges), most_view, edges))
        return false;
    view->x = (struct range){edges[0], edges[2]};
    view->y = (struct range){edges[1], edges[3]};
    return md_min(edges[2] - edges[0], edges[3] - edges[1]) >= least_view ||
           field_fail(field, MD_MALFORMED, "must be left,bottom,right,top, at least %g m each way",
                      least_view);
}

bool read_floor_request(struct call *call, struct floor_request *request)
{
    struct field query;
    *request = (struct floor_request){.view = {NO_RANGE, NO_RANGE, FLOOR_HEIGHT}, .map = true};
    return read_figure(call, &request->figure) &&
           read_size(call, "height", &request->view.most_height) &&
           call_parse_query(call, &query) && read_bool(member(&query, "map"), &request->map) &&
           (!member(&query, "view").value || read_view(member(&query, "view"), &request->view));
}

bool load_map(struct call *call, const char *fleet, struct scene *scene)
{
    const struct cell *document;
    struct field root;
    struct fleet_doc doc = {0};
    if (!db_find(call->db, SQL("SELECT document FROM fleets WHERE name = ?", db_text(fleet)),
                 &call->arena, &document, &call->error) ||
        (document &&
         !(json_parse(document->text, document->size, &call->arena, &call->error, &root) &&
           fleet_read(&root, NULL, &doc))))
        return false;
    scene->walls = doc.walls;
    scene->obstacles = doc.obstacles;
    return true;
}

struct next reply_with_figure(struct call *call, struct figure *figure, const char *title)
{
    figure_finish(figure, title, &call->reply);
    call->reply_type = SVG_TYPE;
    call->reply_headers = page_headers;
    return reply(call, 200);
}

#include "compute/fitting/cells.h"

#include "base/memory.h"

#include <stdlib.h>

struct spot cells_find(struct cells *cells, const struct form *form,
                       const struct arguments *arguments)
{
    struct point point = form_point(form, arguments);
    struct cell_key key = form_key(form, &point);
    void **slot = map_slot(&cells->by_key, &key, sizeof key);
    struct cell *cell = *slot;

    if (!cell) {
        cell = *slot = allocate_zeroed(1, sizeof *cell);
        cell->anchor = point;
        cell->shared.drift.is_shared = true;
        cell->shared.drift.is_fixed = form->work != NULL;
        cells->items =
            make_room(cells->items, cells->count, &cells->capacity, sizeof(struct cell *));
        cells->items[cells->count++] = cell;
    }
    return (struct spot){cell, form_work(form, &point) / form_work(form, &cell->anchor)};
}

struct cell_visitor *cell_visitor_of(struct cell *cell, int rank)
{
    cell->visitors = make_zeroed_room(cell->visitors, (size_t)rank, &cell->visitor_capacity,
                                      sizeof *cell->visitors);
    return &cell->visitors[rank];
}

void totals_add(struct totals *totals, struct cost cost, double size)
{
    totals->cost.flops += cost.flops;
    totals->cost.sleep += cost.sleep;
    totals->size += size;
}

double cell_traffic(const struct cell *cell)
{
    return cell->measured_seconds > 0 ? cell->measured_bytes / cell->measured_seconds : 0;
}

static void destroy_cell(void *subject)
{
    struct cell *cell = subject;

    for (size_t i = 0; i < cell->visitor_capacity; i++) {
        if (cell->visitors[i].own)
            curve_destroy(cell->visitors[i].own);
        free(cell->visitors[i].own);
    }
    curve_destroy(&cell->first);
    curve_destroy(&cell->shared);
    free(cell->visitors);
    free(cell);
}

void cells_clear(struct cells *cells)
{
    map_destroy(&cells->by_key, destroy_cell);
    free(cells->items);
    *cells = (struct cells){0};
}

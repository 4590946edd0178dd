/* The cells of a form, with what each has measured and charged. */
#ifndef ORRERY_COMPUTE_FITTING_CELLS_H
#define ORRERY_COMPUTE_FITTING_CELLS_H

#include "base/map.h"
#include "compute/fitting/company.h"
#include "compute/fitting/curve.h"
#include "compute/fitting/form.h"
#include "compute/fitting/spread.h"

/* Of some calls, real or skipped. */
struct totals {
    struct cost cost;
    double size; /* their work, with the anchor's as 1 */
};

/* One rank's calls in a cell. */
struct cell_visitor {
    uint64_t visits, own_visits;
    struct curve *own; /* once it has been sampled apart */
    struct totals totals;
};

struct cell {
    struct point anchor; /* the curves give the cost of a call with these values */
    struct curve first,
        shared; /* of each rank's first real call, which may be cold, and of the rest */
    struct company company;
    struct spread spread;
    struct spread_round peers; /* the first samples of the latest audits, of ranks that share */
    struct totals totals;
    double measured_bytes, measured_seconds; /* of memory traffic, and of the computation for it */
    struct cell_visitor *visitors;           /* by rank */
    size_t visitor_capacity;
};

struct cells {
    struct map by_key;
    struct cell **items;
    size_t count, capacity;
};

/* Where a call falls. */
struct spot {
    struct cell *cell;
    double size;
};

/* Makes the cell if need be. */
struct spot cells_find(struct cells *cells, const struct form *form,
                       const struct arguments *arguments);

struct cell_visitor *cell_visitor_of(struct cell *cell, int rank);

void totals_add(struct totals *totals, struct cost cost, double size);

/* Bytes a second of its computation. */
double cell_traffic(const struct cell *cell);

/* Leaves none. */
void cells_clear(struct cells *cells);

#endif

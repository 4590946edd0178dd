/* Plots, as SVG. Nothing here owns its pointers. All text is escaped, and shortened to fit. */
#ifndef ORRERY_COMMANDS_ORRERY_COMMON_PLOT_H
#define ORRERY_COMMANDS_ORRERY_COMMON_PLOT_H

#include "commands/orrery/common/axis.h"

#include <stdio.h>

/* A point that the axes cannot show is left out. */
struct plot_point {
    double x, y;
    double low, high; /* an error bar, if low < high */
};

/* May be combined. */
enum plot_style {
    PLOT_MARKS = 1 << 0,
    PLOT_DOTS = 1 << 1, /* small and faint, for many points */
    PLOT_LINE = 1 << 2,
    PLOT_DASHES = 1 << 3,
    PLOT_AREA = 1 << 4 /* the points are its outline */
};

enum {
    PLOT_BLACK = -1
};

struct plot_series {
    const char *name; /* NULL keeps it out of the legend */
    unsigned style;
    int colour; /* 0, 1, 2... or PLOT_BLACK */
    const struct plot_point *points;
    size_t count;
};

struct plot {
    const char *title;
    struct axis x, y;
    const struct plot_series *series;
    size_t series_count;
};

/* One SVG document, with the plots one below the other. */
void plots_save(const char *path, const struct plot *plots, size_t count);

#endif

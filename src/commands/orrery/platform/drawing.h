/* The shapes of `orrery platform draw`. A drawing is a column of panels, one for each zone. */
#ifndef ORRERY_COMMANDS_ORRERY_PLATFORM_DRAWING_H
#define ORRERY_COMMANDS_ORRERY_PLATFORM_DRAWING_H

#include "commands/orrery/platform/wording.h"

#include <stdio.h>

enum {
    BOX_WIDTH = 156,
    BOX_HEIGHT = 38,
    LINE_HEIGHT = 18
};

struct spot {
    double x, y;
};

/* Its extent grows to hold what is drawn. Spots are those of the whole drawing. */
struct drawing {
    FILE *file;
    struct spot extent;
};

/* A `style` is host, switch, zone or link. */
void draw_dot(struct drawing *drawing, struct spot centre, double radius, const char *style,
              const char *tip);
void draw_box(struct drawing *drawing, struct spot centre, const char *style, const char *name,
              const char *detail);

/* Wires are drawn first, to lie under the shapes. */
void draw_wire(struct drawing *drawing, struct spot from, struct spot to);

/* `start` is the left end of the text's baseline. */
void draw_text(struct drawing *drawing, struct spot start, const char *style, const char *text);

/* A line of text below all that has been drawn. */
void draw_caption(struct drawing *drawing, const char *style, struct phrase text);

/* Each draws its picture below all that has been drawn. */
void draw_cluster(struct drawing *drawing, const struct platform *platform,
                  const struct zone *zone);
void draw_zone(struct drawing *drawing, const struct platform *platform, const struct zone *zone);

#endif

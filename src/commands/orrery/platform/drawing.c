#include "commands/orrery/platform/drawing.h"

#include "commands/orrery/common/markup.h"

#include <math.h>
#include <string.h>

enum {
    LEFT_MARGIN = 20,
    CHARACTER_WIDTH = 8, /* at most, on average */
    CHARACTERS_IN_BOX = 22,
    CHARACTERS_IN_LINE = 160
};

static void include(struct drawing *drawing, double x, double y)
{
    drawing->extent.x = fmax(drawing->extent.x, x);
    drawing->extent.y = fmax(drawing->extent.y, y);
}

static void write_text(struct drawing *drawing, struct spot spot, const char *style,
                       const char *text, size_t most_characters)
{
    fprintf(drawing->file, "<text x=\"%.0f\" y=\"%.0f\" class=\"%s\">", spot.x, spot.y, style);
    markup_write(drawing->file, text, most_characters);
    fputs("</text>\n", drawing->file);
}

static void open_group(struct drawing *drawing, const char *tip)
{
    fputs("<g><title>", drawing->file);
    markup_write(drawing->file, tip, SIZE_MAX);
    fputs("</title>", drawing->file);
}

void draw_dot(struct drawing *drawing, struct spot centre, double radius, const char *style,
              const char *tip)
{
    open_group(drawing, tip);
    fprintf(drawing->file, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"%g\" class=\"%s\"/></g>\n",
            centre.x, centre.y, radius, style);
    include(drawing, centre.x + radius, centre.y + radius);
}

void draw_box(struct drawing *drawing, struct spot centre, const char *style, const char *name,
              const char *detail)
{
    open_group(drawing, name);
    fprintf(drawing->file,
            "<rect x=\"%.0f\" y=\"%.0f\" width=\"%d\" height=\"%d\" rx=\"%d\" class=\"%s\"/>\n",
            centre.x - BOX_WIDTH / 2.0, centre.y - BOX_HEIGHT / 2.0, BOX_WIDTH, BOX_HEIGHT,
            strcmp(style, "link") == 0 ? BOX_HEIGHT / 2 : 3, style);
    write_text(drawing, (struct spot){centre.x, centre.y - 3}, "name", name, CHARACTERS_IN_BOX);
    write_text(drawing, (struct spot){centre.x, centre.y + 12}, "detail", detail,
               CHARACTERS_IN_BOX + 6);
    fputs("</g>\n", drawing->file);
    include(drawing, centre.x + BOX_WIDTH / 2.0, centre.y + BOX_HEIGHT / 2.0);
}

void draw_wire(struct drawing *drawing, struct spot from, struct spot to)
{
    fprintf(drawing->file, "<path d=\"M%.1f %.1fL%.1f %.1f\"/>\n", from.x, from.y, to.x, to.y);
}

void draw_text(struct drawing *drawing, struct spot start, const char *style, const char *text)
{
    write_text(drawing, start, style, text, CHARACTERS_IN_LINE);
    include(drawing, start.x + CHARACTER_WIDTH * fmin((double)strlen(text), CHARACTERS_IN_LINE),
            start.y);
}

void draw_caption(struct drawing *drawing, const char *style, struct phrase text)
{
    draw_text(drawing, (struct spot){LEFT_MARGIN, drawing->extent.y + LINE_HEIGHT}, style,
              text.text);
}

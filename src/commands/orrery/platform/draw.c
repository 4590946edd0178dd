/* orrery platform draw: the page. */
#include "commands/orrery/platform/actions.h"

#include "base/message.h"
#include "commands/orrery/common/output.h"
#include "commands/orrery/platform/drawing.h"

#include <stdlib.h>

enum {
    MOST_PANELS = 64,
    MARGIN = 20
};

static const char style_sheet[] = "<style>\n"
                                  "text { font: 13px sans-serif; fill: #222 }\n"
                                  ".title { font-weight: bold }\n"
                                  ".name { font-size: 12px; text-anchor: middle }\n"
                                  ".detail { font-size: 10px; text-anchor: middle; fill: #555 }\n"
                                  "path { stroke: #789; stroke-opacity: 0.7; fill: none }\n"
                                  ".host { fill: #d6e8fa; stroke: #2a6fb0 }\n"
                                  ".switch { fill: #fde3c3; stroke: #c06a00 }\n"
                                  ".zone { fill: #dff0d8; stroke: #3c803c }\n"
                                  ".link { fill: #fff; stroke: #789 }\n"
                                  "</style>\n";

static void draw_panel(struct drawing *drawing, const struct platform *platform,
                       const struct zone *zone)
{
    const struct zone *parent = zone->place.zone;
    bool is_nested = parent->number > 0;

    draw_caption(drawing, "title",
                 phrase("%s: %s%s%s", zone->name, of_zone_kind(zone).text, is_nested ? ", in " : "",
                        is_nested ? parent->name : ""));
    if (zone->cluster)
        draw_cluster(drawing, platform, zone);
    else
        draw_zone(drawing, platform, zone);
    drawing->extent.y += MARGIN;
}

static bool only_wraps_another(const struct zone *zone)
{
    return !zone->cluster && zone->member_count == 1 && zone->members[0].kind == MEMBER_ZONE;
}

void draw_platform(const struct platform *platform, const char *output_path)
{
    char *body = NULL;
    size_t length = 0;
    struct drawing drawing = {open_memstream(&body, &length), {0, MARGIN / 2.0}};
    struct held_output output;

    if (!drawing.file)
        die("out of memory");
    for (size_t i = 1; i < platform->zone_count && i <= MOST_PANELS; i++)
        if (!only_wraps_another(platform->zones[i]))
            draw_panel(&drawing, platform, platform->zones[i]);
    if (platform->zone_count - 1 > MOST_PANELS)
        draw_caption(&drawing, "title",
                     phrase("and %zu more zones", platform->zone_count - 1 - MOST_PANELS));
    if (fclose(drawing.file) != 0)
        die("out of memory");

    double width = drawing.extent.x + MARGIN;
    double height = drawing.extent.y + MARGIN / 2.0;
    fprintf(held_output_open(&output, output_path),
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%.0f\" height=\"%.0f\" "
            "viewBox=\"0 0 %.0f %.0f\">\n%s<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n"
            "%s</svg>\n",
            width, height, width, height, style_sheet, body);
    held_output_close(&output);
    free(body);
}

/* The wiring of a cluster, or of its first corner if it is large. */
#include "commands/orrery/platform/drawing.h"
#include "platform/routing/cluster.h"

#include <inttypes.h>
#include <math.h>

enum {
    LEFT = 34,
    ROW_WIDTH = 768,
    ROW_HEIGHT = 70,
    MOST_IN_ROW = 64,
    MOST_IN_TORUS_SIDE = 16,
    MOST_GROUPS = 24,
    TORUS_STEP = 40
};

struct view {
    struct drawing *drawing;
    const struct platform *platform;
    const struct cluster *cluster;
    uint32_t first_host;
    double top;
};

static uint32_t at_most(uint32_t count, uint32_t most)
{
    return count < most ? count : most;
}

static struct spot in_row(const struct view *view, int row, uint32_t index, uint32_t count)
{
    return (struct spot){LEFT + ROW_WIDTH * (index + 0.5) / at_most(count, MOST_IN_ROW),
                         view->top + row * ROW_HEIGHT};
}

static void draw_host(const struct view *view, struct spot spot, double radius, uint32_t host)
{
    draw_dot(view->drawing, spot, radius, "host",
             name_of_host(view->platform, view->first_host + host).text);
}

static void draw_row(const struct view *view, int row, uint32_t count, bool are_hosts,
                     struct phrase label)
{
    for (uint32_t i = 0; i < at_most(count, MOST_IN_ROW); i++) {
        if (are_hosts)
            draw_host(view, in_row(view, row, i, count), count > 32 ? 5 : 9, i);
        else
            draw_dot(view->drawing, in_row(view, row, i, count), count > 32 ? 5 : 9, "switch",
                     "switch");
    }
    if (count > MOST_IN_ROW)
        label = phrase("%s (the first %d)", label.text, MOST_IN_ROW);
    draw_text(view->drawing, (struct spot){LEFT + ROW_WIDTH + 12, view->top + row * ROW_HEIGHT + 4},
              "label", label.text);
}

static void draw_flat(const struct view *view)
{
    uint32_t hosts = view->cluster->host_count;
    const struct link_family *backbone = &view->cluster->backbone;

    for (uint32_t i = 0; i < at_most(hosts, MOST_IN_ROW); i++)
        draw_wire(view->drawing, in_row(view, 0, 0, 1), in_row(view, 1, i, hosts));
    draw_row(view, 0, 1, false,
             is_present(backbone) ? phrase("backbone of %s", of_link(&backbone->spec).text)
                                  : phrase("a switch that never blocks"));
    draw_row(view, 1, hosts, true, of_count(hosts, "host"));
}

static void draw_fat_tree(const struct view *view)
{
    const struct fat_tree *tree = &view->cluster->fat_tree;
    uint32_t counts[MOST_LEVELS + 1] = {view->cluster->host_count};

    for (int i = 0; i < tree->height; i++) {
        const struct tree_level *level = &tree->level[i];
        int row = tree->height - i;

        counts[i + 1] = counts[i] / level->children * level->parents;
        for (uint32_t node = 0; node < at_most(counts[i], MOST_IN_ROW); node++) {
            uint32_t subtree = node / level->width / level->children;
            uint32_t parent = subtree * level[1].width + node % level->width;

            for (uint32_t j = 0; j < level->parents && parent < MOST_IN_ROW; j++) {
                draw_wire(view->drawing, in_row(view, row, node, counts[i]),
                          in_row(view, row - 1, parent, counts[i + 1]));
                parent += level->width;
            }
        }
    }
    for (int i = tree->height; i > 0; i--)
        draw_row(view, tree->height - i, counts[i], false,
                 phrase("%" PRIu32 " switch%s", counts[i], counts[i] == 1 ? "" : "es"));
    draw_row(view, tree->height, counts[0], true, of_count(counts[0], "host"));
}

/* The first two dimensions. A stub at each edge stands for the cable that goes on, or round. */
static void draw_torus(const struct view *view)
{
    const struct torus *torus = &view->cluster->torus;
    uint32_t columns = at_most(torus->size[0], MOST_IN_TORUS_SIDE);
    uint32_t rows = torus->dimensions > 1 ? at_most(torus->size[1], MOST_IN_TORUS_SIDE) : 1;
    double stub = TORUS_STEP / 2.0;
    struct spot first = {LEFT + stub, view->top + stub / 2};
    struct spot last = {first.x + (columns - 1) * TORUS_STEP, first.y + (rows - 1) * TORUS_STEP};

    for (uint32_t row = 0; row < rows; row++)
        draw_wire(view->drawing, (struct spot){first.x - stub, first.y + row * TORUS_STEP},
                  (struct spot){last.x + stub, first.y + row * TORUS_STEP});
    for (uint32_t column = 0; column < columns && rows > 1; column++)
        draw_wire(view->drawing, (struct spot){first.x + column * TORUS_STEP, first.y - stub},
                  (struct spot){first.x + column * TORUS_STEP, last.y + stub});
    for (uint32_t row = 0; row < rows; row++)
        for (uint32_t column = 0; column < columns; column++)
            draw_host(view,
                      (struct spot){first.x + column * TORUS_STEP, first.y + row * TORUS_STEP}, 9,
                      row * torus->size[0] + column);
    view->drawing->extent.y += stub / 2;
    if (rows * columns < view->cluster->host_count)
        draw_caption(
            view->drawing, "label",
            phrase("%" PRIu32 " x %" PRIu32 " hosts of the first plane are shown", columns, rows));
}

static void draw_clique(const struct view *view, int place, uint32_t count, const char *noun,
                        const struct link_spec *link)
{
    const double radius = 80;
    const double width = 330;
    uint32_t shown = at_most(count, MOST_GROUPS);
    struct spot centre = {LEFT + place * width + radius, view->top + radius};
    struct spot spots[MOST_GROUPS];

    for (uint32_t i = 0; i < shown; i++) {
        double angle = 2 * M_PI * i / shown;

        spots[i] = (struct spot){centre.x + radius * sin(angle), centre.y - radius * cos(angle)};
        for (uint32_t j = 0; j < i; j++)
            draw_wire(view->drawing, spots[j], spots[i]);
    }
    for (uint32_t i = 0; i < shown; i++)
        draw_dot(view->drawing, spots[i], 8, "switch", noun);
    draw_text(
        view->drawing, (struct spot){centre.x - radius, centre.y + radius + 28}, "label",
        phrase("%s: %" PRIu32 ", by %s", noun, count, of_bandwidth(link->bandwidth).text).text);
}

static void draw_dragonfly(const struct view *view)
{
    const struct dragonfly *fly = &view->cluster->dragonfly;

    draw_clique(view, 0, fly->groups, "Groups", &fly->blue);
    draw_clique(view, 1, fly->chassis, "Chassis of a group", &fly->black);
    draw_clique(view, 2, fly->routers, "Routers of a chassis", &fly->green);
}

static uint32_t first_host_of(const struct platform *platform, const struct zone *zone)
{
    const struct host_group *group = platform->groups;

    while (group->first_point.zone != zone)
        group++;
    return group->first_host;
}

void draw_cluster(struct drawing *drawing, const struct platform *platform, const struct zone *zone)
{
    static void (*const pictures[])(const struct view *view) = {
        [TOPOLOGY_FLAT] = draw_flat,
        [TOPOLOGY_TORUS] = draw_torus,
        [TOPOLOGY_FAT_TREE] = draw_fat_tree,
        [TOPOLOGY_DRAGONFLY] = draw_dragonfly,
    };
    const struct cluster *cluster = zone->cluster;
    uint32_t first = first_host_of(platform, zone);

    draw_caption(drawing, "label",
                 phrase("%s, %s to %s, each with %s", of_count(cluster->host_count, "host").text,
                        name_of_host(platform, first).text,
                        name_of_host(platform, first + cluster->host_count - 1).text,
                        of_cores(platform_host(platform, first)).text));
    draw_caption(drawing, "label", phrase("Cables of %s", of_link(&cluster->cables.spec).text));
    pictures[cluster->topology](
        &(struct view){drawing, platform, cluster, first, drawing->extent.y + 28});
}

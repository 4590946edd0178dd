/*
 * A zone's members and links as boxes, joined in the order in which routes cross them. Boxes stand
 * in columns by their distance from a well-connected one, so none overlap.
 */
#include "commands/orrery/platform/drawing.h"

#include <stdlib.h>

enum {
    MOST_MEMBERS = 100,
    MOST_BOXES = 300,
    NO_BOX = -1,
    LEFT = 20,
    COLUMN_STEP = BOX_WIDTH + 50,
    ROW_STEP = BOX_HEIGHT + 10,
    LONE_COLUMNS = 5
};

struct box {
    const char *style;
    struct phrase name, detail;
    uint32_t link; /* if it is one */
    int degree;
    bool is_placed;
    struct spot spot;
};

/* The first boxes are the zone's members, in their order. */
struct diagram {
    const struct platform *platform;
    const struct zone *zone;
    struct box boxes[MOST_BOXES];
    bool are_joined[MOST_BOXES][MOST_BOXES];
    int count, member_count;
    bool is_partial;
};

static struct box box_of_member(const struct platform *platform, const struct member *member)
{
    if (member->kind == MEMBER_ROUTER)
        return (struct box){"switch", phrase("%s", member->router_name),
                            .detail = phrase("router")};
    if (member->kind == MEMBER_ZONE)
        return (struct box){"zone", phrase("%s", member->zone->name),
                            .detail = of_zone_kind(member->zone)};

    struct phrase name = name_of_host(platform, member->first_host);
    if (member->count > 1)
        name = phrase("%s and %u more", name.text, (unsigned)member->count - 1);
    return (struct box){"host", name,
                        .detail = of_cores(platform_host(platform, member->first_host))};
}

static int box_of_point(const struct diagram *diagram, uint32_t index)
{
    ptrdiff_t member = member_at((struct point){diagram->zone, index}) - diagram->zone->members;

    return member < diagram->member_count ? (int)member : NO_BOX;
}

/* Both sides of a split link are one box. */
static int box_of_link(struct diagram *diagram, struct hop hop)
{
    const struct link_group *group = link_group_of(diagram->platform, hop.link);

    for (int i = diagram->member_count; i < diagram->count; i++)
        if (diagram->boxes[i].link == group->first)
            return i;
    if (diagram->count == MOST_BOXES) {
        diagram->is_partial = true;
        return NO_BOX;
    }
    diagram->boxes[diagram->count] =
        (struct box){"link",
                     group->naming == NAMED_IN_FILE ? phrase("%s", group->name)
                                                    : name_of_link(diagram->platform, hop.link),
                     of_link(hop.spec), .link = group->first};
    return diagram->count++;
}

/* Returns `b`, to go on from. */
static int join(struct diagram *diagram, int a, int b)
{
    if (a != NO_BOX && b != NO_BOX && a != b && !diagram->are_joined[a][b]) {
        diagram->are_joined[a][b] = diagram->are_joined[b][a] = true;
        diagram->boxes[a].degree++;
        diagram->boxes[b].degree++;
    }
    return b;
}

static void add_routes(struct diagram *diagram)
{
    for (size_t i = 0; i < diagram->zone->route_count; i++) {
        const struct declared_route *route = diagram->zone->routes[i];
        int last = box_of_point(diagram, route->source);
        int end = box_of_point(diagram, route->destination);

        if (last == NO_BOX || end == NO_BOX || last == end)
            continue;
        for (size_t j = 0; j < route->count; j++)
            last = join(diagram, last, box_of_link(diagram, route->hops[j]));
        join(diagram, last, end);
    }
}

/* In Cluster and Vivaldi zones, each member has links of its own to a centre. */
static void add_star(struct diagram *diagram)
{
    const struct zone *zone = diagram->zone;
    int centre = diagram->count;

    if (zone->backbone.spec)
        box_of_link(diagram, zone->backbone);
    else
        diagram->boxes[diagram->count++] =
            (struct box){"switch", phrase("network"), phrase("never blocks"), .link = UINT32_MAX};
    for (int i = 0; i < diagram->member_count; i++) {
        const struct hop ways[] = {zone->members[i].up, zone->members[i].down};

        for (size_t j = 0; j < LENGTH_OF(ways); j++)
            join(diagram, ways[j].spec ? join(diagram, i, box_of_link(diagram, ways[j])) : i,
                 centre);
    }
}

/* The unplaced box with most wires, or NO_BOX if none has any. */
static int next_root(const struct diagram *diagram)
{
    int root = NO_BOX;

    for (int i = 0; i < diagram->count; i++)
        if (!diagram->boxes[i].is_placed &&
            diagram->boxes[i].degree > (root == NO_BOX ? 0 : diagram->boxes[root].degree))
            root = i;
    return root;
}

/* Breadth first. A box stands level with the one that led to it, if there is room. */
static double place_from(struct diagram *diagram, int root, double top)
{
    int queue[MOST_BOXES] = {root};
    int end = 1;
    struct spot last = {LEFT + BOX_WIDTH / 2.0, top};
    double bottom = top;

    diagram->boxes[root].spot = last;
    diagram->boxes[root].is_placed = true;
    for (int next = 0; next < end; next++) {
        struct spot from = diagram->boxes[queue[next]].spot;

        for (int i = 0; i < diagram->count; i++) {
            struct spot spot = {from.x + COLUMN_STEP, from.y};

            if (!diagram->are_joined[queue[next]][i] || diagram->boxes[i].is_placed)
                continue;
            if (spot.x == last.x && spot.y < last.y + ROW_STEP)
                spot.y = last.y + ROW_STEP;
            diagram->boxes[i].spot = last = spot;
            diagram->boxes[i].is_placed = true;
            bottom = spot.y > bottom ? spot.y : bottom;
            queue[end++] = i;
        }
    }
    return bottom + ROW_STEP;
}

static void place(struct diagram *diagram, double top)
{
    int lone = 0;

    for (int root; (root = next_root(diagram)) != NO_BOX;)
        top = place_from(diagram, root, top);
    for (int i = 0; i < diagram->count; i++) {
        if (!diagram->boxes[i].is_placed) {
            div_t cell = div(lone++, LONE_COLUMNS);

            diagram->boxes[i].spot = (struct spot){LEFT + BOX_WIDTH / 2.0 + cell.rem * COLUMN_STEP,
                                                   top + cell.quot * ROW_STEP};
        }
    }
}

/* From edge to edge. Within a column, it goes round by the right. */
static void draw_joint(struct drawing *drawing, struct spot a, struct spot b)
{
    struct spot left = a.x < b.x ? a : b;
    struct spot right = a.x < b.x ? b : a;

    left.x += BOX_WIDTH / 2.0;
    if (a.x == b.x) {
        struct spot bend = {left.x + 20, (a.y + b.y) / 2};

        draw_wire(drawing, left, bend);
        draw_wire(drawing, bend, (struct spot){left.x, right.y});
    } else {
        draw_wire(drawing, left, (struct spot){right.x - BOX_WIDTH / 2.0, right.y});
    }
}

void draw_zone(struct drawing *drawing, const struct platform *platform, const struct zone *zone)
{
    struct diagram *diagram = allocate_zeroed(1, sizeof *diagram);

    diagram->platform = platform;
    diagram->zone = zone;
    diagram->is_partial = zone->member_count > MOST_MEMBERS;
    diagram->member_count = diagram->is_partial ? MOST_MEMBERS : (int)zone->member_count;
    for (; diagram->count < diagram->member_count; diagram->count++)
        diagram->boxes[diagram->count] = box_of_member(platform, &zone->members[diagram->count]);
    if (zone->routing == ROUTING_CLUSTER || zone->routing == ROUTING_VIVALDI)
        add_star(diagram);
    add_routes(diagram);
    place(diagram, drawing->extent.y + BOX_HEIGHT);

    for (int i = 0; i < diagram->count; i++)
        for (int j = 0; j < i; j++)
            if (diagram->are_joined[i][j])
                draw_joint(drawing, diagram->boxes[i].spot, diagram->boxes[j].spot);
    for (const struct box *box = diagram->boxes; box < diagram->boxes + diagram->count; box++)
        draw_box(drawing, box->spot, box->style, box->name.text, box->detail.text);
    if (diagram->is_partial)
        draw_caption(drawing, "label",
                     phrase("Only a part is shown: the zone has %s",
                            of_count(zone->member_count, "member").text));
    free(diagram);
}

#include "platform/structure.h"

#include "base/message.h"
#include "platform/routing/graph.h"
#include "platform/profile.h"

#include <stdlib.h>

void *platform_adopt(struct platform *platform, void *block)
{
    platform->blocks = make_room(platform->blocks, platform->block_count, &platform->block_capacity,
                                 sizeof *platform->blocks);
    platform->blocks[platform->block_count++] = block;
    return block;
}

void platform_destroy(struct platform *platform)
{
    for (size_t i = 0; i < platform->zone_count; i++) {
        graph_destroy(platform->zones[i]->graph);
        free(platform->zones[i]->members);
        free(platform->zones[i]->routes);
    }
    for (size_t i = 0; i < platform->profile_count; i++)
        profile_destroy(platform->profiles[i]);
    for (size_t i = 0; i < platform->block_count; i++)
        free(platform->blocks[i]);
    free(platform->blocks);
    map_destroy(&platform->routes, free);
    map_destroy(&platform->bypasses, free);
    map_destroy(&platform->host_traits, free);
    map_destroy(&platform->link_traits, free);
    free(platform->watched_links);
    free(platform->zones);
    free(platform->profiles);
    free(platform->link_groups);
    names_destroy(&platform->names);
    free(platform->groups);
    free(platform);
}

uint32_t platform_host_count(const struct platform *platform)
{
    return platform->host_count;
}

uint32_t platform_link_count(const struct platform *platform)
{
    return platform->link_count;
}

const struct host_spec *platform_host(const struct platform *platform, uint32_t host)
{
    return group_of(platform, host)->spec;
}

const struct name_run *name_run_of(const struct platform *platform, uint32_t host)
{
    const struct host_group *group = group_of(platform, host);
    const struct name_run *run = &platform->names.runs[group->first_run];

    for (size_t count = group->run_count; count > 1; count -= count / 2)
        if (run[count / 2].first_node <= host)
            run += count / 2;
    return run;
}

void platform_host_name(const struct platform *platform, uint32_t host, char *name, size_t size)
{
    const struct name_run *run = name_run_of(platform, host);

    name_run_spell(run, host - run->first_node, name, size);
}

bool platform_find_host(const struct platform *platform, const char *name, uint32_t *host)
{
    return names_find(&platform->names, name, host) && *host < FIRST_ROUTER;
}

const struct host_traits *platform_host_traits(const struct platform *platform, uint32_t host)
{
    return map_get(&platform->host_traits, &host, sizeof host);
}

struct link_traits *platform_link_traits(const struct platform *platform, uint32_t link)
{
    return map_get(&platform->link_traits, &link, sizeof link);
}

struct member *member_at(struct point point)
{
    struct member *member = point.zone->members;

    for (size_t count = point.zone->member_count; count > 1; count -= count / 2)
        if (member[count / 2].first_index <= point.index)
            member += count / 2;
    return member;
}

size_t platform_watched_links(const struct platform *platform, struct link_traits *const **links)
{
    *links = platform->watched_links;
    return platform->watched_link_count;
}

struct link_traits *give_link_traits(struct platform *platform, uint32_t link)
{
    struct link_traits **slot =
        (struct link_traits **)map_slot(&platform->link_traits, &link, sizeof link);
    struct link_traits traits = {.link = link, .spec = *link_group_of(platform, link)->spec};

    if (!*slot)
        *slot = duplicate(&traits, 1, sizeof traits);
    return *slot;
}

static bool scale_side(struct platform *platform, const char *stem, const char *side, double factor)
{
    char *name = format_text("%s%s", stem, side);
    uint32_t link = 0;
    bool is_found = find_link(platform, name, &link);

    free(name);
    if (!is_found)
        return false;

    struct link_traits *traits = give_link_traits(platform, link);
    if (traits->bandwidth || traits->latency)
        die("the link '%.300s' cannot be scaled alone, as it follows a profile", stem);
    traits->spec.bandwidth *= factor;
    traits->spec.latency /= factor;
    return true;
}

void platform_scale_link(struct platform *platform, const char *name, double factor)
{
    if (scale_side(platform, name, "", factor))
        return;

    bool has_up = scale_side(platform, name, "_UP", factor);
    bool has_down = scale_side(platform, name, "_DOWN", factor);
    if (!has_up && !has_down)
        die("the platform has no link '%.300s' to scale", name);
}

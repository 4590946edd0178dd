#include "platform/structure.h"

#include <stdlib.h>

void *platform_adopt(struct platform *platform, void *block)
{
    platform->blocks = make_room(platform->blocks, platform->block_count, &platform->block_capacity,
                                 sizeof *platform->blocks);
    platform->blocks[platform->block_count++] = block;
    return block;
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

bool platform_describes_nodes(const struct platform *platform)
{
    for (size_t i = 0; i < platform->group_count; i++)
        if (platform->groups[i].spec->node)
            return true;
    return false;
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

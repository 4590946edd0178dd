/* The names of links. Those of flat clusters and cabinets are the ones that SimGrid gives. */
#include "platform/structure.h"

#include "base/message.h"
#include "base/text.h"
#include "platform/routing/cluster.h"

#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

const struct link_group *link_group_of(const struct platform *platform, uint32_t link)
{
    const struct link_group *group = platform->link_groups;

    for (size_t count = platform->link_group_count; count > 1; count -= count / 2)
        if (group[count / 2].first <= link)
            group += count / 2;
    return group;
}

/* The number that the radical gives the host. */
static uint32_t number_of(const struct platform *platform, uint32_t host)
{
    const struct name_run *run = name_run_of(platform, host);

    return run->first_number + (host - run->first_node);
}

static char *name_cable(const struct platform *platform, const struct link_group *group,
                        uint32_t cable)
{
    const struct cluster *cluster = group->cluster;
    uint32_t first = group->first_host;
    int level = 0;

    if (cluster->topology == TOPOLOGY_TORUS)
        return format_text("%s_link_from_%u_to_%u", group->name,
                           number_of(platform, first + cable / cluster->torus.dimensions),
                           number_of(platform, first + torus_far_end(&cluster->torus, cable)));
    if (cluster->topology != TOPOLOGY_FAT_TREE)
        return format_text("%s_link_%u", group->name, number_of(platform, first + cable));
    while (cable >= cluster->fat_tree.level[level + 1].first_cable)
        level++;
    return format_text("%s_level_%d_link_%u", group->name, level + 1,
                       cable - cluster->fat_tree.level[level].first_cable);
}

static char *name_both_sides(const struct platform *platform, const struct link_group *group,
                             uint32_t index)
{
    static const char *const words[] = {
        [NAMED_LIMITER] = "limiter", [NAMED_LOOPBACK] = "loopback", [NAMED_GREEN] = "green",
        [NAMED_BLACK] = "black",     [NAMED_BLUE] = "blue",
    };
    char host[LONGEST_HOST_NAME + 1];

    switch (group->naming) {
    case NAMED_IN_FILE:
        return duplicate_text(group->name);
    case NAMED_AFTER_HOST:
        platform_host_name(platform, group->first_host + index, host, sizeof host);
        return format_text("link_%s", host);
    case NAMED_CABLE:
        return name_cable(platform, group, index);
    case NAMED_LIMITER:
    case NAMED_LOOPBACK:
        assert(group->cluster);
        if (index >= group->cluster->host_count)
            return format_text("%s_switch_%u_limiter", group->name,
                               index - group->cluster->host_count);
        return format_text("%s_link_%u_%s", group->name,
                           number_of(platform, group->first_host + index), words[group->naming]);
    default:
        return format_text("%s_%s_link_%u", group->name, words[group->naming], index);
    }
}

void platform_link_name(const struct platform *platform, uint32_t link, char *name, size_t size)
{
    const struct link_group *group = link_group_of(platform, link);
    uint32_t offset = link - group->first;
    char *stem = name_both_sides(platform, group, offset >> group->is_split);
    const char *side = offset % 2 == SIDE_UP ? "_UP" : "_DOWN";

    snprintf(name, size, "%s%s", stem, group->is_split ? side : "");
    free(stem);
}

/* The host that a link of this group would belong to if it had that name. */
static bool guess_host(const struct platform *platform, const struct link_group *group,
                       const char *name, uint32_t *host)
{
    const char *rest = group->cluster ? text_after(name, group->name) : name;
    const char *stem = rest ? text_after(rest, group->cluster ? "_link_" : "link_") : NULL;

    if (!stem)
        return false;

    const struct name_run *run = name_run_of(platform, group->first_host);
    const char *tail = strrchr(stem, '_');
    int length = (int)(tail ? (size_t)(tail - stem) : strlen(stem));
    char *guess = group->cluster
                      ? format_text("%.*s%.*s%s", (int)run->digits_at, run->first, length, stem,
                                    run->first + run->digits_at + run->digits)
                      : format_text("%.*s", length, stem);
    bool is_found = platform_find_host(platform, guess, host);
    free(guess);
    return is_found && *host - group->first_host < group->count;
}

static bool find_among(const struct platform *platform, const struct link_group *group,
                       uint32_t first, uint32_t count, const char *name, uint32_t *link)
{
    char spelt[LONGEST_LINK_NAME + 1];
    uint32_t end = group->first + ((first + count) << group->is_split);

    for (*link = group->first + (first << group->is_split); *link < end; ++*link) {
        platform_link_name(platform, *link, spelt, sizeof spelt);
        if (strcmp(spelt, name) == 0)
            return true;
    }
    return false;
}

static bool find_in_group(const struct platform *platform, const struct link_group *group,
                          const char *name, uint32_t *link)
{
    uint32_t host = 0;

    if (group->name && !text_after(name, group->name))
        return false;
    if (group->naming == NAMED_IN_FILE ||
        (group->cluster && group->cluster->topology != TOPOLOGY_FLAT))
        return find_among(platform, group, 0, group->count, name, link);
    return guess_host(platform, group, name, &host) &&
           find_among(platform, group, host - group->first_host, 1, name, link);
}

bool find_link(const struct platform *platform, const char *name, uint32_t *link)
{
    for (size_t i = 0; i < platform->link_group_count; i++)
        if (find_in_group(platform, &platform->link_groups[i], name, link))
            return true;
    return false;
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

#include "platform/read/loader.h"

#include "settings/settings.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    MOST_CORES = 1 << 24,
    MOST_PSTATES = 1024
};

static const struct piecewise *read_overhead(struct loader *loader, const struct element *element,
                                             const char *id)
{
    struct property property = find_property(element, id);

    if (!property.element)
        return NULL;

    struct piecewise *overhead = platform_adopt(loader->platform, allocate(1, sizeof *overhead));
    const char *fault = piecewise_parse(property.value, PIECEWISE_OVERHEAD, overhead);
    if (fault)
        XML_REFUSE(property.element, "%s cannot be '%.200s': %s", id, property.value, fault);
    platform_adopt(loader->platform, overhead->pieces);
    return overhead;
}

/* A copy of `model` for each of the speeds. */
static struct host_spec *read_pstates(struct loader *loader, const struct element *element,
                                      struct host_spec model)
{
    char *list = duplicate_text(xml_text(element, "speed", NULL));
    char *rest = list;

    model.pstate_count = 1;
    for (const char *letter = list; *letter; letter++)
        model.pstate_count += *letter == ',';
    if (model.pstate_count > MOST_PSTATES)
        XML_REFUSE(element, "more speeds than the limit of %d", MOST_PSTATES);

    struct host_spec *pstates =
        platform_adopt(loader->platform, allocate(model.pstate_count, sizeof model));
    model.pstates = pstates;
    for (uint32_t i = 0; i < model.pstate_count; i++) {
        const char *text = strsep(&rest, ",");
        if (!units_parse(text, QUANTITY_SPEED, &model.speed))
            XML_REFUSE(element, "speed=\"%.200s\" is not %s", text, units_describe(QUANTITY_SPEED));
        if (model.speed < 0)
            XML_REFUSE(element, "speed must be more than 0");
        model.speed *= settings.speed_scale;
        pstates[i] = model;
    }
    free(list);
    return pstates;
}

/* The host in its initial pstate. */
static const struct host_spec *read_host_spec(struct loader *loader, const struct element *element)
{
    struct host_spec model = {.cores = (int)xml_count(element, "core", 1, MOST_CORES)};
    uint32_t pstate = xml_count(element, "pstate", 0, INT32_MAX);

    model.send_overhead = read_overhead(loader, element, "smpi/os");
    model.isend_overhead = read_overhead(loader, element, "smpi/ois");
    model.receive_overhead = read_overhead(loader, element, "smpi/or");
    model.copy_overhead = read_overhead(loader, element, "orrery/copy");
    model.node = read_node_spec(loader, element, model.cores);
    XML_EACH_CHILD (child, element)
        if (xml_is(child, "disk"))
            read_disk(loader, child, &model);

    struct host_spec *pstates = read_pstates(loader, element, model);
    if (pstate >= pstates->pstate_count)
        XML_REFUSE(element, "pstate=\"%u\" is past the last speed, which is number %u", pstate,
                   pstates->pstate_count - 1);
    if (pstates[pstate].speed == 0)
        XML_REFUSE(element, "speed must be more than 0");
    read_host_wattage(element, pstates, pstates->pstate_count);
    note_remote_disk(loader, element, pstates);
    return &pstates[pstate];
}

/* For the hosts named from `first_run` on. */
static struct member *add_hosts(struct loader *loader, const struct element *element,
                                struct zone *zone, uint32_t count, size_t first_run)
{
    struct platform *platform = loader->platform;
    struct member *member = add_member(zone, element, MEMBER_HOSTS, count);

    platform->groups = make_room(platform->groups, platform->group_count, &platform->group_capacity,
                                 sizeof *platform->groups);
    platform->groups[platform->group_count++] = (struct host_group){
        .first_host = platform->host_count,
        .first_point = {zone, member->first_index},
        .first_run = first_run,
        .run_count = platform->names.count - first_run,
        .spec = read_host_spec(loader, element),
    };
    member->first_host = platform->host_count;
    platform->host_count += count;
    return member;
}

struct member *add_single_host(struct loader *loader, const struct element *element,
                               struct zone *zone)
{
    struct platform *platform = loader->platform;
    const char *name = xml_text(element, "id", NULL);

    check_name(loader, element, strlen(name));
    check_host_room(loader, element, 1);
    names_add(&platform->names, name, platform->host_count, element->line);

    struct member *member = add_hosts(loader, element, zone, 1, platform->names.count - 1);
    read_coordinates(loader, element, zone);
    read_host_traits(loader, element, member->first_host);
    return member;
}

void load_host(struct loader *loader, const struct element *element, struct zone *zone)
{
    xml_check_attributes(
        element, "id speed core pstate coordinates speed_file availability_file state_file");
    add_single_host(loader, element, zone);
}

struct radical read_radical(const struct element *element)
{
    const char *text = xml_text(element, "radical", NULL);
    char *list = duplicate_text(text);
    struct radical radical = {0};

    for (char *rest = list; rest;) {
        char *last = strsep(&rest, ",");
        char *first = strsep(&last, "-");
        struct range range = {0};
        if (!units_parse_whole(first, INT32_MAX, &range.first) ||
            !units_parse_whole(last ? last : first, INT32_MAX, &range.last) ||
            range.last < range.first)
            XML_REFUSE(element,
                       "radical=\"%.200s\" is not a list of rising ranges, such as 0-3,7, within "
                       "the limit of %d",
                       text, INT32_MAX);
        radical.ranges = make_room(radical.ranges, radical.count, &radical.capacity, sizeof range);
        radical.ranges[radical.count++] = range;
        radical.hosts += range.last - range.first + 1;
    }
    free(list);
    return radical;
}

/* A topology that holds fewer hosts than the radical takes the first ones, as in SimGrid. */
static void name_hosts(struct loader *loader, const struct element *element,
                       const struct radical *radical, uint32_t count)
{
    const char *prefix = xml_text(element, "prefix", "");
    const char *suffix = xml_text(element, "suffix", "");
    uint32_t host = loader->platform->host_count;
    uint32_t end = host + count;

    for (size_t i = 0; i < radical->count && host < end; i++) {
        struct range range = radical->ranges[i];
        if (range.last - range.first >= end - host)
            range.last = range.first + (end - host) - 1;
        check_name(loader, element, snprintf(NULL, 0, "%s%u%s", prefix, range.last, suffix));
        names_add_range(&loader->platform->names, prefix, range.first, range.last, suffix, host,
                        element->line);
        host += range.last - range.first + 1;
    }
}

struct member *add_numbered_hosts(struct loader *loader, const struct element *element,
                                  struct zone *zone, struct radical radical, double count)
{
    size_t first_run = loader->platform->names.count;

    check_host_room(loader, element, count);
    name_hosts(loader, element, &radical, (uint32_t)count);
    free(radical.ranges);
    return add_hosts(loader, element, zone, (uint32_t)count, first_run);
}

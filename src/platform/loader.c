#include "platform/loader.h"

#include "base/text.h"

#include <stdlib.h>

enum {
    MOST_CORES = 1 << 24,
    MOST_NAME_RUNS = 1 << 20
};

void refuse_element(const struct element *element)
{
    static const char supported[] = "platform config prop zone AS cluster host disk router link "
                                    "route zoneRoute ASroute link_ctn";
    static const char unsupported[] =
        "actor argument backbone bypassASroute bypassRoute bypassZoneRoute cabinet host_link "
        "include mount peer process random storage storage_type trace trace_connect";

    if (text_position(unsupported, element->name) >= 0)
        XML_REFUSE(element, "<%s> is not supported", element->name);
    if (text_position(supported, element->name) >= 0)
        XML_REFUSE(element, "<%s> cannot stand inside <%s>", element->name, element->parent->name);
    XML_REFUSE(element, "unknown element <%.200s>", element->name);
}

void refuse_children(const struct element *element)
{
    if (element->first_child)
        refuse_element(element->first_child);
}

enum sharing read_sharing(const struct element *element, const char *fallback)
{
    int choice =
        xml_choice(element, "sharing_policy", "SHARED FATPIPE SPLITDUPLEX FULLDUPLEX", fallback);

    return choice < SHARING_SPLITDUPLEX ? choice : SHARING_SPLITDUPLEX;
}

/* The speed in the host's initial pstate. */
static double read_speed(const struct element *element)
{
    char *list = duplicate_text(xml_text(element, "speed", NULL));
    uint32_t pstate = xml_count(element, "pstate", 0, INT32_MAX);
    uint32_t count = 0;
    double chosen = 0;

    for (char *rest = list; rest; count++) {
        const char *text = strsep(&rest, ",");
        double speed = 0;
        if (!units_parse(text, QUANTITY_SPEED, &speed))
            XML_REFUSE(element, "speed=\"%.200s\" is not %s", text, units_describe(QUANTITY_SPEED));
        if (speed < 0 || (speed == 0 && count == pstate))
            XML_REFUSE(element, "speed must be more than 0");
        if (count == pstate)
            chosen = speed;
    }
    if (pstate >= count)
        XML_REFUSE(element, "pstate=\"%u\" is past the last speed, which is number %u", pstate,
                   count - 1);
    free(list);
    return chosen;
}

void read_property(const struct element *element, const char **id, const char **value)
{
    if (!xml_is(element, "prop"))
        refuse_element(element);
    xml_check_attributes(element, "id value");
    refuse_children(element);
    *id = xml_text(element, "id", NULL);
    *value = xml_given_text(element, "value");
}

void skip_property(const struct element *element)
{
    const char *id = NULL;
    const char *value = NULL;

    read_property(element, &id, &value);
}

static void read_host_property(struct loader *loader, const struct element *element,
                               struct host_spec *spec)
{
    const struct piecewise **overheads[] = {&spec->send_overhead, &spec->isend_overhead,
                                            &spec->receive_overhead};
    const char *id = NULL;
    const char *value = NULL;

    read_property(element, &id, &value);
    int which = text_position("smpi/os smpi/ois smpi/or", id);
    if (which < 0)
        return;
    struct piecewise *overhead = platform_adopt(loader->platform, allocate(1, sizeof *overhead));
    const char *fault = piecewise_parse(value, PIECEWISE_OVERHEAD, overhead);
    if (fault)
        XML_REFUSE(element, "%s cannot be '%.200s': %s", id, value, fault);
    platform_adopt(loader->platform, overhead->pieces);
    *overheads[which] = overhead;
}

static void read_disk(struct loader *loader, const struct element *element, struct host_spec *spec)
{
    xml_check_attributes(element, "id read_bw write_bw");
    struct disk_spec disk = {xml_positive(element, "read_bw", QUANTITY_BANDWIDTH),
                             xml_positive(element, "write_bw", QUANTITY_BANDWIDTH)};

    XML_EACH_CHILD (child, element)
        skip_property(child);
    if (!spec->disk)
        spec->disk = platform_adopt(loader->platform, duplicate(&disk, 1, sizeof disk));
}

static const struct host_spec *read_host_spec(struct loader *loader, const struct element *element)
{
    struct host_spec spec = {.speed = read_speed(element),
                             .cores = (int)xml_count(element, "core", 1, MOST_CORES)};

    XML_EACH_CHILD (child, element) {
        if (xml_is(child, "disk"))
            read_disk(loader, child, &spec);
        else
            read_host_property(loader, child, &spec);
    }
    return platform_adopt(loader->platform, duplicate(&spec, 1, sizeof spec));
}

struct zone *add_zone(struct loader *loader, const struct element *element, struct zone *parent)
{
    const char *name = xml_text(element, "id", NULL);
    struct named_zone **named = (struct named_zone **)map_slot_text(&loader->zones, name);
    struct zone zone = {.number = (uint32_t)loader->zones.count,
                        .depth = parent->depth + 1,
                        .place = {parent, parent->point_count++}};

    if (*named)
        XML_REFUSE(element, "the zone '%.200s' is declared twice, first on line %ld", name,
                   (*named)->line);
    *named = allocate(1, sizeof **named);
    (*named)->zone = platform_adopt(loader->platform, duplicate(&zone, 1, sizeof zone));
    (*named)->line = element->line;
    return (*named)->zone;
}

void check_name(const struct loader *loader, const struct element *element, size_t length)
{
    if (length > LONGEST_HOST_NAME)
        XML_REFUSE(element, "a name is longer than the limit of %d bytes", LONGEST_HOST_NAME);
    if (loader->platform->names.count >= MOST_NAME_RUNS)
        XML_REFUSE(element, "past the limit of %d single hosts, routers and ranges of a radical",
                   MOST_NAME_RUNS);
}

void check_host_room(const struct loader *loader, const struct element *element, double count)
{
    if (loader->platform->host_count + count > MOST_HOSTS)
        XML_REFUSE(element, "the platform has more hosts than the limit of %d", MOST_HOSTS);
}

void add_router(struct loader *loader, const struct element *element, const char *name,
                struct point point)
{
    check_name(loader, element, strlen(name));
    names_add(&loader->platform->names, name, FIRST_ROUTER + loader->router_count, element->line);
    loader->routers =
        make_room(loader->routers, loader->router_count, &loader->router_capacity, sizeof point);
    loader->routers[loader->router_count++] = point;
}

void add_hosts(struct loader *loader, const struct element *element, struct point first_point,
               uint32_t count, size_t first_run)
{
    struct platform *platform = loader->platform;

    check_host_room(loader, element, count);
    platform->groups = make_room(platform->groups, platform->group_count, &platform->group_capacity,
                                 sizeof *platform->groups);
    platform->groups[platform->group_count++] = (struct host_group){
        .first_host = platform->host_count,
        .first_point = first_point,
        .first_run = first_run,
        .run_count = platform->names.count - first_run,
        .spec = read_host_spec(loader, element),
    };
    platform->host_count += count;
}

uint32_t add_links(struct loader *loader, const struct element *element, double count)
{
    uint32_t first = loader->platform->link_count;

    if (first + count > MOST_LINKS)
        XML_REFUSE(element, "the platform has more links than the limit of %d", MOST_LINKS);
    loader->platform->link_count += (uint32_t)count;
    return first;
}

void name_link(struct loader *loader, const struct element *element, const char *name,
               struct named_link link)
{
    struct named_link **named = (struct named_link **)map_slot_text(&loader->links, name);

    if (*named)
        XML_REFUSE(element, "the link '%.200s' is declared twice, first on line %ld", name,
                   (*named)->line);
    link.line = element->line;
    *named = duplicate(&link, 1, sizeof link);
}

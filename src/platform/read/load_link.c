#include "platform/read/loader.h"
#include "platform/routing/cluster.h"

#include <stdlib.h>
#include <strings.h>

enum sharing read_sharing(const struct element *element, const char *fallback)
{
    int choice =
        xml_choice(element, "sharing_policy", "SHARED FATPIPE SPLITDUPLEX FULLDUPLEX", fallback);

    return choice < SHARING_SPLITDUPLEX ? choice : SHARING_SPLITDUPLEX;
}

uint32_t add_links(struct loader *loader, const struct element *element, struct link_group group,
                   double count)
{
    struct platform *platform = loader->platform;
    double sides = group.is_split ? 2 * count : count;

    if (platform->link_count + sides > MOST_LINKS)
        XML_REFUSE(element, "the platform has more links than the limit of %d", MOST_LINKS);
    group.first = platform->link_count;
    group.count = (uint32_t)count;
    group.line = element->line;
    platform->link_count += (uint32_t)sides;
    platform->link_groups = make_room(platform->link_groups, platform->link_group_count,
                                      &platform->link_group_capacity, sizeof group);
    platform->link_groups[platform->link_group_count++] = group;
    return group.first;
}

static void name_link(struct loader *loader, const struct element *element, const char *name,
                      struct hop hop, bool is_split)
{
    struct named_link **named = (struct named_link **)map_slot_text(&loader->links, name);
    struct named_link link = {hop, is_split, element->line};

    if (*named)
        XML_REFUSE(element, "the link '%.200s' is declared twice, first on line %ld", name,
                   (*named)->line);
    *named = duplicate(&link, 1, sizeof link);
}

uint32_t add_named_link(struct loader *loader, const struct element *element, const char *name,
                        struct link_spec *spec, bool is_split)
{
    struct link_group group = {.name = keep_text(loader, name), .spec = spec, .is_split = is_split};
    uint32_t link = add_links(loader, element, group, 1);

    name_link(loader, element, name, (struct hop){link, spec}, is_split);
    for (int side = SIDE_UP; is_split && side <= SIDE_DOWN; side++) {
        char *side_name = format_text("%s_%s", name, side == SIDE_UP ? "UP" : "DOWN");
        name_link(loader, element, side_name, (struct hop){link + side, spec}, false);
        free(side_name);
    }
    return link;
}

struct hop add_plain_link(struct loader *loader, const struct element *element, const char *name,
                          struct link_spec spec)
{
    struct link_spec *kept = platform_adopt(loader->platform, duplicate(&spec, 1, sizeof spec));

    return (struct hop){add_named_link(loader, element, name, kept, false), kept};
}

struct named_link read_link(const struct loader *loader, const struct element *element,
                            const char *attribute)
{
    const char *name = xml_text(element, attribute, NULL);
    const struct named_link *named = map_get_text(&loader->links, name);
    struct named_link link = {0};

    if (named)
        return *named;
    if (!find_link(loader->platform, name, &link.hop.link))
        XML_REFUSE(element, "%s=\"%.200s\" names no link", attribute, name);
    link.hop.spec = link_group_of(loader->platform, link.hop.link)->spec;
    return link;
}

/* It has a bandwidth for each quality of signal. The first stands for them all. */
static void load_wifi_link(struct loader *loader, const struct element *element)
{
    char *list = duplicate_text(xml_text(element, "bandwidth", NULL));
    struct link_spec spec = {.latency = xml_quantity(element, "latency", QUANTITY_TIME, "0")};

    list[strcspn(list, ",;")] = '\0';
    if (!units_parse(list, QUANTITY_BANDWIDTH, &spec.bandwidth))
        XML_REFUSE(element, "bandwidth=\"%.200s\" is not %s", list,
                   units_describe(QUANTITY_BANDWIDTH));
    free(list);
    note_foreign_feature(loader, element, "a Wi-Fi link");
    add_plain_link(loader, element, xml_text(element, "id", NULL), spec);
}

void load_link(struct loader *loader, const struct element *element, struct zone *zone)
{
    xml_check_attributes(
        element, "id bandwidth latency sharing_policy bandwidth_file latency_file state_file");
    if (zone->routing == ROUTING_WIFI ||
        strcasecmp(xml_text(element, "sharing_policy", ""), "WIFI") == 0) {
        load_wifi_link(loader, element);
        return;
    }

    const char *name = xml_text(element, "id", NULL);
    enum sharing sharing = read_sharing(element, "SHARED");
    struct link_spec *spec = platform_adopt(loader->platform, allocate(1, sizeof *spec));

    *spec = (struct link_spec){.bandwidth = xml_positive(element, "bandwidth", QUANTITY_BANDWIDTH),
                               .latency = xml_quantity(element, "latency", QUANTITY_TIME, "0"),
                               .is_fatpipe = sharing == SHARING_FATPIPE};
    add_named_link(loader, element, name, spec, sharing == SHARING_SPLITDUPLEX);
    read_link_traits(loader, element, read_link(loader, element, "id"));
}

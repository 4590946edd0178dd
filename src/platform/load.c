/* Reads a platform file in two passes: what it declares, then its routes. */
#include "platform/loader.h"

#include "base/settings.h"
#include "base/text.h"

#include <stdlib.h>

static bool is_zone(const struct element *element)
{
    return xml_is(element, "zone") || xml_is(element, "AS");
}

static bool is_zone_route(const struct element *element)
{
    return xml_is(element, "zoneRoute") || xml_is(element, "ASroute");
}

static void load_config(const struct element *element)
{
    xml_check_attributes(element, "id");
    XML_EACH_CHILD (child, element) {
        const char *key = NULL;
        const char *value = NULL;
        read_property(child, &key, &value);
        char *complaint = settings_set(key, value, FROM_PLATFORM);
        if (complaint)
            XML_REFUSE(child, "%s", complaint);
    }
}

static void refuse_profiles(const struct element *element)
{
    static const char *const profiles[] = {"speed_file", "availability_file", "state_file",
                                           "bandwidth_file", "latency_file"};

    for (size_t i = 0; i < LENGTH_OF(profiles); i++)
        if (xml_has(element, profiles[i]))
            XML_REFUSE(element, "%s asks for a profile, which is not supported", profiles[i]);
}

static void load_host(struct loader *loader, const struct element *element, struct zone *zone)
{
    struct platform *platform = loader->platform;
    size_t run = platform->names.count;

    refuse_profiles(element);
    xml_check_attributes(element, "id speed core pstate coordinates speed_file state_file");
    const char *name = xml_text(element, "id", NULL);
    check_name(loader, element, strlen(name));
    names_add(&platform->names, name, platform->host_count, element->line);
    add_hosts(loader, element, (struct point){zone, zone->point_count++}, 1, run);
}

static void load_router(struct loader *loader, const struct element *element, struct zone *zone)
{
    xml_check_attributes(element, "id coordinates");
    refuse_children(element);
    add_router(loader, element, xml_text(element, "id", NULL),
               (struct point){zone, zone->point_count++});
}

static void load_link(struct loader *loader, const struct element *element)
{
    refuse_profiles(element);
    xml_check_attributes(
        element, "id bandwidth latency sharing_policy bandwidth_file latency_file state_file");
    XML_EACH_CHILD (child, element)
        skip_property(child);

    const char *name = xml_text(element, "id", NULL);
    enum sharing sharing = read_sharing(element, "SHARED");
    struct link_spec spec = {.bandwidth = xml_positive(element, "bandwidth", QUANTITY_BANDWIDTH),
                             .latency = xml_quantity(element, "latency", QUANTITY_TIME, "0"),
                             .is_fatpipe = sharing == SHARING_FATPIPE};
    struct named_link link = {
        .is_split = sharing == SHARING_SPLITDUPLEX,
        .spec = platform_adopt(loader->platform, duplicate(&spec, 1, sizeof spec))};

    link.link = add_links(loader, element, link.is_split ? 2 : 1);
    name_link(loader, element, name, link);
    for (int side = SIDE_UP; link.is_split && side <= SIDE_DOWN; side++) {
        char *side_name = format_text("%s_%s", name, side == SIDE_UP ? "UP" : "DOWN");
        name_link(loader, element, side_name,
                  (struct named_link){.link = link.link + side, .spec = link.spec});
        free(side_name);
    }
}

static void load_zone(struct loader *loader, const struct element *element, struct zone *parent)
{
    xml_check_attributes(element, "id routing");
    xml_choice(element, "routing", "Full", NULL);
    struct zone *zone = add_zone(loader, element, parent);

    XML_EACH_CHILD (child, element) {
        if (is_zone(child))
            load_zone(loader, child, zone);
        else if (xml_is(child, "cluster"))
            load_cluster(loader, child, zone);
        else if (xml_is(child, "host"))
            load_host(loader, child, zone);
        else if (xml_is(child, "router"))
            load_router(loader, child, zone);
        else if (xml_is(child, "link"))
            load_link(loader, child);
        else if (!xml_is(child, "route") && !is_zone_route(child))
            skip_property(child);
    }
}

static void load_routes(struct loader *loader, const struct element *element)
{
    const struct named_zone *named = map_get_text(&loader->zones, xml_text(element, "id", NULL));

    XML_EACH_CHILD (child, element) {
        if (is_zone(child))
            load_routes(loader, child);
        else if (xml_is(child, "route") || is_zone_route(child))
            load_route(loader, child, named->zone, is_zone_route(child));
    }
}

static void check_root(const struct element *root)
{
    if (!xml_is(root, "platform"))
        XML_REFUSE(root, "this is not a platform: it starts with <%.200s>, not <platform>",
                   root->name);
    xml_check_attributes(root, "version");
    xml_choice(root, "version", "4.1 4.0 4", "4.1");
}

static void load_declarations(struct loader *loader, const struct element *root)
{
    struct zone *top = platform_adopt(loader->platform, allocate_zeroed(1, sizeof *top));

    XML_EACH_CHILD (child, root) {
        if (xml_is(child, "config"))
            load_config(child);
        else if (is_zone(child))
            load_zone(loader, child, top);
        else if (xml_is(child, "cluster"))
            load_cluster(loader, child, top);
        else
            refuse_element(child);
    }
    if (loader->platform->host_count == 0)
        XML_REFUSE(root, "the platform has no host");
}

struct platform *platform_load(const char *path)
{
    struct element *root = xml_read(path);
    struct platform *platform = allocate_zeroed(1, sizeof *platform);
    struct loader loader = {.platform = platform};

    check_root(root);
    platform->link_count = LOOPBACK_LINK + 1;
    load_declarations(&loader, root);
    names_index(&platform->names, path);
    XML_EACH_CHILD (child, root)
        if (is_zone(child))
            load_routes(&loader, child);
    platform->loopback = (struct link_spec){.bandwidth = settings.loopback_bandwidth,
                                            .latency = settings.loopback_latency,
                                            .is_fatpipe = true};

    map_destroy(&loader.links, free);
    map_destroy(&loader.zones, free);
    free(loader.routers);
    xml_destroy(root);
    return platform;
}

#include "platform/read/loader.h"

#include "base/text.h"
#include "platform/profile.h"
#include "platform/routing/graph.h"
#include "settings/settings.h"

#include <libgen.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    MOST_NAME_RUNS = 1 << 20
};

void refuse_element(const struct element *element)
{
    static const char supported[] =
        "platform config prop zone AS cluster cabinet host peer disk router link backbone "
        "host_link route zoneRoute ASroute bypassRoute bypassZoneRoute bypassASroute link_ctn "
        "trace trace_connect random";
    static const char unsupported[] =
        "actor argument include model_prop mount process storage storage_type";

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

void read_property(const struct element *element, const char **id, const char **value)
{
    if (!xml_is(element, "prop"))
        refuse_element(element);
    xml_check_attributes(element, "id value");
    refuse_children(element);
    *id = xml_given_text(element, "id");
    *value = xml_given_text(element, "value");
}

void skip_property(const struct element *element)
{
    const char *id = NULL;
    const char *value = NULL;

    read_property(element, &id, &value);
}

struct property find_property(const struct element *element, const char *ids)
{
    struct property found = {0};

    XML_EACH_CHILD (child, element) {
        struct property property = {.element = child};
        if (xml_is(child, "disk") && xml_is(element, "host"))
            continue;
        read_property(child, &property.id, &property.value);
        if (!found.element && text_position(ids, property.id) >= 0)
            found = property;
    }
    return found;
}

char *locate_file(const struct element *element, const char *name)
{
    char *platform = duplicate_text(element->file);
    const char *folders[] = {settings.search_path, dirname(platform)};
    char *path = duplicate_text(name);

    for (size_t i = 0; i < LENGTH_OF(folders) && *name != '/' && access(path, F_OK) != 0; i++) {
        if (folders[i]) {
            free(path);
            path = format_text("%s/%s", folders[i], name);
        }
    }
    free(platform);
    return path;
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

const char *keep_text(struct loader *loader, const char *text)
{
    return platform_adopt(loader->platform, duplicate_text(text));
}

void note_foreign_feature(struct loader *loader, const struct element *element, const char *feature)
{
    if (loader->platform->foreign.feature)
        return;
    loader->platform->foreign.feature = feature;
    loader->platform->foreign.line = element->line;
}

struct member *add_member(struct zone *zone, const struct element *element, enum member_kind kind,
                          uint32_t count)
{
    zone->members =
        make_room(zone->members, zone->member_count, &zone->member_capacity, sizeof *zone->members);

    struct member *member = &zone->members[zone->member_count++];
    *member = (struct member){
        .kind = kind, .first_index = zone->point_count, .count = count, .line = element->line};
    zone->point_count += count;
    return member;
}

struct zone *create_zone(struct platform *platform)
{
    struct zone *zone = platform_adopt(platform, allocate_zeroed(1, sizeof *zone));

    platform->zones = make_room(platform->zones, platform->zone_count, &platform->zone_capacity,
                                sizeof(struct zone *));
    zone->number = (uint32_t)platform->zone_count;
    platform->zones[platform->zone_count++] = zone;
    return zone;
}

struct zone *add_zone(struct loader *loader, const struct element *element, struct zone *parent)
{
    const char *name = xml_text(element, "id", NULL);
    struct zone **named = (struct zone **)map_slot_text(&loader->zones, name);

    if (*named)
        XML_REFUSE(element, "the zone '%.200s' is declared twice, first on line %ld", name,
                   member_at((*named)->place)->line);
    if (parent->routing == ROUTING_CLUSTER)
        XML_REFUSE(element, "a zone with routing=\"Cluster\" cannot hold a <%s>", element->name);

    struct zone *zone = create_zone(loader->platform);
    zone->name = keep_text(loader, name);
    zone->depth = parent->depth + 1;
    zone->place = (struct point){parent, parent->point_count};
    add_member(parent, element, MEMBER_ZONE, 1)->zone = zone;
    *named = zone;
    return zone;
}

struct member *add_router(struct loader *loader, const struct element *element, const char *name,
                          struct zone *zone)
{
    check_name(loader, element, strlen(name));
    names_add(&loader->platform->names, name, FIRST_ROUTER + loader->router_count, element->line);
    loader->routers = make_room(loader->routers, loader->router_count, &loader->router_capacity,
                                sizeof *loader->routers);
    loader->routers[loader->router_count++] = (struct point){zone, zone->point_count};

    struct member *router = add_member(zone, element, MEMBER_ROUTER, 1);
    router->router_name = keep_text(loader, name);
    return router;
}

bool find_point(const struct loader *loader, const char *name, struct point *point)
{
    uint32_t node = 0;

    if (!names_find(&loader->platform->names, name, &node))
        return false;
    *point = node < FIRST_ROUTER ? platform_point_of(loader->platform, node)
                                 : loader->routers[node - FIRST_ROUTER];
    return true;
}

struct point read_point(const struct loader *loader, const struct element *element,
                        const char *attribute)
{
    const char *name = xml_text(element, attribute, NULL);
    struct point point = {0};

    if (!find_point(loader, name, &point))
        XML_REFUSE(element, "%s=\"%.200s\" names no host or router", attribute, name);
    return point;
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

/* What the parts of the platform reader share. Private to this folder. */
#ifndef ORRERY_PLATFORM_READ_LOADER_H
#define ORRERY_PLATFORM_READ_LOADER_H

#include "platform/structure.h"
#include "platform/xml/xml.h"

struct named_link {
    struct hop hop; /* of the UP side, when it is split; the DOWN side follows */
    bool is_split;
    long line;
};

struct property {
    const struct element *element; /* NULL if there is none */
    const char *id, *value;
};

/* One that is yet to be mounted, as its server may come later in the file. */
struct remote_disk {
    struct property property;
    struct host_spec *pstates;
};

struct loader {
    struct platform *platform;
    struct map links;                 /* from names to struct named_link */
    struct map zones;                 /* from names to struct zone */
    struct map traces, profile_files; /* from names to struct profile */
    struct point *routers;
    size_t router_count, router_capacity;
    struct remote_disk *remote_disks;
    size_t remote_disk_count, remote_disk_capacity;
};

enum sharing {
    SHARING_SHARED,
    SHARING_FATPIPE,
    SHARING_SPLITDUPLEX
};

struct radical {
    struct range {
        uint32_t first, last;
    } * ranges;
    size_t count, capacity;
    double hosts;
};

/* Stops the job, saying whether the element is unknown, misplaced or not supported. */
_Noreturn void refuse_element(const struct element *element);
void refuse_children(const struct element *element);

/* For what only SimGrid's engine can time. `feature` is not copied. */
void note_foreign_feature(struct loader *loader, const struct element *element,
                          const char *feature);

/* A copy that lasts as long as the platform. */
const char *keep_text(struct loader *loader, const char *text);

/* Both refuse anything but a <prop>. */
void read_property(const struct element *element, const char **id, const char **value);
void skip_property(const struct element *element);

/* The element's first with one of the space-separated `ids`: SimGrid too drops the later ones. */
struct property find_property(const struct element *element, const char *ids);

/* In the working directory, or the one that `path` sets, or else beside the platform. Free it. */
char *locate_file(const struct element *element, const char *name);

/* Refuses names that are too long or too many, and more hosts than fit. */
void check_name(const struct loader *loader, const struct element *element, size_t length);
void check_host_room(const struct loader *loader, const struct element *element, double count);

/* A member stays where it is until the next one is added to its zone. */
struct member *add_member(struct zone *zone, const struct element *element, enum member_kind kind,
                          uint32_t count);
struct member *add_router(struct loader *loader, const struct element *element, const char *name,
                          struct zone *zone);
struct zone *create_zone(struct platform *platform);
struct zone *add_zone(struct loader *loader, const struct element *element, struct zone *parent);

/* Hosts and routers, once all names are known. */
bool find_point(const struct loader *loader, const char *name, struct point *point);
struct point read_point(const struct loader *loader, const struct element *element,
                        const char *attribute);

/* Both read speed, cores, properties and disks. The second frees the radical. */
struct member *add_single_host(struct loader *loader, const struct element *element,
                               struct zone *zone);
struct member *add_numbered_hosts(struct loader *loader, const struct element *element,
                                  struct zone *zone, struct radical radical, double count);
struct radical read_radical(const struct element *element);

/* NULL if the host or cluster has no node/ property. */
const struct node_spec *read_node_spec(struct loader *loader, const struct element *element,
                                       int cores);

void read_disk(struct loader *loader, const struct element *element, struct host_spec *spec);
void note_remote_disk(struct loader *loader, const struct element *element,
                      struct host_spec *pstates);

/* Once all names are known. */
void mount_remote_disks(struct loader *loader);

/* Gives them to the zone's latest member. */
void read_coordinates(struct loader *loader, const struct element *element, struct zone *zone);
void find_vivaldi_gateways(const struct loader *loader, struct zone *zone);

enum sharing read_sharing(const struct element *element, const char *fallback);

/* Both return the first new link. A split link counts as one, and `spec` is not copied. */
uint32_t add_links(struct loader *loader, const struct element *element, struct link_group group,
                   double count);
uint32_t add_named_link(struct loader *loader, const struct element *element, const char *name,
                        struct link_spec *spec, bool is_split);
struct hop add_plain_link(struct loader *loader, const struct element *element, const char *name,
                          struct link_spec spec);
struct named_link read_link(const struct loader *loader, const struct element *element,
                            const char *attribute);

/* Read the attributes that name profiles, and a link's wattage. */
void read_host_traits(struct loader *loader, const struct element *element, uint32_t host);
void read_link_traits(struct loader *loader, const struct element *element, struct named_link link);

/* The first fills in each of the host's pstates. */
void read_host_wattage(const struct element *element, struct host_spec *pstates, uint32_t count);
struct wattage read_link_wattage(const struct element *element);

/* A reader for each element. `zone` is the one that holds it. */
void load_backbone(struct loader *loader, const struct element *element, struct zone *zone);
void load_bypass(struct loader *loader, const struct element *element, struct zone *zone);
void load_cabinet(struct loader *loader, const struct element *element, struct zone *zone);
void load_cluster(struct loader *loader, const struct element *element, struct zone *parent);
void load_host(struct loader *loader, const struct element *element, struct zone *zone);
void load_host_link(struct loader *loader, const struct element *element, struct zone *zone);
void load_link(struct loader *loader, const struct element *element, struct zone *zone);
void load_peer(struct loader *loader, const struct element *element, struct zone *zone);
void load_route(struct loader *loader, const struct element *element, struct zone *zone);
void load_trace(struct loader *loader, const struct element *element, struct zone *zone);
void load_trace_connect(struct loader *loader, const struct element *element, struct zone *zone);
void load_zone_bypass(struct loader *loader, const struct element *element, struct zone *zone);
void load_zone_route(struct loader *loader, const struct element *element, struct zone *zone);

#endif

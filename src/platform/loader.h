/* What the parts of the platform reader share. Private to this folder. */
#ifndef ORRERY_PLATFORM_LOADER_H
#define ORRERY_PLATFORM_LOADER_H

#include "platform/structure.h"
#include "platform/xml.h"

struct named_link {
    uint32_t link; /* of the UP side, when it is split; the DOWN side follows */
    bool is_split;
    const struct link_spec *spec;
    long line;
};

struct named_zone {
    struct zone *zone;
    long line;
};

struct loader {
    struct platform *platform;
    struct map links; /* from names to struct named_link */
    struct map zones; /* from names to struct named_zone */
    struct point *routers;
    size_t router_count, router_capacity;
};

enum sharing {
    SHARING_SHARED,
    SHARING_FATPIPE,
    SHARING_SPLITDUPLEX
};

/* Stops the job, saying whether the element is unknown, misplaced or not supported. */
_Noreturn void refuse_element(const struct element *element);
void refuse_children(const struct element *element);

enum sharing read_sharing(const struct element *element, const char *fallback);

/* Both refuse anything but a <prop>. */
void read_property(const struct element *element, const char **id, const char **value);
void skip_property(const struct element *element);

struct zone *add_zone(struct loader *loader, const struct element *element, struct zone *parent);
void add_router(struct loader *loader, const struct element *element, const char *name,
                struct point point);

/* Reads speed, cores, properties and disks of the hosts named from `first_run` on. */
void add_hosts(struct loader *loader, const struct element *element, struct point first_point,
               uint32_t count, size_t first_run);

/* Returns the first of `count` new link numbers. */
uint32_t add_links(struct loader *loader, const struct element *element, double count);
void name_link(struct loader *loader, const struct element *element, const char *name,
               struct named_link link);

/* Refuses names that are too long or too many, and more hosts than fit. */
void check_name(const struct loader *loader, const struct element *element, size_t length);
void check_host_room(const struct loader *loader, const struct element *element, double count);

void load_cluster(struct loader *loader, const struct element *element, struct zone *parent);

/* For a <route> or <zoneRoute>, once all names are known. */
void load_route(struct loader *loader, const struct element *element, const struct zone *zone,
                bool joins_zones);

#endif

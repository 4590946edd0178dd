/* Gives hosts and links their profiles: by an attribute, or by <trace> and <trace_connect>. */
#include "platform/read/loader.h"

#include "base/claims.h"
#include "platform/profile.h"
#include "settings/settings.h"

#include <errno.h>
#include <stdlib.h>

/* In the order of trace_connect's kinds. */
enum profile_kind {
    HOST_STATE,
    HOST_SPEED,
    LINK_STATE,
    LINK_BANDWIDTH,
    LINK_LATENCY
};

static struct profile *keep_profile(struct platform *platform, const struct element *element,
                                    struct profile *profile, const char *path)
{
    if (!profile)
        XML_REFUSE(element, "the profile in %s has no line with a date and a value", path);
    platform->profiles = make_room(platform->profiles, platform->profile_count,
                                   &platform->profile_capacity, sizeof(struct profile *));
    platform->profiles[platform->profile_count++] = profile;
    return profile;
}

/* NULL if the attribute is absent. A file is read once, unless each user needs its own draws. */
static struct profile *read_file(struct loader *loader, const struct element *element,
                                 const char *attribute)
{
    if (!xml_has(element, attribute))
        return NULL;

    const char *name = xml_text(element, attribute, NULL);
    struct profile **known = (struct profile **)map_slot_text(&loader->profile_files, name);
    if (!*known || (*known)->draws) {
        char *path = locate_file(element, name);
        claim_input(path, "the profile");
        struct lines *lines = lines_open(path);
        if (!lines)
            XML_REFUSE(element, "cannot read the profile %s: %s", path, strerror(errno));
        struct profile *profile = profile_read(lines, 0, loader->platform->profile_count);
        if (!lines_close(lines))
            die("cannot read the profile %s: %s", path, strerror(errno));
        *known = keep_profile(loader->platform, element, profile, path);
        free(path);
    }
    return *known;
}

static struct link_traits *watch_link(struct platform *platform, uint32_t link)
{
    if (platform_link_traits(platform, link))
        return platform_link_traits(platform, link);
    platform->watched_links =
        make_room(platform->watched_links, platform->watched_link_count,
                  &platform->watched_link_capacity, sizeof(struct link_traits *));
    return platform->watched_links[platform->watched_link_count++] =
               give_link_traits(platform, link);
}

static struct host_traits *watch_host(struct platform *platform, uint32_t host)
{
    void **slot = map_slot(&platform->host_traits, &host, sizeof host);

    if (!*slot)
        *slot = allocate_zeroed(1, sizeof(struct host_traits));
    return *slot;
}

static struct profile **place_of(struct platform *platform, enum profile_kind kind, uint32_t number)
{
    switch (kind) {
    case HOST_STATE:
        return &watch_host(platform, number)->state;
    case HOST_SPEED:
        return &watch_host(platform, number)->speed;
    case LINK_STATE:
        return &watch_link(platform, number)->state;
    case LINK_BANDWIDTH:
        return &watch_link(platform, number)->bandwidth;
    default:
        return &watch_link(platform, number)->latency;
    }
}

static void attach(struct loader *loader, const struct element *element, enum profile_kind kind,
                   uint32_t number, struct profile *profile)
{
    if (!profile)
        return;

    struct profile **place = place_of(loader->platform, kind, number);
    if (*place)
        XML_REFUSE(element, "it has a profile of this kind already, from %s", (*place)->origin);
    if (profile->negative_line && kind != HOST_STATE && kind != LINK_STATE)
        XML_REFUSE(element, "only a state can be negative, but the value on line %ld of %s is",
                   profile->negative_line, profile->origin);
    *place = profile;
}

static void attach_to_link(struct loader *loader, const struct element *element,
                           enum profile_kind kind, struct named_link link, struct profile *profile)
{
    for (uint32_t side = 0; side <= link.is_split; side++)
        attach(loader, element, kind, link.hop.link + side, profile);
}

void read_host_traits(struct loader *loader, const struct element *element, uint32_t host)
{
    attach(loader, element, HOST_SPEED, host, read_file(loader, element, "speed_file"));
    attach(loader, element, HOST_SPEED, host, read_file(loader, element, "availability_file"));
    attach(loader, element, HOST_STATE, host, read_file(loader, element, "state_file"));
}

void read_link_traits(struct loader *loader, const struct element *element, struct named_link link)
{
    struct wattage wattage = read_link_wattage(element);

    attach_to_link(loader, element, LINK_BANDWIDTH, link,
                   read_file(loader, element, "bandwidth_file"));
    attach_to_link(loader, element, LINK_LATENCY, link, read_file(loader, element, "latency_file"));
    attach_to_link(loader, element, LINK_STATE, link, read_file(loader, element, "state_file"));
    if (!wattage.is_given || !(settings.plugins & PLUGIN_LINK_ENERGY))
        return;
    for (uint32_t side = 0; side <= link.is_split; side++)
        watch_link(loader->platform, link.hop.link + side)->wattage = wattage;
}

static struct profile *read_inline(struct loader *loader, const struct element *element,
                                   double period)
{
    if (!element->text)
        XML_REFUSE(element, "<trace> needs a file, or lines of dates and values");

    struct lines lines = lines_of_text(element->text, element->file);
    lines.line = element->text_line - 1;

    struct profile *profile = profile_read(&lines, period, loader->platform->profile_count);
    return keep_profile(loader->platform, element, profile, element->file);
}

void load_trace(struct loader *loader, const struct element *element, struct zone *zone)
{
    xml_check_attributes(element, "id file periodicity");
    refuse_children(element);
    const char *name = xml_text(element, "id", NULL);
    const char *text = xml_text(element, "periodicity", "0");
    double period = 0;

    (void)zone;
    if (!units_parse(text, QUANTITY_TIME, &period))
        XML_REFUSE(element, "periodicity=\"%.200s\" is not %s", text,
                   units_describe(QUANTITY_TIME));
    if (map_get_text(&loader->traces, name))
        XML_REFUSE(element, "the trace '%.200s' is declared twice", name);

    struct profile *profile = read_file(loader, element, "file");
    if (profile && period > 0 && profile->period != period)
        XML_WARN(element, "periodicity has no effect on a file: write PERIODICITY %g in it",
                 period);
    if (!profile)
        profile = read_inline(loader, element, period > 0 ? period : 0);
    *map_slot_text(&loader->traces, name) = profile;
}

void load_trace_connect(struct loader *loader, const struct element *element, struct zone *zone)
{
    xml_check_attributes(element, "kind trace element");
    refuse_children(element);
    enum profile_kind kind =
        xml_choice(element, "kind", "HOST_AVAIL SPEED LINK_AVAIL BANDWIDTH LATENCY", "HOST_AVAIL");
    const char *trace = xml_text(element, "trace", NULL);
    const char *name = xml_text(element, "element", NULL);
    struct profile *profile = map_get_text(&loader->traces, trace);
    uint32_t host = 0;

    (void)zone;
    if (!profile)
        XML_REFUSE(element, "trace=\"%.200s\" names no <trace>", trace);
    if (kind >= LINK_STATE)
        attach_to_link(loader, element, kind, read_link(loader, element, "element"), profile);
    else if (platform_find_host(loader->platform, name, &host))
        attach(loader, element, kind, host, profile);
    else
        XML_REFUSE(element, "element=\"%.200s\" names no host", name);
}

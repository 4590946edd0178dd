#include "platform/loader.h"

#include "base/text.h"

#include <stdio.h>
#include <stdlib.h>

enum topology {
    TOPOLOGY_FLAT,
    TOPOLOGY_TORUS,
    TOPOLOGY_FAT_TREE,
    TOPOLOGY_DRAGONFLY
};

struct radical {
    struct range {
        uint32_t first, last;
    } * ranges;
    size_t count, capacity;
    double hosts;
};

static struct radical read_radical(const struct element *element)
{
    const char *text = xml_text(element, "radical", NULL);
    char *list = duplicate_text(text);
    struct radical radical = {0};

    for (char *rest = list; rest;) {
        char *last = strsep(&rest, ",");
        char *first = strsep(&last, "-");
        struct range range = {0};
        if (!units_parse_count(first, INT32_MAX, &range.first) ||
            !units_parse_count(last ? last : first, INT32_MAX, &range.last) ||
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

static struct extent read_shape(const struct element *element, enum topology topology,
                                struct cluster *cluster, double named_hosts)
{
    static const char *(*const shapes[])(struct cluster *, char *, struct extent *) = {
        [TOPOLOGY_FLAT] = flat_shape,
        [TOPOLOGY_TORUS] = torus_shape,
        [TOPOLOGY_FAT_TREE] = fat_tree_shape,
        [TOPOLOGY_DRAGONFLY] = dragonfly_shape,
    };
    const char *text = xml_text(element, "topo_parameters", "");
    char *parameters = duplicate_text(text);
    struct extent extent = {.hosts = named_hosts};
    const char *fault = shapes[topology](cluster, parameters, &extent);

    if (fault)
        XML_REFUSE(element, "topo_parameters=\"%.200s\": %s", text, fault);
    if (extent.hosts > named_hosts)
        XML_REFUSE(element,
                   "topo_parameters=\"%.200s\" needs %.15g hosts, and the radical has %.0f", text,
                   extent.hosts, named_hosts);
    if (extent.hosts < named_hosts)
        warn("%s:%ld: the topology holds only the first %.0f of the radical's %.0f hosts",
             element->file, element->line, extent.hosts, named_hosts);
    free(parameters);
    return extent;
}

/* A link that a cluster may do without: then its bandwidth is 0. */
static struct link_spec read_optional_link(const struct element *element, const char *bandwidth,
                                           const char *latency, bool is_fatpipe)
{
    struct link_spec spec = {xml_quantity(element, bandwidth, QUANTITY_BANDWIDTH, "0"),
                             xml_quantity(element, latency, QUANTITY_TIME, "0"), is_fatpipe};

    if (spec.latency > 0 && spec.bandwidth == 0)
        XML_REFUSE(element, "%s is given, so %s must be more than 0", latency, bandwidth);
    return spec;
}

static void read_links(const struct element *element, struct cluster *cluster)
{
    enum sharing sharing = read_sharing(element, "SPLITDUPLEX");
    bool backbone_is_fatpipe = xml_choice(element, "bb_sharing_policy", "SHARED FATPIPE", "SHARED");

    cluster->is_split = sharing == SHARING_SPLITDUPLEX;
    cluster->cables.spec = (struct link_spec){xml_positive(element, "bw", QUANTITY_BANDWIDTH),
                                              xml_quantity(element, "lat", QUANTITY_TIME, NULL),
                                              sharing == SHARING_FATPIPE};
    cluster->limiters.spec.bandwidth =
        xml_quantity(element, "limiter_link", QUANTITY_BANDWIDTH, "0");
    cluster->loopbacks.spec = read_optional_link(element, "loopback_bw", "loopback_lat", true);
    cluster->backbone.spec = read_optional_link(element, "bb_bw", "bb_lat", backbone_is_fatpipe);
}

static void number_links(struct loader *loader, const struct element *element,
                         struct link_family *family, double count)
{
    if (is_present(family))
        family->first = add_links(loader, element, count);
}

/* Routes elsewhere in the file may name a flat cluster's router and backbone. */
static void name_flat_parts(struct loader *loader, const struct element *element,
                            const struct zone *zone)
{
    struct cluster *cluster = zone->cluster;
    const char *id = xml_text(element, "id", NULL);
    char *router = format_text("%s%s_router%s", xml_text(element, "prefix", ""), id,
                               xml_text(element, "suffix", ""));
    char *backbone = format_text("%s_backbone", id);

    add_router(loader, element, xml_text(element, "router_id", router),
               (struct point){zone, cluster->host_count});
    number_links(loader, element, &cluster->backbone, 1);
    if (is_present(&cluster->backbone))
        name_link(
            loader, element, backbone,
            (struct named_link){.link = cluster->backbone.first, .spec = &cluster->backbone.spec});
    free(router);
    free(backbone);
}

void load_cluster(struct loader *loader, const struct element *element, struct zone *parent)
{
    xml_check_attributes(element, "id prefix suffix radical speed core bw lat sharing_policy "
                                  "topology topo_parameters bb_bw bb_lat bb_sharing_policy "
                                  "limiter_link loopback_bw loopback_lat router_id");
    struct zone *zone = add_zone(loader, element, parent);
    struct cluster *cluster = platform_adopt(loader->platform, allocate_zeroed(1, sizeof *cluster));
    enum topology topology =
        xml_choice(element, "topology", "FLAT TORUS FAT_TREE DRAGONFLY", "FLAT");
    struct radical radical = read_radical(element);
    size_t first_run = loader->platform->names.count;

    zone->cluster = cluster;
    read_links(element, cluster);
    struct extent extent = read_shape(element, topology, cluster, radical.hosts);
    check_host_room(loader, element, extent.hosts);
    cluster->host_count = (uint32_t)extent.hosts;
    name_hosts(loader, element, &radical, cluster->host_count);
    add_hosts(loader, element, (struct point){zone, 0}, cluster->host_count, first_run);
    free(radical.ranges);

    number_links(loader, element, &cluster->cables, extent.cables * (cluster->is_split ? 2 : 1));
    number_links(loader, element, &cluster->limiters, extent.nodes);
    number_links(loader, element, &cluster->loopbacks, extent.hosts);
    if (topology == TOPOLOGY_FLAT)
        name_flat_parts(loader, element, zone);
    else if (is_present(&cluster->backbone))
        warn("%s:%ld: only a FLAT cluster has a backbone, so bb_bw has no effect", element->file,
             element->line);
}

#include "platform/read/loader.h"

#include "base/text.h"
#include "platform/routing/cluster.h"

#include <stdlib.h>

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
        XML_WARN(element, "the topology holds only the first %.0f of the radical's %.0f hosts",
                 extent.hosts, named_hosts);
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

static void number_family(struct loader *loader, const struct element *element,
                          struct link_group group, struct link_family *family, double count)
{
    group.spec = &family->spec;
    if (is_present(family))
        family->first = add_links(loader, element, group, count);
}

/* The cables between a dragonfly's routers follow those of its hosts, a group for each colour. */
static void number_colours(struct loader *loader, const struct element *element,
                           struct link_group group, struct dragonfly *fly, double cables)
{
    const struct {
        enum link_naming naming;
        struct link_spec *spec;
        double count;
    } colours[] = {{NAMED_GREEN, &fly->green, fly->first_black - fly->first_green},
                   {NAMED_BLACK, &fly->black, fly->first_blue - fly->first_black},
                   {NAMED_BLUE, &fly->blue, cables - fly->first_blue}};

    for (size_t i = 0; i < LENGTH_OF(colours); i++) {
        group.naming = colours[i].naming;
        group.spec = colours[i].spec;
        add_links(loader, element, group, colours[i].count);
    }
}

static void number_links(struct loader *loader, const struct element *element,
                         const struct zone *zone, struct extent extent)
{
    struct cluster *cluster = zone->cluster;
    bool is_dragonfly = cluster->topology == TOPOLOGY_DRAGONFLY;
    struct link_group group = {.naming = NAMED_CABLE,
                               .name = zone->name,
                               .cluster = cluster,
                               .first_host = zone->members[0].first_host,
                               .is_split = cluster->is_split};

    number_family(loader, element, group, &cluster->cables,
                  is_dragonfly ? extent.hosts : extent.cables);
    if (is_dragonfly)
        number_colours(loader, element, group, &cluster->dragonfly, extent.cables);
    group.is_split = false;
    group.naming = NAMED_LIMITER;
    number_family(loader, element, group, &cluster->limiters, extent.nodes);
    group.naming = NAMED_LOOPBACK;
    number_family(loader, element, group, &cluster->loopbacks, extent.hosts);
}

static void add_flat_parts(struct loader *loader, const struct element *element, struct zone *zone)
{
    struct link_family *backbone = &zone->cluster->backbone;
    char *router = format_text("%s%s_router%s", xml_text(element, "prefix", ""), zone->name,
                               xml_text(element, "suffix", ""));
    char *name = format_text("%s_backbone", zone->name);

    add_router(loader, element, xml_text(element, "router_id", router), zone);
    if (is_present(backbone))
        backbone->first = add_named_link(loader, element, name, &backbone->spec, false);
    free(router);
    free(name);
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

    zone->routing = ROUTING_COMPUTED;
    zone->cluster = cluster;
    cluster->topology = topology;
    read_links(element, cluster);
    struct extent extent = read_shape(element, topology, cluster, radical.hosts);
    cluster->host_count = add_numbered_hosts(loader, element, zone, radical, extent.hosts)->count;
    number_links(loader, element, zone, extent);
    if (topology == TOPOLOGY_FLAT)
        add_flat_parts(loader, element, zone);
    else if (is_present(&cluster->backbone))
        XML_WARN(element, "only a FLAT cluster has a backbone, so %s has no effect", "bb_bw");
}

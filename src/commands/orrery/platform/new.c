/* orrery platform new */
#include "commands/orrery/platform/actions.h"

#include "base/message.h"
#include "base/units.h"
#include "commands/common/command.h"
#include "commands/orrery/common/markup.h"
#include "commands/orrery/common/options.h"
#include "commands/orrery/common/output.h"
#include "commands/orrery/platform/wording.h"
#include "platform/routing/cluster.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    DEFAULT_HOSTS = 64,
    LONGEST_PREFIX = 200
};

static const struct topology_choice {
    const char *name, *in_xml;
    const char *(*read_shape)(struct cluster *cluster, char *parameters, struct extent *extent);
} topologies[] = {
    [TOPOLOGY_FLAT] = {"flat", "FLAT", NULL},
    [TOPOLOGY_TORUS] = {"torus", "TORUS", torus_shape},
    [TOPOLOGY_FAT_TREE] = {"fat-tree", "FAT_TREE", fat_tree_shape},
    [TOPOLOGY_DRAGONFLY] = {"dragonfly", "DRAGONFLY", dragonfly_shape},
};

struct order {
    uint32_t hosts, cores;
    enum topology topology;
    const char *speed, *bandwidth, *latency, *backbone, *shape, *prefix, *output;
};

static _Noreturn void print_help(void)
{
    puts("Usage: orrery platform new [OPTIONS]\n\n"
         "  -n, --hosts N      number of hosts (64, or as the shape says)\n"
         "  --cores N          cores of each host (1)\n"
         "  --speed S          of each core (10Gf)\n"
         "  --bandwidth B      of each cable (100Gbps)\n"
         "  --latency T        of each cable (1us)\n"
         "  --topology NAME    flat, torus, fat-tree or dragonfly (flat)\n"
         "  --shape TEXT       its topo_parameters, such as 4,4,2 (chosen to fit the hosts)\n"
         "  --backbone B       bandwidth of a link that all of a flat cluster's traffic crosses\n"
         "  --prefix TEXT      of the hosts' names (node)\n"
         "  -o, --output FILE  where to write it (standard output)");
    finish_printing();
}

static const char *quantity(const char *option, const char *text, enum quantity kind)
{
    double value = 0;

    if (!units_parse(text, kind, &value) || strpbrk(text, " \t\r\n"))
        die("%s: '%s' is not %s", option, text, units_describe(kind));
    if (value < 0 || (value == 0 && kind != QUANTITY_TIME))
        die("%s cannot be %s", option, text);
    return text;
}

static enum topology topology_named(const char *name)
{
    for (size_t i = 0; i < LENGTH_OF(topologies); i++)
        if (strcasecmp(name, topologies[i].name) == 0 ||
            strcasecmp(name, topologies[i].in_xml) == 0)
            return (enum topology)i;
    die("--topology is flat, torus, fat-tree or dragonfly, not '%s'", name);
}

static struct order read_order(int argc, char **argv)
{
    static const struct option names[] = {{"hosts", required_argument, NULL, 'n'},
                                          {"nodes", required_argument, NULL, 'n'},
                                          {"cores", required_argument, NULL, 'c'},
                                          {"speed", required_argument, NULL, 's'},
                                          {"bandwidth", required_argument, NULL, 'b'},
                                          {"latency", required_argument, NULL, 'l'},
                                          {"topology", required_argument, NULL, 't'},
                                          {"shape", required_argument, NULL, 'S'},
                                          {"backbone", required_argument, NULL, 'B'},
                                          {"prefix", required_argument, NULL, 'p'},
                                          {"output", required_argument, NULL, 'o'},
                                          {"help", no_argument, NULL, 'h'},
                                          {0}};
    struct order order = {.cores = 1,
                          .speed = "10Gf",
                          .bandwidth = "100Gbps",
                          .latency = "1us",
                          .prefix = "node",
                          .output = "-"};

    for (int letter; (letter = option_next(argc, argv, ":n:o:h", names)) != -1;) {
        switch (letter) {
        case 'n':
            order.hosts = option_count("--hosts", optarg, 1, MOST_HOSTS);
            break;
        case 'c':
            order.cores = option_count("--cores", optarg, 1, MOST_HOSTS);
            break;
        case 's':
            order.speed = quantity("--speed", optarg, QUANTITY_SPEED);
            break;
        case 'b':
            order.bandwidth = quantity("--bandwidth", optarg, QUANTITY_BANDWIDTH);
            break;
        case 'l':
            order.latency = quantity("--latency", optarg, QUANTITY_TIME);
            break;
        case 'B':
            order.backbone = quantity("--backbone", optarg, QUANTITY_BANDWIDTH);
            break;
        case 't':
            order.topology = topology_named(optarg);
            break;
        case 'S':
            order.shape = optarg;
            break;
        case 'p':
            if (strlen(optarg) > LONGEST_PREFIX)
                die("--prefix is longer than %d bytes", LONGEST_PREFIX);
            order.prefix = optarg;
            break;
        case 'o':
            order.output = optarg;
            break;
        default:
            print_help();
        }
    }
    if (optind < argc)
        die("'orrery platform new' takes only options, not '%s'. Name its file with -o",
            argv[optind]);
    if (order.topology == TOPOLOGY_FLAT ? order.shape : order.backbone)
        die("a %s cluster takes no %s", topologies[order.topology].name,
            order.topology == TOPOLOGY_FLAT ? "--shape" : "--backbone");
    return order;
}

/* Takes out of `rest` its largest factor that is at most its `root`th root. */
static uint32_t take_factor(uint32_t *rest, int root)
{
    uint32_t factor = (uint32_t)(pow(*rest, 1.0 / root) + 1e-9);

    while (*rest % factor != 0)
        factor--;
    *rest /= factor;
    return factor;
}

/* As near to a cube, or to a square of leaves, as the number allows. */
static struct phrase shape_for(enum topology topology, uint32_t hosts)
{
    uint32_t rest = hosts;

    if (topology == TOPOLOGY_FAT_TREE) {
        uint32_t leaves = take_factor(&rest, 2);
        return phrase("2;%" PRIu32 ",%" PRIu32 ";1,%" PRIu32 ";1,1", rest, leaves, rest);
    }
    if (topology == TOPOLOGY_DRAGONFLY) {
        uint32_t per_router = take_factor(&rest, 4);
        uint32_t chassis = take_factor(&rest, 3);
        uint32_t groups = take_factor(&rest, 2);
        return phrase("%" PRIu32 ",1;%" PRIu32 ",1;%" PRIu32 ",1;%" PRIu32, groups, chassis, rest,
                      per_router);
    }

    uint32_t sizes[] = {take_factor(&rest, 3), 0};
    sizes[1] = take_factor(&rest, 2);
    struct phrase shape = phrase("%" PRIu32, rest);
    for (int i = 1; i >= 0; i--)
        if (sizes[i] > 1)
            shape = phrase("%s,%" PRIu32, shape.text, sizes[i]);
    return shape;
}

static uint32_t hosts_of_shape(const struct order *order)
{
    struct cluster cluster = {0};
    struct extent extent = {0};
    char *parameters = duplicate_text(order->shape);
    const char *fault = topologies[order->topology].read_shape(&cluster, parameters, &extent);

    free(parameters);
    if (fault)
        die("--shape '%s': %s", order->shape, fault);
    if (extent.hosts > MOST_HOSTS || 2 * extent.cables > MOST_LINKS - 2.0 * MOST_HOSTS)
        die("the shape '%s' has more than %d hosts, or too many links", order->shape, MOST_HOSTS);
    if (order->hosts && order->hosts != extent.hosts)
        die("--shape '%s' has %.0f hosts, but --hosts says %" PRIu32, order->shape, extent.hosts,
            order->hosts);
    return (uint32_t)extent.hosts;
}

static void write_cluster(FILE *file, const struct order *order)
{
    uint32_t first = 1;

    /* With numbers of one width, the order of the names is that of the wiring. */
    while (9 * (uint64_t)first < order->hosts)
        first *= 10;
    fputs("    <cluster id=\"cluster\" prefix=\"", file);
    markup_write(file, order->prefix, LONGEST_PREFIX);
    fprintf(file,
            "\" suffix=\"\" radical=\"%" PRIu32 "-%" PRIu32 "\" speed=\"%s\" core=\"%" PRIu32
            "\"\n",
            first, first + order->hosts - 1, order->speed, order->cores);
    if (order->shape) {
        fprintf(file, "             topology=\"%s\" topo_parameters=\"",
                topologies[order->topology].in_xml);
        markup_write(file, order->shape, SIZE_MAX);
        fputs("\"\n", file);
    }
    if (order->backbone)
        fprintf(file, "             bb_bw=\"%s\" bb_lat=\"0s\"\n", order->backbone);
    fprintf(file,
            "             bw=\"%s\" lat=\"%s\" loopback_bw=\"10GBps\" loopback_lat=\"200ns\"/>\n",
            order->bandwidth, order->latency);
}

void write_new_platform(int argc, char **argv)
{
    struct order order = read_order(argc, argv);
    struct phrase chosen_shape;
    struct held_output output;

    if (!order.hosts && !order.shape)
        order.hosts = DEFAULT_HOSTS;
    if (!order.shape && order.topology != TOPOLOGY_FLAT) {
        chosen_shape = shape_for(order.topology, order.hosts);
        order.shape = chosen_shape.text;
    }
    if (order.shape)
        order.hosts = hosts_of_shape(&order);

    FILE *file = held_output_open(&output, order.output);
    fputs("<?xml version=\"1.0\"?>\n"
          "<!DOCTYPE platform SYSTEM \"https://simgrid.org/simgrid.dtd\">\n"
          "<platform version=\"4.1\">\n"
          "  <config>\n"
          "    <prop id=\"smpi/coll-selector\" value=\"mpich\"/>\n"
          "  </config>\n"
          "  <zone id=\"world\" routing=\"Full\">\n",
          file);
    write_cluster(file, &order);
    fputs("  </zone>\n</platform>\n", file);
    held_output_close(&output);
}

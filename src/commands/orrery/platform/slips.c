/* orrery platform check: figures that are legal, but probably in the wrong unit. */
#include "commands/orrery/platform/actions.h"

#include "commands/orrery/platform/wording.h"
#include "platform/xml/xml.h"

#include <string.h>

enum {
    MOST_SHOWN = 20
};

#define SLOWEST_LIKELY_LINK 1e3 /* B/s */
#define SLOWEST_LIKELY_CORE 1e5 /* flop/s */
#define LONGEST_LIKELY_LATENCY 1.0

/* In Gb/s, as Ethernet and InfiniBand are sold. */
static const double nominal_rates[] = {0.01, 0.1, 1, 10, 25, 40, 56, 100, 200, 400, 800};

struct survey {
    int warnings;
    struct map unit_of_number; /* "10G" to the last unit that it came with: Bps or bps */
};

static void suspect(struct survey *survey, const struct element *element, const char *attribute,
                    struct phrase reason)
{
    if (++survey->warnings <= MOST_SHOWN)
        XML_WARN(element, "%s=\"%s\" %s", attribute, xml_text(element, attribute, NULL),
                 reason.text);
}

static bool is_nominal(double bits_per_second, double least_rate)
{
    for (size_t i = 0; i < LENGTH_OF(nominal_rates); i++) {
        double ratio = bits_per_second / (nominal_rates[i] * 1e9);

        if (nominal_rates[i] >= least_rate && ratio > 0.9999 && ratio < 1.0001)
            return true;
    }
    return false;
}

static bool has_unit(const char *text)
{
    return strpbrk(text, "abcdfghijklmnopqrstuvwxyz");
}

/* Whether the same number came before with the other unit. */
static bool is_used_both_ways(struct survey *survey, const char *text, const char *unit)
{
    void **before = map_slot(&survey->unit_of_number, text, (size_t)(unit - text));
    bool differs = *before && *(const char *)*before != *unit;

    *before = (void *)unit;
    return differs;
}

static void check_bandwidth(struct survey *survey, const struct element *element,
                            const char *attribute)
{
    const char *text = xml_text(element, attribute, "");
    const char *unit = strcasestr(text, "bps");
    double bandwidth = 0;

    if (!units_parse(text, QUANTITY_BANDWIDTH, &bandwidth) || bandwidth == 0)
        return;

    struct phrase meaning = of_bytes_and_bits(bandwidth);
    /* Backbones and memory are often as fast in bytes as cables are in bits. */
    bool is_cable = strncmp(attribute, "bb_", 3) != 0 && !strstr(attribute, "loopback") &&
                    !strstr(attribute, "limiter") && !xml_is(element, "backbone") &&
                    strcasecmp(xml_text(element, "sharing_policy", ""), "FATPIPE") != 0;
    if (bandwidth < SLOWEST_LIKELY_LINK)
        suspect(survey, element, attribute,
                phrase("is only %s. Is a prefix missing, as in 10Gbps?", meaning.text));
    else if (unit && *unit == 'b' && is_nominal(64 * bandwidth, 0) && !is_nominal(8 * bandwidth, 0))
        suspect(survey, element, attribute,
                phrase("is in bits: %s. For bytes, write Bps", meaning.text));
    else if (unit && *unit == 'B' && is_cable && is_nominal(bandwidth, 40))
        suspect(survey, element, attribute,
                phrase("is in bytes: %s. For bits, write bps", meaning.text));
    else if (unit && is_cable && is_used_both_ways(survey, text, unit))
        suspect(survey, element, attribute,
                phrase("is in %s, but an earlier link has the same number in %s",
                       *unit == 'b' ? "bits" : "bytes", *unit == 'b' ? "bytes" : "bits"));
}

static void check_latency(struct survey *survey, const struct element *element,
                          const char *attribute)
{
    const char *text = xml_text(element, attribute, "");
    double latency = 0;

    if (units_parse(text, QUANTITY_TIME, &latency) && latency >= LONGEST_LIKELY_LATENCY)
        suspect(survey, element, attribute,
                phrase("is %s. %s", of_time(latency).text,
                       has_unit(text) ? "Was ms or us meant?" : "Is a unit missing, as in 5us?"));
}

static void check_speed(struct survey *survey, const struct element *element)
{
    double speed = 0;

    if (units_parse(xml_text(element, "speed", ""), QUANTITY_SPEED, &speed) &&
        speed < SLOWEST_LIKELY_CORE)
        suspect(survey, element, "speed",
                phrase("is only %s. Is a prefix missing, as in 10Gf?", of_speed(speed).text));
}

/* NOLINTNEXTLINE(misc-no-recursion): the reader limits the depth. */
static void check_element(struct survey *survey, const struct element *element)
{
    static const char *const bandwidths[] = {"bandwidth", "bw",          "bb_bw",       "bw_in",
                                             "bw_out",    "loopback_bw", "limiter_link"};
    static const char *const latencies[] = {"latency", "lat", "bb_lat", "loopback_lat"};

    for (size_t i = 0; i < LENGTH_OF(bandwidths); i++)
        check_bandwidth(survey, element, bandwidths[i]);
    for (size_t i = 0; i < LENGTH_OF(latencies); i++)
        check_latency(survey, element, latencies[i]);
    check_speed(survey, element);
    for (const struct element *child = element->first_child; child; child = child->next)
        check_element(survey, child);
}

int warn_of_units(const char *path)
{
    struct survey survey = {0};
    struct element *root = xml_read(path);

    check_element(&survey, root);
    if (survey.warnings > MOST_SHOWN)
        warn("%s: %d more figures look like slips", path, survey.warnings - MOST_SHOWN);
    map_destroy(&survey.unit_of_number, NULL);
    xml_destroy(root);
    return survey.warnings;
}

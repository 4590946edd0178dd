/* Figures and parts of a platform, in words. */
#ifndef ORRERY_COMMANDS_ORRERY_PLATFORM_WORDING_H
#define ORRERY_COMMANDS_ORRERY_PLATFORM_WORDING_H

#include "platform/structure.h"

/* A short text that is returned by value, as in printf("%s", of_time(t).text). */
struct phrase {
    char text[400];
};

PRINTF_LIKE(1, 2) struct phrase phrase(const char *format, ...);

/* "1 host", "2 hosts" */
struct phrase of_count(uint64_t count, const char *noun);

/* With a prefix, as in "1.25 GB/s". */
struct phrase of_bandwidth(double bytes_per_second);
struct phrase of_time(double seconds);
struct phrase of_speed(double flops);

/* "1.25 GB/s (10 Gb/s)" */
struct phrase of_bytes_and_bits(double bytes_per_second);

/* "1.25 GB/s, 5 us" */
struct phrase of_link(const struct link_spec *link);

/* "4 cores of 10 Gflop/s" */
struct phrase of_cores(const struct host_spec *host);

/* "torus of 4 x 4 x 2", or "Floyd routing" */
struct phrase of_zone_kind(const struct zone *zone);

struct phrase name_of_host(const struct platform *platform, uint32_t host);
struct phrase name_of_link(const struct platform *platform, uint32_t link);

#endif

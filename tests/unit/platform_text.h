/* Platforms written inside a test. */
#ifndef ORRERY_TESTS_PLATFORM_TEXT_H
#define ORRERY_TESTS_PLATFORM_TEXT_H

#include "input.h"

#include "platform/platform.h"
#include "settings/settings.h"

#define IN_PLATFORM(body) "<platform version='4.1'>" body "</platform>"
#define IN_ZONE(body) IN_PLATFORM("<zone id='world' routing='Full'>" body "</zone>")
#define CLUSTER(id, radical, more)                                                                 \
    "<cluster id='" id "' prefix='" id "' suffix='' radical='" radical "' speed='1Gf' bw='100' "   \
    "lat='1us' " more "/>"

static inline struct platform *platform_of(const char *text)
{
    struct scratch scratch = scratch_holding(text);

    settings_reset();
    struct platform *platform = platform_load(scratch.path);
    close(scratch.file);
    return platform;
}

static inline uint32_t host_named(const struct platform *platform, const char *name)
{
    uint32_t host = 0;

    if (!platform_find_host(platform, name, &host))
        fail_msg("no host %s", name);
    return host;
}

#endif

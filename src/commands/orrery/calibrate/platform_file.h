/* Writes a calibrated machine as a platform, with nothing in it that SimGrid does not read. */
#ifndef ORRERY_COMMANDS_ORRERY_CALIBRATE_PLATFORM_FILE_H
#define ORRERY_COMMANDS_ORRERY_CALIBRATE_PLATFORM_FILE_H

#include "commands/orrery/calibrate/network.h"

struct machine {
    const struct timings *timings;
    struct network network;
    uint32_t hosts, cores;
    const char *selector;
    double speed;      /* of its cores */
    double host_speed; /* of the machine that simulates it */
};

void platform_file_save(const char *path, const struct machine *machine);

#endif

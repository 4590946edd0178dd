/* Gives SimGrid the network of a platform file. */
#ifndef ORRERY_COMMANDS_SIMGRID_PLATFORM_COPY_H
#define ORRERY_COMMANDS_SIMGRID_PLATFORM_COPY_H

/* `changes` are words ATTRIBUTE=VALUE for every <cluster>, and end with NULL. */
void platform_copy_load(const char *path, char *const *changes);

#endif

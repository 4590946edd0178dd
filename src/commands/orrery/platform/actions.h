/* What `orrery platform` can do. Each stops the command at a fault. */
#ifndef ORRERY_COMMANDS_ORRERY_PLATFORM_ACTIONS_H
#define ORRERY_COMMANDS_ORRERY_PLATFORM_ACTIONS_H

#include "platform/structure.h"

void check_platform(const struct platform *platform);
void show_route(const struct platform *platform, const char *source, const char *destination);
void draw_platform(const struct platform *platform, const char *output_path);
void list_platforms(const char *folder);
void write_new_platform(int argc, char **argv);

/* Parts of check_platform(). Each returns how many warnings it gave. */
int warn_of_units(const char *path);
int warn_of_reach(const struct platform *platform);

#endif

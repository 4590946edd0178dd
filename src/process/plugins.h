/*
 * Libraries that a process opens with dlopen(). Each is loaded once and stays. A process gets its
 * own data and runs the constructors when it opens one, and runs the destructors when it closes it.
 */
#ifndef ORRERY_PROCESS_PLUGINS_H
#define ORRERY_PROCESS_PLUGINS_H

#include <stdbool.h>

struct image;
struct process;

/* As dlopen() and dlclose(), for the resident process. */
void *plugins_open(const char *path, int flags);
int plugins_close(void *handle);

/* Call it when an object is about to run its first constructor. */
void plugins_notice_construction(void);

/* Runs the destructors of all that the process, which is resident, has left open. */
void plugins_close_all(const struct process *self);

/* As process_locate() and process_straddles(), for the data of these libraries. */
void *plugins_locate(const struct process *process, const void *address);
bool plugins_straddle(const struct image *image, const void *low, const void *high);

#endif

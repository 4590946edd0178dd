/*
 * Keeps what a command writes from replacing what it reads, or what else it writes. Files are told
 * apart by what they are, not by their names. Devices and pipes are free to all.
 */
#ifndef ORRERY_BASE_CLAIMS_H
#define ORRERY_BASE_CLAIMS_H

#include <stdbool.h>

/* They come in any order, and stop the command at a clash. `role`, as "the platform", is kept. */
void claim_input(const char *path, const char *role);
void claim_output(const char *path, const char *role);

/* For an input that comes after all the outputs. It is not remembered. */
void claim_late_input(const char *path, const char *role);

/* Has the jobs that this command starts, even through a script, count it among their outputs. */
void claim_output_in_children(const char *path);

/* Whether writing one would replace the other. Neither need exist. */
bool paths_clash(const char *one, const char *other);

#endif

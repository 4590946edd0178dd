/* The limits that Linux's control groups put on us. Nothing here uses the heap or our stand-ins. */
#ifndef ORRERY_BASE_SYSTEM_CONTROL_GROUPS_H
#define ORRERY_BASE_SYSTEM_CONTROL_GROUPS_H

/* The text of a small file, after a newline, until the next call. Empty if there is none. */
const char *kernel_file_read(const char *folder, const char *name);

/* The whole number that follows `key` in such a text. */
double kernel_file_number(const char *text, const char *key, double otherwise);

struct hierarchy {
    const char *marker; /* what precedes our group in /proc/self/cgroup */
    const char *mount;
};

/*
 * Visits the folder of our group, and of each above it, which limits us too. `root` is where /proc
 * and /sys are: "" except in tests.
 */
void control_groups_visit(const char *root, const struct hierarchy *hierarchy,
                          void (*visit)(const char *folder, void *context), void *context);

#endif

/* Info objects: keys with values, in the order in which they were first set. */
#ifndef ORRERY_MPI_OBJECTS_INFO_H
#define ORRERY_MPI_OBJECTS_INFO_H

#include "mpi/core/check.h"

struct info *info_create(void);

/* NULL gives an empty one. */
struct info *info_duplicate(const struct info *info);

/* Accepts NULL. */
void info_destroy(struct info *info);

/* NULL if the key is absent or `info` is NULL. Valid until that key changes. */
const char *info_get(const struct info *info, const char *key);

/* Whether the key has the value "true". `info` may be NULL. */
bool info_is_true(const struct info *info, const char *key);

/* Copies both texts. */
void info_set(struct info *info, const char *key, const char *value);
void info_set_number(struct info *info, const char *key, long long value);

/* Sets in `info` every key of `changes`, which may be NULL. */
void info_merge(struct info *info, const struct info *changes);

/* Hands the object over to the program, which frees it. */
MPI_Info info_publish(struct info *info);
void info_publish_as(struct info *info, MPI_Info predefined);

int check_info(struct rank *self, const char *name, MPI_Info handle, struct info **info);

/* MPI_INFO_NULL is allowed, and gives NULL. */
int check_hints(struct rank *self, const char *name, MPI_Info handle, struct info **info);

int check_info_key(struct rank *self, const char *name, const char *key);

#endif

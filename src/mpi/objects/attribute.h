/*
 * Keyvals and attributes, for communicators, datatypes and windows. `kind` is HANDLE_COMM,
 * HANDLE_DATATYPE or HANDLE_WIN, and `owner` is the handle that callbacks are given. Callbacks run
 * in the caller, and may call MPI. A predefined keyval is an error here: answer those first.
 */
#ifndef ORRERY_MPI_OBJECTS_ATTRIBUTE_H
#define ORRERY_MPI_OBJECTS_ATTRIBUTE_H

#include "mpi/core/check.h"

/* One rank's attributes of one object. Zero is none. It must not move while it has any. */
struct attributes {
    struct attribute *newest;
};

/* Any of the MPI_X_copy_attr_function and MPI_X_delete_attr_function types, by a cast. */
typedef void (*attribute_callback)(void);

int keyval_create(enum handle_kind kind, attribute_callback copy, attribute_callback erase,
                  void *extra_state, int *keyval);
int keyval_free(struct rank *self, enum handle_kind kind, int *keyval);

int attribute_set(struct rank *self, struct attributes *attributes, enum handle_kind kind,
                  void *owner, int keyval, void *value);

/* `value` is the address of a pointer. */
int attribute_get(struct rank *self, const struct attributes *attributes, enum handle_kind kind,
                  int keyval, void *value, int *flag);
int attribute_delete(struct rank *self, struct attributes *attributes, enum handle_kind kind,
                     void *owner, int keyval);

/* For a duplicate. If a callback fails, the copies made so far are deleted. */
int attributes_copy(struct rank *self, const struct attributes *from, void *from_owner,
                    struct attributes *to, void *to_owner);

/* Deletes all, the newest first. It stops at a callback that fails, whose attribute stays. */
int attributes_clear(struct rank *self, struct attributes *attributes, void *owner);

#endif

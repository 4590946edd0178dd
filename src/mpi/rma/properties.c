/* A window's group, name, hints and attributes. */
#include "mpi/calls/communicator.h"
#include "mpi/calls/one_sided.h"
#include "mpi/objects/info.h"
#include "mpi/rma/win.h"

#include <stdio.h>

/* All but the first two are the program's promises, on which nothing here depends. */
static const struct {
    const char *key, *initial;
} standard_hints[] = {
    {"alloc_shared_noncontig", "false"},
    {"mpi_minimum_memory_alignment", NULL},
    {"accumulate_ops", "same_op_no_op"},
    {"accumulate_ordering", "rar,raw,war,waw"},
    {"mpi_accumulate_granularity", "0"},
    {"mpi_assert_memory_alloc_kinds", NULL},
    {"no_locks", "false"},
    {"same_disp_unit", "false"},
    {"same_size", "false"},
};

void win_take_hints(struct win *win, const struct info *hints)
{
    for (size_t i = 0; hints && i < LENGTH_OF(standard_hints); i++) {
        const char *value = info_get(hints, standard_hints[i].key);
        if (value && !win->hints)
            win->hints = info_create();
        if (value)
            info_set(win->hints, standard_hints[i].key, value);
    }
}

int mpi_win_set_info(struct rank *self, struct win *win, struct info *info)
{
    (void)self;
    win_take_hints(win, info);
    return MPI_SUCCESS;
}

int mpi_win_get_info(struct rank *self, struct win *win, MPI_Info *info_used)
{
    struct info *used = info_create();

    (void)self;
    for (size_t i = 0; i < LENGTH_OF(standard_hints); i++)
        if (standard_hints[i].initial)
            info_set(used, standard_hints[i].key, standard_hints[i].initial);
    info_set(used, "mpi_memory_alloc_kinds", "mpi,system");
    info_merge(used, win->hints);
    *info_used = info_publish(used);
    return MPI_SUCCESS;
}

int mpi_win_get_group(struct rank *self, struct win *win, MPI_Group *group)
{
    (void)self;
    *group = group_publish(win->comm->group);
    return MPI_SUCCESS;
}

int mpi_win_set_name(struct rank *self, struct win *win, const char *win_name)
{
    return mpi_comm_set_name(self, win->comm, win_name);
}

int mpi_win_get_name(struct rank *self, MPI_Win win, char *win_name, int *resultlen)
{
    const char *name = "MPI_WIN_NULL";

    if (win != MPI_WIN_NULL) {
        struct win *found = NULL;
        int error = check_win(self, "win", win, &found);
        if (error)
            return error;
        name = found->comm->name;
    }
    *resultlen = snprintf(win_name, MPI_MAX_OBJECT_NAME, "%s", name ? name : "");
    return MPI_SUCCESS;
}

int mpi_win_create_keyval(struct rank *self, void (*win_copy_attr_fn)(void),
                          void (*win_delete_attr_fn)(void), int *win_keyval, void *extra_state)
{
    (void)self;
    return keyval_create(HANDLE_WIN, win_copy_attr_fn, win_delete_attr_fn, extra_state, win_keyval);
}

int mpi_win_free_keyval(struct rank *self, int *win_keyval)
{
    return keyval_free(self, HANDLE_WIN, win_keyval);
}

int mpi_win_set_attr(struct rank *self, struct win *win, int win_keyval, void *attribute_val)
{
    return attribute_set(self, &win->attributes, HANDLE_WIN, win->scope.handle, win_keyval,
                         attribute_val);
}

int mpi_win_delete_attr(struct rank *self, struct win *win, int win_keyval)
{
    return attribute_delete(self, &win->attributes, HANDLE_WIN, win->scope.handle, win_keyval);
}

int mpi_win_get_attr(struct rank *self, struct win *win, int win_keyval, void *attribute_val,
                     int *flag)
{
    static const int model = MPI_WIN_UNIFIED;
    const void *value = NULL;

    switch (win_keyval) {
    case MPI_WIN_BASE:
        value = win->base;
        break;
    case MPI_WIN_SIZE:
        value = &win->size;
        break;
    case MPI_WIN_DISP_UNIT:
        value = &win->unit_attribute;
        break;
    case MPI_WIN_CREATE_FLAVOR:
        value = &win->window->flavor;
        break;
    case MPI_WIN_MODEL:
        value = &model;
        break;
    default:
        return attribute_get(self, &win->attributes, HANDLE_WIN, win_keyval, attribute_val, flag);
    }
    memcpy(attribute_val, &value, sizeof value);
    *flag = true;
    return MPI_SUCCESS;
}

/* Control variables: one for each setting. They hold for the whole job, so none can be written. */
#include "mpi/calls/tool.h"
#include "mpi/tool/tool.h"
#include "settings/keys.h"
#include "settings/settings.h"

#include <string.h>

static MPI_Datatype type_of(const struct key *key)
{
    switch (key->kind) {
    case KEY_BOOLEAN:
        return MPI_INT;
    case KEY_NUMBER:
        return MPI_DOUBLE;
    case KEY_SIZE:
        return MPI_UNSIGNED_LONG;
    default:
        return MPI_CHAR;
    }
}

static bool is_variable(int index)
{
    return index >= 0 && (size_t)index < settings_count();
}

int mpi_t_cvar_get_num(struct rank *self, int *num_cvar)
{
    (void)self;
    *num_cvar = (int)settings_count();
    return MPI_SUCCESS;
}

int mpi_t_cvar_get_index(struct rank *self, const char *name, int *cvar_index)
{
    (void)self;
    for (size_t i = 0; i < settings_count(); i++) {
        if (strcmp(name, settings_name(i)) == 0) {
            *cvar_index = (int)i;
            return MPI_SUCCESS;
        }
    }
    return MPI_T_ERR_INVALID_NAME;
}

int mpi_t_cvar_get_info(struct rank *self, int cvar_index, char *name, int *name_len,
                        int *verbosity, MPI_Datatype *datatype, MPI_T_enum *enumtype, char *desc,
                        int *desc_len, int *bind, int *scope)
{
    (void)self;
    if (!is_variable(cvar_index))
        return MPI_T_ERR_INVALID_INDEX;

    const struct key *key = &settings_keys[cvar_index];
    tool_give_text(key->name, name, name_len);
    tool_give_text(key->help, desc, desc_len);
    tool_give_int(MPI_T_VERBOSITY_USER_BASIC, verbosity);
    tool_give_int(MPI_T_BIND_NO_OBJECT, bind);
    tool_give_int(MPI_T_SCOPE_CONSTANT, scope);
    if (datatype)
        *datatype = type_of(key);
    if (enumtype)
        *enumtype = MPI_T_ENUM_NULL;
    return MPI_SUCCESS;
}

int mpi_t_cvar_handle_alloc(struct rank *self, int cvar_index, MPI_T_cvar_handle *handle,
                            int *count)
{
    (void)self;
    if (!is_variable(cvar_index))
        return MPI_T_ERR_INVALID_INDEX;

    const struct key *key = &settings_keys[cvar_index];
    *handle = handle_create(HANDLE_TOOL_VARIABLE, (void *)key);
    *count = type_of(key) == MPI_CHAR ? (int)strlen(settings_text((size_t)cvar_index)) + 1 : 1;
    return MPI_SUCCESS;
}

int mpi_t_cvar_handle_free(struct rank *self, MPI_T_cvar_handle *handle)
{
    (void)self;
    if (!handle_object(*handle, HANDLE_TOOL_VARIABLE))
        return MPI_T_ERR_INVALID_HANDLE;
    handle_destroy(*handle);
    *handle = MPI_T_CVAR_HANDLE_NULL;
    return MPI_SUCCESS;
}

int mpi_t_cvar_read(struct rank *self, MPI_T_cvar_handle handle, void *buf)
{
    const struct key *key = handle_object(handle, HANDLE_TOOL_VARIABLE);

    (void)self;
    if (!key)
        return MPI_T_ERR_INVALID_HANDLE;

    const char *text = settings_text((size_t)(key - settings_keys));
    if (key->kind == KEY_BOOLEAN)
        *(int *)buf = *(const bool *)key->field;
    else if (key->kind == KEY_NUMBER)
        *(double *)buf = *(const double *)key->field;
    else if (key->kind == KEY_SIZE)
        *(unsigned long *)buf = *(const size_t *)key->field / (key->scale ? key->scale : 1);
    else
        memcpy(buf, text, strlen(text) + 1);
    return MPI_SUCCESS;
}

int mpi_t_cvar_write(struct rank *self, MPI_T_cvar_handle handle)
{
    (void)self;
    return handle_object(handle, HANDLE_TOOL_VARIABLE) ? MPI_T_ERR_CVAR_SET_NEVER
                                                       : MPI_T_ERR_INVALID_HANDLE;
}

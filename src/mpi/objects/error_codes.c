#include "mpi/objects/error_codes.h"

#include "base/memory.h"
#include "mpi/calls/environment.h"
#include "mpi/objects/errhandler.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CLASS(name, meaning)                                                                       \
    {                                                                                              \
        name, #name, meaning                                                                       \
    }

static const struct standard_class {
    int code;
    const char *name, *meaning;
} standard_classes[] = {
    CLASS(MPI_SUCCESS, "no error"),
    CLASS(MPI_ERR_BUFFER, "invalid buffer"),
    CLASS(MPI_ERR_COUNT, "invalid count"),
    CLASS(MPI_ERR_TYPE, "invalid datatype"),
    CLASS(MPI_ERR_TAG, "invalid tag"),
    CLASS(MPI_ERR_COMM, "invalid communicator"),
    CLASS(MPI_ERR_RANK, "invalid rank"),
    CLASS(MPI_ERR_REQUEST, "invalid request"),
    CLASS(MPI_ERR_ROOT, "invalid root"),
    CLASS(MPI_ERR_GROUP, "invalid group"),
    CLASS(MPI_ERR_OP, "invalid operation"),
    CLASS(MPI_ERR_TOPOLOGY, "invalid topology"),
    CLASS(MPI_ERR_DIMS, "invalid dimensions"),
    CLASS(MPI_ERR_ARG, "invalid argument"),
    CLASS(MPI_ERR_UNKNOWN, "unknown error"),
    CLASS(MPI_ERR_TRUNCATE, "message truncated"),
    CLASS(MPI_ERR_OTHER, "error of no other class"),
    CLASS(MPI_ERR_INTERN, "internal error"),
    CLASS(MPI_ERR_PENDING, "request still pending"),
    CLASS(MPI_ERR_IN_STATUS, "the error codes are in the statuses"),
    CLASS(MPI_ERR_ACCESS, "permission denied"),
    CLASS(MPI_ERR_AMODE, "invalid access mode"),
    CLASS(MPI_ERR_ASSERT, "invalid assertion"),
    CLASS(MPI_ERR_BAD_FILE, "invalid file name"),
    CLASS(MPI_ERR_BASE, "invalid base address"),
    CLASS(MPI_ERR_CONVERSION, "a conversion function failed"),
    CLASS(MPI_ERR_DISP, "invalid displacement"),
    CLASS(MPI_ERR_DUP_DATAREP, "data representation already defined"),
    CLASS(MPI_ERR_FILE_EXISTS, "file exists"),
    CLASS(MPI_ERR_FILE_IN_USE, "file in use"),
    CLASS(MPI_ERR_FILE, "invalid file handle"),
    CLASS(MPI_ERR_INFO_KEY, "invalid info key"),
    CLASS(MPI_ERR_INFO_NOKEY, "no such info key"),
    CLASS(MPI_ERR_INFO_VALUE, "invalid info value"),
    CLASS(MPI_ERR_INFO, "invalid info object"),
    CLASS(MPI_ERR_IO, "input or output failed"),
    CLASS(MPI_ERR_KEYVAL, "invalid attribute key"),
    CLASS(MPI_ERR_LOCKTYPE, "invalid lock type"),
    CLASS(MPI_ERR_NAME, "no such service name"),
    CLASS(MPI_ERR_NO_MEM, "out of memory"),
    CLASS(MPI_ERR_NOT_SAME, "the ranks' arguments differ"),
    CLASS(MPI_ERR_NO_SPACE, "no space left"),
    CLASS(MPI_ERR_NO_SUCH_FILE, "no such file"),
    CLASS(MPI_ERR_PORT, "invalid port name"),
    CLASS(MPI_ERR_QUOTA, "quota exceeded"),
    CLASS(MPI_ERR_READ_ONLY, "read-only file or file system"),
    CLASS(MPI_ERR_RMA_ATTACH, "memory cannot be attached"),
    CLASS(MPI_ERR_RMA_CONFLICT, "conflicting accesses to a window"),
    CLASS(MPI_ERR_RMA_RANGE, "target memory outside the window"),
    CLASS(MPI_ERR_RMA_SHARED, "memory cannot be shared"),
    CLASS(MPI_ERR_RMA_SYNC, "wrong synchronisation of a window"),
    CLASS(MPI_ERR_SERVICE, "service name not published"),
    CLASS(MPI_ERR_SIZE, "invalid size"),
    CLASS(MPI_ERR_SPAWN, "processes cannot be spawned"),
    CLASS(MPI_ERR_UNSUPPORTED_DATAREP, "unsupported data representation"),
    CLASS(MPI_ERR_UNSUPPORTED_OPERATION, "unsupported operation"),
    CLASS(MPI_ERR_WIN, "invalid window"),
    CLASS(MPI_ERR_RMA_FLAVOR, "wrong flavour of window"),
    CLASS(MPI_ERR_PROC_ABORTED, "a peer has aborted"),
    CLASS(MPI_ERR_VALUE_TOO_LARGE, "value too large to store"),
    CLASS(MPI_ERR_SESSION, "invalid session"),
    CLASS(MPI_ERR_ERRHANDLER, "invalid error handler"),
    CLASS(MPI_ERR_ABI, "ABI setting refused"),
    CLASS(MPI_T_ERR_CANNOT_INIT, "the tool interface cannot start"),
    CLASS(MPI_T_ERR_NOT_ACCESSIBLE, "not accessible now"),
    CLASS(MPI_T_ERR_NOT_INITIALIZED, "the tool interface is not initialised"),
    CLASS(MPI_T_ERR_NOT_SUPPORTED, "not supported"),
    CLASS(MPI_T_ERR_MEMORY, "out of memory"),
    CLASS(MPI_T_ERR_INVALID, "invalid use of the tool interface"),
    CLASS(MPI_T_ERR_INVALID_INDEX, "invalid index"),
    CLASS(MPI_T_ERR_INVALID_ITEM, "invalid item"),
    CLASS(MPI_T_ERR_INVALID_SESSION, "invalid session of performance variables"),
    CLASS(MPI_T_ERR_INVALID_HANDLE, "invalid handle"),
    CLASS(MPI_T_ERR_INVALID_NAME, "invalid name"),
    CLASS(MPI_T_ERR_OUT_OF_HANDLES, "no handle left"),
    CLASS(MPI_T_ERR_OUT_OF_SESSIONS, "no session left"),
    CLASS(MPI_T_ERR_CVAR_SET_NOT_NOW, "the variable cannot be set now"),
    CLASS(MPI_T_ERR_CVAR_SET_NEVER, "the variable cannot be set"),
    CLASS(MPI_T_ERR_PVAR_NO_WRITE, "the variable cannot be written or reset"),
    CLASS(MPI_T_ERR_PVAR_NO_STARTSTOP, "the variable cannot be started or stopped"),
    CLASS(MPI_T_ERR_PVAR_NO_ATOMIC, "the variable cannot be read and reset at once"),
    CLASS(MPI_ERR_LASTCODE, "the last predefined error code"),
};

enum {
    FIRST_ADDED_CODE = MPI_ERR_LASTCODE + 1
};

/* A class is a code that is its own class. */
struct added_code {
    int error_class;
    int member_count;
    bool is_removed;
    char *text;
};

struct added_codes {
    struct added_code *items;
    size_t count, capacity;
    int last_used;
};

static const struct standard_class *find_standard(int code)
{
    for (size_t i = 0; i < LENGTH_OF(standard_classes); i++)
        if (standard_classes[i].code == code)
            return &standard_classes[i];
    return NULL;
}

static struct added_code *find_added(const struct rank *self, int code)
{
    const struct added_codes *added = rank_part_if_used(self, PART_ERROR_CODES);

    if (!added || code < FIRST_ADDED_CODE || (size_t)(code - FIRST_ADDED_CODE) >= added->count)
        return NULL;
    struct added_code *item = &added->items[code - FIRST_ADDED_CODE];
    return item->is_removed ? NULL : item;
}

/* Also brings `last_used` up to date. */
static struct added_codes *tidy_codes(struct rank *self)
{
    struct added_codes *added = rank_part(self, PART_ERROR_CODES, sizeof *added);

    while (added->count > 0 && added->items[added->count - 1].is_removed)
        added->count--;
    added->last_used = MPI_ERR_LASTCODE + (int)added->count;
    return added;
}

int *error_last_used_code(struct rank *self)
{
    return &tidy_codes(self)->last_used;
}

void error_code_describe(struct rank *self, int code, char *text, size_t size)
{
    const struct standard_class *standard = find_standard(code);
    const struct added_code *added = find_added(self, code);

    if (standard)
        snprintf(text, size, "%s: %s", standard->name, standard->meaning);
    else if (added && added->text)
        snprintf(text, size, "error code %d: %s", code, added->text);
    else
        snprintf(text, size, "error code %d", code);
}

static int fail_unknown(struct rank *self, int code)
{
    return FAIL(self, MPI_ERR_ARG, "errorcode is %d, which is no error code", code);
}

int mpi_error_class(struct rank *self, int errorcode, int *errorclass)
{
    const struct added_code *added = find_added(self, errorcode);

    if (!added && !find_standard(errorcode))
        return fail_unknown(self, errorcode);
    *errorclass = added ? added->error_class : errorcode;
    return MPI_SUCCESS;
}

/* Calls return bare classes, as programs compare with those, so only the latest has its details. */
int mpi_error_string(struct rank *self, int errorcode, char *string, int *resultlen)
{
    const struct standard_class *standard = find_standard(errorcode);
    const struct added_code *added = find_added(self, errorcode);
    const char *latest = error_latest_text(self, errorcode);

    if (added)
        snprintf(string, MPI_MAX_ERROR_STRING, "%s", added->text ? added->text : "");
    else if (!standard)
        return fail_unknown(self, errorcode);
    else if (latest)
        snprintf(string, MPI_MAX_ERROR_STRING, "%s: %s; latest in %s", standard->name,
                 standard->meaning, latest);
    else
        error_code_describe(self, errorcode, string, MPI_MAX_ERROR_STRING);
    *resultlen = (int)strlen(string);
    return MPI_SUCCESS;
}

static int add_code(struct rank *self, int error_class)
{
    struct added_codes *added = tidy_codes(self);

    added->items = make_room(added->items, added->count, &added->capacity, sizeof *added->items);
    added->items[added->count++] = (struct added_code){.error_class = error_class};
    return ++added->last_used;
}

int mpi_add_error_class(struct rank *self, int *errorclass)
{
    *errorclass = add_code(self, *error_last_used_code(self) + 1);
    return MPI_SUCCESS;
}

int mpi_add_error_code(struct rank *self, int errorclass, int *errorcode)
{
    struct added_code *added = find_added(self, errorclass);

    if (added ? added->error_class != errorclass : !find_standard(errorclass))
        return FAIL(self, MPI_ERR_ARG, "errorclass is %d, which is no error class", errorclass);
    if (added)
        added->member_count++;
    *errorcode = add_code(self, errorclass);
    return MPI_SUCCESS;
}

static int check_added(struct rank *self, const char *name, int code, struct added_code **added)
{
    *added = find_added(self, code);
    if (!*added)
        return FAIL(self, MPI_ERR_ARG, "%s is %d, which is not one that this rank added", name,
                    code);
    return MPI_SUCCESS;
}

int mpi_add_error_string(struct rank *self, int errorcode, const char *string)
{
    struct added_code *added = NULL;
    int error = check_added(self, "errorcode", errorcode, &added);

    if (error)
        return error;
    if (strlen(string) >= MPI_MAX_ERROR_STRING)
        return FAIL(self, MPI_ERR_ARG, "string has %zu characters, but the most is %d",
                    strlen(string), MPI_MAX_ERROR_STRING - 1);
    free(added->text);
    added->text = duplicate_text(string);
    return MPI_SUCCESS;
}

int mpi_remove_error_string(struct rank *self, int errorcode)
{
    struct added_code *added = NULL;
    int error = check_added(self, "errorcode", errorcode, &added);

    if (error)
        return error;
    if (!added->text)
        return FAIL(self, MPI_ERR_ARG, "errorcode is %d, which has no string", errorcode);
    free(added->text);
    added->text = NULL;
    return MPI_SUCCESS;
}

int mpi_remove_error(struct rank *self, int code, int is_class)
{
    const char *name = is_class ? "errorclass" : "errorcode";
    struct added_code *added = NULL;
    int error = check_added(self, name, code, &added);

    if (error)
        return error;
    if ((added->error_class == code) != is_class)
        return FAIL(self, MPI_ERR_ARG, "%s is %d, which was added as a %s", name, code,
                    is_class ? "code" : "class");
    if (added->text || added->member_count > 0)
        return FAIL(self, MPI_ERR_ARG, "%s is %d, which still has %s", name, code,
                    added->text ? "a string" : "codes");

    struct added_code *parent = is_class ? NULL : find_added(self, added->error_class);
    if (parent)
        parent->member_count--;
    added->is_removed = true;
    tidy_codes(self);
    return MPI_SUCCESS;
}

/* The words of a time-independent trace, which its writer and its reader share. */
#ifndef ORRERY_REPLAY_FORMAT_H
#define ORRERY_REPLAY_FORMAT_H

#include "mpi/comm/comm.h"
#include "mpi/p2p/transfer.h"

/* Starts a line of our extension, which SimGrid takes for a comment. */
#define TRACE_HIDDEN "#@"

enum {
    TRACE_VERSION = 1
};

/* SimGrid's numbers, but for the root. */
enum {
    TRACE_ROOT = -1,
    TRACE_ANY_SOURCE = -333,
    TRACE_ANY_TAG = -444,
    TRACE_PROC_NULL = -666,
    TRACE_COLLECTIVE_TAG = -779, /* and those below it */
    TRACE_TYPE_BYTE = 6
};

/* Our additions to a line, written NAME=NUMBER after the fields that SimGrid reads. */
enum trace_option {
    OPTION_BLOCK,
    OPTION_COMM,
    OPTION_CONTEXT,
    OPTION_DECLARED,
    OPTION_ID,
    OPTION_IN_PLACE,
    OPTION_MORE,
    OPTION_NO_OP,
    OPTION_ORDERED,
    OPTION_PERSISTENT,
    OPTION_RECV_UNIT,
    OPTION_REGION,
    OPTION_REPLACE,
    OPTION_SEND_UNIT,
    OPTION_SHADOW,
    OPTION_USER_OP,
    TRACE_OPTIONS
};

extern const char *const trace_option_names[TRACE_OPTIONS];

/* By mode, and then by whether the send blocks. */
extern const char *const trace_send_names[SEND_SYNCHRONOUS + 1][2];

/* By enum access_kind, and by enum window_step. */
extern const char *const trace_access_names[];
extern const char *const trace_window_steps[];

/* How "wait" and "test" name a request. Of several alike, they mean the oldest. */
struct request_key {
    int source, destination, tag;
};

#define COLLECTIVE_KEY                                                                             \
    ((struct request_key){TRACE_ANY_SOURCE, TRACE_ANY_SOURCE, TRACE_COLLECTIVE_TAG})

/* MPI_DATATYPE_NULL for a number that stands for no type. */
MPI_Datatype trace_type_of(long long number);

/* The number of a predefined type, or of another of its size. -1 for a derived type. */
int trace_number_of(const struct datatype *type);

/* The letters of a collective's `fields`. */
enum {
    FIELD_SEND_COUNT = 's',
    FIELD_RECV_COUNT = 'r',
    FIELD_SEND_COUNTS = 'v',
    FIELD_RECV_COUNTS = 'w',
    FIELD_SEND_TOTAL = 't',
    FIELD_RECV_TOTAL = 'u',
    FIELD_SEND_TYPE = 'S',
    FIELD_RECV_TYPE = 'R',
    FIELD_ROOT = 'o',
    FIELD_FLOPS = 'f'
};

static inline bool trace_field_is_of_send(char field)
{
    return field == FIELD_SEND_COUNT || field == FIELD_SEND_COUNTS || field == FIELD_SEND_TOTAL ||
           field == FIELD_SEND_TYPE;
}

/* A collective's line. The non-blocking one has an "i" before its name. */
struct trace_form {
    const char *name, *fields;
    const struct collective *collective;
    const char *blocking_call, *nonblocking_call;
};

/* Before the name of a collective of fewer than all ranks, so that SimGrid stops at it. */
#define TRACE_PARTIAL "sub_"

const struct trace_form *trace_form_of(const struct collective *collective);

/* NULL if it is no collective's name. */
const struct trace_form *trace_form_named(const char *name);

/* The length of a list of counts. A neighbourhood collective's communicator has a topology. */
int trace_list_length(const struct trace_form *form, const struct comm *comm, bool is_send);

/* How many bytes of its trace each rank holds in memory. */
size_t trace_buffer_size(size_t rank_count);

#endif

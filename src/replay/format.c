#include "replay/format.h"

#include "mpi/calls/collective.h"
#include "mpi/coll/calls/catalogue.h"
#include "mpi/comm/topology.h"
#include "mpi/core/news.h"

#include <string.h>
#include <sys/param.h>

enum {
    ALL_BUFFERS = 16 << 20,
    SMALLEST_BUFFER = 1 << 10,
    LARGEST_BUFFER = 64 << 10
};

const char *const trace_option_names[TRACE_OPTIONS] = {
    [OPTION_BLOCK] = "block",
    [OPTION_COMM] = "comm",
    [OPTION_CONTEXT] = "context",
    [OPTION_DECLARED] = "declared",
    [OPTION_ID] = "id",
    [OPTION_IN_PLACE] = "inplace",
    [OPTION_MORE] = "more",
    [OPTION_NO_OP] = "noop",
    [OPTION_ORDERED] = "ordered",
    [OPTION_PERSISTENT] = "persistent",
    [OPTION_RECV_UNIT] = "recvunit",
    [OPTION_REGION] = "region",
    [OPTION_REPLACE] = "replace",
    [OPTION_SEND_UNIT] = "sendunit",
    [OPTION_SHADOW] = "shadow",
    [OPTION_USER_OP] = "userop",
};

const char *const trace_send_names[SEND_SYNCHRONOUS + 1][2] = {
    [SEND_STANDARD] = {"isend", "send"},
    [SEND_BUFFERED] = {"ibsend", "bsend"},
    [SEND_SYNCHRONOUS] = {"ISsend", "Ssend"},
};

const char *const trace_access_names[] = {
    [ACCESS_PUT] = "put",
    [ACCESS_GET] = "get",
    [ACCESS_ACCUMULATE] = "accumulate",
    [ACCESS_FETCH_AND_ACCUMULATE] = "get_accumulate",
    [ACCESS_COMPARE_AND_SWAP] = "compare_and_swap",
};

const char *const trace_window_steps[] = {
    [WINDOW_CREATED] = "win_create",
    [WINDOW_FREED] = "win_free",
    [WINDOW_FENCED] = "win_fence",
    [WINDOW_POSTED] = "win_post",
    [WINDOW_STARTED] = "win_start",
    [WINDOW_COMPLETED] = "win_complete",
    [WINDOW_WAITED] = "win_wait",
    [WINDOW_LOCKED] = "win_lock",
    [WINDOW_UNLOCKED] = "win_unlock",
    [WINDOW_FLUSHED] = "win_flush",
    [WINDOW_FLUSHED_LOCALLY] = "win_flush_local",
};

/* By SimGrid's numbers. Where it has a type that we lack, this is one of the same size. */
// clang-format off
static const MPI_Datatype types[] = {
    [0] = MPI_DOUBLE, MPI_INT, MPI_CHAR, MPI_SHORT, MPI_LONG, MPI_FLOAT, MPI_BYTE, MPI_LONG_LONG,
    [8] = MPI_SIGNED_CHAR, MPI_UNSIGNED_CHAR, MPI_UNSIGNED_SHORT, MPI_UNSIGNED, MPI_UNSIGNED_LONG,
    [13] = MPI_UNSIGNED_LONG_LONG, MPI_LONG_DOUBLE, MPI_WCHAR, MPI_C_BOOL,
    [17] = MPI_INT8_T, MPI_INT16_T, MPI_INT32_T, MPI_INT64_T,
    [21] = MPI_UINT8_T, MPI_UINT16_T, MPI_UINT32_T, MPI_UINT64_T,
    [25] = MPI_C_FLOAT_COMPLEX, MPI_C_DOUBLE_COMPLEX, MPI_C_LONG_DOUBLE_COMPLEX,
    [28] = MPI_AINT, MPI_OFFSET,
    [30] = MPI_FLOAT_INT, MPI_LONG_INT, MPI_DOUBLE_INT, MPI_SHORT_INT, MPI_2INT,
    [35] = MPI_2REAL, MPI_2DOUBLE_PRECISION, MPI_C_DOUBLE_COMPLEX,
    [38] = MPI_REAL, MPI_REAL4, MPI_REAL8, MPI_LONG_DOUBLE,
    [42] = MPI_COMPLEX8, MPI_COMPLEX16, MPI_COMPLEX16,
    [45] = MPI_INT, MPI_INTEGER2, MPI_INTEGER4, MPI_INTEGER8, MPI_LONG_DOUBLE,
    [50] = MPI_LONG_DOUBLE_INT, MPI_CXX_BOOL,
    [52] = MPI_CXX_FLOAT_COMPLEX, MPI_CXX_DOUBLE_COMPLEX, MPI_CXX_LONG_DOUBLE_COMPLEX,
    [55] = MPI_DATATYPE_NULL, MPI_DATATYPE_NULL, MPI_PACKED, MPI_AINT, MPI_COUNT,
};
// clang-format on

#define FORM(name, fields, core, capitalised)                                                      \
    {                                                                                              \
        name, fields, &coll_##core, "MPI_" capitalised, "MPI_I" #core                              \
    }

static const struct trace_form forms[] = {
    FORM("allreduce", "rfR", allreduce, "Allreduce"),
    FORM("barrier", "", barrier, "Barrier"),
    FORM("bcast", "roR", bcast, "Bcast"),
    FORM("reduce", "rfoR", reduce, "Reduce"),
    FORM("scan", "rfR", scan, "Scan"),
    FORM("exscan", "rfR", exscan, "Exscan"),
    FORM("reducescatter", "wfR", reduce_scatter, "Reduce_scatter"),
    FORM("gather", "sroSR", gather, "Gather"),
    FORM("gatherv", "swoSR", gatherv, "Gatherv"),
    FORM("scatter", "sroSR", scatter, "Scatter"),
    FORM("scatterv", "vroSR", scatterv, "Scatterv"),
    FORM("allgather", "srSR", allgather, "Allgather"),
    FORM("allgatherv", "swSR", allgatherv, "Allgatherv"),
    FORM("alltoall", "srSR", alltoall, "Alltoall"),
    FORM("alltoallv", "tvuwSR", alltoallv, "Alltoallv"),
    FORM("alltoallw", "vw", alltoallw, "Alltoallw"),
    FORM("neighbor_allgather", "srSR", neighbor_allgather, "Neighbor_allgather"),
    FORM("neighbor_allgatherv", "swSR", neighbor_allgatherv, "Neighbor_allgatherv"),
    FORM("neighbor_alltoall", "srSR", neighbor_alltoall, "Neighbor_alltoall"),
    FORM("neighbor_alltoallv", "vwSR", neighbor_alltoallv, "Neighbor_alltoallv"),
    FORM("neighbor_alltoallw", "vw", neighbor_alltoallw, "Neighbor_alltoallw"),
};

MPI_Datatype trace_type_of(long long number)
{
    return number >= 0 && number < (long long)LENGTH_OF(types) ? types[number] : MPI_DATATYPE_NULL;
}

int trace_number_of(const struct datatype *type)
{
    if (!type->is_predefined)
        return -1;
    for (size_t i = 0; i < LENGTH_OF(types); i++) {
        if (datatype_of(types[i]) == type)
            return (int)i;
    }
    for (size_t i = 0; i < LENGTH_OF(types); i++) {
        if (datatype_of(types[i]) && datatype_of(types[i])->size == type->size)
            return (int)i;
    }
    return -1;
}

const struct trace_form *trace_form_of(const struct collective *collective)
{
    const struct trace_form *form = forms;

    /* SimGrid has one line for the two, and OPTION_BLOCK tells them apart. */
    if (collective == &coll_reduce_scatter_block)
        collective = &coll_reduce_scatter;
    while (form->collective != collective)
        form++;
    return form;
}

const struct trace_form *trace_form_named(const char *name)
{
    for (size_t i = 0; i < LENGTH_OF(forms); i++) {
        if (strcmp(forms[i].name, name) == 0)
            return &forms[i];
    }
    return NULL;
}

int trace_list_length(const struct trace_form *form, const struct comm *comm, bool is_send)
{
    if (form->collective->direction != AMONG_NEIGHBOURS)
        return form->collective->effect == REDUCES ? comm->size : comm->peer_count;

    const struct neighbours *neighbours = &comm->topology->neighbours;
    return is_send ? neighbours->destination_count : neighbours->source_count;
}

size_t trace_buffer_size(size_t rank_count)
{
    size_t share = MIN(ALL_BUFFERS / rank_count, (size_t)LARGEST_BUFFER);

    return MAX(share, (size_t)SMALLEST_BUFFER);
}

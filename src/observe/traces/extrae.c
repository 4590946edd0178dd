#include "observe/traces/extrae.h"

#include "base/compiler.h"
#include "base/memory.h"
#include "base/text.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

enum {
    FIRST_OWN_VALUE = 1000
};

const char *const extrae_states[STATES] = {"Idle",
                                           "Running",
                                           "Not created",
                                           "Waiting a message",
                                           "Blocking Send",
                                           "Synchronization",
                                           "Test/Probe",
                                           "Scheduling and Fork/Join",
                                           "Wait/WaitAll",
                                           "Blocked",
                                           "Immediate Send",
                                           "Immediate Receive",
                                           "I/O",
                                           "Group Communication",
                                           "Tracing Disabled",
                                           "Others",
                                           "Send Receive",
                                           "Memory transfer"};

/* By value. The gaps are local calls, which are never traced. */
// clang-format off
static const char *const functions[] = {
    [1] = "Send", [2] = "Recv", [3] = "Isend", [4] = "Irecv", [5] = "Wait", [6] = "Waitall",
    [7] = "Bcast", [8] = "Barrier", [9] = "Reduce", [10] = "Allreduce", [11] = "Alltoall",
    [12] = "Alltoallv", [13] = "Gather", [14] = "Gatherv", [15] = "Scatter", [16] = "Scatterv",
    [17] = "Allgather", [18] = "Allgatherv", [21] = "Comm_create", [22] = "Comm_dup",
    [23] = "Comm_split", [25] = "Comm_free", [30] = "Scan", [31] = "Init", [32] = "Finalize",
    [33] = "Bsend", [34] = "Ssend", [35] = "Rsend", [36] = "Ibsend", [37] = "Issend",
    [38] = "Irsend", [39] = "Test", [40] = "Cancel", [41] = "Sendrecv", [42] = "Sendrecv_replace",
    [43] = "Cart_create", [49] = "Cart_sub", [54] = "Graph_create", [59] = "Waitany",
    [60] = "Waitsome", [61] = "Probe", [62] = "Iprobe", [63] = "Win_create", [64] = "Win_free",
    [65] = "Put", [66] = "Get", [67] = "Accumulate", [68] = "Win_fence", [69] = "Win_start",
    [70] = "Win_complete", [71] = "Win_post", [72] = "Win_wait", [73] = "Win_test",
    [74] = "Win_lock", [75] = "Win_unlock", [76] = "Pack", [77] = "Unpack",
    [80] = "Reduce_scatter", [96] = "Intercomm_create", [97] = "Intercomm_merge", [100] = "Abort",
    [112] = "Bsend_init", [113] = "Buffer_attach", [114] = "Buffer_detach", [115] = "Request_free",
    [116] = "Recv_init", [117] = "Send_init", [121] = "Rsend_init", [122] = "Ssend_init",
    [123] = "Start", [124] = "Startall", [125] = "Testall", [126] = "Testany", [128] = "Testsome",
    [141] = "File_open", [142] = "File_close", [143] = "File_read", [144] = "File_read_all",
    [145] = "File_write", [146] = "File_write_all", [147] = "File_read_at",
    [148] = "File_read_at_all", [149] = "File_write_at", [150] = "File_write_at_all",
    [151] = "Comm_spawn", [152] = "Comm_spawn_multiple", [153] = "Request_get_status",
    [154] = "Ireduce", [155] = "Iallreduce", [156] = "Ibarrier", [157] = "Ibcast",
    [158] = "Ialltoall", [159] = "Ialltoallv", [160] = "Iallgather", [161] = "Iallgatherv",
    [162] = "Igather", [163] = "Igatherv", [164] = "Iscatter", [165] = "Iscatterv",
    [166] = "Ireduce_scatter", [167] = "Iscan", [168] = "Reduce_scatter_block",
    [169] = "Ireduce_scatter_block", [170] = "Alltoallw", [171] = "Ialltoallw",
    [172] = "Get_accumulate", [173] = "Dist_graph_create", [174] = "Neighbor_allgather",
    [175] = "Ineighbor_allgather", [176] = "Neighbor_allgatherv", [177] = "Ineighbor_allgatherv",
    [178] = "Neighbor_alltoall", [179] = "Ineighbor_alltoall", [180] = "Neighbor_alltoallv",
    [181] = "Ineighbor_alltoallv", [182] = "Neighbor_alltoallw", [183] = "Ineighbor_alltoallw",
    [184] = "Fetch_and_op", [185] = "Compare_and_swap", [186] = "Win_flush",
    [187] = "Win_flush_all", [188] = "Win_flush_local", [189] = "Win_flush_local_all",
    [190] = "Mprobe", [191] = "Improbe", [192] = "Mrecv", [193] = "Imrecv",
    [194] = "Comm_split_type", [195] = "File_write_all_begin", [196] = "File_write_all_end",
    [197] = "File_read_all_begin", [198] = "File_read_all_end", [199] = "File_write_at_all_begin",
    [200] = "File_write_at_all_end", [201] = "File_read_at_all_begin",
    [202] = "File_read_at_all_end", [203] = "File_read_ordered", [204] = "File_read_ordered_begin",
    [205] = "File_read_ordered_end", [206] = "File_read_shared", [207] = "File_write_ordered",
    [208] = "File_write_ordered_begin", [209] = "File_write_ordered_end",
    [210] = "File_write_shared", [211] = "Comm_dup_with_info",
    [212] = "Dist_graph_create_adjacent", [213] = "Comm_create_group", [214] = "Exscan",
    [215] = "Iexscan"
};
// clang-format on

/* The first that fits counts. Extrae files tests and starts under "other". */
static const struct {
    const char *pattern;
    int type, state;
} classes[] = {
    {"?([bsr])send", TYPE_POINT_TO_POINT, 4},
    {"I?([bsr])send", TYPE_POINT_TO_POINT, 10},
    {"?(m)recv", TYPE_POINT_TO_POINT, 3},
    {"I?(m)recv", TYPE_POINT_TO_POINT, 11},
    {"?(i)sendrecv*", TYPE_POINT_TO_POINT, 16},
    {"*probe", TYPE_POINT_TO_POINT, 6},
    {"Wait*", TYPE_POINT_TO_POINT, 8},
    {"@(Cancel|*send_init|*recv_init|Pready*|Parrived)", TYPE_POINT_TO_POINT, 15},
    {"Test*", TYPE_OTHER, 8},
    {"File_*", TYPE_IO, 12},
    {"Win_wait", TYPE_ONE_SIDED, 8},
    {"@(Win_fence|?(r)put|?(r)get|*accumulate|Fetch_and_op|Compare_and_swap)", TYPE_ONE_SIDED, 17},
    {"Win_*", TYPE_ONE_SIDED, 15},
    {"Reduce_local", TYPE_OTHER, 15},
    {"*@(barrier|bcast|gather|scatter|alltoall|reduce|scan)*", TYPE_COLLECTIVE, 13},
    {"*", TYPE_OTHER, 15},
};

/* Without its prefix, and as its plain form if it has a large count. */
static char *plain_name(const char *function)
{
    const char *name = text_after(function, "MPI_") ? function + strlen("MPI_") : function;
    size_t length = strlen(name) - (text_ends_with(name, "_c") ? strlen("_c") : 0);

    if (strcmp(name, "Init_thread") == 0)
        length = strlen("Init");
    return format_text("%.*s", (int)length, name);
}

struct function_code extrae_code_of(const char *function, size_t number)
{
    char *name = plain_name(function);
    size_t class = 0;

    while (fnmatch(classes[class].pattern, name, FNM_EXTMATCH | FNM_CASEFOLD) != 0)
        class ++;

    struct function_code code = {classes[class].state, classes[class].type,
                                 FIRST_OWN_VALUE + (int)number, function};
    for (size_t value = 0; value < LENGTH_OF(functions); value++) {
        if (functions[value] && strcmp(functions[value], name) == 0) {
            code.value = (int)value;
            code.label = format_text("MPI_%s", name);
        }
    }
    free(name);
    return code;
}

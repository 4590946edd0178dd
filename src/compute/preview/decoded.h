/* The instructions that a preview meets, each decoded once. All of it may be called from a handler.
 */
#ifndef ORRERY_COMPUTE_PREVIEW_DECODED_H
#define ORRERY_COMPUTE_PREVIEW_DECODED_H

#include "compute/preview/thunks.h"

enum action {
    DO_STOP,
    DO_NEEDS_VECTORS,
    DO_NOTHING,
    DO_COMPUTE,
    DO_COMPUTE_IN_MEMORY,
    DO_ONLY_TOUCH, /* its operand: the vectors are left out */
    DO_DIVIDE,
    DO_TAKE_ADDRESS,
    DO_PUSH,
    DO_POP,
    DO_LEAVE,
    DO_BRANCH,
    DO_JUMP,
    DO_CALL,
    DO_RETURN,
    DO_COPY_STRING,
    DO_FILL_STRING,
    DO_GATHER,
    DO_SCATTER,
    DO_CLEAR_VECTORS
};

/* A sum of two registers and a constant. If it has bytes, that is their address. */
struct operand {
    uint64_t constant;
    uint8_t base, index, scale;
    uint8_t bytes;
    bool is_read, is_written;
};

struct decoded {
    enum action action;
    struct operand operand;
    thunk_function *thunk;
    struct decoded *next, *target; /* the latest that have followed it, or NULL */
    uintptr_t address, end;
    union {
        uint8_t condition;
        uint8_t first_cleared_byte;
        struct {
            uint8_t slot, bytes;
        } result;
        struct {
            uint8_t bytes;
            bool is_signed;
        } division;
        struct {
            uint8_t bytes;
            bool repeats;
        } string;
        /* Of a gather or a scatter: the numbers of registers. */
        struct lanes {
            uint8_t data, indices, mask;
            uint8_t count, index_bytes;
            bool has_mask_in_vector;
        } lanes;
    };
};

/* Call it first, outside a handler. False if this machine cannot have any. */
bool decoded_start(void);

/* Forgets them all. Without vectors, the new ones leave out what only acts on those, or on x87. */
void decoded_reset(bool has_vectors);

struct decoded *decoded_at(uintptr_t address);

#endif

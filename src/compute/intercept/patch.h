/*
 * Replaces a function's first instructions by a jump to the gate, or any one instruction by a trap,
 * and keeps a copy that runs.
 */
#ifndef ORRERY_COMPUTE_INTERCEPT_PATCH_H
#define ORRERY_COMPUTE_INTERCEPT_PATCH_H

#include "process/image/object.h"

enum {
    JUMP_SIZE = 5,
    TRAP_SIZE = 1
};

struct patch {
    struct object object;
    uintptr_t entry;
    uintptr_t original; /* to call for the function as it was */
    unsigned char replaced[JUMP_SIZE];
    size_t size; /* of what is replaced */
};

/* Every call then reaches the gate with `token`. False if the function's start cannot be moved. */
bool patch_function(struct patch *patch, const struct object *object, struct range code,
                    void *token);

/* Makes the copy, and changes nothing yet. False if the instruction cannot be moved. */
bool patch_prepare_trap(struct patch *patch, const struct object *object, uintptr_t instruction);
void patch_set_trap(const struct patch *patch);

/* Calls that are under way are not disturbed. */
void patch_undo(const struct patch *patch);

#endif

/* Runs ahead of interrupted code along its likely path, and works out only what makes addresses. */
#ifndef ORRERY_COMPUTE_TRAFFIC_EMULATOR_H
#define ORRERY_COMPUTE_TRAFFIC_EMULATOR_H

#include "compute/decoder.h"

#include <stdbool.h>
#include <stdint.h>
#include <ucontext.h>

struct value {
    bool is_known;
    uintptr_t bits;
};

enum {
    MOST_EMULATED_CALLS = 3
};

/* It stores nothing, and may be used in a handler. */
struct emulator {
    struct value registers[NGREG];
    uintptr_t next_instruction; /* 0 once it cannot be known */
    uintptr_t readable_page;

    /* The calls that it has made itself, which have left nothing on the stack. */
    struct emulated_call {
        uintptr_t return_address;
        struct value registers[NGREG];
    } calls[MOST_EMULATED_CALLS];
    int call_count;
};

struct emulator emulator_at(const ucontext_t *context);

/* False at the end of the path. Execute each instruction before fetching another. */
bool emulator_fetch(struct emulator *self, ZydisDecodedInstruction *decoded,
                    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT]);
void emulator_execute(struct emulator *self, const ZydisDecodedInstruction *decoded,
                      const ZydisDecodedOperand *operands);

/* Between those two. */
struct value emulator_address(const struct emulator *self, const ZydisDecodedOperandMem *memory);

#endif

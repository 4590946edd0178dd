/* A copy of the registers of interrupted code. For x86-64. */
#ifndef ORRERY_COMPUTE_PREVIEW_PROCESSOR_H
#define ORRERY_COMPUTE_PREVIEW_PROCESSOR_H

#include <stdalign.h>
#include <stdbool.h>
#include <stdint.h>
#include <ucontext.h>

enum {
    /* General registers have the slots of a signal's context. After them is one that holds 0. */
    GENERAL_REGISTERS = 16,
    NO_REGISTER = GENERAL_REGISTERS,
    VECTOR_REGISTERS = 32,
    MASK_REGISTERS = 8,
    VECTOR_BYTES = 64
};

struct processor {
    uint64_t registers[GENERAL_REGISTERS + 1];
    uintptr_t interrupted_at;
    /* As SETO and LAHF leave them in AX. */
    struct {
        uint8_t overflow, others;
    } flags;
    /* For x87 and the modes of rounding, which are the processor's own while thunks run. */
    alignas(16) struct _libc_fpstate floating;
    uint64_t masks[MASK_REGISTERS];
    alignas(VECTOR_BYTES) uint8_t vectors[VECTOR_REGISTERS][VECTOR_BYTES];
    /* Stands in for the memory that an instruction reads or writes. */
    uint8_t operand[VECTOR_BYTES];
};

/* Call it before the next, outside a handler. */
void processors_start(void);

void processor_copy_from(struct processor *self, const ucontext_t *context);

/* `condition` is the low half of a conditional jump's opcode. */
bool processor_meets(const struct processor *self, unsigned condition);

/* Of the general registers, before that instruction. Never 0. */
uint64_t processor_digest(const struct processor *self, uintptr_t instruction);

#endif

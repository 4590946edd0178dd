/* Reads and writes x86-64 instructions, with Zydis. Only in a build that has it. */
#ifndef ORRERY_COMPUTE_DECODER_H
#define ORRERY_COMPUTE_DECODER_H

#include <Zydis/Zydis.h>
#include <stdbool.h>
#include <stdint.h>

/* False if Zydis cannot be loaded. Once it is true, the rest may be called from a handler. */
bool decoder_works(void);

bool decoder_read(uintptr_t address, ZydisDecodedInstruction *decoded,
                  ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT]);

/* The request that would give the instruction again. */
bool decoder_describe(const ZydisDecodedInstruction *decoded, const ZydisDecodedOperand *operands,
                      ZydisEncoderRequest *request);

/* Returns the instruction's length, or 0 if there is no such instruction. */
size_t decoder_write(const ZydisEncoderRequest *request, void *code);

static inline bool decoder_is_written(const ZydisDecodedOperand *operand)
{
    return operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE;
}

/* The register's place in a signal's context: -1 unless it is a whole general register. */
int decoder_slot(ZydisRegister name);

/* The same, for the whole register that it is part of. */
int decoder_enclosing_slot(ZydisRegister name);

/* Whether the instruction only seems to use its operands. */
bool decoder_has_no_effect(const ZydisDecodedInstruction *decoded);

/* Whether an operand's page is in memory, and readable. Before Linux 5.14 none is. */
bool decoder_may_read(uintptr_t address);

#endif

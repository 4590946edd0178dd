#include "compute/preview/guard.h"

#include "compute/decoder.h"
#include "process/signals.h"

#include <stdatomic.h>

static bool pass_over(ucontext_t *registers)
{
    greg_t *next = &registers->uc_mcontext.gregs[REG_RIP];
    ZydisDecodedInstruction decoded;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];

    if (!decoder_read((uintptr_t)*next, &decoded, operands))
        return false;
    *next += decoded.length;
    return true;
}

void guard_begin(void)
{
    signals_excuse_fault = pass_over;
    atomic_signal_fence(memory_order_seq_cst);
}

void guard_end(void)
{
    atomic_signal_fence(memory_order_seq_cst);
    signals_excuse_fault = NULL;
}

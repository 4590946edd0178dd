#include "process/float_traps.h"

#include "process/image/addresses.h"
#include "process/image/real.h"

#include <string.h>

#ifdef __x86_64__
enum {
    SSE_EXCEPTION = 19,
    TRAP_FLAG = 0x100,
    EXCEPTIONS = 0x3f, /* in the SSE unit's status, which has their masks further up */
    MASK_SHIFT = 7,
    KERNELS_MASK_BYTES = NSIG / 8
};

static struct {
    uint32_t status;
    greg_t trap_flag;
    sigset_t mask;
    struct sigaction action;
} before;

static void after_instruction(int number, siginfo_t *cause, void *context)
{
    ucontext_t *registers = context;
    greg_t *flags = &registers->uc_mcontext.gregs[REG_EFL];

    (void)number, (void)cause;
    registers->uc_mcontext.fpregs->mxcsr = before.status;
    *flags = (*flags & ~TRAP_FLAG) | before.trap_flag;
    memcpy(&registers->uc_sigmask, &before.mask, KERNELS_MASK_BYTES);
    REAL(sigaction)(SIGTRAP, &before.action, NULL);
}

bool float_traps_excuse(const siginfo_t *cause, ucontext_t *registers)
{
    greg_t *words = registers->uc_mcontext.gregs;
    struct sigaction action = {.sa_sigaction = after_instruction, .sa_flags = SA_SIGINFO};

    if (cause->si_signo != SIGFPE || cause->si_code <= 0 || words[REG_TRAPNO] != SSE_EXCEPTION ||
        !objects_is_ours((const void *)words[REG_RIP]))
        return false;

    uint32_t *status = &registers->uc_mcontext.fpregs->mxcsr;
    uint32_t trapped = ~*status >> MASK_SHIFT & EXCEPTIONS;
    before.status = *status & ~trapped;
    before.trap_flag = words[REG_EFL] & TRAP_FLAG;
    memcpy(&before.mask, &registers->uc_sigmask, KERNELS_MASK_BYTES);
    *status |= EXCEPTIONS << MASK_SHIFT;
    words[REG_EFL] |= TRAP_FLAG;
    sigfillset(&action.sa_mask);
    REAL(sigaction)(SIGTRAP, &action, &before.action);
    sigdelset(&action.sa_mask, SIGTRAP);
    memcpy(&registers->uc_sigmask, &action.sa_mask, KERNELS_MASK_BYTES);
    return true;
}
#else
/* Few other processors can trap. */
bool float_traps_excuse(const siginfo_t *cause, ucontext_t *registers)
{
    (void)cause, (void)registers;
    return false;
}
#endif

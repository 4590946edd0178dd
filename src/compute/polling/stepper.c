/* For x86-64, whose trap flag raises SIGTRAP after each instruction. */
#include "compute/polling/stepper.h"

#include "base/compiler.h"
#include "base/valgrind.h"
#include "compute/decoder.h"
#include "process/image/real.h"
#include "process/signals.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>

enum {
    TRAP_FLAG = 0x100
};

static step_function *volatile listener;
static struct sigaction programs_action;
static sigset_t programs_mask;

static const int kept_slots[KEPT_REGISTERS] = {REG_RBX, REG_RBP, REG_R12,
                                               REG_R13, REG_R14, REG_R15};

static unsigned kept_bit(ZydisRegister name)
{
    int slot = decoder_enclosing_slot(name);

    for (int i = 0; i < KEPT_REGISTERS; i++)
        if (kept_slots[i] == slot)
            return 1U << i;
    return 0;
}

static bool needs_old_value(const ZydisDecodedOperand *operand)
{
    return operand->actions & (ZYDIS_OPERAND_ACTION_MASK_READ | ZYDIS_OPERAND_ACTION_CONDWRITE);
}

static void add_register(struct instruction *next, const ZydisDecodedOperand *operand)
{
    enum {
        CLEARING_BITS = 32 /* a narrower write keeps the rest of the register */
    };

    if (needs_old_value(operand) || operand->size < CLEARING_BITS)
        next->kept_read |= kept_bit(operand->reg.value);
    if (decoder_is_written(operand))
        next->kept_written |= kept_bit(operand->reg.value);
}

static uintptr_t address_term(struct instruction *next, const greg_t *registers, ZydisRegister name)
{
    if (decoder_slot(name) >= 0)
        return (uintptr_t)registers[decoder_slot(name)];
    next->is_opaque |= name != ZYDIS_REGISTER_NONE;
    return 0;
}

static void add_memory(struct instruction *next, const greg_t *registers,
                       const ZydisDecodedInstruction *decoded, const ZydisDecodedOperand *operand)
{
    const ZydisDecodedOperandMem *memory = &operand->mem;
    struct memory_access access = {.address = (uintptr_t)memory->disp.value,
                                   .size = operand->size / 8,
                                   .reads = needs_old_value(operand),
                                   .writes = decoder_is_written(operand)};

    next->kept_read |= kept_bit(memory->base) | kept_bit(memory->index);
    if (memory->type == ZYDIS_MEMOP_TYPE_AGEN)
        return;
    if (memory->base == ZYDIS_REGISTER_RIP)
        access.address += next->address + decoded->length;
    else
        access.address += address_term(next, registers, memory->base);
    access.address += address_term(next, registers, memory->index) * memory->scale;
    if (memory->segment == ZYDIS_REGISTER_FS)
        access.address += (uintptr_t)__builtin_thread_pointer();
    /* A push or a call writes below the stack pointer. */
    if (operand->visibility == ZYDIS_OPERAND_VISIBILITY_HIDDEN && access.writes &&
        memory->base == ZYDIS_REGISTER_RSP)
        access.address -= access.size;

    /* A mask may leave any byte as it was, or stand before memory that is not there. */
    if (decoded->avx.mask.reg > ZYDIS_REGISTER_K0) {
        access.reads = true;
        access.writes = false;
        next->is_opaque |= !decoder_may_read(access.address) ||
                           !decoder_may_read(access.address + access.size - 1);
    }

    if (access.size > WIDEST_ACCESS || next->access_count == MOST_ACCESSES)
        next->is_opaque = true;
    else
        next->accesses[next->access_count++] = access;
}

static bool is_opaque(const ZydisDecodedInstruction *decoded)
{
    switch (decoded->meta.category) {
    case ZYDIS_CATEGORY_INTERRUPT:
    case ZYDIS_CATEGORY_RDPID:
    case ZYDIS_CATEGORY_RDRAND:
    case ZYDIS_CATEGORY_RDSEED:
    case ZYDIS_CATEGORY_SYSCALL:
    case ZYDIS_CATEGORY_SYSTEM: /* rdtsc, among others */
        return true;
    default:
        return decoded->mnemonic == ZYDIS_MNEMONIC_PUSHFQ ||
               decoded->mnemonic == ZYDIS_MNEMONIC_POPFQ;
    }
}

static struct instruction describe(const greg_t *registers)
{
    struct instruction next = {.address = (uintptr_t)registers[REG_RIP],
                               .stack_pointer = (uintptr_t)registers[REG_RSP],
                               .is_opaque = true};
    ZydisDecodedInstruction decoded;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];

    for (int i = 0; i < KEPT_REGISTERS; i++)
        next.kept[i] = (uint64_t)registers[kept_slots[i]];
    if (!decoder_read(next.address, &decoded, operands))
        return next;

    next.is_opaque = is_opaque(&decoded);
    if (decoded.meta.category == ZYDIS_CATEGORY_COND_BR)
        next.unless_taken = next.address + decoded.length;
    for (int i = 0; i < decoded.operand_count && !decoder_has_no_effect(&decoded); i++) {
        if (operands[i].type == ZYDIS_OPERAND_TYPE_REGISTER)
            add_register(&next, &operands[i]);
        else if (operands[i].type == ZYDIS_OPERAND_TYPE_MEMORY)
            add_memory(&next, registers, &decoded, &operands[i]);
    }
    return next;
}

/* The kernel's mask is shorter than the C library's, and other data follow it in a context. */
static void copy_mask(sigset_t *to, const sigset_t *from)
{
    memcpy(to, from, NSIG / 8);
}

static void offer_step(ucontext_t *context)
{
    greg_t *registers = context->uc_mcontext.gregs;
    int own_errno = errno;
    struct instruction next = describe(registers);

    if (!listener(&next)) {
        listener = NULL;
        registers[REG_EFL] &= ~(greg_t)TRAP_FLAG;
        copy_mask(&context->uc_sigmask, &programs_mask);
        REAL(sigaction)(SIGTRAP, &programs_action, NULL);
    }
    errno = own_errno;
}

static void on_trap(int number, siginfo_t *cause, void *context)
{
    (void)number;
    /* A worker may run into a trap meanwhile. */
    if (!signals_take_own_trap(cause, context))
        offer_step(context);
}

/* Returns the signals that it blocks. */
static sigset_t take_over_signals(step_function *on_step)
{
    static const int synchronous[] = {SIGTRAP, SIGSEGV, SIGBUS, SIGFPE, SIGILL};
    struct sigaction action = {.sa_sigaction = on_trap, .sa_flags = SA_SIGINFO | SA_ONSTACK};

    sigfillset(&action.sa_mask);
    for (size_t i = 0; i < LENGTH_OF(synchronous); i++)
        sigdelset(&action.sa_mask, synchronous[i]);
    REAL(sigprocmask)(SIG_SETMASK, &action.sa_mask, &programs_mask);
    REAL(sigaction)(SIGTRAP, &action, &programs_action);
    listener = on_step;
    return action.sa_mask;
}

/* The first trap comes one instruction late, which must not be one of the caller's. */
__attribute__((noinline)) void stepper_start(step_function *on_step)
{
    take_over_signals(on_step);
    __builtin_ia32_writeeflags_u64(__builtin_ia32_readeflags_u64() | TRAP_FLAG);
}

void stepper_start_from(ucontext_t *registers, step_function *on_step)
{
    sigset_t blocked = take_over_signals(on_step);

    copy_mask(&programs_mask, &registers->uc_sigmask);
    copy_mask(&registers->uc_sigmask, &blocked);
    registers->uc_mcontext.gregs[REG_EFL] |= TRAP_FLAG;
    offer_step(registers);
}

bool stepper_is_on(void)
{
    return listener != NULL;
}

/* A debugger would take each trap for a breakpoint. */
static bool is_traced(void)
{
    FILE *status = REAL(fopen)("/proc/self/status", "re");
    char line[128];
    bool is_so = true;

    while (status && fgets(line, sizeof line, status))
        is_so &= strcmp(line, "TracerPid:\t0\n") != 0;
    if (status)
        REAL(fclose)(status);
    return is_so;
}

static bool take_no_step(const struct instruction *next)
{
    (void)next;
    return false;
}

/* Some emulators ignore the flag. */
static bool traps_arrive(void)
{
    stepper_start(take_no_step);
    if (!listener)
        return true;
    listener = NULL;
    __builtin_ia32_writeeflags_u64(__builtin_ia32_readeflags_u64() & ~(uint64_t)TRAP_FLAG);
    REAL(sigaction)(SIGTRAP, &programs_action, NULL);
    REAL(sigprocmask)(SIG_SETMASK, &programs_mask, NULL);
    return false;
}

bool stepper_works(void)
{
    static bool has_tried;
    static bool works;

    if (!has_tried) {
        int own_errno = errno;
        works = !RUNNING_ON_VALGRIND && !is_traced() && decoder_works() && traps_arrive();
        errno = own_errno;
    }
    has_tried = true;
    return works;
}

#include "process/safe_point.h"

#include "base/compiler.h"
#include "base/map.h"
#include "process/image/addresses.h"

#include <errno.h>
#include <string.h>
#include <sys/param.h>
#include <sys/syscall.h>

#if defined(__x86_64__)
static const unsigned char SYSTEM_CALL[] = {0x0f, 0x05};
#define NEXT_INSTRUCTION(machine) ((machine).gregs[REG_RIP])
#define CALL_NUMBER(machine) ((machine).gregs[REG_RAX])
#define CALL_RESULT(machine) ((machine).gregs[REG_RAX])
#define CALL_ARGUMENTS(machine)                                                                    \
    (machine).gregs[REG_RDI], (machine).gregs[REG_RSI], (machine).gregs[REG_RDX]
/* The instruction leaves the address after it in a register. */
#define HAS_MADE_CALL(machine) ((machine).gregs[REG_RCX] == (machine).gregs[REG_RIP] + 2)
#define GENERAL_REGISTERS(machine) ((machine).gregs)
#define GENERAL_REGISTER_COUNT REG_RIP
#define STACK_POINTER(machine) ((machine).gregs[REG_RSP])
#define FLOAT_REGISTERS(machine) ((machine).fpregs->_st)
#define FLOAT_REGISTER_BYTES (24 * 16)
#else
static const unsigned char SYSTEM_CALL[] = {0x01, 0x00, 0x00, 0xd4};
#define NEXT_INSTRUCTION(machine) ((machine).pc)
#define CALL_NUMBER(machine) ((machine).regs[8])
#define CALL_RESULT(machine) ((machine).regs[0])
#define CALL_ARGUMENTS(machine) (machine).regs[0], (machine).regs[1], (machine).regs[2]
#define HAS_MADE_CALL(machine) true
#define GENERAL_REGISTERS(machine) ((machine).regs)
#define GENERAL_REGISTER_COUNT 31
#define STACK_POINTER(machine) ((machine).sp)
#define FLOAT_REGISTERS(machine) ((machine).__reserved)
#define FLOAT_REGISTER_BYTES (33 * 16)
#endif

/* Those that malloc() and stdio make with a lock held, and which soon return. */
static bool is_brief(long number)
{
    return number == SYS_mmap || number == SYS_munmap || number == SYS_mremap ||
           number == SYS_mprotect || number == SYS_madvise || number == SYS_brk ||
           number == SYS_timer_settime || number == SYS_close || number == SYS_clock_gettime ||
           number == SYS_sched_yield;
}

static bool is_system_call(const unsigned char *instruction)
{
    return memcmp(instruction, SYSTEM_CALL, sizeof SYSTEM_CALL) == 0;
}

static const struct object *object_interrupted(const ucontext_t *registers)
{
    return image_object_at(image_of_this_thread(),
                           (const void *)NEXT_INSTRUCTION(registers->uc_mcontext));
}

uintptr_t next_instruction(const ucontext_t *registers)
{
    return (uintptr_t)NEXT_INSTRUCTION(registers->uc_mcontext);
}

void set_next_instruction(ucontext_t *registers, uintptr_t address)
{
    NEXT_INSTRUCTION(registers->uc_mcontext) = (long long)address;
}

bool is_in_mathematics(const ucontext_t *registers)
{
    static const char *const without_locks[] = {"libm.so", "libmvec.so", NULL};
    const struct object *object = object_interrupted(registers);

    return object && object_is_among(object, without_locks);
}

bool is_in_own_code(const ucontext_t *registers)
{
    const struct object *object = object_interrupted(registers);

    return (object && object->is_private) || is_in_mathematics(registers);
}

bool is_safe_point(const ucontext_t *registers)
{
    const unsigned char *next = (const unsigned char *)NEXT_INSTRUCTION(registers->uc_mcontext);

    if (is_in_own_code(registers))
        return true;
    /* Their locks may be handed to a waiter, which must then run. */
    if (objects_is_in_allocator(next))
        return false;
    /* The kernel either rewinds an interrupted call, or fails it. */
    if (is_system_call(next))
        return !is_brief((long)CALL_NUMBER(registers->uc_mcontext));
    return was_cut_short_in_kernel(registers);
}

bool is_blocked_in_kernel(const ucontext_t *registers, struct system_call *call)
{
    const mcontext_t *machine = &registers->uc_mcontext;

    *call = (struct system_call){CALL_NUMBER(*machine), {CALL_ARGUMENTS(*machine)}};
    return is_system_call((const void *)NEXT_INSTRUCTION(*machine)) && HAS_MADE_CALL(*machine) &&
           !is_brief(call->number);
}

bool was_cut_short_in_kernel(const ucontext_t *registers)
{
    const unsigned char *next = (const unsigned char *)NEXT_INSTRUCTION(registers->uc_mcontext);

    return (long)CALL_RESULT(registers->uc_mcontext) == -EINTR &&
           is_system_call(next - sizeof SYSTEM_CALL);
}

static UNSANITIZED uint64_t add_words(uint64_t digest, uintptr_t start, size_t bytes)
{
    for (size_t at = 0; at < bytes; at += sizeof digest)
        digest = hash_word(digest + *(const volatile uint64_t *)(start + at));
    return digest;
}

uint64_t registers_digest(const ucontext_t *registers, uintptr_t top_of_stack)
{
    enum {
        RED_ZONE = 128,
        FRAME_BYTES = 4096
    };
    const mcontext_t *machine = &registers->uc_mcontext;
    uintptr_t frame = ((uintptr_t)STACK_POINTER(*machine) - RED_ZONE) & -sizeof(uint64_t);
    uint64_t digest = add_words(0, (uintptr_t)GENERAL_REGISTERS(*machine),
                                GENERAL_REGISTER_COUNT * sizeof digest);

    digest = add_words(digest, (uintptr_t)FLOAT_REGISTERS(*machine), (size_t)FLOAT_REGISTER_BYTES);
    return add_words(digest, frame, MIN(top_of_stack - frame, FRAME_BYTES));
}

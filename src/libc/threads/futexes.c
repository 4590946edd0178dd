#include "libc/stand_in.h"

#include "base/map.h"
#include "libc/threads/futexes.h"
#include "libc/threads/meeting.h"
#include "libc/time/clocks.h"
#include "process/code_room.h"
#include "process/image/relocations.h"

#include <limits.h>
#include <linux/futex.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    WORD,
    OPERATION,
    VALUE,
    TIMEOUT,
    SECOND_WORD,
    BITS
};

struct futex_watch {
    struct watch watch;
    int value;
};

static long call_really(long number, const long *given)
{
    return REAL(syscall)(number, given[0], given[1], given[2], given[3], given[4], given[5]);
}

static bool has_changed(const struct watch *watch)
{
    const int *word = process_locate(watch->wait.thread->roster->process, watch->wait.address);

    return *(const volatile int *)word != ((const struct futex_watch *)watch)->value;
}

static double timeout_of(const struct meeting *meeting, const long *given)
{
    const struct timespec *time = (const struct timespec *)given[TIMEOUT];
    clockid_t clock = given[OPERATION] & FUTEX_CLOCK_REALTIME ? CLOCK_REALTIME : CLOCK_MONOTONIC;

    if (time && (given[OPERATION] & FUTEX_CMD_MASK) == FUTEX_WAIT)
        return meeting->process->thread.clock + seconds_in(time);
    return meeting_date_of(meeting, (struct deadline){clock, time});
}

static long wait_for_word(const struct meeting *meeting, const long *given)
{
    struct futex_watch futex = {.value = (int)given[VALUE]};
    struct watch *watch = &futex.watch;

    if (!deadline_is_valid((struct deadline){.date = (const struct timespec *)given[TIMEOUT]}))
        return fail_with(EINVAL);
    if (*(const volatile int *)given[WORD] != futex.value)
        return fail_with(EAGAIN);
    *watch = (struct watch){.wait = {.stuck.call = "futex",
                                     .address = (const void *)given[WORD],
                                     .until = timeout_of(meeting, given)},
                            .is_over = has_changed,
                            .is_outside = meeting->process->libc->children != NULL};

    /* Other code may wake it with an instruction of its own, or from another process. */
    enum wait_end end =
        meeting->is_in_openmp ? meeting_wait(meeting, &watch->wait) : meeting_watch(meeting, watch);
    if (end == WAIT_WOKEN)
        return 0;
    return fail_with(end == WAIT_TIMED_OUT ? ETIMEDOUT : EINTR);
}

static long call_in_meeting(const struct meeting *meeting, const long *given)
{
    struct process *process = meeting->process;
    const void *word = (const void *)given[WORD];
    int command = (int)given[OPERATION] & FUTEX_CMD_MASK;

    if (command == FUTEX_WAIT || command == FUTEX_WAIT_BITSET)
        return wait_for_word(meeting, given);
    /* A wait may end for no reason, so the other operations wake all that they may concern. */
    int woken = turns_wake(process, word, command == FUTEX_WAKE ? (int)given[VALUE] : INT_MAX);
    if (command == FUTEX_WAKE_OP)
        woken += turns_wake(process, (const void *)given[SECOND_WORD], INT_MAX);
    if (command == FUTEX_WAKE && (given[OPERATION] & FUTEX_PRIVATE_FLAG))
        return woken;

    long result = call_really(SYS_futex, given);
    return result < 0 ? result : result + woken;
}

long futex_call(const long *arguments, const void *caller)
{
    struct meeting meeting;

    if (!meeting_begin(&meeting, caller))
        return call_really(SYS_futex, arguments);

    long result = call_in_meeting(&meeting, arguments);
    meeting_end(&meeting, 0);
    return result;
}

#if defined(__x86_64__)

/* `syscall; cmp $-ENOSYS, %rax`, as that runtime checks each call. A jump fits in its place. */
static const unsigned char CHECKED_CALL[] = {0x0f, 0x05, 0x48, 0x83, 0xf8, 0xda};

extern __attribute__((visibility("hidden"))) const char futex_gate[];
long futex_pass(long number, const long *arguments);

__attribute__((used)) long futex_pass(long number, const long *arguments)
{
    int own_errno = errno;
    long result =
        number == SYS_futex ? futex_call(arguments, NULL) : call_really(number, arguments);

    if (result == -1)
        result = -errno;
    errno = own_errno;
    return result;
}

/* It goes back to %rcx. Like the kernel, it changes only that, %r11 and %rax, and spares the 128
 * bytes under the stack pointer. */
__asm__(".pushsection .text\n"
        ".p2align 4\n"
        ".type futex_gate, @function\n"
        "futex_gate:\n"
        "  .cfi_startproc\n"
        "  .cfi_def_cfa_offset 0\n"
        "  .cfi_register %rip, %rcx\n"
        "  lea -128(%rsp), %rsp\n"
        "  .cfi_def_cfa_offset 128\n"
        "  push %rcx\n"
        "  .cfi_def_cfa_offset 136\n"
        "  .cfi_offset %rip, -136\n"
        "  push %rbp\n"
        "  .cfi_def_cfa_offset 144\n"
        "  .cfi_offset %rbp, -144\n"
        "  mov %rsp, %rbp\n"
        "  .cfi_def_cfa_register %rbp\n"
        "  .irp register, r9, r8, r10, rdx, rsi, rdi\n"
        "  push %\\register\n"
        "  .endr\n"
        "  mov %rax, %rdi\n"
        "  mov %rsp, %rsi\n"
        "  sub $256, %rsp\n"
        "  and $-16, %rsp\n"
        "  .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15\n"
        "  movaps %xmm\\n, 16 * \\n(%rsp)\n"
        "  .endr\n"
        "  call futex_pass\n"
        "  .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15\n"
        "  movaps 16 * \\n(%rsp), %xmm\\n\n"
        "  .endr\n"
        "  lea -48(%rbp), %rsp\n"
        "  .irp register, rdi, rsi, rdx, r10, r8, r9, rbp, rcx\n"
        "  pop %\\register\n"
        "  .endr\n"
        "  lea 128(%rsp), %rsp\n"
        "  .cfi_def_cfa %rsp, 0\n"
        "  .cfi_register %rip, %rcx\n"
        "  .cfi_restore %rbp\n"
        "  cmp $-38, %rax\n"
        "  jmp *%rcx\n"
        "  .cfi_endproc\n"
        ".size futex_gate, . - futex_gate\n"
        ".popsection\n");

static void divert(const struct object *runtime, unsigned char *call)
{
    /* movabs $after, %rcx; movabs $futex_gate, %r11; jmp *%r11 */
    struct __attribute__((packed)) {
        unsigned char load_after[2];
        const void *after;
        unsigned char load_gate[2];
        const void *gate;
        unsigned char jump[3];
    } stub = {
        {0x48, 0xb9}, call + sizeof CHECKED_CALL, {0x49, 0xbb}, futex_gate, {0x41, 0xff, 0xe3}};
    struct __attribute__((packed)) {
        unsigned char opcode;
        int32_t distance;
    } jump = {.opcode = 0xe9};

    jump.distance =
        (int32_t)(code_room_near((uintptr_t)call, sizeof stub) - ((uintptr_t)call + sizeof jump));
    code_room_fill(&stub, sizeof stub);
    object_patch(runtime, call, &jump, sizeof jump);
}

void futexes_divert(const struct object *runtime)
{
    static struct map diverted;
    void **slot = map_slot(&diverted, &runtime->extent.start, sizeof runtime->extent.start);

    for (int i = 0; !*slot && i < runtime->elf.dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &runtime->elf.dlpi_phdr[i];
        unsigned char *at = (unsigned char *)runtime->elf.dlpi_addr + segment->p_vaddr;
        const unsigned char *end = at + segment->p_filesz;

        if (segment->p_type != PT_LOAD || !(segment->p_flags & PF_X))
            continue;
        while ((at = memmem(at, (size_t)(end - at), CHECKED_CALL, sizeof CHECKED_CALL)))
            divert(runtime, at);
    }
    *slot = (void *)runtime;
}

#else

/* On other processors it calls syscall(). */
void futexes_divert(const struct object *runtime)
{
    (void)runtime;
}

#endif

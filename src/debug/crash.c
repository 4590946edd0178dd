#include "debug/crash.h"

#include "base/drafts.h"
#include "base/memory.h"
#include "base/message.h"
#include "debug/backtrace.h"
#include "mpi/core/rank.h"
#include "process/image/real.h"
#include "process/life.h"
#include "process/signals.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    HANDLER_STACK_SIZE = 1 << 20,
    SIGNALLED_STATUS = 128,
    /* The report uses the heap, which the crash may have left locked. */
    MOST_SECONDS_TO_REPORT = 20,
    NEAR_STACK_POINTER = 64 << 10,
};

static const int fatal_signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};

static volatile sig_atomic_t crash_status;

static uintptr_t stack_pointer(const ucontext_t *registers)
{
#if defined(__x86_64__)
    return (uintptr_t)registers->uc_mcontext.gregs[REG_RSP];
#else
    return registers->uc_mcontext.sp;
#endif
}

static bool is_overflow(const struct stack *stack, const siginfo_t *cause, uintptr_t pointer)
{
    if (stack->guard == GUARD_CANARY && stack_was_overrun(stack))
        return true;
    if (cause->si_signo != SIGSEGV)
        return false;
    /* One large frame may jump over the guard. */
    bool is_below = pointer < (uintptr_t)stack->bottom &&
                    (uintptr_t)cause->si_addr + NEAR_STACK_POINTER >= pointer &&
                    (const char *)cause->si_addr < stack->bottom;
    return is_below || stack_guard_holds(stack, cause->si_addr);
}

static void say_what_happened(const siginfo_t *cause, const ucontext_t *registers)
{
    struct process *process = process_current;
    char signal[128];
    int length = snprintf(signal, sizeof signal, "SIG%s (%s)", sigabbrev_np(cause->si_signo),
                          sigdescr_np(cause->si_signo));

    if ((cause->si_signo == SIGSEGV || cause->si_signo == SIGBUS) && cause->si_code > 0)
        snprintf(signal + length, sizeof signal - length, " at address 0x%lx",
                 (unsigned long)cause->si_addr);
    if (!process) {
        complain("crash between ranks: %s. A buffer given to MPI may have been freed, or be too "
                 "short",
                 signal);
        return;
    }

    const struct stack *stack = &process->thread.context.stack;
    const char *call = rank_current_call(process);
    if (process_running() && is_overflow(stack, cause, stack_pointer(registers)))
        complain(
            "rank %d crashed: stack overflow. Its stack has %zu KiB; raise that with ulimit -s "
            "or --cfg=contexts/stack-size:KIB",
            process->index, stack->size >> 10);
    else
        complain("rank %d crashed%s%s%s: %s", process->index,
                 on_simulation_thread && !process->thread.borrower ? ""
                                                                   : " in another of its threads",
                 call ? " in " : "", call ? call : "", signal);
}

static void give_up(int number)
{
    (void)number;
    drafts_remove(); /* NOLINT(bugprone-signal-handler): it is async-signal-safe */
    syscall(SYS_exit_group, crash_status); /* NOLINT(bugprone-signal-handler): _exit() is ours */
}

static void on_crash(int number, siginfo_t *cause, void *registers)
{
    if (signals_mend_fault(cause, registers))
        return;
    if (REAL(getpid)() != job_pid) {
        REAL(signal)(number, SIG_DFL);
        REAL(raise)(number);
        return;
    }
    if (crash_status)
        give_up(number);
    crash_status = SIGNALLED_STATUS + number;
    REAL(signal)(SIGALRM, give_up);
    REAL(alarm)(MOST_SECONDS_TO_REPORT);

    /* No stand-in may switch ranks from here on. */
    if (process_current)
        process_current->in_program = false;
    say_what_happened(cause, registers);
    backtrace_print_interrupted(registers);
    stop(crash_status);
}

void crashes_watch(void)
{
    stack_t stack = {.ss_sp = reserve_zeroed(1, HANDLER_STACK_SIZE), .ss_size = HANDLER_STACK_SIZE};
    struct sigaction action = {.sa_sigaction = on_crash,
                               .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER};

    sigaltstack(&stack, NULL);
    for (size_t i = 0; i < LENGTH_OF(fatal_signals); i++)
        REAL(sigaction)(fatal_signals[i], &action, NULL);
}

/* Where a thread may be held up without holding up others. */
#ifndef ORRERY_PROCESS_SAFE_POINT_H
#define ORRERY_PROCESS_SAFE_POINT_H

#include <stdbool.h>
#include <stdint.h>
#include <ucontext.h>

/* Whether a signal found the thread in code that has no state in common with other processes. */
bool is_in_own_code(const ucontext_t *registers);

/* In libm, which counts as its own code although we call it too. */
bool is_in_mathematics(const ucontext_t *registers);

/* Whether a signal found the thread in the program's own code, or waiting in the kernel. */
bool is_safe_point(const ucontext_t *registers);

/* Where the thread goes on after the handler. */
uintptr_t next_instruction(const ucontext_t *registers);
void set_next_instruction(ucontext_t *registers, uintptr_t address);

struct system_call {
    long number, arguments[3];
};

/* Whether it was waiting in a call that the kernel will make again. Then it gives the call. */
bool is_blocked_in_kernel(const ucontext_t *registers, struct system_call *call);

/* Whether it was waiting in one that has failed with EINTR instead. */
bool was_cut_short_in_kernel(const ucontext_t *registers);

/* A hash of the registers and the innermost frames, which stays the same in a loop that only spins.
 */
uint64_t registers_digest(const ucontext_t *registers, uintptr_t top_of_stack);

#endif

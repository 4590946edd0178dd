/* Where a thread may be held up without holding up others. */
#ifndef ORRERY_PROCESS_SAFE_POINT_H
#define ORRERY_PROCESS_SAFE_POINT_H

#include <stdbool.h>
#include <stdint.h>
#include <ucontext.h>

/* Whether a signal found the thread in code that has no state in common with other processes. */
bool is_in_own_code(const ucontext_t *registers);

/* Whether a signal found the thread in the program's own code, or waiting in the kernel. */
bool is_safe_point(const ucontext_t *registers);

/* A hash of the registers and the innermost frames, which stays the same in a loop that only spins.
 */
uint64_t registers_digest(const ucontext_t *registers, uintptr_t top_of_stack);

#endif

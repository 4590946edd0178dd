/*
 * Saves the registers of one stack and resumes those of another.
 *
 * On x86-64 this is a plain jump, inlined. Unlike _longjmp it makes no call that never returns,
 * so the processor goes on predicting the returns of both sides, which halves a message's cost.
 * Other processors use _setjmp. Defining PORTABLE_CONTEXT_SWITCH tests that way on x86-64.
 */
#ifndef ORRERY_ENGINE_REGISTERS_H
#define ORRERY_ENGINE_REGISTERS_H

#include "base/compiler.h"

#include <stdbool.h>
#include <stdint.h>
#include <ucontext.h>

#if defined(__x86_64__) && !defined(__APX_F__) && !defined(PORTABLE_CONTEXT_SWITCH)

struct registers {
    void *stack_pointer, *frame_pointer, *resume_at;
};

#ifdef __AVX512F__
#define WIDE_VECTOR_REGISTERS                                                                      \
    "xmm16", "xmm17", "xmm18", "xmm19", "xmm20", "xmm21", "xmm22", "xmm23", "xmm24", "xmm25",      \
        "xmm26", "xmm27", "xmm28", "xmm29", "xmm30", "xmm31", "k1", "k2", "k3", "k4", "k5", "k6",  \
        "k7",
#else
#define WIDE_VECTOR_REGISTERS
#endif

/* The compiler saves whatever else is live, since we say that all of it is lost. */
static ALWAYS_INLINE void registers_switch(struct registers *saved, struct registers *resumed)
{
    __asm__ volatile("lea 1f(%%rip), %%rax\n\t"
                     "mov %%rsp, (%0)\n\t"
                     "mov %%rbp, 8(%0)\n\t"
                     "mov %%rax, 16(%0)\n\t"
                     "mov (%1), %%rsp\n\t"
                     "mov 8(%1), %%rbp\n\t"
                     "jmp *16(%1)\n"
                     "1:"
                     : "+D"(saved), "+S"(resumed)
                     :
                     : "rax", "rbx", "rcx", "rdx", "r8", "r9", "r10", "r11", "r12", "r13", "r14",
                       "r15", "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7",
                       "xmm8", "xmm9", "xmm10", "xmm11", "xmm12", "xmm13", "xmm14", "xmm15",
                       WIDE_VECTOR_REGISTERS "st", "st(1)", "st(2)", "st(3)", "st(4)", "st(5)",
                       "st(6)", "st(7)", "cc", "memory");
}

/* Enters a context from makecontext, without setcontext's system call. */
static inline void registers_begin(struct registers *saved, const ucontext_t *made)
{
    struct registers first = {(void *)made->uc_mcontext.gregs[REG_RSP], NULL,
                              (void *)made->uc_mcontext.gregs[REG_RIP]};

    registers_switch(saved, &first);
}

/* The modes of the SSE and x87 units, and all their exceptions but the harmless two, as one word.
 */
static inline uint64_t registers_float_modes(void)
{
    enum {
        DENORMAL_OR_INEXACT = 0x22,
        OTHER_EXCEPTIONS = 0x1d
    };
    uint16_t control = 0;
    uint16_t status = 0;

    __asm__ volatile("fnstcw %0\n\tfnstsw %1" : "=m"(control), "=a"(status));
    return (uint64_t)(status & OTHER_EXCEPTIONS) << 48 | (uint64_t)control << 32 |
           (__builtin_ia32_stmxcsr() & ~DENORMAL_OR_INEXACT);
}

/* Whether two such words differ in the SSE unit alone, which is far quicker to set. */
static inline bool registers_share_x87_modes(uint64_t one, uint64_t other)
{
    return (one ^ other) >> 32 == 0;
}

/* Returns those that it had. */
static inline uint32_t registers_set_sse_modes(uint32_t modes)
{
    uint32_t former = __builtin_ia32_stmxcsr();

    __builtin_ia32_ldmxcsr(modes);
    return former;
}

#else

#include <fenv.h>
#include <setjmp.h>
#include <string.h>

struct registers {
    jmp_buf buffer;
};

/* Defined in context.c, the one file that is exempt from _FORTIFY_SOURCE. */
#define REGISTERS_USE_SETJMP
void registers_switch(struct registers *saved, struct registers *resumed);
void registers_begin(struct registers *saved, ucontext_t *made);

static inline uint64_t registers_float_modes(void)
{
    union {
        femode_t modes;
        uint64_t word;
    } current = {.word = 0};

    fegetmode(&current.modes);
    /* The modes may hold the exceptions too, so to mix them in bit by bit could cancel them. */
    return fetestexcept(FE_ALL_EXCEPT & ~FE_INEXACT) ? ~current.word : current.word;
}

#endif
#endif

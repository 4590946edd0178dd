#include "process/safe_loads.h"

#include "base/compiler.h"

#ifdef __x86_64__
extern __attribute__((visibility("hidden"))) const char safe_load[], safe_loads_end[];

__asm__(".pushsection .text\n"
        ".p2align 6\n"
        ".globl safe_load_lines\n"
        ".hidden safe_load_lines\n"
        ".type safe_load_lines, @function\n"
        "safe_load_lines:\n"
        "  .cfi_startproc\n"
        "  add %rdi, %rsi\n"
        "safe_load:\n"
        "  movzbl (%rdi), %eax\n"
        "  add $64, %rdi\n"
        "  cmp %rsi, %rdi\n"
        "  jb safe_load\n"
        "safe_loads_end:\n"
        "  ret\n"
        "  .cfi_endproc\n"
        ".size safe_load_lines, . - safe_load_lines\n"
        ".popsection");

bool safe_loads_mend(ucontext_t *registers)
{
    greg_t *next = &registers->uc_mcontext.gregs[REG_RIP];

    if (*next != (greg_t)safe_load)
        return false;
    *next = (greg_t)safe_loads_end;
    return true;
}
#else
void safe_load_lines(uintptr_t start, size_t bytes)
{
    prefetch_lines((const void *)start, (bytes + CACHE_LINE - 1) / CACHE_LINE);
}

bool safe_loads_mend(ucontext_t *registers)
{
    (void)registers;
    return false;
}
#endif

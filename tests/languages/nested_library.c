/* A library that runs code on the stack, as nested functions do, already in its constructor. */
#include <stdint.h>

int at_construction;

/* The code returns its argument. */
int through_the_stack(int value)
{
#if defined(__x86_64__)
    volatile uint32_t code = 0xc3f889; /* mov %edi, %eax; ret */
#else
    volatile uint32_t code = 0xd65f03c0; /* ret */
#endif

    __builtin___clear_cache((char *)&code, (char *)(&code + 1));
    return ((int (*)(int))(uintptr_t)&code)(value);
}

__attribute__((constructor)) static void construct(void)
{
    at_construction = through_the_stack(7);
}

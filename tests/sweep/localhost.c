/* Preloaded into Slurm's daemons, which listen on the address of the machine's own name. */
#include <stdio.h>
#include <unistd.h>

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): the C library's own */
int gethostname(char *name, size_t size)
{
    snprintf(name, size, "localhost");
    return 0;
}

/* Runs out of memory on a pretended machine, whose /proc/meminfo is the file ./meminfo. */
#include "expect.h"

#include <dlfcn.h>
#include <stdarg.h>
#include <sys/syscall.h>
#include <unistd.h>

enum {
    MOST_ARGUMENTS = 6
};

long syscall(long number, ...)
{
    long (*real)(long, ...) = (long (*)(long, ...))dlsym(RTLD_NEXT, "syscall");
    long words[MOST_ARGUMENTS];
    va_list arguments;

    va_start(arguments, number);
    for (int i = 0; i < MOST_ARGUMENTS; i++)
        words[i] = va_arg(arguments, long);
    va_end(arguments);
    if (number == SYS_openat && strcmp((const char *)words[1], "/proc/meminfo") == 0)
        words[1] = (long)"meminfo";
    return real(number, words[0], words[1], words[2], words[3], words[4], words[5]);
}

/* The burst never ends, so only a check from inside it can stop the job. */
int main(void)
{
    FILE *file = fopen("shortage.tmp", "w");

    fputs("MemTotal: 100000 kB\nMemAvailable: 100 kB\n", file);
    fclose(file);
    rename("shortage.tmp", "meminfo");
    for (volatile int is_filling = 1; is_filling;)
        continue;
}

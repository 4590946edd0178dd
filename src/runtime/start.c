/* How our library takes over an ordinary executable. */
#include "base/compiler.h"
#include "process/image/real.h"
#include "process/life.h"
#include "process/threads/pthreads.h"
#include "runtime/job.h"
#include "settings/settings.h"

int __libc_start_main(main_function *main, int argc, char **argv, main_function *init,
                      void (*fini)(void), void (*loader_fini)(void), void *stack_end);

/* With -z initfirst this is the first constructor of all, before even the C library's. */
__attribute__((constructor)) static void boot(void)
{
    pthreads_note_main_thread();
    processes_boot();
}

static int run_no_constructors(int argc, char **argv, char **environment)
{
    (void)argc, (void)argv, (void)environment;
    return 0;
}

static int simulate(int argc, char **argv, char **environment)
{
    settings_import(environment);
    job_run(image_here(), argc, argv);
}

/* Each rank runs the program's constructors and destructors, so the C library must run none. */
EXPORTED int __libc_start_main(main_function *main, int argc, char **argv, main_function *init,
                               void (*fini)(void), void (*loader_fini)(void), void *stack_end)
{
    (void)init, (void)fini, (void)loader_fini;
    image_here()->main = main;
    return REAL(__libc_start_main)(simulate, argc, argv, run_no_constructors, NULL, NULL,
                                   stack_end);
}

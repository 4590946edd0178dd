/* How our library takes over an ordinary executable. */
#include "base/compiler.h"
#include "process/image/constructors.h"
#include "process/image/real.h"
#include "process/life.h"
#include "process/programs/description.h"
#include "process/threads/pthreads.h"
#include "runtime/job.h"
#include "settings/settings.h"

int __libc_start_main(main_function *main, int argc, char **argv, main_function *init,
                      void (*fini)(void), void (*loader_fini)(void), void *stack_end);

/* Not so in a program that has us only through a library, and is started without smpirun. */
static bool will_take_over(const struct objects *objects)
{
    const char *name = "__libc_start_main";

    return object_mentions(objects_program(objects), name) &&
           objects_first_to_define(objects, name) == objects->ours;
}

/* With -z initfirst this is the first constructor of all, before even the C library's. */
static void boot(int argc, char **argv, char **environment)
{
    (void)argc;
    pthreads_note_main_thread();
    objects_first_environment = environment;
    processes_boot();
    description_give_if_asked(argv, environment);
    if (will_take_over(&image_first()->objects))
        objects_defer_constructors(&image_first()->objects);
}

/* Link-time optimisation would merge a constructor with others, and drop its arguments. */
__attribute__((section(".init_array"), used)) static __typeof__(boot) *const booter = boot;

static int run_no_constructors(int argc, char **argv, char **environment)
{
    (void)argc, (void)argv, (void)environment;
    return 0;
}

static int simulate(int argc, char **argv, char **environment)
{
    static struct later_programs later;

    objects_end_deferral(&image_first()->objects);
    settings_import(environment);
    later = programs_import(environment);
    job_run(argc, argv, &later);
}

/* Each rank runs the program's constructors and destructors, so the C library must run none. */
EXPORTED int __libc_start_main(main_function *main, int argc, char **argv, main_function *init,
                               void (*fini)(void), void (*loader_fini)(void), void *stack_end)
{
    (void)init, (void)fini, (void)loader_fini;
    image_first()->main = main;
    return REAL(__libc_start_main)(simulate, argc, argv, run_no_constructors, NULL, NULL,
                                   stack_end);
}

/* The flags of Orrery itself, and of SimGrid's smpirun. */
#include "commands/launcher/flags.h"

#include "base/memory.h"
#include "mpi/coll/select/names.h"
#include "settings/settings.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NO_EFFECT "SimGrid's; has no effect"

enum {
    HELP_COLUMN = 22
};

static void set_list(const struct use *use)
{
    settings_parse(use->value);
}

static void add_to_list(const struct use *use)
{
    char *earlier = duplicate_text(settings_text_of(use->flag->key));

    flag_set_key(use);
    if (*earlier) {
        char *list = format_text("%s,%s", earlier, use->value);
        flag_set(use->request, use->word, use->flag->key, list);
        free(list);
    }
    free(earlier);
}

static void trace_as(const struct use *use)
{
    flag_set(use->request, use->word, "tracing", "yes");
    flag_set(use->request, use->word, "tracing/smpi/format", use->value);
}

static void wrap(const struct use *use)
{
    use->request->wrapper_text = use->value;
    use->request->wrapper.count = 0;
    command_add_words(&use->request->wrapper, duplicate_text(use->value));
}

static void wrap_in_gdb(const struct use *use)
{
    struct command *wrapper = &use->request->wrapper;

    use->request->wrapper_text = NULL;
    wrapper->count = 0;
    command_add(wrapper, "gdb");
    command_add(wrapper, format_text("--command=%s/orrery.gdb",
                                     installed_folder(DATADIR_FROM_BINDIR "/orrery")));
    command_add(wrapper, "--args");
}

static void print_flags(const char *title, const struct flag *table)
{
    printf("\n%s\n", title);
    for (const struct flag *flag = table; flag->names; flag++) {
        int width = 1;

        if (!flag->help)
            continue;
        putchar(' ');
        for (const char *letter = flag->names; *letter; letter++)
            width += printf(letter == flag->names ? " %c" : *letter == ' ' ? ",%c" : "%c", *letter);
        if (flag->argument)
            width += printf("%c%s", flag->act == set_list ? '=' : ' ', flag->argument);
        /* A long form has a line to itself. */
        if (width >= HELP_COLUMN)
            putchar('\n');
        printf("%*s%s\n", HELP_COLUMN - (width < HELP_COLUMN ? width : 0), "", flag->help);
    }
}

static void show_help(const struct use *use)
{
    (void)use;
    puts("Usage: smpirun [OPTIONS] PROGRAM [ARGUMENTS] [: [OPTIONS] PROGRAM [ARGUMENTS]]...\n"
         "Runs an MPI program on a simulated machine, and predicts how long it takes there.");
    print_flags("Options:", own_flags);
    print_flags("As for mpiexec and mpirun:", mpirun_flags);
    print_flags("As for srun:", slurm_flags);
    puts("\nA flag may start with one dash or two. See smpirun(1) for more.");
    finish_printing();
}

static void show_keys(const struct use *use)
{
    (void)use;
    settings_print_help();
    finish_printing();
}

static void show_algorithms(const struct use *use)
{
    (void)use;
    coll_print_names();
    finish_printing();
}

static void show_version(const struct use *use)
{
    (void)use;
    puts(PACKAGE_NAME " version " PACKAGE_VERSION);
    finish_printing();
}

/* clang-format off */
const struct flag own_flags[] = {
    {"-np -n", LIKE_MPIRUN, "N", flag_set_count, "smpi/np",
     .help = "number of ranks (default: one for each slot)"},
    {"-platform", LIKE_MPIRUN, "FILE", flag_set_key, "orrery/platform",
     .help = "XML file, or a name from 'orrery platform list'"},
    {"-hostfile -machinefile -f", LIKE_MPIRUN, "FILE", flag_set_hostfile,
     .help = "hosts to run on, as HOST, HOST:COUNT or HOST slots=COUNT"},
    {"-map", LIKE_MPIRUN, NULL, flag_set_key, "smpi/map", "yes",
     .help = "print the host of each rank"},
    {"-prepend-rank -l", LIKE_MPIRUN, NULL, flag_set_key, "orrery/prepend-rank", "yes",
     .help = "start each line of output with its rank"},
    {"--cfg", LIKE_MPIRUN | AS_SRUN, "KEY:VALUE", set_list,
     .help = "change a setting; --cfg=... may also follow PROGRAM"},
    {"-bandwidth", LIKE_MPIRUN, "B", flag_set_key, "orrery/bandwidth",
     .help = "of the default machine's links, such as 10Gbps"},
    {"-latency", LIKE_MPIRUN, "T", flag_set_key, "orrery/latency",
     .help = "of the default machine's links, such as 5us"},
    {"-no-privatize", LIKE_MPIRUN, NULL, flag_set_key, "smpi/privatization", "no",
     .help = "let the ranks share their global variables"},
    {"-steps", LIKE_MPIRUN, "WHERE:N", flag_set_key, "orrery/steps",
     .help = "run a few steps, and predict N; each starts at a FUNCTION or FILE:LINE"},
    {"-sample", LIKE_MPIRUN, "NAME,...", add_to_list, "orrery/sample",
     .help = "skip most calls of these functions, or of blas, and charge their cost"},
    {"-speedup", LIKE_MPIRUN, "NAME:FACTOR", add_to_list, "orrery/speedup",
     .help = "divide the time that the function computes"},
    {"-sample-save", LIKE_MPIRUN, "FILE", flag_set_key, "orrery/sample-save",
     .help = "write the costs of the sampled functions"},
    {"-sample-file", LIKE_MPIRUN, "FILE", flag_set_key, "orrery/sample-file",
     .help = "sample and fold as FILE says, at the costs that it holds"},
    {"-check", LIKE_MPIRUN, NULL, flag_set_key, "orrery/check", "yes",
     .help = "look for errors that a real MPI hides"},
    {"-analyze", LIKE_MPIRUN, NULL, flag_set_key, "orrery/analyze", "yes",
     .help = "print where the time goes, and what was leaked"},
    {"-report", LIKE_MPIRUN, "FILE", flag_set_key, "orrery/report",
     .help = "explain the run, in FILE.html or FILE.json"},
    {"-trace", LIKE_MPIRUN, NULL, flag_set_key, "tracing", "yes", .help = "write a Paje trace"},
    {"-trace-format", LIKE_MPIRUN, "NAME", trace_as,
     .help = "write a trace as paje, paraver, otf2, perfetto or ti"},
    {"-trace-ti", LIKE_MPIRUN, NULL, trace_as, .value = "TI",
     .help = "write a time-independent trace"},
    {"-trace-file", LIKE_MPIRUN, "FILE", flag_set_key, "tracing/filename",
     .help = "name of the trace"},
    {"-trace-comment", LIKE_MPIRUN, "TEXT", flag_set_key, "tracing/comment",
     .help = "text for the head of the trace"},
    {"-trace-comment-file", LIKE_MPIRUN, "FILE", flag_set_key, "tracing/comment-file",
     .help = "the same, from a file"},
    {"-trace-grouped", LIKE_MPIRUN, NULL, flag_set_key, "tracing/smpi/group", "yes",
     .help = "in a Paje trace, put ranks inside their hosts"},
    {"-trace-resource", LIKE_MPIRUN, NULL, flag_set_key, "tracing/uncategorized", "yes",
     .help = "in a Paje trace, add the use of hosts and links"},
    {"-replay", LIKE_MPIRUN, "FILE", flag_set_key, "smpi/replay",
     .help = "run a time-independent trace, in place of PROGRAM"},
    {"-wrapper", LIKE_MPIRUN | AS_SRUN, "COMMAND", wrap,
     .help = "run under a tool, such as valgrind or 'perf record'"},
    {"-gdb", LIKE_MPIRUN, NULL, wrap_in_gdb,
     .help = "run under gdb, with the commands 'ranks' and 'rank N'"},
    {"-lldb", LIKE_MPIRUN, NULL, wrap, .value = "lldb --", .help = "run under lldb"},
    {"-vgdb", LIKE_MPIRUN, NULL, wrap, .value = "valgrind --vgdb=yes --vgdb-error=0",
     .help = "run under valgrind, waiting for gdb"},
    {"-help -h", LIKE_MPIRUN | AS_SRUN, NULL, show_help, .help = "print this"},
    {"-help-cfg", LIKE_MPIRUN, NULL, show_keys, .help = "list the settings"},
    {"-help-coll", LIKE_MPIRUN, NULL, show_algorithms,
     .help = "list the algorithms of collectives"},
    {"-version -v", AS_SMPIRUN, NULL, show_version, .help = "print the version"},
    {"-git-version", LIKE_MPIRUN, NULL, show_version, .help = "the same"},
    {"--version -V -info", LIKE_MPIRUN | AS_SRUN, NULL, .act = show_version},
    {"-log", LIKE_MPIRUN, "SPEC", .help = NO_EFFECT},
    {"-tmpdir", LIKE_MPIRUN, "FOLDER", .help = NO_EFFECT},
    {"-keep-temps", LIKE_MPIRUN, NULL, .help = NO_EFFECT},
    {"-quiet", LIKE_MPIRUN, NULL, .help = NO_EFFECT},
    {"-foreground", LIKE_MPIRUN, NULL, .help = NO_EFFECT},
    {0},
};
/* clang-format on */

#include "commands/smpicc/compiler_wrapper.h"

#include "commands/common/command.h"

#include "base/memory.h"
#include "base/message.h"
#include "base/text.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum part {
    PART_COMPILER = 1 << 0, /* and the user's arguments */
    PART_COMPILE_FLAGS = 1 << 1,
    PART_LINK_FLAGS = 1 << 2,
    PART_INCLUDE_FOLDERS = 1 << 3,
    PART_LIBRARY_FOLDER = 1 << 4,
    PART_LIBRARY = 1 << 5,
    WHOLE_COMMAND = PART_COMPILER | PART_COMPILE_FLAGS | PART_LINK_FLAGS
};

/* MPICH's queries, then Open MPI's. */
static const struct query {
    const char *name;
    unsigned parts;
} queries[] = {
    {"-show", WHOLE_COMMAND},
    {"-compile-info", PART_COMPILER | PART_COMPILE_FLAGS},
    {"-compile_info", PART_COMPILER | PART_COMPILE_FLAGS},
    {"-link-info", WHOLE_COMMAND},
    {"-link_info", WHOLE_COMMAND},
    {"-show-compile-info", PART_COMPILE_FLAGS},
    {"-show-link-info", PART_LINK_FLAGS},
    {"-showme", WHOLE_COMMAND},
    {"-showme:command", PART_COMPILER},
    {"-showme:compile", PART_COMPILE_FLAGS},
    {"-showme:link", PART_LINK_FLAGS},
    {"-showme:incdirs", PART_INCLUDE_FOLDERS},
    {"-showme:libdirs", PART_LIBRARY_FOLDER},
    {"-showme:libs", PART_LIBRARY},
};

static struct {
    const struct language *language;
    struct command compiler, arguments;
    const struct query *query;
    bool has_input, stops_before_linking, is_static;
} request;

static bool is_among(const char *word, const char *const *words)
{
    while (*words && strcmp(word, *words) != 0)
        words++;
    return *words;
}

#define IS_ONE_OF(word, ...) is_among(word, (const char *const[]){__VA_ARGS__, NULL})

static void print_version(void)
{
    printf("%s for " PACKAGE_NAME " version " PACKAGE_VERSION "\n", request.language->command);
}

static void print_help(void)
{
    const struct language *language = request.language;

    printf("Usage: %s [COMPILER ARGUMENTS]\n"
           "Compiles and links an MPI program for " PACKAGE_NAME ". Run it with smpirun.\n"
           "\n"
           "  -show              print the compiler's command line, and run nothing\n"
           "  -compile-info      the same, for compiling alone\n"
           "  -link-info         the same, for linking\n"
           "  -showme:WHAT       print only compile, link, incdirs, libdirs, libs or command\n"
           "  %-18s use this compiler (default: $%s, or %s)\n"
           "  -version           print " PACKAGE_NAME "'s version\n"
           "  -compiler-version  print the compiler's version\n"
           "\n"
           "Every other argument goes to the compiler.\n",
           language->command, format_text("%sCOMPILER", language->option), language->variable,
           language->default_compiler);
}

/* False when the word is for the compiler. */
static bool take_own_option(char *word)
{
    const char *name = text_after(word, "--show") ? word + 1 : word;

    for (size_t i = 0; i < LENGTH_OF(queries); i++) {
        if (strcmp(name, queries[i].name) == 0) {
            request.query = &queries[i];
            return true;
        }
    }
    if (IS_ONE_OF(name, "-version", "-git-version", "--git-version", "-showme:version")) {
        print_version();
        finish_printing();
    }
    if (IS_ONE_OF(name, "-help", "--help")) {
        print_help();
        finish_printing();
    }
    if (text_after(name, request.language->option)) {
        request.compiler.count = 0;
        command_add_words(&request.compiler, word + strlen(request.language->option));
        return true;
    }
    if (IS_ONE_OF(name, "-compiler-version", "--compiler-version")) {
        command_add(&request.arguments, "--version");
        return true;
    }
    /* Call sites come from the debugging information. */
    return strcmp(name, "-trace-call-location") == 0;
}

static void read_arguments(char **words)
{
    for (; *words; words++) {
        const char *word = *words;
        if (take_own_option(*words))
            continue;
        command_add(&request.arguments, word);
        if (words[1] && IS_ONE_OF(word, "-o", "-x", "-Xlinker", "-Xassembler", "-Xpreprocessor"))
            command_add(&request.arguments, *++words);
        request.has_input |=
            word[0] != '-' || !word[1] || text_after(word, "-l") || text_after(word, "-Wl,");
        request.stops_before_linking |=
            IS_ONE_OF(word, "-c", "-E", "-S", "-M", "-MM", "-r", "-fsyntax-only");
        request.is_static |= IS_ONE_OF(word, "-static", "--static", "-static-pie");
    }
}

static void add_include_folders(struct command *command, const char *flag)
{
    const char *folder = installed_folder(INCLUDEDIR_FROM_BINDIR "/orrery");

    command_add(command, format_text("%s%s/smpi", flag, folder));
    /* Without this one, <smpi/smpi.h> would be SimGrid's. */
    command_add(command, format_text("%s%s", flag, folder));
}

static void add_link_flags(struct command *command)
{
    const char *folder = installed_folder(LIBDIR_FROM_BINDIR);

    command_add(command, format_text("-L%s", folder));
    if (strpbrk(folder, ", ")) {
        command_add(command, "-Xlinker");
        command_add(command, "-rpath");
        command_add(command, "-Xlinker");
        command_add(command, folder);
    } else {
        command_add(command, format_text("-Wl,-rpath,%s", folder));
    }
    if (request.language->library)
        command_add(command, format_text("-l%s", request.language->library));
    /* The library starts the ranks, so it is needed even where no symbol says so. */
    command_add(command, "-Wl,--push-state,--no-as-needed");
    command_add(command, "-lorrery");
    command_add(command, "-Wl,--pop-state");
}

static struct command assemble(unsigned parts)
{
    struct command command = {0};

    if (parts & PART_COMPILER)
        command_append(&command, &request.compiler);
    if (parts & PART_COMPILE_FLAGS) {
        add_include_folders(&command, "-I");
        /* A large frame must not step over the guard page into another rank's stack. */
        command_add(&command, "-fstack-clash-protection");
        /* Reports give source lines. This changes no code, and the user's own -g comes later. */
        command_add(&command, "-g1");
        for (const char *const *flag = request.language->flags; flag && *flag; flag++)
            command_add(&command, *flag);
    }
    if (parts & PART_COMPILER)
        command_append(&command, &request.arguments);
    if (parts & PART_LINK_FLAGS)
        add_link_flags(&command);
    if (parts & PART_INCLUDE_FOLDERS)
        add_include_folders(&command, "");
    if (parts & PART_LIBRARY_FOLDER)
        command_add(&command, installed_folder(LIBDIR_FROM_BINDIR));
    if ((parts & PART_LIBRARY) && request.language->library)
        command_add(&command, request.language->library);
    if (parts & PART_LIBRARY)
        command_add(&command, "orrery");
    return command;
}

void compiler_wrapper_run(const struct language *language, int argc, char **argv)
{
    const char *chosen = getenv(language->variable);

    request.language = language;
    command_add_words(&request.compiler,
                      duplicate_text(chosen && *chosen ? chosen : language->default_compiler));
    /* In case it names this very command. */
    unsetenv(language->variable);
    read_arguments(argv + 1);
    if (request.compiler.count == 0)
        die("the compiler's name is empty");

    unsigned parts = request.query ? request.query->parts : WHOLE_COMMAND;
    if (parts == WHOLE_COMMAND &&
        (request.stops_before_linking || (!request.has_input && !request.query)))
        parts &= ~PART_LINK_FLAGS;
    if (request.is_static && (parts & PART_LINK_FLAGS))
        die("-static is not supported: " PACKAGE_NAME " is a shared library");

    struct command command = assemble(parts);
    if (request.query) {
        command_print(&command);
        finish_printing();
    }
    if (argc == 2 && strcmp(argv[1], "-v") == 0) {
        print_version();
        fflush(stdout);
    }
    command_become(&command, command.words[0]);
}

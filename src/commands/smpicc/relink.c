#include "commands/smpicc/relink.h"

#include "base/memory.h"
#include "base/message.h"
#include "base/text.h"
#include "base/units.h"
#include "commands/common/link_record.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    LARGEST_PADDING = 4096,
    PADDING_GRAIN = 16
};

static struct {
    struct command arguments; /* from the wrapper's name on, less our options */
    const char *program;      /* of -relink */
    const char *shuffle;      /* the whole option */
    unsigned short dice[3];
    bool records;
} request;

/* `list` has a space on each side of each entry. Letter case matters. */
static bool is_listed(const char *word, const char *list)
{
    char *spaced = format_text(" %s ", word);
    bool is_found = strstr(list, spaced);

    free(spaced);
    return is_found;
}

static bool takes_next_word(const char *word)
{
    return is_listed(word, " -o -x -I -L -D -U -l -T -u -z -MF -MT -MQ -include -imacros -isystem "
                           "-Xlinker -Xassembler -Xpreprocessor ");
}

static bool has_extension(const char *word, const char *extensions)
{
    const char *dot = strrchr(word, '.');

    return word[0] != '-' && dot && is_listed(dot, extensions);
}

/* Fortran sources are not: a module must be compiled before its users. */
static bool is_movable(const char *word)
{
    return has_extension(word, " .o .c .cc .cpp .cxx .C ");
}

static bool is_input(const char *word)
{
    return is_movable(word) || has_extension(word, " .a .f .F .f90 .F90 .f03 .F03 .f08 .F08 ");
}

/* Libraries and the linker's switches act on the inputs to one side of them. */
static bool is_fence(const char *word)
{
    return has_extension(word, " .a .so ") || text_after(word, "-l") || text_after(word, "-Wl,") ||
           text_after(word, "-x") || text_after(word, "-Xlinker") || word[0] == '@';
}

/* A build gives the same flags to all its steps, and ours matter to only one. */
static bool links_a_program(const struct command *link)
{
    bool has_input = false;

    for (size_t i = 1; i < link->count; i += 1 + takes_next_word(link->words[i])) {
        const char *word = link->words[i];
        if (is_listed(word, " -c -E -S -M -MM -r -fsyntax-only -shared -show -showme "))
            return false;
        has_input |= is_input(word) || word[0] == '@';
    }
    return has_input;
}

static size_t roll_below(size_t limit)
{
    return (size_t)(erand48(request.dice) * (double)limit);
}

static void shuffle_inputs(struct command *link)
{
    size_t *places = allocate(link->count, sizeof *places);
    size_t count = 0;

    for (size_t i = 1; i < link->count; i += 1 + takes_next_word(link->words[i])) {
        char *word = link->words[i];
        if (is_fence(word)) {
            count = 0;
        } else if (is_movable(word)) {
            places[count++] = i;
            size_t other = places[roll_below(count)];
            link->words[i] = link->words[other];
            link->words[other] = word;
        }
    }
    free(places);
}

/* This moves even a program of one file. The linker puts .text.unlikely before all other code. */
static void write_padding(FILE *assembly)
{
    static const char *const sections[] = {".text.unlikely,\"ax\",%progbits", ".rodata", ".data",
                                           ".bss"};

    for (size_t i = 0; i < LENGTH_OF(sections); i++)
        fprintf(assembly, ".section %s\n.skip %zu\n", sections[i],
                PADDING_GRAIN * (1 + roll_below(LARGEST_PADDING / PADDING_GRAIN)));
}

static char *working_folder(void)
{
    char *folder = getcwd(NULL, 0);

    if (!folder)
        die("cannot tell the working directory: %s", strerror(errno));
    return folder;
}

static void write_record(FILE *assembly, const struct language *language)
{
    const char *compiler = getenv(language->variable);
    struct link_record record = {.folder = working_folder()};

    command_add(&record.command, language->command);
    if (compiler && *compiler)
        command_add(&record.command, format_text("%s%s", language->option, compiler));
    for (size_t i = 1; i < request.arguments.count; i++)
        command_add(&record.command, request.arguments.words[i]);
    link_record_write(assembly, &record);
}

/* Returns the path of a file that lasts as long as the compiler, which takes this process over. */
static char *make_assembly(const struct language *language)
{
    int descriptor = memfd_create("orrery", 0);
    FILE *assembly = descriptor < 0 ? NULL : fdopen(descriptor, "w");

    if (!assembly)
        die("cannot make a temporary file: %s", strerror(errno));
    fputs(".section .note.GNU-stack,\"\",%progbits\n", assembly);
    if (request.shuffle)
        write_padding(assembly);
    if (request.records)
        write_record(assembly, language);
    if (fflush(assembly) != 0)
        die("cannot write a temporary file: %s", strerror(errno));
    return format_text("/proc/%d/fd/%d", (int)getpid(), descriptor);
}

static struct command rearranged_link(const struct language *language)
{
    struct command link = {0};

    command_add(&link, language->command);
    command_add(&link, "-xassembler");
    command_add(&link, make_assembly(language));
    command_add(&link, "-xnone");
    for (size_t i = 1; i < request.arguments.count; i++)
        command_add(&link, request.arguments.words[i]);
    if (request.shuffle)
        shuffle_inputs(&link);
    return link;
}

static void check_unchanged(const char *input, const struct timespec *linked)
{
    struct stat status;

    if (stat(input, &status) != 0)
        die("cannot link %s again: %s: %s", request.program, input, strerror(errno));
    if (status.st_mtim.tv_sec != linked->tv_sec ? status.st_mtim.tv_sec > linked->tv_sec
                                                : status.st_mtim.tv_nsec > linked->tv_nsec)
        die("%s has changed since %s was linked: build the program again", input, request.program);
}

/* The recorded command, with another output. */
static struct command repeated_link(const struct command *recorded, const struct timespec *linked,
                                    const char *output)
{
    struct command link = {0};

    command_add(&link, recorded->words[0]);
    command_add(&link, "-relinkable");
    if (request.shuffle)
        command_add(&link, request.shuffle);
    for (size_t i = 1; i < recorded->count; i++) {
        const char *word = recorded->words[i];
        bool has_value = takes_next_word(word) && i + 1 < recorded->count;
        if (is_input(word))
            check_unchanged(word, linked);
        if (!text_after(word, "-o")) {
            command_add(&link, word);
            if (has_value)
                command_add(&link, recorded->words[i + 1]);
        }
        i += has_value;
    }
    command_add(&link, "-o");
    command_add(&link, output);
    return link;
}

static _Noreturn void link_again(void)
{
    struct link_record record;
    struct stat status;

    if (request.arguments.count != 3 || strcmp(request.arguments.words[1], "-o") != 0)
        die("-relink takes -o FILE and -shuffle=SEED, and nothing else");
    if (stat(request.program, &status) != 0)
        die("cannot read %s: %s", request.program, strerror(errno));
    if (!link_record_read(request.program, &record) ||
        !is_listed(record.command.words[0], " smpicc smpicxx smpif90 smpiff "))
        die("%s is not a program that was linked with -relinkable", request.program);

    const char *output = request.arguments.words[2];
    if (output[0] != '/')
        output = format_text("%s/%s", working_folder(), output);
    if (chdir(record.folder) != 0)
        die("%s was linked in %s: %s", request.program, record.folder, strerror(errno));
    struct command link = repeated_link(&record.command, &status.st_mtim, output);
    command_become(&link, format_text("%s/%s", installed_folder("."), link.words[0]));
}

static void seed_dice(const char *text)
{
    uint32_t seed;

    if (!units_parse_count(text, UINT32_MAX, &seed))
        die("-shuffle needs a whole number below 2^32, not '%s'", text);
    /* The low bits of the state, where neighbouring seeds part soonest. */
    memcpy(request.dice, &seed, sizeof seed);
    erand48(request.dice);
}

static void read_arguments(int argc, char **argv)
{
    for (int i = 0; i < argc; i++) {
        const char *word = argv[i];
        if (text_after(word, "-shuffle=")) {
            request.shuffle = word;
            seed_dice(text_after(word, "-shuffle="));
        } else if (text_after(word, "-relink=")) {
            request.program = text_after(word, "-relink=");
        } else if (strcmp(word, "-relinkable") == 0) {
            request.records = true;
        } else {
            command_add(&request.arguments, word);
        }
    }
}

void relink_run_wrapper(const struct language *language, int argc, char **argv)
{
    read_arguments(argc, argv);
    if (request.program)
        link_again();
    if ((request.records || request.shuffle) && links_a_program(&request.arguments))
        request.arguments = rearranged_link(language);

    int count = (int)request.arguments.count;
    command_add(&request.arguments, NULL);
    compiler_wrapper_run(language, count, request.arguments.words);
}

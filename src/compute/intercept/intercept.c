#include "compute/intercept/intercept.h"

#include "base/map.h"
#include "base/memory.h"
#include "base/message.h"
#include "base/text.h"
#include "compute/intercept/calls.h"
#include "compute/intercept/patch.h"
#include "compute/intercept/replicas.h"

#include <stdlib.h>

static const char HOW_NOT_TO_INLINE[] =
    "Name a function that calls it, or compile with -fno-inline (which may slow the program), or "
    "mark it __attribute__((noinline))";

struct find {
    struct function_symbol symbol;
    struct interception *function;
};

struct finds {
    struct find *items;
    size_t count, capacity;
};

static struct watch *watches;
static bool has_started;

void intercept_watch(struct watch *watch)
{
    const char *at = strchr(watch->name, '@');
    char *name = format_text("%.*s", (int)strcspn(watch->name, "@"), watch->name);
    struct watch **end = &watches;

    if (!*text_trim(name))
        die("%s: a function's name is empty", watch->option);
    watch->wanted = wanted_name_of(name);
    watch->library = at ? at + 1 : NULL;
    free(name);
    while (*end)
        end = &(*end)->next;
    *end = watch;
}

static bool looks_in(const struct watch *watch, const struct module *file)
{
    return file->contents && (!watch->library || text_after(file->object.name, watch->library));
}

static enum name_match match_of(const struct watch *watch, const char *symbol)
{
    if (watch->wants && watch->wants(watch, symbol))
        return MATCH_WHOLE;
    return symbol_match(symbol, &watch->wanted);
}

/* A function may have several symbols. */
static void add_find(struct finds *finds, size_t first, const struct function_symbol *symbol)
{
    for (size_t i = first; i < finds->count; i++)
        if (finds->items[i].symbol.code.start == symbol->code.start)
            return;
    finds->items = make_room(finds->items, finds->count, &finds->capacity, sizeof *finds->items);
    finds->items[finds->count++] = (struct find){.symbol = *symbol};
}

/* Adds only those that match best, so that "solve" is not also some library's Matrix::solve. */
static enum name_match add_matches(struct finds *finds, const struct watch *watch,
                                   const struct symbol_files *files)
{
    enum name_match best = MATCH_PART;
    size_t first = finds->count;

    for (const struct module *file = files->items; file < files->items + files->count; file++) {
        struct function_symbol symbol;

        for (int at = 0; looks_in(watch, file) && symbol_file_next(file, &at, &symbol);) {
            enum name_match match = match_of(watch, symbol.name);

            if (match > best) {
                best = match;
                finds->count = first;
            }
            if (match == best)
                add_find(finds, first, &symbol);
        }
    }
    return best;
}

static void refuse_if_inlined(const struct watch *watch, const struct module *file,
                              enum name_match least)
{
    char *inliner = symbol_file_find_inliner(file, &watch->wanted, least);

    if (inliner)
        die("%s %s: the compiler has inlined it into %s, so it has no calls there to intercept. %s",
            watch->option, watch->name, inliner, HOW_NOT_TO_INLINE);
}

static void find_in(struct finds *finds, struct watch *watch, const struct symbol_files *files)
{
    size_t first = finds->count;
    enum name_match best = add_matches(finds, watch, files);

    for (size_t i = first; i < finds->count; i++) {
        struct find *find = &finds->items[i];
        struct interception function = {.watch = watch, .name = symbol_readable(find->symbol.name)};

        if (i == first || find[-1].symbol.file != find->symbol.file)
            refuse_if_inlined(watch, find->symbol.file, best);
        watch->found_count++;
        if (!watch->found || watch->found(&function, &find->symbol))
            find->function = duplicate(&function, 1, sizeof function);
        else
            free(function.name);
    }
}

static void divert(const struct find *find)
{
    static struct map patches;
    const struct function_symbol *symbol = &find->symbol;
    const struct watch *watch = find->function->watch;
    void **slot = map_slot(&patches, &symbol->code.start, sizeof symbol->code.start);
    struct patched_function *patched = *slot;

    if (!patched) {
        patched = *slot = allocate_zeroed(1, sizeof *patched);
        patch_function(&patched->patch, &symbol->file->object, symbol->code, patched);
        replicas_note(patched, symbol->code);
    }
    if (!patched->patch.original)
        die("%s %s: the first instructions of %s cannot be moved. Compile it with "
            "-fpatchable-function-entry=5, or name a function that calls it",
            watch->option, watch->name, find->function->name);

    struct interception **end = &patched->interceptions;
    while (*end)
        end = &(*end)->next;
    *end = find->function;
    find->function->patched = patched;
}

void intercept_release(struct interception *function)
{
    if (function->patched->interceptions == function && !function->next)
        patch_undo(&function->patched->patch);
}

static void intercept_in(const struct symbol_files *files)
{
    struct finds finds = {0};

    for (struct watch *watch = watches; watch; watch = watch->next)
        if (watch->wants || watch->found_count == 0)
            find_in(&finds, watch, files);
    for (size_t i = 0; i < finds.count; i++)
        if (finds.items[i].function)
            divert(&finds.items[i]);
    free(finds.items);
}

/* Among the program's own functions. Free it. */
static char *nearest_name(const struct watch *watch, const struct module *program)
{
    struct suggestion suggestion = {.word = watch->wanted.text};
    struct function_symbol symbol;
    char *nearest = NULL;

    for (int at = 0; symbol_file_next(program, &at, &symbol);) {
        char *name = symbol_readable(symbol.name);

        suggestion_offer(&suggestion, name);
        if (suggestion.nearest == name) {
            free(nearest);
            nearest = name;
        } else {
            free(name);
        }
    }
    return nearest;
}

static _Noreturn void refuse_missing(const struct watch *watch, const struct module *program)
{
    char *nearest = watch->wants ? NULL : nearest_name(watch, program);

    complain("%s %s: the program and its libraries have no such function", watch->option,
             watch->name);
    if (nearest)
        say("  Did you mean %s?", nearest);
    if (watch->wants)
        say("  It has no BLAS or LAPACK routine of that kind, or was linked with them and "
            "stripped");
    else if (symbol_file_is_stripped(program))
        say("  The program is stripped, so only what it and its libraries export has a name. "
            "Install its debug symbols, or link it without -s");
    else
        say("  -analyze lists the costly functions. Those of the C library cannot be named");
    say("  If a library that is opened later has it, write %s@LIBRARY", watch->name);
    stop(EXIT_FAILURE);
}

/* An interpreter has few of the functions that it will run. */
static bool opens_libraries(const struct module *program)
{
    return object_mentions(&program->object, "dlopen");
}

static void check_missing(const struct watch *watch, const struct symbol_files *files)
{
    for (size_t i = 0; i < files->count; i++)
        if (looks_in(watch, &files->items[i]))
            refuse_if_inlined(watch, &files->items[i], MATCH_PART);
    if (!watch->library && !opens_libraries(&files->items[0]))
        refuse_missing(watch, &files->items[0]);
}

void intercept_start(void)
{
    if (!watches)
        return;
    if (!instructions_can_be_read() || !calls_start())
        die("%s needs an x86-64 processor, and an Orrery that was built with Zydis",
            watches->option);
    has_started = true;

    struct symbol_files files = symbol_files_open_new();
    intercept_in(&files);
    for (const struct watch *watch = watches; watch; watch = watch->next)
        if (watch->found_count == 0)
            check_missing(watch, &files);
    symbol_files_close(&files);
}

static void intercept_in_new_files(void *unused)
{
    struct symbol_files files = symbol_files_open_new();

    (void)unused;
    intercept_in(&files);
    symbol_files_close(&files);
    replicas_patch(image_here());
}

void intercept_notice_objects(void)
{
    if (has_started)
        context_call_with_room(intercept_in_new_files, NULL);
}

bool intercept_conclude(void)
{
    bool were_found = true;

    for (const struct watch *watch = watches; watch; watch = watch->next) {
        if (watch->found_count == 0)
            complain("%s %s: neither the program nor a library that it opened has such a function",
                     watch->option, watch->name);
        else if (!watch->was_called)
            warn("%s %s: no rank's main thread called it", watch->option, watch->name);
        were_found &= watch->found_count > 0;
    }
    return were_found;
}

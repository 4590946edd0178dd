#include "debug/source.h"

#include "base/map.h"
#include "compute/intercept/names.h"
#include "debug/python.h"
#include "dwarf/module.h"
#include "process/image/addresses.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    LONGEST_DESCRIPTION = 1024
};

/* NULL unless the code there was inlined. */
static const char *inlined_function_at(Dwarf_Die *unit, Dwarf_Addr address)
{
    Dwarf_Die *scopes = NULL;
    const char *name = NULL;
    int count = elfutils.dwarf_getscopes(unit, address, &scopes);

    for (int i = 0; i < count && !name; i++)
        if (elfutils.dwarf_tag(&scopes[i]) == DW_TAG_inlined_subroutine)
            name = elfutils.dwarf_diename(&scopes[i]);
    free(scopes);
    return name;
}

static const char *demangled(const char *symbol)
{
    static struct map names;

    if (!symbol || strncmp(symbol, "_Z", 2) != 0)
        return symbol;

    void **name = map_slot_text(&names, symbol);
    if (!*name)
        *name = symbol_demangled(symbol);
    return *name ? *name : symbol;
}

static struct source_place read_place(uintptr_t address)
{
    struct source_place place = {0};
    const struct module *module = module_at(address);
    Dwarf_Addr bias = 0;

    if (!module)
        return (struct source_place){.offset = address};
    place.file = module->path;
    place.offset = address - module->object.extent.start;

    Dwarf_Die *unit = module_unit_at(module, address, &bias);
    Dwarf_Line *line = unit ? elfutils.dwarf_getsrc_die(unit, address - bias) : NULL;
    const char *file = line ? elfutils.dwarf_linesrc(line, NULL, NULL) : NULL;
    if (file && elfutils.dwarf_lineno(line, &place.line) == 0 && place.line > 0) {
        place.file = file;
        place.function = inlined_function_at(unit, address - bias);
    }
    if (!place.function)
        place.function = demangled(module_symbol_at(module, address));
    return place;
}

/* Each copy of a program would need its own reading of the same file. */
static uintptr_t original_of(uintptr_t address)
{
    return (uintptr_t)address_in_original((const void *)address);
}

struct question {
    uintptr_t address;
    struct source_place *places;
    size_t most, count;
};

static void answer(void *subject)
{
    struct question *question = subject;

    question->places[0] = read_place(question->address);
}

struct source_place source_locate(uintptr_t address)
{
    struct source_place place;

    if (python_locate(address))
        return *python_locate(address);
    elfutils_call_with_room(answer,
                            &(struct question){.address = original_of(address), .places = &place});
    return place;
}

const char *source_describe(uintptr_t address)
{
    static char text[LONGEST_DESCRIPTION];
    struct source_place place = source_locate(address);
    const char *function = place.function ? place.function : "a function";

    if (!place.file)
        snprintf(text, sizeof text, "%#" PRIxPTR, address);
    else if (place.line > 0)
        snprintf(text, sizeof text, "%s at %s:%d", function, place.file, place.line);
    else
        snprintf(text, sizeof text, "%s in %s+%#" PRIxPTR " (not compiled with -g)", function,
                 place.file, place.offset);
    return text;
}

static void move_to_caller(struct source_place *place, Dwarf_Die *unit, Dwarf_Die *copy)
{
    Dwarf_Attribute attribute;
    Dwarf_Files *files = NULL;
    Dwarf_Word file = 0;
    Dwarf_Word line = 0;

    if (elfutils.dwarf_formudata(elfutils.dwarf_attr(copy, DW_AT_call_file, &attribute), &file) !=
            0 ||
        elfutils.dwarf_formudata(elfutils.dwarf_attr(copy, DW_AT_call_line, &attribute), &line) !=
            0 ||
        elfutils.dwarf_getsrcfiles(unit, &files, NULL) != 0 ||
        !elfutils.dwarf_filesrc(files, file, NULL, NULL))
        return;
    place->file = elfutils.dwarf_filesrc(files, file, NULL, NULL);
    place->line = (int)line;
}

static void answer_with_inlined(void *subject)
{
    struct question *question = subject;
    uintptr_t address = question->address;
    struct source_place place = source_locate(address);
    const struct module *module = python_locate(address) ? NULL : module_at(address);
    Dwarf_Addr bias = 0;
    Dwarf_Die *unit = module && place.line > 0 ? module_unit_at(module, address, &bias) : NULL;
    Dwarf_Die *innermost = NULL;
    Dwarf_Die *scopes = NULL;
    int scope_count = unit && elfutils.dwarf_getscopes(unit, address - bias, &innermost) > 0
                          ? elfutils.dwarf_getscopes_die(innermost, &scopes)
                          : 0;

    for (int i = 0; i < scope_count; i++) {
        if (elfutils.dwarf_tag(&scopes[i]) != DW_TAG_inlined_subroutine)
            continue;
        place.function = entry_symbol(&scopes[i]);
        if (question->count + 1 < question->most)
            question->places[question->count++] = place;
        move_to_caller(&place, unit, &scopes[i]);
    }
    if (module)
        place.function = module_symbol_at(module, address);
    question->places[question->count++] = place;
    free(innermost);
    free(scopes);
}

size_t source_locate_inlined(uintptr_t address, struct source_place *places, size_t most)
{
    struct question question = {address, places, most, 0};

    elfutils_call_with_room(answer_with_inlined, &question);
    return question.count;
}

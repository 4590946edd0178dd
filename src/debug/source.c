#include "debug/source.h"

#include "base/map.h"
#include "compute/intercept/names.h"
#include "debug/python.h"
#include "dwarf/inlining.h"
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
    struct inlining inlining;

    inlining_find(&inlining, unit, address);
    return inlining.count > 0 ? elfutils.dwarf_diename(&inlining.copies[inlining.count - 1]) : NULL;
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
    struct inlining inlining = {0};

    if (unit)
        inlining_find(&inlining, unit, address - bias);
    for (size_t i = inlining.count; i-- > 0;) {
        place.function = entry_symbol(&inlining.copies[i]);
        if (question->count + 1 < question->most)
            question->places[question->count++] = place;
        move_to_caller(&place, unit, &inlining.copies[i]);
    }
    if (module)
        place.function = module_symbol_at(module, address);
    question->places[question->count++] = place;
}

size_t source_locate_inlined(uintptr_t address, struct source_place *places, size_t most)
{
    struct question question = {address, places, most, 0};

    elfutils_call_with_room(answer_with_inlined, &question);
    return question.count;
}

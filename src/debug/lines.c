#include "debug/lines.h"

#include "base/text.h"
#include "dwarf/module.h"
#include "process/image/listing.h"

#include <string.h>

struct search {
    const char *file;
    int line;
    bool has_found;
};

bool source_is_file(const char *path, const char *name)
{
    while (text_after(name, "./") || text_after(name, "../"))
        name = strchr(name, '/') + 1;

    /* The compiler may have been given less of the path than the user gives. */
    const char *longer = strlen(path) > strlen(name) ? path : name;
    const char *shorter = longer == path ? name : path;
    const char *tail = longer + strlen(longer) - strlen(shorter);
    return strcmp(tail, shorter) == 0 && (tail == longer || tail[-1] == '/');
}

static bool unit_has_line(Dwarf_Die *unit, const struct search *wanted)
{
    Dwarf_Lines *lines = NULL;
    size_t count = 0;

    if (elfutils.dwarf_getsrclines(unit, &lines, &count) != 0)
        return false;
    for (size_t i = 0; i < count; i++) {
        Dwarf_Line *line = elfutils.dwarf_onesrcline(lines, i);
        const char *file = elfutils.dwarf_linesrc(line, NULL, NULL);
        int number = 0;

        if (elfutils.dwarf_lineno(line, &number) == 0 && number == wanted->line && file &&
            source_is_file(file, wanted->file))
            return true;
    }
    return false;
}

static int stop_at_line(struct dl_phdr_info *elf, size_t size, void *wanted)
{
    const struct module listed = {.object = object_describe(elf)};
    Dwarf_Addr bias = 0;

    (void)size;
    if (!module_is_programs(&listed))
        return 0;

    const struct module *module = module_at(listed.object.extent.start);
    for (Dwarf_Die *unit = NULL; (unit = module_next_unit(module, unit, &bias));)
        if (unit_has_line(unit, wanted))
            return 1;
    return 0;
}

static void search_job(void *subject)
{
    struct search *search = subject;

    search->has_found = listing_of_job(stop_at_line, search);
}

bool source_has_line(const char *file, int line)
{
    struct search search = {file, line, false};

    elfutils_call_with_room(search_job, &search);
    return search.has_found;
}

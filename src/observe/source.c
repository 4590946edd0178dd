#include "observe/source.h"

#include "base/compiler.h"
#include "observe/library.h"

#include <elfutils/libdwfl.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

enum {
    LONGEST_DESCRIPTION = 1024
};

#define LIBDW_FUNCTIONS(X)                                                                         \
    X(dwarf_getsrc_die)                                                                            \
    X(dwarf_haspc)                                                                                 \
    X(dwarf_lineno)                                                                                \
    X(dwarf_linesrc)                                                                               \
    X(dwfl_addrmodule)                                                                             \
    X(dwfl_begin)                                                                                  \
    X(dwfl_linux_proc_find_elf)                                                                    \
    X(dwfl_linux_proc_report)                                                                      \
    X(dwfl_module_addrname)                                                                        \
    X(dwfl_module_info)                                                                            \
    X(dwfl_module_nextcu)                                                                          \
    X(dwfl_report_end)

#define AS_POINTER(name) __typeof__(name) *(name);
#define AS_IMPORT(name) {#name, &dw.name},

static struct {
    LIBDW_FUNCTIONS(AS_POINTER)
} dw;

/* The standard search for separate debug files may go to the network. */
static int find_no_debug_file(Dwfl_Module *module, void **data, const char *name, Dwarf_Addr base,
                              const char *file, const char *link, GElf_Word checksum, char **found)
{
    (void)module, (void)data, (void)name, (void)base;
    (void)file, (void)link, (void)checksum, (void)found;
    return -1;
}

static Dwfl *open_session(void)
{
    static const struct import imports[] = {LIBDW_FUNCTIONS(AS_IMPORT)};
    static Dwfl_Callbacks callbacks = {.find_debuginfo = find_no_debug_file};

    if (!library_load("libdw.so.1", imports, LENGTH_OF(imports)))
        return NULL;
    callbacks.find_elf = dw.dwfl_linux_proc_find_elf;

    Dwfl *session = dw.dwfl_begin(&callbacks);
    if (session) {
        dw.dwfl_linux_proc_report(session, getpid());
        dw.dwfl_report_end(session, NULL, NULL);
    }
    return session;
}

static Dwfl_Module *module_at(uintptr_t address)
{
    static bool has_tried;
    static Dwfl *session;

    if (!has_tried)
        session = open_session();
    has_tried = true;
    return session ? dw.dwfl_addrmodule(session, address) : NULL;
}

/* Unit by unit, as Clang writes no table of their addresses. */
static Dwarf_Line *line_at(Dwfl_Module *module, uintptr_t address)
{
    Dwarf_Addr bias = 0;

    for (Dwarf_Die *unit = NULL; (unit = dw.dwfl_module_nextcu(module, unit, &bias));)
        if (dw.dwarf_haspc(unit, address - bias) > 0)
            return dw.dwarf_getsrc_die(unit, address - bias);
    return NULL;
}

const char *source_describe(uintptr_t address)
{
    static char text[LONGEST_DESCRIPTION];
    Dwfl_Module *module = module_at(address);

    if (!module) {
        snprintf(text, sizeof text, "%#" PRIxPTR, address);
        return text;
    }

    const char *function = dw.dwfl_module_addrname(module, address);
    Dwarf_Line *line = line_at(module, address);
    const char *file = line ? dw.dwarf_linesrc(line, NULL, NULL) : NULL;
    int number = 0;
    if (!function)
        function = "a function";
    if (file && dw.dwarf_lineno(line, &number) == 0) {
        snprintf(text, sizeof text, "%s at %s:%d", function, file, number);
    } else {
        Dwarf_Addr start = 0;
        file = dw.dwfl_module_info(module, NULL, &start, NULL, NULL, NULL, NULL, NULL);
        snprintf(text, sizeof text, "%s in %s+%#" PRIx64 " (not compiled with -g)", function, file,
                 address - start);
    }
    return text;
}

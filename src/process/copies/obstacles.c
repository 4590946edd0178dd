#include "process/copies/obstacles.h"

#include "base/memory.h"
#include "base/text.h"
#include "base/valgrind.h"
#include "process/copies/mirrors.h"
#include "process/image/real.h"
#include "process/image/relocations.h"

#include <stdio.h>
#include <string.h>

/* These are settled before any copy is made. */
static const char CONSTANT_VARIABLES[] =
    "__libc_single_threaded program_invocation_name program_invocation_short_name __progname "
    "__progname_full";

static bool is_traced(void)
{
    FILE *status = REAL(fopen)("/proc/self/status", "re");
    char line[128];
    bool has_tracer = false;

    while (status && fgets(line, sizeof line, status))
        has_tracer |= text_after(line, "TracerPid:") && !text_after(line, "TracerPid:\t0\n");
    if (status)
        REAL(fclose)(status);
    return has_tracer;
}

/* The other MPIs' handles and sentinels are known by their addresses, and hold nothing. */
static bool is_only_an_address(const struct object *library, const char *name)
{
    return text_after(library->name, "liborrery_") && !text_after(name, "MPI_F");
}

/* The first that has a text of its own. */
static char *named_obstacle;

static void check_moved_variable(void *objects, const struct relocation *use)
{
    const struct object_list *all = &((const struct objects *)objects)->all;
    size_t owner = 1;

    while (owner < all->count && !object_defines(all->items[owner], use->name))
        owner++;
    if (named_obstacle || owner == all->count || all->items[owner]->is_private ||
        is_only_an_address(all->items[owner], use->name) ||
        range_holds(object_sealed(use->object), (uintptr_t)use->slot) ||
        text_position(CONSTANT_VARIABLES, use->name) >= 0 || mirrors_cover((uintptr_t)use->slot))
        return;
    named_obstacle =
        format_text("it uses the variable %s of %s", use->name, all->items[owner]->name);
}

/* The library would always call the original, with another rank's globals. */
static void check_import(void *objects, const struct relocation *use)
{
    const ElfW(Sym) *own = object_symbol(objects_program(objects), use->name);

    if (!named_obstacle && own && ELF64_ST_TYPE(own->st_info) == STT_FUNC)
        named_obstacle = format_text("it defines %s for %s", use->name, use->object->name);
}

static const char *obstacle_in(struct objects *objects, const struct object *object)
{
    if (object_is_sanitizer(object))
        return "it runs under a sanitizer";
    if (object->is_private && object_tag(object, DT_TEXTREL))
        return "some of its code is not position-independent";
    if (object->is_private) {
        relocations_visit(object, RELOCATION_COPY, check_moved_variable, objects);
    } else if (!text_after(object->name, "liborrery_")) {
        relocations_visit(object, RELOCATION_CALL, check_import, objects);
        relocations_visit(object, RELOCATION_ADDRESS, check_import, objects);
    }
    return named_obstacle;
}

const char *copies_obstacle(void)
{
    struct objects *objects = &image_first()->objects;
    const char *obstacle = NULL;

    if (RUNNING_ON_VALGRIND || is_traced())
        return "it runs under a debugger";
    if (!thread_pointer_may_move())
        return "several need an x86-64 processor and Linux 5.9";
    if (objects_program(objects)->elf.dlpi_addr == 0)
        return "it is not position-independent (build it with -fPIE -pie)";
    if (address_space_limit() != SIZE_MAX)
        return "ulimit leaves no address space for copies of it";
    for (size_t i = 0; i < objects->all.count && !obstacle; i++)
        obstacle = obstacle_in(objects, objects->all.items[i]);
    return obstacle;
}

#include "process/image/moved.h"

#include "base/memory.h"
#include "process/image/bytes.h"
#include "process/image/relocations.h"

#include <stdlib.h>
#include <sys/param.h>

/* One slot through which a shared library reaches the variable. */
struct moved_variable {
    uintptr_t *slot;
    uintptr_t home, own;
    size_t size; /* 0 if the program defines it, and so has a value of its own */
};

struct search {
    const struct objects *guest, *first;
    struct moved_variables copies, found;
};

static void add(struct moved_variables *list, struct moved_variable variable)
{
    list->items = make_room(list->items, list->count, &list->capacity, sizeof variable);
    list->items[list->count++] = variable;
}

static uintptr_t as_it_is(uintptr_t address)
{
    return address;
}

uintptr_t (*moved_variable_in_use)(uintptr_t address) = as_it_is;

uintptr_t moved_variable_home(const struct objects *first, const struct object *library,
                              const ElfW(Sym) * symbol)
{
    const struct object *program = objects_program(first);
    const ElfW(Sym) *copy = object_symbol(program, object_text(library, symbol->st_name));

    return copy ? moved_variable_in_use(program->elf.dlpi_addr + copy->st_value)
                : library->elf.dlpi_addr + symbol->st_value;
}

static void fill_copy(void *context, const struct relocation *copy)
{
    struct search *search = context;

    for (size_t i = 1; i < search->guest->all.count; i++) {
        const struct object *library = search->guest->all.items[i];
        const ElfW(Sym) *symbol = object_symbol(library, copy->name);

        if (!symbol)
            continue;
        bool is_shared = objects_hold(search->first, library);
        struct moved_variable variable = {
            .home = is_shared ? moved_variable_home(search->first, library, symbol)
                              : library->elf.dlpi_addr + symbol->st_value,
            .own = (uintptr_t)copy->slot,
            .size = MIN(symbol->st_size, copy->symbol->st_size)};

        object_patch(copy->object, copy->slot, (const void *)variable.home, variable.size);
        if (is_shared)
            add(&search->copies, variable);
        return;
    }
}

static void note_slot(void *context, const struct relocation *use)
{
    struct search *search = context;
    const struct object *program = objects_program(search->guest);
    const ElfW(Sym) *defined = object_symbol(program, use->name);
    struct moved_variable variable = {.home = *use->slot};

    if (defined && ELF64_ST_TYPE(defined->st_info) == STT_OBJECT)
        variable.own = program->elf.dlpi_addr + defined->st_value;
    /* By address, as the library may know it by another name. */
    for (size_t i = 0; i < search->copies.count; i++)
        if (search->copies.items[i].home == variable.home)
            variable = search->copies.items[i];
    if (!variable.own || (variable.size > 0 && range_holds(object_sealed(program), variable.own)))
        return;
    variable.slot = use->slot;
    object_unseal(use->slot, sizeof *use->slot);
    add(&search->found, variable);
}

struct moved_variables moved_variables_find(const struct objects *guest,
                                            const struct objects *first)
{
    struct search search = {.guest = guest, .first = first};

    relocations_visit(objects_program(guest), RELOCATION_COPY, fill_copy, &search);
    for (size_t i = 1; i < guest->all.count; i++)
        if (objects_hold(first, guest->all.items[i]))
            relocations_visit(guest->all.items[i], RELOCATION_ADDRESS, note_slot, &search);
    free(search.copies.items);
    return search.found;
}

void moved_variables_enter(const struct moved_variables *variables)
{
    for (size_t i = 0; i < variables->count; i++) {
        const struct moved_variable *variable = &variables->items[i];

        if (variable->size > 0)
            bytes_copy((void *)variable->own, (const void *)variable->home, variable->size);
        *variable->slot = variable->own;
    }
}

void moved_variables_leave(const struct moved_variables *variables)
{
    for (size_t i = 0; i < variables->count; i++) {
        const struct moved_variable *variable = &variables->items[i];

        if (variable->size > 0)
            bytes_copy((void *)variable->home, (const void *)variable->own, variable->size);
        *variable->slot = variable->home;
    }
}

#include "process/copies/mirrors.h"

#include "base/memory.h"
#include "process/image/addresses.h"
#include "process/image/moved.h"
#include "process/image/relocations.h"

#include <dlfcn.h>
#include <string.h>

static struct mirror {
    const char *name;
    size_t size;
    void *real;
    void *moved; /* in the first program, or NULL */
} mirrors[] = {
    {.name = "stdin", .size = sizeof(void *)},  {.name = "stdout", .size = sizeof(void *)},
    {.name = "stderr", .size = sizeof(void *)}, {.name = "__environ", .size = sizeof(void *)},
    {.name = "optarg", .size = sizeof(void *)}, {.name = "optind", .size = sizeof(int)},
    {.name = "opterr", .size = sizeof(int)},    {.name = "optopt", .size = sizeof(int)},
};

bool mirrors_cover(uintptr_t address)
{
    for (size_t i = 0; i < LENGTH_OF(mirrors); i++)
        if ((uintptr_t)dlsym(RTLD_DEFAULT, mirrors[i].name) == address)
            return true;
    return false;
}

static uintptr_t real_of(uintptr_t address)
{
    for (size_t i = 0; i < LENGTH_OF(mirrors); i++)
        if (mirrors[i].moved && (uintptr_t)mirrors[i].moved == address)
            return (uintptr_t)mirrors[i].real;
    return address;
}

static void lead_to_real(void *unused, const struct relocation *use)
{
    uintptr_t real = real_of(*use->slot);

    (void)unused;
    if (real != *use->slot)
        object_patch(use->object, use->slot, &real, sizeof real);
}

static void copy_value(void *to, const void *from, size_t size)
{
    if (size == sizeof(int))
        memcpy(to, from, sizeof(int));
    else
        memcpy(to, from, sizeof(void *));
}

void mirrors_start(void)
{
    const struct object_list *all = &image_first()->objects.all;

    for (struct mirror *mirror = mirrors; mirror < mirrors + LENGTH_OF(mirrors); mirror++) {
        void *in_use = dlsym(RTLD_DEFAULT, mirror->name);

        mirror->real = dlsym(RTLD_NEXT, mirror->name);
        mirror->moved = in_use == mirror->real ? NULL : in_use;
        copy_value(mirror->real, in_use, mirror->size);
    }
    for (size_t i = 0; i < all->count; i++)
        if (!all->items[i]->is_private)
            relocations_visit(all->items[i], RELOCATION_ADDRESS, lead_to_real, NULL);
    moved_variable_in_use = real_of;
}

void mirrors_add(struct image_lane *lane)
{
    void **cells = allocate_zeroed(LENGTH_OF(mirrors), sizeof *cells);

    lane->variables = allocate(LENGTH_OF(mirrors), sizeof *lane->variables);
    for (size_t i = 0; i < LENGTH_OF(mirrors); i++) {
        lane->variables[i] =
            mirrors[i].moved ? image_own_address(lane->image, mirrors[i].moved) : &cells[i];
        copy_value(lane->variables[i], mirrors[i].real, mirrors[i].size);
    }
    /* The first lane's one process is never swapped out. */
    if (lane->number > 0)
        segments_add_variables(&lane->image->data, cells, LENGTH_OF(mirrors) * sizeof *cells);
}

uintptr_t mirrors_own(const struct image_lane *lane, uintptr_t address)
{
    void *const *of_first = image_first()->lane->variables;

    for (size_t i = 0; i < LENGTH_OF(mirrors); i++)
        if (address == (uintptr_t)mirrors[i].real || address == (uintptr_t)of_first[i])
            return (uintptr_t)lane->variables[i];
    return 0;
}

void mirrors_send(void)
{
    const struct image *image = image_here();

    for (size_t i = 0; image_is_copied(image) && i < LENGTH_OF(mirrors); i++)
        copy_value(mirrors[i].real, image->lane->variables[i], mirrors[i].size);
}

void mirrors_fetch(const void *variable)
{
    const struct image *image = image_here();

    for (size_t i = 0; image_is_copied(image) && i < LENGTH_OF(mirrors); i++)
        if (!variable || variable == mirrors[i].real)
            copy_value(image->lane->variables[i], mirrors[i].real, mirrors[i].size);
}

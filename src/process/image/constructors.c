#include "process/image/constructors.h"

#include "process/image/relocations.h"

#include <unistd.h>

static void run_constructors(struct range array, int argc, char **argv)
{
    for (uintptr_t at = array.start; at < array.end; at += sizeof(void *))
        (*(void (**)(int, char **, char **))at)(argc, argv, environ);
}

void object_initialise(const struct object *object, int argc, char **argv)
{
    if (object->init)
        object->init(argc, argv, environ);
    run_constructors(object->init_array, argc, argv);
}

void object_finalise(const struct object *object)
{
    for (uintptr_t at = object->fini_array.end; at > object->fini_array.start; at -= sizeof(void *))
        (*(void (**)(void))(at - sizeof(void *)))();
    if (object->fini)
        object->fini();
}

static void do_nothing(void)
{
}

static void set_tag(const struct object *object, ElfW(Sxword) tag, uintptr_t value)
{
    const ElfW(Dyn) *entry = object_tag(object, tag);

    if (entry)
        object_patch(object, (void *)&entry->d_un, &value, sizeof value);
}

void object_mute_constructors(const struct object *object)
{
    set_tag(object, DT_INIT, (uintptr_t)do_nothing - object->elf.dlpi_addr);
    set_tag(object, DT_INIT_ARRAYSZ, 0);
}

void object_unmute_constructors(const struct object *object)
{
    set_tag(object, DT_INIT, (uintptr_t)object->init - object->elf.dlpi_addr);
    set_tag(object, DT_INIT_ARRAYSZ, object->init_array.end - object->init_array.start);
}

static void visit_deferred(const struct objects *objects, void (*visit)(const struct object *))
{
    /* The loader leaves the program's own to the C library. */
    for (size_t i = 0; i + 1 < objects->private.count; i++)
        if (!objects->private.items[i]->serves_shared)
            visit(objects->private.items[i]);
}

void objects_defer_constructors(const struct objects *objects)
{
    visit_deferred(objects, object_mute_constructors);
}

void objects_end_deferral(const struct objects *objects)
{
    visit_deferred(objects, object_unmute_constructors);
}

void objects_initialise(const struct objects *objects, bool has_loader_begun, int argc, char **argv)
{
    const struct object_list *private = &objects->private;

    if (!has_loader_begun)
        run_constructors(objects_program(objects)->preinit_array, argc, argv);
    for (size_t i = 0; i < private->count; i++)
        if (!has_loader_begun || !private->items[i]->serves_shared)
            object_initialise(private->items[i], argc, argv);
}

void objects_finalise_private(const struct objects *objects)
{
    for (size_t i = objects->private.count; i > 0; i--)
        object_finalise(objects->private.items[i - 1]);
}

void objects_finalise_shared(const struct objects *objects)
{
    /* Ours first, as it uses the others. */
    object_finalise(objects->ours);
    for (size_t i = 0; i < objects->all.count; i++) {
        const struct object *object = objects->all.items[i];

        if (!object->is_private && object != objects->ours)
            object_finalise(object);
    }
}

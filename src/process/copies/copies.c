#include "process/copies/copies.h"

#include "base/map.h"
#include "base/memory.h"
#include "base/text.h"
#include "process/copies/loader.h"
#include "process/copies/lookup.h"
#include "process/copies/mapping.h"
#include "process/copies/mirrors.h"
#include "process/copies/rebinding.h"
#include "process/copies/thread_blocks.h"
#include "process/image/addresses.h"
#include "process/image/constructors.h"
#include "process/image/listing.h"
#include "process/image/real.h"
#include "process/image/relocations.h"
#include "process/image/thread_locals.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <sys/param.h>

enum {
    /* Half of the mappings that a process gets, at six for each object. */
    MOST_COPIED_OBJECTS = 5000
};

size_t lane_count;
struct image_lane *lanes;
void *spare_thread_pointer;
_Thread_local void *heap_thread_pointer;

static struct {
    struct object **items;
    size_t count, capacity, finished_count;
} models;

static void give_thread_locals(struct object *copy)
{
    copy->elf.dlpi_tls_data = thread_locals_of(&copy->elf);
    thread_locals_reset(copy);
}

static void copy_objects(struct objects *objects, const struct image *first)
{
    const struct objects *originals = &first->objects;

    *objects = (struct objects){.ours = originals->ours,
                                .our_translator = originals->our_translator,
                                .has_allocator = originals->has_allocator,
                                .has_mirrors = true};
    for (size_t i = 0; i < originals->all.count; i++) {
        struct object *original = originals->all.items[i];
        struct object *own =
            original->is_private ? mapping_copy(original, &first->data.initialised) : original;

        objects_add_shared(objects, own);
        if (original == originals->our_fortran)
            objects->our_fortran = own;
    }
    objects->private = originals->private;
    objects->private.items = allocate(originals->private.capacity, sizeof(struct object *));
}

static void fill_lane(struct image_lane *lane, struct image *last)
{
    const struct image *first = image_first();
    struct image *image = lane->image = allocate_zeroed(1, sizeof *image);
    struct object_list *private = &image->objects.private;

    image->lane = lane;
    copy_objects(&image->objects, first);
    for (size_t i = 0; i < private->count; i++) {
        uintptr_t start = first->objects.private.items[i]->extent.start;

        private->items[i] = (struct object *)image_own_object(image, (const void *)start);
    }
    mirrors_add(lane);
    thread_pointer_move(lane->thread_pointer);
    for (size_t i = 0; i < private->count; i++) {
        rebind_copy(image, private->items[i]);
        give_thread_locals(private->items[i]);
    }
    thread_pointer_move(lanes->thread_pointer);
    segments_snapshot(&image->data, &image->objects);
    image->main = (main_function *)image_own_address(image, (const void *)first->main);
    last->next = image;
}

/* The C library loads it for backtrace() and pthread_exit(), if the program has not. */
static void rebind_unwinder(void)
{
    void *library = REAL(dlopen)("libgcc_s.so.1", RTLD_NOW);
    struct object unwinder;

    if (library && lookup_object((uintptr_t)dlsym(library, "_Unwind_Backtrace"), &unwinder))
        rebind_shared(&unwinder);
}

static void rebind_first(void)
{
    const struct object_list *all = &image_first()->objects.all;

    mirrors_start();
    mirrors_add(lanes);
    loader_replace_functions();
    for (size_t i = 0; i < all->count; i++)
        if (all->items[i]->is_private)
            rebinding_note_original(all->items[i]);
    for (size_t i = 0; i < all->count; i++) {
        if (all->items[i]->is_private)
            rebind_original(all->items[i], NULL);
        else if (text_after(all->items[i]->name, "liborrery_"))
            rebind_shared(all->items[i]);
    }
    rebind_unwinder();
    dlerror();
}

void copies_make(size_t wanted)
{
    struct image *first = image_first();
    size_t count = MIN(wanted, 1 + MOST_COPIED_OBJECTS / first->objects.private.count);
    void **pointers = allocate(count, sizeof *pointers);

    count = thread_blocks_make(&first->objects, pointers, count);
    if (count > 1) {
        lane_count = count;
        lanes = allocate_zeroed(count, sizeof *lanes);
        spare_thread_pointer = pointers[0];
        thread_follows_lanes = true;
        *lanes = (struct image_lane){.thread_pointer = thread_pointer_now(), .image = first};
        first->lane = lanes;
        rebind_first();
    }
    for (size_t i = 1; i < lane_count; i++) {
        lanes[i] = (struct image_lane){.thread_pointer = pointers[i], .number = i};
        fill_lane(&lanes[i], lanes[i - 1].image);
    }
    listing_widen();
    free(pointers);
}

/* Each round of the lanes starts at another, so that no row or column of ranks gets only a few. */
struct image *copies_deal(struct image *program, size_t process)
{
    if (!image_is_copied(program) || process == 0)
        return program;

    size_t others = lane_count - 1;
    size_t round = (process - 1) / others;
    return lanes[1 + (process - 1 + hash_word(round) % others) % others].image;
}

void copies_note_model(const struct dl_phdr_info *elf)
{
    struct object model = object_describe(elf);

    if (object_is_shared(&model))
        return;
    model.is_private = true;
    object_mute_constructors(&model);
    models.items = make_room(models.items, models.count, &models.capacity, sizeof *models.items);
    models.items[models.count] = duplicate(&model, 1, sizeof model);
    rebinding_note_original(models.items[models.count++]);
}

void copies_finish_models(void *handle)
{
    for (; models.finished_count < models.count; models.finished_count++) {
        const struct object *model = models.items[models.finished_count];

        object_unmute_constructors(model);
        rebind_original(model, handle);
    }
}

void copies_catch_up(void (*show)(const struct object *copy))
{
    static const struct pieces as_they_are;
    struct image *image = image_here();
    struct object_list *all = &image->objects.all;
    size_t known = all->count;

    for (size_t i = 0; i < models.finished_count; i++)
        if (!image_own_object(image, (const void *)models.items[i]->extent.start))
            objects_add_shared(&image->objects, mapping_copy(models.items[i], &as_they_are));
    for (size_t i = known; i < all->count; i++) {
        rebind_copy(image, all->items[i]);
        give_thread_locals(all->items[i]);
        show(all->items[i]);
    }
}

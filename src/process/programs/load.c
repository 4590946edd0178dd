#include "process/programs/load.h"

#include "base/memory.h"
#include "engine/stacks.h"
#include "process/image/constructors.h"
#include "process/image/guest.h"
#include "process/image/listing.h"
#include "process/image/room.h"
#include "process/image/thread_locals.h"
#include "process/programs/namespace.h"
#include "process/programs/proxy.h"
#include "settings/settings.h"

#include <stdlib.h>
#include <sys/param.h>

static char *check_room(const ElfW(Phdr) * segment)
{
    struct image *first = image_first();

    if (!first->room) {
        room_survey(&first->objects);
        first->room = room_create_copy();
    }
    if (!segment)
        return NULL;

    size_t alignment = MAX(segment->p_align, 1);
    if (room_needed(segment) <= room_size() &&
        (uintptr_t)room_block(segment) % alignment == segment->p_vaddr % alignment)
        return NULL;
    return format_text("its thread-local variables take %zu bytes, aligned to %zu, and this job "
                       "has room for %zu. Give smpirun --cfg=orrery/thread-local-room:%zu",
                       room_needed(segment), alignment, room_size(),
                       howmany(room_needed(segment), 1024));
}

static struct image *create_image(const struct description *description)
{
    struct guest guest = {.path = duplicate_text(description->executable),
                          .search_path = duplicate_text(description->search_path),
                          .invocation_name = duplicate_text(description->arguments.items[0])};

    return duplicate(&(struct image){.guest = duplicate(&guest, 1, sizeof guest)}, 1,
                     sizeof(struct image));
}

static void discard_image(struct image *image)
{
    free(image->guest->path);
    free(image->guest->search_path);
    free(image->guest->invocation_name);
    free(image->guest);
    free(image->objects.all.items);
    free(image);
}

static void enlist(struct image *image)
{
    struct image *last = image_first();

    while (last->next)
        last = last->next;
    last->next = image;
    image->lane = image_first()->lane;
    listing_widen();
    stacks_notice_libraries();
}

/* Leaves the image in use. */
static void settle_thread_locals(struct image *image)
{
    struct objects *objects = &image->objects;
    struct object *program = objects->all.items[0];
    const ElfW(Phdr) *segment = object_segment(program, PT_TLS);

    image->room = room_create_copy();
    if (segment)
        room_widen(room_needed(segment), &image_first()->objects, image_first()->room);
    image_use(image);
    image->guest->loaders_block = (uintptr_t)thread_locals_of(&program->elf);
    thread_locals_start(image);
    thread_locals_bind(image);
    for (size_t i = 0; i < objects->private.count; i++)
        objects->private.items[i]->elf.dlpi_tls_data =
            thread_locals_of(&objects->private.items[i]->elf);
}

/* Those that its ranks share, each after what it needs. */
static void construct_library(const struct objects *objects, size_t index, bool *is_done,
                              const struct words *arguments)
{
    const struct object *library = objects->all.items[index];

    if (is_done[index] || library->is_private || objects_hold(&image_first()->objects, library))
        return;
    is_done[index] = true;
    for (size_t i = 0; i < objects->all.count; i++)
        if (object_needs(library, objects->all.items[i]))
            construct_library(objects, i, is_done, arguments);
    object_initialise(library, (int)arguments->count, arguments->items);
}

static void settle(struct image *image, const struct description *description,
                   const struct disguise *disguise)
{
    struct objects *objects = &image->objects;
    uintptr_t entry = objects_program(objects)->elf.dlpi_addr + disguise->header.e_entry;

    objects_classify(objects);
    image->guest->moved = moved_variables_find(objects, &image_first()->objects);
    enlist(image);
    settle_thread_locals(image);
    segments_snapshot(&image->data, objects);
    if (!settings.privatize)
        segments_share(&image->data);
    image->main = proxy_find_main((void (*)(void))entry);

    bool *is_done = allocate_zeroed(objects->all.count, sizeof *is_done);
    for (size_t i = objects->all.count; i-- > 0;)
        construct_library(objects, i, is_done, &description->arguments);
    free(is_done);
}

static char *load_disguised(const struct description *description, const struct disguise *disguise,
                            struct image **loaded)
{
    struct wanted_libraries wanted = {0};
    struct image *image = create_image(description);
    char *reason = sharing_decide(description, &wanted);

    if (!reason)
        reason = check_room(disguise_segment(disguise, PT_TLS));
    if (!reason)
        reason = namespace_load(image, description, disguise, &wanted);
    free(wanted.items);
    if (!reason && disguise->header.e_type == ET_EXEC &&
        objects_program(&image->objects)->elf.dlpi_addr != 0)
        reason = duplicate_text("it is not position-independent, and this C library's loader has "
                                "moved it. Name it first, or build it with -fPIE and -pie");
    if (reason) {
        discard_image(image);
        return reason;
    }
    settle(image, description, disguise);
    *loaded = image;
    return NULL;
}

char *guest_load(const struct description *description, struct image **loaded)
{
    struct image *in_use = image_here();
    struct disguise disguise;
    char *reason = disguise_make(description->executable, &disguise);

    image_use(image_first());
    if (!reason)
        reason = load_disguised(description, &disguise, loaded);
    image_use(in_use);
    disguise_free(&disguise);
    return reason;
}

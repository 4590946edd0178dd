#include "process/image/thread_locals.h"

#include "base/message.h"
#include "process/image/bytes.h"
#include "process/image/guest.h"
#include "process/image/relocations.h"
#include "process/image/room.h"

#include <string.h>

struct tls_index {
    unsigned long module, offset;
};
void *__tls_get_addr(struct tls_index *index);

/* Each thread has a vector of these, by module, which its control block points to. */
struct block_entry {
    void *block, *to_free;
};

#if defined(__x86_64__)
#define VECTOR_POINTER 1
#else
#define VECTOR_POINTER 0
#endif

void *thread_locals_of(const struct dl_phdr_info *elf)
{
    return elf->dlpi_tls_modid ? __tls_get_addr(&(struct tls_index){elf->dlpi_tls_modid, 0}) : NULL;
}

void thread_locals_reset(const struct object *copy)
{
    const ElfW(Phdr) *segment = object_segment(copy, PT_TLS);

    if (segment && segment->p_filesz > 0)
        bytes_copy(thread_locals_of(&copy->elf),
                   (const char *)copy->elf.dlpi_addr + segment->p_vaddr, segment->p_filesz);
}

static void start_guest(const struct image *image)
{
    const struct object *program = objects_program(&image->objects);
    const ElfW(Phdr) *segment = object_segment(program, PT_TLS);

    if (!segment || !program->elf.dlpi_tls_modid)
        return;

    char *block = room_block(segment);
    memset(block, 0, segment->p_memsz);
    bytes_copy(block, (const char *)program->elf.dlpi_addr + segment->p_vaddr, segment->p_filesz);

    /* To the loader it is a library, with a block elsewhere. */
    const void *loaders = thread_locals_of(&program->elf);
    struct block_entry *vector =
        ((struct block_entry **)__builtin_thread_pointer())[VECTOR_POINTER];
    if (vector[program->elf.dlpi_tls_modid].block != loaders)
        die("cannot give %s its thread-local variables with this C library", image->guest->path);
    vector[program->elf.dlpi_tls_modid].block = block;
}

void thread_locals_start(const struct image *image)
{
    const struct object_list *all = &image->objects.all;

    if (image->guest)
        start_guest(image);
    for (size_t i = 0; image->lane && i < all->count; i++)
        if (all->items[i]->original)
            thread_locals_reset(all->items[i]);
}

static uintptr_t offset_of(uintptr_t block, const ElfW(Sym) * symbol, const struct relocation *use)
{
    return block + symbol->st_value + (uintptr_t)use->addend -
           (uintptr_t)__builtin_thread_pointer();
}

static void bind_offset(void *context, const struct relocation *use)
{
    const struct objects *objects = context;

    if (ELF64_ST_VISIBILITY(use->symbol->st_other) != STV_DEFAULT)
        return;
    for (size_t i = 0; i < objects->all.count; i++) {
        const struct object *owner = objects->all.items[i];
        const ElfW(Sym) *symbol = object_symbol(owner, use->name);

        if (!symbol)
            continue;
        if (i > 0 && !objects_hold(&image_first()->objects, owner))
            return;
        void *block =
            i == 0 ? room_block(object_segment(owner, PT_TLS)) : thread_locals_of(&owner->elf);
        uintptr_t offset = offset_of((uintptr_t)block, symbol, use);
        object_patch(use->object, use->slot, &offset, sizeof offset);
        return;
    }
}

/* One that holds no offset goes through the thread's vector. */
static void bind_descriptor(void *context, const struct relocation *use)
{
    const struct image *image = context;
    const struct object *program = objects_program(&image->objects);
    const ElfW(Sym) *symbol = object_symbol(program, use->name);

    if (!symbol || use->slot[1] != offset_of(image->guest->loaders_block, symbol, use))
        return;
    uintptr_t offset =
        offset_of((uintptr_t)room_block(object_segment(program, PT_TLS)), symbol, use);
    object_patch(use->object, use->slot + 1, &offset, sizeof offset);
}

struct binding_pass {
    const struct image *image;
    size_t seen;
};

static int bind_if_new(struct dl_phdr_info *elf, size_t size, void *context)
{
    struct binding_pass *pass = context;
    const struct image *image = pass->image;

    (void)size;
    if (++pass->seen <= image->guest->bound_count || elf->dlpi_addr == _r_debug.r_ldbase)
        return 0;

    struct object object = object_describe(elf);
    relocations_visit(&object, RELOCATION_THREAD_OFFSET, bind_offset, (void *)&image->objects);
    relocations_visit(&object, RELOCATION_THREAD_DESCRIPTOR, bind_descriptor, (void *)image);
    return 0;
}

void thread_locals_bind(const struct image *image)
{
    struct binding_pass pass = {image, 0};

    guest_each_object(image->guest, bind_if_new, &pass);
    image->guest->bound_count = pass.seen;
}

#include "process/image/listing.h"

#include "process/image/addresses.h"
#include "process/image/image.h"
#include "process/image/real.h"
#include "process/image/relocations.h"

#include <string.h>

struct visit {
    object_visitor *visit;
    void *context;
};

/* The loader is in every namespace. */
static int visit_if_own(struct dl_phdr_info *elf, size_t size, void *context)
{
    const struct visit *visit = context;

    if (made_library_is(elf) || (elf->dlpi_addr && elf->dlpi_addr == _r_debug.r_ldbase))
        return 0;
    return visit->visit(elf, size, visit->context);
}

static int list_image(const struct image *image, object_visitor *visit, void *context)
{
    return image->guest ? image_each_object(image, visit_if_own, &(struct visit){visit, context})
                        : image_each_object(image, visit, context);
}

int listing_of_job(object_visitor *visit, void *context)
{
    const struct image *in_use = image_of_this_thread();
    int result = list_image(in_use, visit, context);

    for (const struct image *image = image_first(); image && !result && !lane_away;
         image = image->next)
        if (image != in_use)
            result = list_image(image, visit, context);
    return result;
}

struct search {
    uintptr_t address;
    struct object *found;
};

static int stop_at_holder(struct dl_phdr_info *elf, size_t size, void *context)
{
    const struct search *search = context;

    (void)size;
    *search->found = object_describe(elf);
    return range_holds(search->found->extent, search->address);
}

bool listing_find(int (*list)(object_visitor *visit, void *context), uintptr_t address,
                  struct object *found)
{
    return list(stop_at_holder, &(struct search){address, found});
}

static void redirect_slot(void *unused, const struct relocation *use)
{
    uintptr_t replacement = (uintptr_t)listing_of_job;

    (void)unused;
    if (strcmp(use->name, "dl_iterate_phdr") == 0 && *use->slot != replacement)
        object_patch(use->object, use->slot, &replacement, sizeof replacement);
}

static int redirect_object(struct dl_phdr_info *elf, size_t size, void *unused)
{
    struct object object = object_describe(elf);

    (void)size;
    if (!objects_keep_private((const void *)object.extent.start)) {
        relocations_visit(&object, RELOCATION_ADDRESS, redirect_slot, unused);
        relocations_visit(&object, RELOCATION_CALL, redirect_slot, unused);
    }
    return 0;
}

void listing_widen(void)
{
    if (image_first()->next)
        REAL(dl_iterate_phdr)(redirect_object, NULL);
}

#include "process/image/addresses.h"

static bool holds(const struct object *object, const void *address)
{
    return object && range_holds(object->extent, (uintptr_t)address);
}

const struct object *image_object_at(const struct image *image, const void *address)
{
    const struct object_list *all = &image->objects.all;

    for (size_t i = 0; i < all->count; i++)
        if (range_holds(all->items[i]->extent, (uintptr_t)address))
            return all->items[i];
    return NULL;
}

/* What dlopen() has loaded for copies belongs to no image itself. */
static const struct object *object_or_model_at(const struct image *image, const void *address)
{
    const struct object *object = image_object_at(image, address);

    if (object || !image->lane || !image->plugins)
        return object;
    object = image_own_object(image, address);
    return object ? object->original : NULL;
}

const struct object *object_at(const void *address)
{
    const struct object *object = object_or_model_at(image_here(), address);

    for (const struct image *image = image_first(); image && !object; image = image->next)
        if (image != image_here())
            object = object_or_model_at(image, address);
    return object;
}

const struct object *image_own_object(const struct image *image, const void *original)
{
    const struct object_list *all = &image->objects.all;

    for (size_t i = 0; i < all->count; i++) {
        const struct object *own = all->items[i];

        if (holds(own->original ? own->original : own, original))
            return own;
    }
    return NULL;
}

void *image_own_address(const struct image *image, const void *original)
{
    const struct object *own = image->lane ? image_own_object(image, original) : NULL;

    return (void *)((uintptr_t)original + (own ? object_shift(own) : 0));
}

const void *address_in_original(const void *address)
{
    const struct object *object = image_first()->lane ? object_at(address) : NULL;

    return (const void *)((uintptr_t)address - (object ? object_shift(object) : 0));
}

uintptr_t lane_find_site(struct image_lane *lane, uintptr_t site)
{
    const struct object *object = image_object_at(lane->image, (const void *)site);

    if (!object)
        return site;
    lane->busy_code = object->extent;
    lane->busy_shift = object_shift(object);
    return site - lane->busy_shift;
}

bool objects_acts_for_rank(const void *code)
{
    const struct object *object = object_at(code);

    return object && (object->is_private || object_is_sanitizer(object));
}

bool objects_is_in_allocator(const void *address)
{
    const struct object *object = image_here()->objects.has_allocator ? object_at(address) : NULL;

    return object && object_is_allocator(object);
}

bool objects_keep_private(const void *address)
{
    const struct object *object = object_at(address);

    return object && object->is_private;
}

bool objects_is_ours(const void *address)
{
    for (const struct image *image = image_first(); image; image = image->next)
        if (holds(image->objects.ours, address) || holds(image->objects.our_fortran, address) ||
            holds(image->objects.our_translator, address))
            return true;
    return false;
}

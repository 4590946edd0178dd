#include "compute/intercept/replicas.h"

#include "base/map.h"
#include "base/memory.h"
#include "process/copies/mapping.h"
#include "process/image/addresses.h"
#include "process/image/relocations.h"

static struct {
    struct model {
        const struct patched_function *original;
        struct range code;
    } * items;
    size_t count, capacity;
} models;

void replicas_note(const struct patched_function *original, struct range code)
{
    models.items = make_room(models.items, models.count, &models.capacity, sizeof *models.items);
    models.items[models.count++] = (struct model){original, code};
}

/* True the first time. */
static bool is_new(uintptr_t address)
{
    static struct map seen;
    void **mark = map_slot(&seen, &address, sizeof address);
    bool was_seen = *mark;

    *mark = &seen;
    return !was_seen;
}

static void patch_replica(const struct model *model, const struct object *copy)
{
    struct range code = {model->code.start + object_shift(copy),
                         model->code.end + object_shift(copy)};

    if (!is_new(code.start))
        return;
    if (is_new(copy->extent.start))
        mapping_free_margin(copy);

    struct patched_function *replica = duplicate(model->original, 1, sizeof *replica);
    /* A copy that was not made from the file may have the original's jump. */
    object_patch(copy, (void *)code.start, model->original->patch.replaced, JUMP_SIZE);
    patch_function(&replica->patch, copy, code, replica);
}

void replicas_patch(const struct image *image)
{
    for (size_t i = 0; image->lane && i < models.count; i++) {
        const struct object *own =
            image_own_object(image, (const void *)models.items[i].code.start);

        if (own && own->original)
            patch_replica(&models.items[i], own);
    }
}

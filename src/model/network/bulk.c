#include "model/network/bulk.h"

#include "base/map.h"
#include "base/memory.h"

const struct bulk one_message = {.cores = 1, .batch = 1, .rounds = 1};

const struct bulk *bulk_keep(struct bulk bulk)
{
    static struct map kept;
    void **slot = map_slot(&kept, &bulk, sizeof bulk);

    if (!*slot)
        *slot = duplicate(&bulk, 1, sizeof bulk);
    return *slot;
}

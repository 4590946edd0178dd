#include "check/balance.h"

#include "base/map.h"

static uint64_t sum_side(const struct comm *comm, const struct task *task, enum shape shape,
                         bool is_send, bool is_with_root)
{
    const struct blocks *blocks = is_send ? &task->send : &task->recv;
    uint64_t own = group_process(comm->group, comm->rank);
    int first = is_with_root ? task->root : 0;
    int end = is_with_root ? task->root + 1 : comm->peer_count;
    uint64_t sum = 0;

    if (!blocks->each.type)
        return 0;
    for (int peer = first; peer < end; peer++) {
        struct buffer block =
            shape == ONE_BLOCK ? blocks->each : block_at(blocks, comm->peer_count, peer);
        uint64_t other = group_process(comm->peers, peer);

        if (other != own && buffer_bytes(&block) > 0)
            sum += hash_word(hash_word(is_send ? own << 32 | other : other << 32 | own));
    }
    return sum;
}

uint64_t balance_of_blocks(const struct comm *comm, const struct collective *collective,
                           const struct task *task)
{
    enum direction direction = collective->direction;

    if (settings.sends_empty_blocks || direction == AMONG_NEIGHBOURS)
        return 0;
    return sum_side(comm, task, collective->send, true, direction == TO_ROOT) -
           sum_side(comm, task, collective->recv, false, direction == FROM_ROOT);
}

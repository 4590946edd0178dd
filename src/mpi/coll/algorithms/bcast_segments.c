/* Broadcasts that pass segments down a tree, each as soon as it has come. */
#include "mpi/coll/algorithms/algorithms.h"
#include "mpi/coll/choice.h"
#include "mpi/coll/tree_shapes.h"

enum {
    FLOOD_SEGMENT_BYTES = 8 << 10
};

/* The state of a phase whose segments are `recv`. */
struct relay {
    struct tree tree;
    bool looks_ahead; /* posts the next segment's receive before it waits for this one */
    bool uses_isend;
};

static void plan_relay(struct schedule *schedule, round_function *make_round, struct task task,
                       struct relay relay)
{
    struct relay *kept = plan_memory(schedule, sizeof *kept);

    *kept = relay;
    task.state = kept;
    plan_phase(schedule, make_round, &task);
}

static void receive_segment(struct schedule *schedule, const struct task *task, int segment)
{
    const struct relay *relay = task->state;
    int parent = relay->tree.parent;

    if (segment == 0 || !relay->looks_ahead)
        round_receive_ahead(schedule, task, parent, segment_at(&task->recv, segment));
    if (relay->looks_ahead && segment + 1 < segment_count(&task->recv))
        round_receive_ahead(schedule, task, parent, segment_at(&task->recv, segment + 1));
    round_await_oldest(schedule);
}

/* A segment takes one round to come, and one for each child. */
static bool relay_round(struct schedule *schedule, const struct task *task, int round)
{
    const struct relay *relay = task->state;
    const struct tree *tree = &relay->tree;
    int segment = round / (tree->child_count + 1);
    int child = round % (tree->child_count + 1) - 1;

    if (segment == segment_count(&task->recv))
        return false;
    if (child >= 0 && relay->uses_isend)
        round_isend(schedule, task, tree->children[child], segment_at(&task->recv, segment));
    else if (child >= 0)
        round_send(schedule, task, tree->children[child], segment_at(&task->recv, segment));
    else if (tree->parent != NO_PARENT)
        receive_segment(schedule, task, segment);
    return true;
}

/* All receives are posted at the start, and no send is waited for until the end. */
static bool flood_round(struct schedule *schedule, const struct task *task, int round)
{
    const struct tree *tree = &((const struct relay *)task->state)->tree;
    int segments = segment_count(&task->recv);

    if (round > segments)
        return false;
    for (int i = 0; round == 0 && tree->parent != NO_PARENT && i < segments; i++)
        round_receive_ahead(schedule, task, tree->parent, segment_at(&task->recv, i));
    for (int i = 0; round > 0 && i < tree->child_count; i++)
        round_isend_ahead(schedule, task, tree->children[i], segment_at(&task->recv, round - 1));
    if (round == segments)
        round_await_all(schedule);
    else if (tree->parent != NO_PARENT)
        round_await_oldest(schedule);
    return true;
}

/* The tree starts at rank 0, whatever the root. A last, short segment is a broadcast of its own. */
static void flood_from_first(struct schedule *schedule, const struct task *task, struct tree tree)
{
    bool is_root = task->team.rank == task->root;

    if (task->team.size == 1)
        return;

    struct buffer bytes = plan_as_bytes(schedule, task->recv.each, is_root);
    bool is_cut = bytes.count > FLOOD_SEGMENT_BYTES;
    MPI_Count rest = is_cut ? bytes.count % FLOOD_SEGMENT_BYTES : 0;
    struct buffer body = buffer_slice(&bytes, 0, bytes.count - rest);
    struct task tail = {task->team, task->root,
                        .recv.each = buffer_slice(&bytes, body.count, rest)};

    plan_handover(schedule, task->team, task->root, bytes, 0, bytes);
    /* The root is sent its own data again, and its buffer may be read-only. */
    if (is_root && task->root != 0)
        body = plan_scratch(schedule, &body, body.count);
    plan_relay(schedule, is_cut ? flood_round : relay_round,
               (struct task){task->team, .recv = blocks_cut_from(body, FLOOD_SEGMENT_BYTES)},
               (struct relay){.tree = tree});
    if (rest > 0)
        plan_selected(schedule, TUNE_BCAST, &tail);
    if (!is_root)
        plan_put_back(schedule, task->recv.each, bytes);
}

/* P(α + nβ), since the segments share each link and so arrive together. */
void bcast_flooded_chain(struct schedule *schedule, const struct task *task)
{
    flood_from_first(schedule, task, tree_as_chain(&task->team));
}

/* (α + 2nβ) log P. */
void bcast_flooded_binary(struct schedule *schedule, const struct task *task)
{
    flood_from_first(schedule, task, tree_as_heap(&task->team));
}

/* Open MPI's fit: a size serves while the ranks are fewer than a linear function of the bytes. */
static MPI_Count pipeline_segment_bytes(int ranks, MPI_Count bytes)
{
    static const struct {
        double per_byte, base;
        int segment;
    } fits[] = {{1.6134e-6, 2.1102, 128 << 10},
                {2.3679e-6, 1.1787, 64 << 10},
                {3.2118e-6, 8.7936, 16 << 10}};

    for (size_t i = 0; i < LENGTH_OF(fits); i++) {
        if (ranks < fits[i].per_byte * (double)bytes + fits[i].base)
            return fits[i].segment;
    }
    return fits[0].segment;
}

/* (P + n/s)(α + sβ), for segments of s bytes. */
void bcast_pipeline(struct schedule *schedule, const struct task *task)
{
    struct team team = team_rooted(task->team, task->root);
    struct buffer bytes = plan_as_bytes(schedule, task->recv.each, team.rank == 0);
    struct blocks segments = blocks_cut_from(bytes, pipeline_segment_bytes(team.size, bytes.count));

    plan_relay(schedule, relay_round, (struct task){team, .recv = segments},
               (struct relay){tree_as_chain(&team), .looks_ahead = true, .uses_isend = true});
    if (team.rank > 0)
        plan_put_back(schedule, task->recv.each, bytes);
}

/* The root sends segments of `send` to rank 1 and of `recv` to rank 2, in turn. */
static bool deal_halves_round(struct schedule *schedule, const struct task *task, int round)
{
    const struct blocks *half = round % 2 == 0 ? &task->send : &task->recv;
    int child = 1 + round % 2;

    if (child < task->team.size && round / 2 < segment_count(half))
        round_send(schedule, task, child, segment_at(half, round / 2));
    return round / 2 < segment_count(&task->send);
}

/* Gives `send` for `recv`, with the rank that `root` names. */
static bool swap_halves_round(struct schedule *schedule, const struct task *task, int round)
{
    if (round > 0)
        return false;
    round_isend(schedule, task, task->root, task->send.each);
    round_receive(schedule, task, task->root, task->recv.each);
    return true;
}

/* Odd ranks get the first half and even ones the second, and then they swap: α log P + nβ. */
static void split_down_binary(struct schedule *schedule, const struct task *task, MPI_Count segment)
{
    struct team team = team_rooted(task->team, task->root);
    MPI_Count size = buffer_bytes(&task->recv.each);
    struct buffer bytes = plan_as_bytes(schedule, task->recv.each, team.rank == 0);
    struct buffer first = buffer_slice(&bytes, 0, size - size / 2);
    struct buffer second = buffer_slice(&bytes, first.count, size / 2);
    bool is_odd = team.rank % 2 == 1;
    struct task swap = {team, team.rank + (is_odd ? 1 : -1), .send.each = is_odd ? first : second,
                        .recv.each = is_odd ? second : first};
    struct tree tree = tree_interleaved(&team);

    if (team.rank == 0)
        plan_phase(schedule, deal_halves_round,
                   &(struct task){team, 0, blocks_cut_from(first, segment),
                                  .recv = blocks_cut_from(second, segment)});
    else
        plan_relay(schedule, relay_round,
                   (struct task){team, .recv = blocks_cut_from(swap.send.each, segment)},
                   (struct relay){tree, .looks_ahead = tree.child_count > 0});
    if (team.size % 2 == 0)
        plan_handover(schedule, team, 0, second, team.size - 1, second);
    if (team.rank > 0 && swap.root < team.size)
        plan_phase(schedule, swap_halves_round, &swap);
    if (team.rank > 0)
        plan_put_back(schedule, task->recv.each, bytes);
}

/* Each half is one segment. */
void bcast_split_binary(struct schedule *schedule, const struct task *task)
{
    MPI_Count size = buffer_bytes(&task->recv.each);

    if (size < 2)
        bcast_chain(schedule, task);
    else
        split_down_binary(schedule, task, size);
}

void bcast_split_binary_in_segments(struct schedule *schedule, const struct task *task)
{
    enum {
        SHORT_SEGMENT = 1 << 10,
        LONG_SEGMENT = 8 << 10,
        LONG_SEGMENTS_FROM = 370728
    };
    MPI_Count size = buffer_bytes(&task->recv.each);
    MPI_Count segment = size < LONG_SEGMENTS_FROM ? SHORT_SEGMENT : LONG_SEGMENT;

    if (size / 2 < segment)
        bcast_pipeline(schedule, task);
    else
        split_down_binary(schedule, task, segment);
}

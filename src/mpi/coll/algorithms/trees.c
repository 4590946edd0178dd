/* Broadcast, gather and scatter. In a binomial tree a rank's parent lacks its lowest set bit. */
#include "mpi/coll/algorithms/algorithms.h"
#include "mpi/coll/algorithms/nodes.h"

/* The subtree of a rank is those from itself up to, but not including, this one. */
static int subtree_end(const struct team *team, int rank)
{
    return rank == 0 ? team->size : smaller(rank + (rank & -rank), team->size);
}

static int child_count(const struct team *team)
{
    return ceil_log2(subtree_end(team, team->rank) - team->rank);
}

static int parent_of(const struct team *team)
{
    return team->rank & (team->rank - 1);
}

static struct buffer subtree_data(const struct task *task, int rank)
{
    return recv_span(task, rank, subtree_end(&task->team, rank));
}

static bool handover_round(struct schedule *schedule, const struct task *task, int round)
{
    if (round == 0 && task->send.each.type)
        round_send(schedule, task, task->root, task->send.each);
    else if (round == 0)
        round_receive(schedule, task, task->root, task->recv.each);
    return round == 0;
}

void plan_handover(struct schedule *schedule, struct team team, int from, struct buffer data,
                   int to, struct buffer room)
{
    if (from != to && team.rank == from)
        plan_phase(schedule, handover_round, &(struct task){team, to, .send.each = data});
    else if (from != to && team.rank == to)
        plan_phase(schedule, handover_round, &(struct task){team, from, .recv.each = room});
}

static bool bcast_round(struct schedule *schedule, const struct task *task, int round)
{
    const struct team *team = &task->team;
    int children_left = child_count(team) - round;

    if (round == 0 && team->rank > 0)
        round_receive(schedule, task, parent_of(team), task->recv.each);
    else if (round > 0 && children_left >= 0)
        round_send(schedule, task, team->rank + (1 << children_left), task->recv.each);
    return children_left >= 0;
}

/* (α + nβ) log P. */
void bcast_binomial(struct schedule *schedule, const struct task *task)
{
    struct task rooted = {.team = team_rooted(task->team, task->root), .recv = task->recv};

    plan_phase(schedule, bcast_round, &rooted);
}

/* Round 0 receives; each later one sends to the child that `child_number` names. */
static bool scatter_round(struct schedule *schedule, const struct task *task, int round,
                          int child_number)
{
    const struct team *team = &task->team;

    if (round > child_count(team))
        return false;

    int rank = round == 0 ? team->rank : team->rank + (1 << child_number);
    struct buffer data = subtree_data(task, rank);
    if (buffer_bytes(&data) > 0 && round > 0)
        round_send(schedule, task, rank, data);
    else if (buffer_bytes(&data) > 0 && rank > 0)
        round_receive(schedule, task, parent_of(team), data);
    return true;
}

static bool scatter_far_first_round(struct schedule *schedule, const struct task *task, int round)
{
    return scatter_round(schedule, task, round, child_count(&task->team) - round);
}

static bool scatter_near_first_round(struct schedule *schedule, const struct task *task, int round)
{
    return scatter_round(schedule, task, round, round - 1);
}

/* Round 0 receives; each later one sends to up to three children, the farthest three first. */
static bool fournomial_round(struct schedule *schedule, const struct task *task, int round)
{
    const struct team *team = &task->team;
    int levels = team->rank == 0 ? (ceil_log2(team->size) + 1) / 2 : __builtin_ctz(team->rank) / 2;

    if (round > levels)
        return false;

    int place = 1 << 2 * (levels - round);
    if (round == 0 && team->rank > 0)
        round_receive(schedule, task, team->rank & -(4 * place), task->recv.each);
    for (int i = 1; round > 0 && i < 4 && team->rank + i * place < team->size; i++)
        round_isend(schedule, task, team->rank + i * place, task->recv.each);
    return true;
}

/* (α + 3nβ) log P / 2. SimGrid first finds who shares a host, which takes time. */
void bcast_4nomial(struct schedule *schedule, const struct task *task)
{
    struct task rooted = {.team = team_rooted(task->team, task->root), .recv = task->recv};

    if (settings.times_host_discovery)
        nodes_of(schedule, task);
    plan_phase(schedule, fournomial_round, &rooted);
}

struct buffer plan_as_bytes(struct schedule *schedule, struct buffer data, bool is_source)
{
    if (data.type->is_dense)
        return bytes_of_dense(data);

    struct buffer bytes = plan_packed(schedule, &(struct blocks){.each = data}, 1, 0).each;
    if (is_source)
        plan_copy(schedule, bytes, data);
    return bytes;
}

void plan_put_back(struct schedule *schedule, struct buffer data, struct buffer bytes)
{
    if (!data.type->is_dense)
        plan_copy(schedule, data, bytes);
}

static void copy_over(struct schedule *schedule, const struct task *task)
{
    plan_copy(schedule, task->recv.each, task->send.each);
}

/* Scatters the bytes in P pieces, then has `allgather` put them together everywhere. */
static void bcast_in_pieces(struct schedule *schedule, const struct task *task,
                            algorithm *allgather)
{
    struct buffer data = task->recv.each;
    struct task pieces = {.team = team_rooted(task->team, task->root)};
    bool is_root = pieces.team.rank == 0;

    if (buffer_bytes(&data) == 0 || task->team.size == 1)
        return;

    struct buffer bytes = plan_as_bytes(schedule, data, is_root);
    pieces.recv = blocks_cut_from(bytes, (bytes.count + task->team.size - 1) / task->team.size);
    /* The root receives pieces too, and its own buffer may be read-only. */
    if (data.type->is_dense && is_root) {
        struct buffer shadow = plan_scratch(schedule, &bytes, bytes.count);
        pieces.recv.each.address = shadow.address;
        plan_for_free(schedule, &(struct task){.send.each = bytes, .recv.each = shadow}, copy_over);
    }
    plan_phase(schedule, scatter_far_first_round, &pieces);
    allgather(schedule, &pieces);
    if (!is_root)
        plan_put_back(schedule, data, bytes);
}

/* (log P + P - 1) α + 2nβ. */
void bcast_scatter_ring(struct schedule *schedule, const struct task *task)
{
    bcast_in_pieces(schedule, task, allgather_ring);
}

/* 2α log P + 2nβ. */
void bcast_scatter_doubling(struct schedule *schedule, const struct task *task)
{
    bcast_in_pieces(schedule, task, allgather_doubling);
}

/*
 * A task rooted at 0 whose `recv` has room for the blocks of this rank's subtree only. That is the
 * user's own buffer at a leaf, and at a root whose blocks, `all`, are in the tree's order.
 */
static struct task plan_subtree(struct schedule *schedule, const struct task *task,
                                struct buffer own, const struct blocks *all)
{
    struct task tree = {.team = team_rooted(task->team, task->root)};
    int rank = tree.team.rank;
    int count = subtree_end(&tree.team, rank) - rank;

    if (rank == 0 && task->root == 0) {
        tree.recv = *all;
        return tree;
    }
    if (count > 1)
        own = plan_packed(schedule, &(struct blocks){.each = own}, count, 0).each;
    tree.recv = blocks_of(buffer_slice(&own, -rank * own.count, own.count), tree.team.size);
    return tree;
}

static bool gather_binomial_round(struct schedule *schedule, const struct task *task, int round)
{
    const struct team *team = &task->team;
    int child = team->rank + (1 << round);

    if (round < child_count(team))
        round_receive(schedule, task, child, subtree_data(task, child));
    else if (round == child_count(team) && team->rank > 0)
        round_send(schedule, task, parent_of(team), subtree_data(task, team->rank));
    return round <= child_count(team);
}

static void gather_up_tree(struct schedule *schedule, const struct task *task, bool rotates_freely)
{
    struct task tree = plan_subtree(schedule, task, task->send.each, &task->recv);
    struct task rotation = {task->team, task->root, tree.recv, .recv = task->recv};

    plan_copy(schedule, recv_block(&tree, tree.team.rank), task->send.each);
    plan_phase(schedule, gather_binomial_round, &tree);
    if (tree.team.rank > 0 || task->root == 0)
        return;
    if (rotates_freely && task->recv.each.type->is_dense)
        plan_for_free(schedule, &rotation, plan_rotation);
    else
        plan_rotation(schedule, &rotation);
}

/* α log P + Pnβ. A root other than rank 0 then copies the blocks into order. */
void gather_binomial(struct schedule *schedule, const struct task *task)
{
    gather_up_tree(schedule, task, false);
}

/* The same, but any root receives the blocks where they belong. */
void gather_binomial_direct(struct schedule *schedule, const struct task *task)
{
    gather_up_tree(schedule, task, true);
}

static void scatter_down_tree(struct schedule *schedule, const struct task *task,
                              round_function *make_round)
{
    struct task tree = plan_subtree(schedule, task, task->recv.each, &task->send);

    if (tree.team.rank == 0 && task->root != 0)
        plan_rotation(schedule,
                      &(struct task){task->team, -task->root, task->send, .recv = tree.recv});
    plan_phase(schedule, make_round, &tree);
    if (tree.team.rank > 0)
        plan_copy(schedule, task->recv.each, recv_block(&tree, tree.team.rank));
    else
        plan_copy(schedule, task->recv.each, send_block(task, task->root));
}

/* α log P + Pnβ. */
void scatter_binomial(struct schedule *schedule, const struct task *task)
{
    scatter_down_tree(schedule, task, scatter_far_first_round);
}

/* Up to twice that, as the largest subtree is served last. */
void scatter_binomial_near_first(struct schedule *schedule, const struct task *task)
{
    scatter_down_tree(schedule, task, scatter_near_first_round);
}

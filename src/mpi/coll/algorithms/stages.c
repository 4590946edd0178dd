#include "mpi/coll/algorithms/stages.h"

#include "mpi/core/check.h"

struct pipeline {
    MPI_Count total, segment;
    struct schedule *lanes[LANES]; /* of the round that is under way */
    int stage_count;
    struct stage stages[];
};

static void plan_stage(struct schedule *schedule, const struct stage *stage, MPI_Count start,
                       MPI_Count count)
{
    struct task task = stage->task;

    if (task.send.each.type)
        task.send.each = buffer_slice(&task.send.each, start, count);
    if (task.recv.each.type)
        task.recv.each = buffer_slice(&task.recv.each, start, count);
    (start == 0 && stage->plan_first ? stage->plan_first : stage->plan)(schedule, &task);
}

/* Two lanes may join the same ranks, so one has a tag that no call has. */
static struct schedule *open_lane(struct schedule *whole, enum lane lane)
{
    struct schedule *part = schedule_open_part(whole);

    if (lane == LANE_OUTWARDS)
        part->tag += LARGEST_TAG + 1;
    return part;
}

/* A request starts at its owner's clock, which stands still while the owner waits for the whole. */
static void start_lane(struct schedule *whole, struct schedule *part)
{
    struct thread *thread = &whole->request.owner->process.thread;
    double clock = thread->clock;

    thread->clock = whole->waiter.clock;
    part->request.kind->start(&part->request);
    thread->clock = clock;
    waiter_add(&whole->waiter, &part->request);
}

static void close_lanes(struct schedule *whole, struct pipeline *pipeline)
{
    for (int lane = 0; lane < LANES; lane++) {
        struct schedule *part = pipeline->lanes[lane];

        if (!part)
            continue;
        schedule_close_part(whole, part);
        pipeline->lanes[lane] = NULL;
    }
}

/* In round r, stage s has segment r - s. */
static bool pipeline_round(struct schedule *schedule, const struct task *task, int round)
{
    struct pipeline *pipeline = task->state;

    close_lanes(schedule, pipeline);
    for (int i = 0; i < pipeline->stage_count && i <= round; i++) {
        const struct stage *stage = &pipeline->stages[i];
        struct schedule **part = &pipeline->lanes[stage->lane];
        MPI_Count start = (round - i) * pipeline->segment;
        MPI_Count left = pipeline->total - start;

        if (!stage->plan || left <= 0)
            continue;
        if (!*part)
            *part = open_lane(schedule, stage->lane);
        plan_stage(*part, stage, start, left < pipeline->segment ? left : pipeline->segment);
    }
    for (int lane = 0; lane < LANES; lane++) {
        if (pipeline->lanes[lane])
            start_lane(schedule, pipeline->lanes[lane]);
    }
    return (round - pipeline->stage_count + 1) * pipeline->segment < pipeline->total;
}

void plan_stages(struct schedule *schedule, const struct stage *stages, int count, MPI_Count total,
                 MPI_Count segment)
{
    if (total <= segment) {
        for (int i = 0; i < count; i++) {
            if (stages[i].plan)
                plan_stage(schedule, &stages[i], 0, total);
        }
        return;
    }

    struct pipeline *pipeline = plan_memory(schedule, sizeof *pipeline + count * sizeof *stages);
    *pipeline = (struct pipeline){.total = total, .segment = segment, .stage_count = count};
    memcpy(pipeline->stages, stages, count * sizeof *stages);
    plan_phase(schedule, pipeline_round, &(struct task){.state = pipeline});
}

#include "compute/polling/loops.h"

#include "base/memory.h"
#include "compute/burst.h"
#include "compute/polling/study.h"
#include "process/life.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

enum {
    MOST_DOUBLINGS = 5,
    LONGEST_TURN = 256, /* in looks */
    WORKING_INSTRUCTIONS = 200,
    REMEMBERED_LOOPS = 4,
    /* A wait with other values, such as a new tag, needs a new proof, which is likely to succeed.
     */
    LOOKS_BEFORE_NEXT_PROOF = 256,
    LOOKS_PER_STEP_OF_PROOF = 4,
    /* A program that times its own work would else be stepped for a fifth of its run. */
    LOOKS_PER_STEP_OF_WORK = 8 * LOOKS_PER_STEP,
};

static const double LONGEST_NAP = 1; /* in seconds */

/* Of a process since its start, or of one turn of a loop. */
struct effort {
    uint64_t looks;
    double seconds, flops;
};

struct loop {
    struct study *study;
    struct effort turn;
    int kinds;
};

/* The loops that are known to wait, for a process that has needed a study. */
struct loops {
    struct loop known[REMEMBERED_LOOPS], candidate; /* whose turn holds its start, for now */
    unsigned attempts, proofs;
    long steps_granted;
    bool works, has_just_proven;

    const struct loop *current; /* whose anchor it has reached with no news since; or NULL */
    uint64_t looks_at_anchor;
    double idle_since;
    bool has_turned; /* from that anchor to the same */
};

static struct effort effort_of(const struct process *self)
{
    return (struct effort){self->looking->looks, self->thread.clock, self->flops_done};
}

static unsigned looks_before_study(const struct loops *loops)
{
    return loops && loops->has_just_proven ? LOOKS_BEFORE_NEXT_PROOF : LOOKS_BEFORE_STUDY;
}

static void resume_study(struct process *self)
{
    study_proceed(self->looking->loops->candidate.study);
}

/* Lengths go 1, 2, 1, 4, 1, 2, 1, 8: long turns are proven too, and short ones are not held up. */
static void begin_study(struct process *self, const void *frame)
{
    struct looking *looking = self->looking;

    if (!looking->loops)
        looking->loops = allocate_zeroed(1, sizeof *looking->loops);

    struct loops *loops = looking->loops;
    long steps = LEAST_STEPS << __builtin_ctz(++loops->attempts | 1U << MOST_DOUBLINGS);
    looking->credit -= steps * LOOKS_PER_STEP;
    loops->steps_granted = steps;
    loops->candidate =
        (struct loop){.study = study_open(self, frame, steps), .turn = effort_of(self)};
    burst_resume_study = resume_study;
    resume_study(self);
}

static void remember_candidate(struct process *self, struct loops *loops)
{
    struct loop *loop = &loops->known[loops->proofs++ % REMEMBERED_LOOPS];
    struct effort start = loops->candidate.turn;
    struct effort now = effort_of(self);

    if (loop->study)
        study_destroy(loop->study);
    *loop = loops->candidate;
    loop->turn = (struct effort){now.looks - start.looks, now.seconds - start.seconds,
                                 now.flops - start.flops};
    loops->current = NULL;
}

/* What the latest study has cost. */
static long looks_per_step(const struct loops *loops)
{
    if (loops->has_just_proven)
        return LOOKS_PER_STEP_OF_PROOF;
    return loops->works ? LOOKS_PER_STEP_OF_WORK : LOOKS_PER_STEP;
}

static void pursue_study(struct process *self, struct loops *loops, int kind, const void *frame)
{
    struct study *study = loops->candidate.study;
    bool had_news = self->looking->streak <= looks_before_study(loops);

    loops->candidate.kinds |= kind;
    if (self->is_studied && (had_news || kind == LOOK_UNSKIPPABLE))
        study_close(study, STUDY_FAILED);
    if (self->is_studied && study_matches(study, frame))
        study_close(study, STUDY_PROVEN);
    if (self->is_studied)
        return;

    loops->works = study->state != STUDY_PROVEN && study->longest_burst > WORKING_INSTRUCTIONS;
    loops->has_just_proven = study->state == STUDY_PROVEN;
    self->looking->credit += loops->steps_granted * LOOKS_PER_STEP -
                             (loops->steps_granted - study->steps_left) * looks_per_step(loops);
    if (loops->has_just_proven)
        remember_candidate(self, loops);
    else
        study_destroy(study);
    loops->candidate.study = NULL;
}

static void recognise_anchor(const struct process *self, struct loops *loops, const void *frame)
{
    uint64_t since_anchor = self->looking->looks - loops->looks_at_anchor;

    if (loops->current && since_anchor < loops->current->turn.looks)
        return;
    loops->has_turned = loops->current && study_matches(loops->current->study, frame);
    loops->looks_at_anchor = self->looking->looks;
    if (loops->has_turned)
        return;

    loops->current = NULL;
    loops->idle_since = self->thread.clock;
    for (unsigned i = 0; i < MIN(loops->proofs, REMEMBERED_LOOPS) && !loops->current; i++)
        if (study_matches(loops->known[i].study, frame))
            loops->current = &loops->known[i];
}

static bool deserves_study(struct process *self, int kind)
{
    const struct looking *looking = self->looking;
    const struct loops *loops = looking->loops;

    if (looking->streak < looks_before_study(loops) || looking->credit < 0 ||
        (loops && (loops->current || loops->candidate.study)))
        return false;
    /* Just after a reading, the one before is no longer needed. */
    if (kind != LOOK_AT_CLOCK && looking->looks - looking->looks_at_latest_reading < LONGEST_TURN)
        return false;
    return kind != LOOK_UNSKIPPABLE && !self->open_samples && stepper_works();
}

static bool may_end_untold(const struct process *self, const struct loop *loop)
{
    enum exposure exposure = loop->study->exposure;

    return (loop->kinds & ~LOOK_AT_NOTHING) != LOOK_TOLD || self->has_threads ||
           exposure == EXPOSED_TO_ALL || (exposure == EXPOSED_IN_HEAP && processes_share_memory);
}

/* Returns the turns that have passed. */
static double nap(struct process *self, const struct loop *loop, double waited)
{
    struct thread *thread = &self->thread;
    double start = thread->clock;
    double period = loop->turn.seconds;
    double turns = INFINITY;

    if (may_end_untold(self, loop))
        turns = floor(fmin(NAP_SHARE * waited, LONGEST_NAP) / period);
    if (!(period > 0) || turns < 1)
        return 0;

    self->is_napping = true;
    cpu_spin(self->cpu, thread, start + turns * period);
    self->is_napping = false;
    turns = fmin(turns, ceil((thread->clock - start) / period));
    thread->clock = fmax(thread->clock, start + turns * period);
    thread_catch_up(thread);
    return turns;
}

/* A loop with a timeout naps in its poll, so that reports see a wait. */
static double skip_turns(struct process *self, struct loops *loops, int kind)
{
    const struct loop *loop = loops->current;

    if (!loops->has_turned || (loop->kinds & POLLS && !(kind & POLLS)))
        return 0;
    loops->has_turned = false;

    struct looking *looking = self->looking;
    double turns = nap(self, loop, self->thread.clock - loops->idle_since);
    /* The clock may be the CPU's, which has to move for the loop to end. */
    double flops = loop->kinds & LOOK_AT_CLOCK ? turns * loop->turn.flops : 0;

    self->flops_done += flops;
    looking->credit =
        (long)fmin((double)looking->credit + turns * (double)loop->turn.looks, MOST_CREDIT);
    return turns * loop->turn.seconds - flops / self->cpu->spec->speed;
}

/* With every register saved here, the program's all lie on the stack. */
__attribute__((noinline)) double loops_consider(struct process *self, int kind)
{
    struct looking *looking = self->looking;
    const void *frame = __builtin_frame_address(0);

    __builtin_unwind_init();
    if (looking->loops && looking->loops->candidate.study)
        pursue_study(self, looking->loops, kind, frame);
    if (looking->loops && !looking->loops->candidate.study)
        recognise_anchor(self, looking->loops, frame);
    if (deserves_study(self, kind))
        begin_study(self, frame);
    if (!looking->loops || !looking->loops->current)
        return 0;

    double skipped = skip_turns(self, looking->loops, kind);
    /* The loop may be about to end, and a later wait in it must start with short naps. */
    const struct loop *loop = looking->loops->current;
    if (loop && (self->has_signals_due || study_was_disturbed(loop->study)))
        looking->loops->current = NULL;
    return skipped;
}

unsigned loops_spare_looks(const struct looking *looking)
{
    const struct loops *loops = looking->loops;

    if (loops && (loops->has_just_proven || loops->current || loops->candidate.study))
        return 0;
    return (unsigned)MAX(MAX(LOOKS_BEFORE_STUDY - (long)looking->streak, -looking->credit), 0);
}

void loops_leave(struct loops *loops)
{
    loops->current = NULL;
}

bool loops_is_in_one(const struct loops *loops)
{
    return loops->current;
}

bool loops_saw_work(const struct loops *loops)
{
    return loops->works;
}

void loops_destroy(struct process *self)
{
    struct loops *loops = self->looking->loops;

    if (self->is_studied)
        study_close(loops->candidate.study, STUDY_FAILED);
    if (loops->candidate.study)
        study_destroy(loops->candidate.study);
    for (unsigned i = 0; i < MIN(loops->proofs, REMEMBERED_LOOPS); i++)
        study_destroy(loops->known[i].study);
    free(loops);
}

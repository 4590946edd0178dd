#include "compute/polling/study.h"

#include "base/memory.h"
#include "compute/burst.h"
#include "process/image/addresses.h"
#include "process/image/real.h"
#include "process/life.h"
#include "settings/settings.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

static struct study *stepped;

struct study *study_open(struct process *self, const void *frame, long most_steps)
{
    struct study *study = allocate(1, sizeof *study);

    *study = (struct study){
        .process = self, .steps_left = most_steps, .frame = frame, .is_in_call = true};
    footprint_open(&study->footprint, (size_t)most_steps);
    self->is_timed = false;
    self->is_studied = true;
    return study;
}

static void end(struct study *study, enum study_state verdict)
{
    study->state = verdict;
    study->process->is_studied = false;
    burst_choose_timing(study->process);
    stopwatch_start();
}

/* On the way out of the anchor, each register is last loaded from where the program's was saved. */
static void find_saved_registers(struct study *study, const struct instruction *next)
{
    /* A function that is called on the way has no frame at the anchor. */
    if (next->stack_pointer < study->top_of_call)
        return;
    for (int i = 0; i < KEPT_REGISTERS; i++)
        if (next->kept_written >> i & 1)
            study->kept[i].address = next->access_count > 0 ? next->accesses[0].address : 0;
}

static bool leave_anchor(struct study *study, const struct instruction *next)
{
    study->return_address =
        (struct input){next->stack_pointer - sizeof(void *), UINT64_MAX, next->address};
    for (int i = 0; i < KEPT_REGISTERS; i++) {
        if (!study->kept[i].address)
            return false;
        study->kept[i].value = next->kept[i];
    }
    study->has_left_anchor = true;
    return true;
}

/* Returns false after a call that may have had an effect. */
static bool follow_calls(struct study *study, const struct instruction *next)
{
    bool is_ours = objects_is_ours((const void *)next->address);

    if (is_ours && !study->is_in_call) {
        study->is_in_call = true;
        study->process->is_call_harmless = false;
        study->top_of_call = 0;
    }
    if (!study->is_in_call)
        return true;
    /* A library that we call runs below our frames. */
    if (is_ours || next->stack_pointer <= study->top_of_call) {
        if (next->stack_pointer > study->top_of_call)
            study->top_of_call = next->stack_pointer;
        return true;
    }
    study->is_in_call = false;
    study->burst = 0;
    return study->process->is_call_harmless &&
           (study->has_left_anchor || leave_anchor(study, next));
}

static void note_registers(struct study *study, const struct instruction *next)
{
    study->kept_read |= next->kept_read & ~study->kept_written;
    study->kept_written |= next->kept_written;
    for (int i = 0; i < KEPT_REGISTERS; i++)
        study->kept[i].mask = study->kept_read >> i & 1 ? UINT64_MAX : 0;
}

/* A frame that has come since the anchor holds only this turn's values, whoever wrote them. */
static bool is_in_later_frame(const struct study *study, uintptr_t address)
{
    uintptr_t bottom = (uintptr_t)study->process->thread.context.stack.bottom;

    return bottom <= address && address < study->highest_stack_pointer;
}

/* What our own code writes, such as a clock's reading, is fresh at each turn. */
static bool note_memory(struct study *study, const struct instruction *next)
{
    bool has_room = true;

    for (int i = 0; i < next->access_count; i++) {
        const struct memory_access *access = &next->accesses[i];
        if (access->reads && !study->is_in_call && !is_in_later_frame(study, access->address))
            has_room &= footprint_read(&study->footprint, access->address, access->size);
        else if (access->writes)
            has_room &= footprint_write(&study->footprint, access->address, access->size);
    }
    return has_room;
}

static enum study_state take_step(struct study *study, const struct instruction *next)
{
    bool was_suspended = thread_itself(&study->process->thread)->state != THREAD_RUNNING;

    if (was_suspended || next->is_opaque || !follow_calls(study, next))
        return STUDY_FAILED;
    if (!study->has_left_anchor)
        find_saved_registers(study, next);
    if (!study->is_in_call) {
        study->highest_stack_pointer = MAX(study->highest_stack_pointer, next->stack_pointer);
        note_registers(study, next);
        if (++study->burst > study->longest_burst)
            study->longest_burst = study->burst;
    }
    return note_memory(study, next) && --study->steps_left > 0 ? STUDY_OPEN : STUDY_FAILED;
}

/* A step takes microseconds, so the body of a call runs freely. */
static bool on_step(const struct instruction *next)
{
    struct study *study = stepped;
    enum study_state verdict = take_step(study, next);

    if (verdict != STUDY_OPEN)
        end(study, verdict);
    return verdict == STUDY_OPEN && (study->process->in_program || !study->has_left_anchor);
}

void study_proceed(struct study *study)
{
    if (!study->process->is_call_harmless) {
        end(study, STUDY_FAILED);
    } else if (!stepper_is_on()) {
        stepped = study;
        stepper_start(on_step);
    }
}

bool study_matches(const struct study *study, const void *frame)
{
    return frame == study->frame && study->has_left_anchor &&
           inputs_hold(&study->return_address, 1) && inputs_hold(study->kept, KEPT_REGISTERS) &&
           inputs_hold(study->footprint.inputs, study->footprint.count);
}

static bool is_in_shared_mapping(uintptr_t address)
{
    const uint64_t file_or_shared = UINT64_C(1) << 61;
    uint64_t entry = file_or_shared;
    off_t offset = (off_t)(address / (size_t)getpagesize() * sizeof entry);
    int own_errno = errno;
    int pages = REAL(open)("/proc/self/pagemap", O_RDONLY | O_CLOEXEC);

    if (pages >= 0) {
        if (pread(pages, &entry, sizeof entry, offset) != sizeof entry)
            entry = file_or_shared;
        REAL(close)(pages);
    }
    errno = own_errno;
    return entry & file_or_shared;
}

static enum exposure exposure_of(const struct process *process, uintptr_t address)
{
    const struct stack *stack = &process->thread.context.stack;

    if (address - (uintptr_t)stack->bottom < stack->size)
        return EXPOSED_TO_NONE;
    if (object_at((const void *)address))
        return settings.privatize ? EXPOSED_TO_NONE : EXPOSED_TO_ALL;
    return is_in_shared_mapping(address) ? EXPOSED_TO_ALL : EXPOSED_IN_HEAP;
}

static void find_exposed(struct study *study)
{
    const struct footprint *footprint = &study->footprint;
    size_t capacity = 0;

    for (size_t i = 0; i < footprint->count; i++) {
        enum exposure exposure = exposure_of(study->process, footprint->inputs[i].address);
        if (exposure == EXPOSED_TO_NONE)
            continue;
        study->exposure = MAX(study->exposure, exposure);
        study->exposed =
            make_room(study->exposed, study->exposed_count, &capacity, sizeof *study->exposed);
        study->exposed[study->exposed_count++] = footprint->inputs[i];
    }
}

void study_close(struct study *study, enum study_state verdict)
{
    end(study, verdict);
    footprint_close(&study->footprint);
    if (verdict == STUDY_PROVEN)
        find_exposed(study);
}

bool study_was_disturbed(const struct study *study)
{
    bool can_be = study->exposure == EXPOSED_TO_ALL || processes_share_memory;

    return can_be && !inputs_hold(study->exposed, study->exposed_count);
}

void study_destroy(struct study *study)
{
    footprint_destroy(&study->footprint);
    free(study->exposed);
    free(study);
}

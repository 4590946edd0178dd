#include "debug/backtrace.h"

#include "base/memory.h"
#include "base/message.h"
#include "debug/python.h"
#include "debug/source.h"
#include "mpi/core/rank.h"
#include "process/image/addresses.h"
#include "process/image/library.h"
#include "process/life.h"

#define UNW_LOCAL_ONLY
#include <libunwind.h>

enum {
    MOST_FRAMES_SHOWN = 32,
    MOST_FRAMES_WALKED = 4096,
    LONGEST_TRAIL = 24,
    REMEMBERED_TRAILS = 64,
};

/* libunwind's names are macros for the symbols of one architecture. */
#define QUOTED(symbol) #symbol
#define SYMBOL_OF(name) QUOTED(name)

static struct {
    __typeof__(unw_init_local2) *begin;
    __typeof__(unw_step) *step;
    __typeof__(unw_get_reg) *get_register;
    __typeof__(unw_get_save_loc) *find_register;
} unwinder;

/*
 * The return addresses between a suspended process and its program, by their depth in its stack.
 * Comparing them is a hundred times faster than unwinding, which matters for a million ranks.
 */
struct trail {
    size_t depth, count;
    struct {
        size_t depth;
        uintptr_t address;
    } marks[LONGEST_TRAIL];
    uintptr_t call_site;
};

struct wanted_registers {
    const int *numbers;
    size_t count;
};

static struct trail trails[REMEMBERED_TRAILS];
static size_t trails_made;

static bool begin_walk(unw_cursor_t *cursor, ucontext_t *registers, int flags)
{
    static const struct import imports[] = {
        {SYMBOL_OF(unw_init_local2), &unwinder.begin},
        {SYMBOL_OF(unw_step), &unwinder.step},
        {SYMBOL_OF(unw_get_reg), &unwinder.get_register},
        {SYMBOL_OF(unw_get_save_loc), &unwinder.find_register},
    };
    static bool has_tried;
    static bool is_loaded;

    if (!has_tried)
        is_loaded = library_load("libunwind.so.8", imports, LENGTH_OF(imports));
    has_tried = true;
    return is_loaded && unwinder.begin(cursor, (unw_context_t *)registers, flags) == 0;
}

static uintptr_t address_of(unw_cursor_t *cursor)
{
    unw_word_t address = 0;

    unwinder.get_register(cursor, UNW_REG_IP, &address);
    return address;
}

/* Returns the number of frames. Those under main(), which only start a rank, are left out. */
static size_t collect(ucontext_t *registers, uintptr_t *frames)
{
    unw_cursor_t cursor;
    size_t count = 0;

    if (!begin_walk(&cursor, registers, UNW_INIT_SIGNAL_FRAME))
        return 0;
    frames[count++] = address_of(&cursor);
    /* A return address may already belong to the line after the call. */
    while (count < MOST_FRAMES_WALKED && unwinder.step(&cursor) > 0)
        frames[count++] = address_of(&cursor) - 1;

    size_t kept = count;
    while (kept > 0 && !objects_keep_private((const void *)frames[kept - 1]))
        kept--;
    return kept > 0 && process_running() ? kept : count;
}

void backtrace_print_interrupted(ucontext_t *registers)
{
    static uintptr_t frames[MOST_FRAMES_WALKED];
    size_t count = collect(registers, frames);
    size_t at = 0;

    for (int shown = 0; at < count && shown < MOST_FRAMES_SHOWN; shown++) {
        size_t first = at++;
        while (at < count && frames[at] == frames[first])
            at++;
        say("  #%-3zu %s", first, source_describe(frames[first]));
        if (at - first > 1)
            say("       the same, %zu more times", at - first - 1);
    }
    if (at < count || count == MOST_FRAMES_WALKED)
        say("       and so on");

    count = process_running() ? python_stack(frames, MOST_FRAMES_SHOWN) : 0;
    for (size_t i = 0; i < count; i++)
        say("  %s %s", i == 0 ? "in Python:" : "      from", source_describe(frames[i]));
}

static const char *top_of(const struct process *process)
{
    return process->thread.context.stack.bottom + process->thread.context.stack.size;
}

/* Leaves the trail without marks if they cannot all be noted. */
static void follow(struct trail *trail, const struct process *process, ucontext_t *registers)
{
    unw_cursor_t cursor;
    bool is_complete = true;

    if (!begin_walk(&cursor, registers, 0))
        return;
    while (!trail->call_site && unwinder.step(&cursor) > 0) {
        uintptr_t address = address_of(&cursor);
        unw_save_loc_t place;

        is_complete =
            is_complete && trail->count < LONGEST_TRAIL &&
            unwinder.find_register(&cursor, UNW_REG_IP, &place) == 0 &&
            place.type == UNW_SLT_MEMORY &&
            (uintptr_t)top_of(process) - place.u.addr <= process->thread.context.stack.size;
        if (is_complete) {
            trail->marks[trail->count].depth = (uintptr_t)top_of(process) - place.u.addr;
            trail->marks[trail->count++].address = address;
        }
        if (!objects_is_ours((const void *)address))
            trail->call_site = (uintptr_t)address_in_original((const void *)address) - 1;
    }
    if (!is_complete)
        trail->count = 0;
}

/* The marks may fall on the padding that AddressSanitizer puts between another frame's variables.
 */
UNSANITIZED static bool lies_on(const struct trail *trail, const struct process *process)
{
    for (size_t i = 0; i < trail->count; i++)
        if (*(const uintptr_t *)(top_of(process) - trail->marks[i].depth) !=
            trail->marks[i].address)
            return false;
    return trail->count > 0;
}

static uintptr_t call_site_of_suspended(struct process *process)
{
    static ucontext_t registers;
    size_t depth = context_capture(&thread_itself(&process->thread)->context, &registers);

    for (size_t i = 0; i < REMEMBERED_TRAILS; i++)
        if (trails[i].depth == depth && lies_on(&trails[i], process))
            return trails[i].call_site;

    struct trail *trail = &trails[trails_made++ % REMEMBERED_TRAILS];
    *trail = (struct trail){.depth = depth};
    follow(trail, process, &registers);
    return trail->call_site;
}

static COLD uintptr_t call_site_of_running(const struct process *self)
{
    static ucontext_t registers;
    struct trail trail = {0};
    uintptr_t place = python_place_here();

    if (place)
        return place;
    getcontext(&registers);
    follow(&trail, self, &registers);
    return trail.call_site;
}

uintptr_t backtrace_call_site(struct process *process)
{
    const struct call *call = ((struct rank *)process)->caller->call;

    if (call && python_locate(call->site))
        return call->site;
    if (&process->thread == thread_running)
        return call_site_of_running(process);
    /* Only the engine's stack can borrow a context. */
    enum thread_state state = thread_itself(&process->thread)->state;
    if (thread_running || state == THREAD_NEW || state == THREAD_AWAY || state == THREAD_ENDED)
        return 0;
    return call_site_of_suspended(process);
}

/* NULL unless the frame's value of that register is in memory. */
static const uintptr_t *slot_of(unw_cursor_t *cursor, int number)
{
    unw_save_loc_t place;
    bool is_found = unwinder.find_register(cursor, number, &place) == 0;

    return is_found && place.type == UNW_SLT_MEMORY ? (const uintptr_t *)place.u.addr : NULL;
}

/* Under our last frame lies only the start of a context. */
static size_t find_slots(ucontext_t *registers, struct wanted_registers wanted,
                         const uintptr_t **slots, size_t most)
{
    static unw_cursor_t cursor;
    size_t count = 0;
    size_t depth = 0;

    if (!begin_walk(&cursor, registers, 0))
        return 0;
    while (count < most && unwinder.step(&cursor) > 0) {
        if (objects_is_ours((const void *)address_of(&cursor))) {
            depth = count;
            continue;
        }
        for (size_t i = 0; i < wanted.count; i++) {
            *slots = slot_of(&cursor, wanted.numbers[i]);
            if (!*slots++)
                return depth;
        }
        count++;
    }
    return depth;
}

/* Where each of the program's frames has those registers. Returns how many frames that is. */
static size_t find_slots_here(struct wanted_registers wanted, const uintptr_t **slots, size_t most)
{
    static ucontext_t registers;

    getcontext(&registers);
    /* Not a last call: this frame must stay as it was noted. */
    volatile size_t count = find_slots(&registers, wanted, slots, most);
    return count;
}

size_t backtrace_find_returns(const uintptr_t **slots, size_t most)
{
    return find_slots_here((struct wanted_registers){(const int[]){UNW_REG_IP}, 1}, slots, most);
}

static uintptr_t register_of(unw_cursor_t *cursor, int number)
{
    unw_word_t value = 0;

    unwinder.get_register(cursor, number, &value);
    return value;
}

static enum whereabouts search_frames(ucontext_t *registers, uintptr_t address,
                                      struct stack_frame *frame)
{
    static unw_cursor_t cursor;
    bool has_more = begin_walk(&cursor, registers, 0);

    while (has_more && objects_is_ours((const void *)address_of(&cursor)))
        has_more = unwinder.step(&cursor) > 0;
    for (int depth = 0; has_more && depth < MOST_FRAMES_WALKED; depth++) {
        *frame = (struct stack_frame){.instruction = address_of(&cursor) - 1,
                                      .bottom = register_of(&cursor, UNW_REG_SP),
                                      .is_innermost = depth == 0};
#ifdef __x86_64__
        frame->frame_pointer = register_of(&cursor, UNW_X86_64_RBP);
#endif
        if (address < frame->bottom)
            return IN_NO_FRAME_NOW;
        has_more = unwinder.step(&cursor) > 0;
        frame->top = register_of(&cursor, UNW_REG_SP);
        if (has_more && address < frame->top)
            return IN_FRAME;
    }
    return ELSEWHERE;
}

enum whereabouts backtrace_find_frame(uintptr_t address, struct stack_frame *frame)
{
    static ucontext_t registers;
    const struct process *self = process_running();

    if (!self || !process_is_on_own_stack(self) ||
        address - (uintptr_t)self->thread.context.stack.bottom >= self->thread.context.stack.size)
        return ELSEWHERE;
    getcontext(&registers);
    /* Not a last call: this frame must stay as it was noted. */
    volatile enum whereabouts found = search_frames(&registers, address, frame);
    return found;
}

size_t backtrace_find_kept(const uintptr_t *slots[][KEPT_REGISTERS], size_t most)
{
#ifdef __x86_64__
    static const int kept[KEPT_REGISTERS] = {UNW_X86_64_RBX, UNW_X86_64_RBP, UNW_X86_64_R12,
                                             UNW_X86_64_R13, UNW_X86_64_R14, UNW_X86_64_R15};

    return find_slots_here((struct wanted_registers){kept, KEPT_REGISTERS}, *slots, most);
#else
    (void)slots, (void)most;
    return 0;
#endif
}

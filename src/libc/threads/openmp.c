#include "libc/stand_in.h"

#include "base/map.h"
#include "base/memory.h"
#include "base/text.h"
#include "libc/threads/futexes.h"
#include "libc/threads/meeting.h"
#include "libc/threads/openmp.h"
#include "process/code_room.h"
#include "process/copies/doors.h"
#include "process/image/relocations.h"

#include <string.h>

#if defined(__x86_64__)

enum {
    NO_BODY = -1,
    ARGUMENTS_IN_REGISTERS = 6,
    /* LLVM's forks say how many variables they pass to the body, after two arguments of its own. */
    COUNT_OF_VARIABLES = 1,
    BEFORE_VARIABLES = 2,
};

/* The functions of a runtime, by the starts of their names. The first match counts. */
static const struct entry_kind {
    const char *prefix;
    int body;        /* the argument that is a function of the program */
    bool is_fork;    /* it may start the first thread */
    bool is_private; /* it involves no other thread, and is left alone */
} kinds[] = {
    {"GOMP_parallel_end", NO_BODY, false, false},
    {"GOMP_parallel", 0, true, false},
    {"GOMP_teams_reg", 0, true, false},
    {"GOMP_taskloop", 0, false, false},
    {"GOMP_taskwait", NO_BODY, false, false},
    {"GOMP_taskyield", NO_BODY, false, false},
    {"GOMP_taskgroup", NO_BODY, false, false},
    {"GOMP_task_", NO_BODY, false, false},
    {"GOMP_task", 0, false, false},
    {"GOMP_", NO_BODY, false, false},
    {"__kmpc_fork_", 2, true, false},
    {"__kmpc_omp_task_alloc", 5, false, false},
    {"__kmpc_atomic_", NO_BODY, false, true},
    {"__kmpc_for_static_", NO_BODY, false, true},
    {"__kmpc_global_thread_num", NO_BODY, false, true},
    {"__kmpc_threadprivate", NO_BODY, false, true},
    {"__kmpc_", NO_BODY, false, false},
    {"omp_set_lock", NO_BODY, false, false},
    {"omp_set_nest_lock", NO_BODY, false, false},
    {"omp_unset_", NO_BODY, false, false},
    {"omp_test_", NO_BODY, false, false},
    {"omp_fulfill_event", NO_BODY, false, false},
};

/* What stands in for a function: code that jumps to `gate`, with this record in %r11. */
struct detour {
    const void *gate;
    uintptr_t function;
    size_t words_on_stack; /* of a body's arguments. An even number */
    const struct entry_kind *kind;
    uintptr_t code;
};

/* How many of an image's objects have had their forks, and their other calls, led through us. */
struct progress {
    size_t with_forks, with_all;
    bool has_team;
};

extern __attribute__((visibility("hidden"))) const char openmp_entry_gate[], openmp_body_gate[];
uintptr_t openmp_enter(const struct detour *entry, uintptr_t *arguments);
void openmp_meet(void);

/* None of these functions takes or gives a floating-point value. */
__asm__(".pushsection .text\n"
        ".p2align 4\n"
        ".type openmp_entry_gate, @function\n"
        "openmp_entry_gate:\n"
        "  .cfi_startproc\n"
        "  .irp register, rax, r9, r8, rcx, rdx, rsi, rdi\n"
        "  push %\\register\n"
        "  .cfi_adjust_cfa_offset 8\n"
        "  .endr\n"
        "  mov %r11, %rdi\n"
        "  mov %rsp, %rsi\n"
        "  call openmp_enter\n"
        "  mov %rax, %r11\n"
        "  .irp register, rdi, rsi, rdx, rcx, r8, r9, rax\n"
        "  pop %\\register\n"
        "  .cfi_adjust_cfa_offset -8\n"
        "  .endr\n"
        "  jmp *%r11\n"
        "  .cfi_endproc\n"
        ".size openmp_entry_gate, . - openmp_entry_gate\n"
        ".p2align 4\n"
        ".type openmp_body_gate, @function\n"
        "openmp_body_gate:\n"
        "  .cfi_startproc\n"
        "  push %rbp\n"
        "  .cfi_def_cfa_offset 16\n"
        "  .cfi_offset %rbp, -16\n"
        "  mov %rsp, %rbp\n"
        "  .cfi_def_cfa_register %rbp\n"
        "  mov 16(%r11), %r10\n"
        "  jmp 2f\n"
        "1:push 16(%rbp, %r10, 8)\n"
        "2:sub $1, %r10\n"
        "  jae 1b\n"
        "  call *8(%r11)\n"
        "  push %rax\n"
        "  push %rax\n"
        "  call openmp_meet\n"
        "  pop %rax\n"
        "  leave\n"
        "  .cfi_def_cfa %rsp, 8\n"
        "  ret\n"
        "  .cfi_endproc\n"
        ".size openmp_body_gate, . - openmp_body_gate\n"
        ".popsection\n");

static struct map detours;

static const struct detour *detour_for(struct detour model)
{
    const uintptr_t key[] = {model.function, model.words_on_stack};
    struct detour **slot = (struct detour **)map_slot(&detours, key, sizeof key);

    if (*slot)
        return *slot;
    *slot = duplicate(&model, 1, sizeof model);

    /* movabs $record, %r11; jmp *(%r11) */
    struct __attribute__((packed)) {
        unsigned char load[2];
        const struct detour *record;
        unsigned char jump[3];
    } code = {{0x49, 0xbb}, *slot, {0x41, 0xff, 0x23}};

    (*slot)->code = code_room_near((uintptr_t)openmp_entry_gate, sizeof code);
    code_room_fill(&code, sizeof code);
    return *slot;
}

static uintptr_t detour_for_body(const struct entry_kind *kind, const uintptr_t *arguments)
{
    bool has_variables = kind->is_fork && kind->body > 0;
    int count = has_variables ? BEFORE_VARIABLES + (int)arguments[COUNT_OF_VARIABLES] : 0;
    size_t words = count > ARGUMENTS_IN_REGISTERS ? (size_t)(count - ARGUMENTS_IN_REGISTERS) : 0;
    struct detour wanted = {.gate = openmp_body_gate,
                            .function = arguments[kind->body],
                            .words_on_stack = words + words % 2};
    /* A rank with no threads may be on a worker, where only this is safe to read. */
    static const struct detour *_Atomic recent[4093];
    const struct detour *found = recent[wanted.function % LENGTH_OF(recent)];

    if (!found || found->function != wanted.function ||
        found->words_on_stack != wanted.words_on_stack) {
        doors_pass();
        found = detour_for(wanted);
        recent[wanted.function % LENGTH_OF(recent)] = found;
    }
    return found->code;
}

__attribute__((used)) uintptr_t openmp_enter(const struct detour *entry, uintptr_t *arguments)
{
    const struct entry_kind *kind = entry->kind;
    struct meeting meeting;
    bool is_met = meeting_begin(&meeting, NULL);

    if (kind->body != NO_BODY && (is_met || (kind->is_fork && (lane_away || process_running()))))
        arguments[kind->body] = detour_for_body(kind, arguments);
    if (is_met)
        meeting_end(&meeting, 0);
    return entry->function;
}

__attribute__((used)) void openmp_meet(void)
{
    struct meeting meeting;

    if (meeting_begin(&meeting, NULL))
        meeting_end(&meeting, 0);
}

static const struct entry_kind *kind_of(const char *name)
{
    for (size_t i = 0; i < LENGTH_OF(kinds); i++)
        if (text_after(name, kinds[i].prefix))
            return kinds[i].is_private ? NULL : &kinds[i];
    return NULL;
}

struct pass {
    const struct image *image;
    bool wants_forks;
};

/* The loader may have left the slot for the first call to bind. */
static uintptr_t function_in(const struct image *image, const struct relocation *use)
{
    const struct object_list *all = &image->objects.all;

    if (!range_holds(use->object->extent, *use->slot))
        return *use->slot;
    for (size_t i = 0; i < all->count; i++) {
        const ElfW(Sym) *symbol = object_symbol(all->items[i], use->name);

        if (symbol)
            return all->items[i]->elf.dlpi_addr + symbol->st_value;
    }
    return 0;
}

static void lead_through(void *context, const struct relocation *use)
{
    const struct pass *pass = context;
    const struct entry_kind *kind = use->symbol->st_shndx == SHN_UNDEF ? kind_of(use->name) : NULL;
    uintptr_t function = kind ? function_in(pass->image, use) : 0;

    if (!function || kind->is_fork != pass->wants_forks)
        return;

    uintptr_t code =
        detour_for((struct detour){.gate = openmp_entry_gate, .function = function, .kind = kind})
            ->code;
    object_patch(use->object, use->slot, &code, sizeof code);
}

static void lead_objects_through(const struct image *image, size_t *done, bool wants_forks)
{
    struct pass pass = {image, wants_forks};

    for (; *done < image->objects.all.count; ++*done) {
        const struct object *object = image->objects.all.items[*done];

        if (!object->is_private || object_is_openmp(object))
            continue;
        relocations_visit(object, RELOCATION_CALL, lead_through, &pass);
        relocations_visit(object, RELOCATION_ADDRESS, lead_through, &pass);
    }
}

static struct progress *progress_of(const struct image *image)
{
    static struct map images;
    void **slot = map_slot(&images, &image, sizeof(void *));

    if (!*slot)
        *slot = allocate_zeroed(1, sizeof(struct progress));
    return *slot;
}

static bool has_runtime(const struct image *image)
{
    for (size_t i = 0; i < image->objects.all.count; i++)
        if (object_is_openmp(image->objects.all.items[i]))
            return true;
    return false;
}

void openmp_notice_objects(const struct image *image)
{
    if (!has_runtime(image))
        return;

    struct progress *progress = progress_of(image);
    lead_objects_through(image, &progress->with_forks, true);
    if (progress->has_team)
        lead_objects_through(image, &progress->with_all, false);
}

void openmp_notice_team(const struct image *image, const struct object *runtime)
{
    futexes_divert(runtime);
    progress_of(image)->has_team = true;
    openmp_notice_objects(image);
}

#else

/* On other processors, only slices keep a team's clocks together. */
void openmp_notice_objects(const struct image *image)
{
    (void)image;
}

void openmp_notice_team(const struct image *image, const struct object *runtime)
{
    (void)image, (void)runtime;
}

#endif

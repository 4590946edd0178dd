#include "compute/intercept/patch.h"

#include "base/memory.h"
#include "base/message.h"
#include "compute/intercept/gate.h"
#include "compute/intercept/instructions.h"
#include "process/code_room.h"
#include "process/image/relocations.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum {
    LONGEST_INSTRUCTION = 15,
    MOST_MOVED = 256,
    /* Two words and two instructions that lead to the gate, and then the copy. */
    PRELUDE_SIZE = 32,
    LONGEST_PATCH = PRELUDE_SIZE + (MOST_MOVED + 2) * 2 * LONGEST_INSTRUCTION,
};

static const unsigned char TRAP = 0xcc;

/* The instructions that are moved, and where each one's copy is. */
struct head {
    struct machine_instruction items[MOST_MOVED];
    uintptr_t copies[MOST_MOVED];
    size_t count;
    struct range code;
};

struct assembly {
    unsigned char bytes[LONGEST_PATCH];
    size_t size;
    uintptr_t address;
};

/* The end of the last jump from after `head` into it, or else of `head`. */
static uintptr_t end_of_loops(struct range head, uintptr_t end_of_function)
{
    struct machine_instruction next;
    uintptr_t end = head.end;

    for (uintptr_t at = head.end; instruction_read(at, end_of_function, &next); at = next.end)
        if (next.flow != FLOW_CALL && range_holds(head, next.target))
            end = next.end;
    return end;
}

/* A function shorter than the jump may borrow the padding after it. */
static bool extend_head(struct head *head, uintptr_t end, uintptr_t end_of_function)
{
    while (head->code.end < end) {
        struct machine_instruction *next = &head->items[head->count];

        if (head->count == MOST_MOVED ||
            !instruction_read(head->code.end, head->code.end + LONGEST_INSTRUCTION, next))
            return false;
        if (next->start >= end_of_function && next->flow != FLOW_PADDING && next->flow != FLOW_TRAP)
            return false;
        head->code.end = next->end;
        head->count++;
    }
    return true;
}

static bool is_conditional_jump(uint8_t opcode)
{
    return opcode >> 4 == 0x7 || opcode >> 4 == 0x8;
}

/* A call must return into the function, for unwinders. A jump through a table may land anywhere. */
static bool can_move(const struct head *head, bool has_loop)
{
    for (size_t i = 0; i < head->count; i++) {
        const struct machine_instruction *item = &head->items[i];

        if (item->flow == FLOW_CALL && (i + 1 < head->count || item->names_stack_pointer))
            return false;
        if (item->flow == FLOW_BRANCH && !is_conditional_jump(item->opcode))
            return false;
        if (item->flow == FLOW_JUMP && !item->target && has_loop)
            return false;
    }
    return true;
}

static bool find_head(struct head *head, struct range code)
{
    head->code = (struct range){code.start, code.start};
    if (!extend_head(head, code.start + JUMP_SIZE, code.end))
        return false;

    size_t least_count = head->count;
    for (uintptr_t end; (end = end_of_loops(head->code, code.end)) > head->code.end;)
        if (!extend_head(head, end, code.end))
            return false;
    return can_move(head, head->count > least_count);
}

static void emit(struct assembly *assembly, const void *bytes, size_t size)
{
    memcpy(assembly->bytes + assembly->size, bytes, size);
    assembly->size += size;
}

#define EMIT(assembly, ...)                                                                        \
    emit(assembly, (const unsigned char[]){__VA_ARGS__}, sizeof(unsigned char[]){__VA_ARGS__})

static uintptr_t here(const struct assembly *assembly)
{
    return assembly->address + assembly->size;
}

/* As the last field of an instruction. */
static void emit_distance(struct assembly *assembly, uintptr_t target)
{
    int32_t distance = (int32_t)(target - here(assembly) - sizeof distance);

    emit(assembly, &distance, sizeof distance);
}

static void emit_jump(struct assembly *assembly, uintptr_t target)
{
    EMIT(assembly, 0xe9);
    emit_distance(assembly, target);
}

static void emit_copy(struct assembly *assembly, const struct machine_instruction *item)
{
    unsigned char *copy = assembly->bytes + assembly->size;

    emit(assembly, (const void *)item->start, item->end - item->start);
    if (item->operand) {
        int32_t distance = (int32_t)(item->operand - here(assembly));
        memcpy(copy + item->displacement_offset, &distance, sizeof distance);
    }
}

/* Pushes the address that the call would have, and jumps. */
static void emit_call(struct assembly *assembly, const struct machine_instruction *item)
{
    enum {
        CALL_TO_JUMP = 0x30 /* in the ModRM byte: from /2 to /4 */
    };
    const uint32_t halves[] = {(uint32_t)item->end, (uint32_t)((uint64_t)item->end >> 32)};

    EMIT(assembly, 0x68); /* push $low */
    emit(assembly, &halves[0], sizeof *halves);
    EMIT(assembly, 0xc7, 0x44, 0x24, 0x04); /* movl $high, 4(%rsp) */
    emit(assembly, &halves[1], sizeof *halves);
    if (item->target) {
        emit_jump(assembly, item->target);
    } else {
        size_t start = assembly->size;
        emit_copy(assembly, item);
        assembly->bytes[start + item->modrm_offset] ^= CALL_TO_JUMP;
    }
}

static uintptr_t moved(const struct head *head, uintptr_t target)
{
    for (size_t i = 0; i < head->count; i++)
        if (head->items[i].start == target)
            return head->copies[i];
    return target;
}

static void emit_head(struct assembly *assembly, struct head *head)
{
    assembly->size = PRELUDE_SIZE;
    for (size_t i = 0; i < head->count; i++) {
        const struct machine_instruction *item = &head->items[i];

        head->copies[i] = here(assembly);
        if (item->flow == FLOW_CALL) {
            emit_call(assembly, item);
        } else if (item->flow == FLOW_BRANCH) {
            EMIT(assembly, 0x0f, 0x80 | (item->opcode & 0xf));
            emit_distance(assembly, moved(head, item->target));
        } else if (item->target) {
            emit_jump(assembly, moved(head, item->target));
        } else {
            emit_copy(assembly, item);
        }
    }
    emit_jump(assembly, head->code.end);
}

/* Returns where the function's entry must jump. */
static uintptr_t emit_prelude(struct assembly *assembly, void *token)
{
    const uintptr_t words[] = {(uintptr_t)token, gate_address()};

    emit(assembly, words, sizeof words);
    EMIT(assembly, 0xff, 0x35); /* push token(%rip) */
    emit_distance(assembly, assembly->address);
    EMIT(assembly, 0xff, 0x25); /* jmp *gate(%rip) */
    emit_distance(assembly, assembly->address + sizeof *words);
    return assembly->address + sizeof words;
}

/* The block stays executable, as a thread of the program may be in it. */
static void copy_head(struct assembly *assembly, struct head *head)
{
    /* The first pass finds where each copy lies, for the jumps forward. */
    emit_head(assembly, head);
    emit_head(assembly, head);
    code_room_fill(assembly->bytes, assembly->size);
}

static struct assembly *start_assembly(const struct head *head)
{
    static struct assembly assembly;

    assembly.address = code_room_near(head->code.start, LONGEST_PATCH);
    assembly.size = 0;
    return &assembly;
}

static uintptr_t divert(const struct object *object, struct head *head, void *token)
{
    struct assembly *assembly = start_assembly(head);
    uintptr_t prelude = emit_prelude(assembly, token);

    copy_head(assembly, head);
    assembly->address = head->code.start;
    assembly->size = 0;
    emit_jump(assembly, prelude);
    object_patch(object, (void *)head->code.start, assembly->bytes, assembly->size);
    return head->copies[0];
}

bool patch_function(struct patch *patch, const struct object *object, struct range code,
                    void *token)
{
    struct head *head = allocate_zeroed(1, sizeof *head);

    *patch = (struct patch){.object = *object, .entry = code.start, .size = JUMP_SIZE};
    memcpy(patch->replaced, (const void *)code.start, JUMP_SIZE);
    if (find_head(head, code))
        patch->original = divert(object, head, token);
    free(head);
    return patch->original != 0;
}

bool patch_prepare_trap(struct patch *patch, const struct object *object, uintptr_t instruction)
{
    struct head *head = allocate_zeroed(1, sizeof *head);

    *patch = (struct patch){.object = *object,
                            .entry = instruction,
                            .replaced = {*(const unsigned char *)instruction},
                            .size = TRAP_SIZE};
    head->code = (struct range){instruction, instruction};
    if (extend_head(head, instruction + 1, UINTPTR_MAX) && head->items[0].flow != FLOW_TRAP &&
        can_move(head, false)) {
        copy_head(start_assembly(head), head);
        patch->original = head->copies[0];
    }
    free(head);
    return patch->original != 0;
}

void patch_set_trap(const struct patch *patch)
{
    object_patch(&patch->object, (void *)patch->entry, &TRAP, TRAP_SIZE);
}

void patch_undo(const struct patch *patch)
{
    object_patch(&patch->object, (void *)patch->entry, patch->replaced, patch->size);
}

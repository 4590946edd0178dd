#include "debug/branches.h"

#include "base/map.h"
#include "base/memory.h"
#include "base/word_map.h"
#include "compute/decoder.h"
#include "process/image/addresses.h"

#include <stdlib.h>
#include <sys/mman.h>

enum {
    MOST_INSTRUCTIONS = 1 << 17
};

struct search {
    const struct object *object;
    uintptr_t call, barrier;
    struct word_map seen;
    uintptr_t *pending;
    size_t count, capacity;
};

static void reach(struct search *search, uintptr_t address)
{
    void **slot = word_map_slot(&search->seen, address);

    if (*slot)
        return;
    *slot = search;
    search->pending =
        make_room(search->pending, search->count, &search->capacity, sizeof *search->pending);
    search->pending[search->count++] = address;
}

static bool is_code(const struct object *object, uintptr_t address)
{
    return object_access_at(object, address) & PROT_EXEC;
}

static bool ends_the_path(const ZydisDecodedInstruction *decoded)
{
    return decoded->meta.category == ZYDIS_CATEGORY_RET ||
           decoded->mnemonic == ZYDIS_MNEMONIC_UD2 || decoded->mnemonic == ZYDIS_MNEMONIC_HLT ||
           decoded->mnemonic == ZYDIS_MNEMONIC_INT3;
}

/* False if the instruction is the call, or may lead to it. */
static bool follow(struct search *search, uintptr_t address)
{
    ZydisDecodedInstruction decoded;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];

    if (!is_code(search->object, address) || !decoder_read(address, &decoded, operands))
        return false;

    uintptr_t next = address + decoded.length;
    bool always_jumps = decoded.meta.category == ZYDIS_CATEGORY_UNCOND_BR;
    bool may_jump = always_jumps || decoded.meta.category == ZYDIS_CATEGORY_COND_BR;

    if (next - 1 == search->call)
        return false;
    if (next - 1 == search->barrier || ends_the_path(&decoded))
        return true;
    if (may_jump && operands[0].type == ZYDIS_OPERAND_TYPE_IMMEDIATE)
        reach(search, next + operands[0].imm.value.u);
    else if (may_jump) /* through a fixed slot, it is a last call; else it may be a switch */
        return operands[0].type == ZYDIS_OPERAND_TYPE_MEMORY &&
               operands[0].mem.base == ZYDIS_REGISTER_RIP;
    if (!always_jumps)
        reach(search, next);
    return true;
}

static bool search_from(uintptr_t call, uintptr_t barrier)
{
    struct search search = {object_at((const void *)call), call, barrier, .seen = {0}};
    bool is_ruled_out = search.object && decoder_works();

    reach(&search, call + 1);
    while (is_ruled_out && search.count > 0)
        is_ruled_out = follow(&search, search.pending[--search.count]) &&
                       search.seen.count < MOST_INSTRUCTIONS;
    word_map_destroy(&search.seen);
    free(search.pending);
    return !is_ruled_out;
}

bool call_can_repeat(uintptr_t call, uintptr_t barrier)
{
    static struct map answers;
    const uintptr_t question[] = {call, barrier};
    void **slot = map_slot(&answers, question, sizeof question);

    if (!*slot)
        *slot = duplicate(&(bool){search_from(call, barrier)}, 1, sizeof(bool));
    return *(const bool *)*slot;
}

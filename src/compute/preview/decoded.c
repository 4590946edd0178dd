#include "compute/preview/decoded.h"

#include "base/memory.h"
#include "process/image/lane.h"

#include <string.h>
#include <sys/param.h>

enum {
    MOST_INSTRUCTIONS = 1 << 14,
    SLOTS = 2 * MOST_INSTRUCTIONS,
    CONDITION_BITS = 0xf
};

static struct decoded *instructions;
static uint16_t *slots; /* an index, plus one */
static size_t instruction_count;
static uintptr_t readable_page;
static bool computes_vectors;

bool decoded_start(void)
{
    instructions = reserve_zeroed(MOST_INSTRUCTIONS, sizeof *instructions);
    slots = reserve_zeroed(SLOTS, sizeof *slots);
    return decoder_works() && thunks_start();
}

void decoded_reset(bool has_vectors)
{
    memset(slots, 0, SLOTS * sizeof *slots);
    instruction_count = 0;
    readable_page = UINTPTR_MAX;
    computes_vectors = has_vectors;
    thunks_forget();
}

static uint8_t slot_or_none(ZydisRegister name)
{
    int slot = decoder_enclosing_slot(name);

    return slot >= 0 ? (uint8_t)slot : NO_REGISTER;
}

static struct operand operand_of(const struct decoded *entry, const ZydisDecodedOperand *operand)
{
    struct operand found = {.base = NO_REGISTER, .index = NO_REGISTER};

    if (operand->type == ZYDIS_OPERAND_TYPE_REGISTER) {
        found.base = slot_or_none(operand->reg.value);
    } else if (operand->type == ZYDIS_OPERAND_TYPE_IMMEDIATE) {
        found.constant = operand->imm.value.u + (operand->imm.is_relative ? entry->end : 0);
    } else {
        const ZydisDecodedOperandMem *memory = &operand->mem;
        bool is_used = memory->type != ZYDIS_MEMOP_TYPE_AGEN;

        found =
            (struct operand){.constant = (uint64_t)memory->disp.value,
                             .base = slot_or_none(memory->base),
                             .index = slot_or_none(memory->index),
                             .scale = memory->scale,
                             .bytes = is_used ? (uint8_t)(operand->size / 8) : 0,
                             .is_read = (operand->actions & ZYDIS_OPERAND_ACTION_MASK_READ) != 0,
                             .is_written = decoder_is_written(operand)};
        if (memory->base == ZYDIS_REGISTER_RIP)
            found.constant += entry->end;
        if (memory->segment == ZYDIS_REGISTER_FS && is_used)
            found.constant += (uintptr_t)thread_pointer_now();
    }
    return found;
}

static const ZydisDecodedOperand *find_in_memory(const ZydisDecodedInstruction *decoded,
                                                 const ZydisDecodedOperand *operands)
{
    for (int i = 0; i < decoded->operand_count; i++)
        if (operands[i].type == ZYDIS_OPERAND_TYPE_MEMORY)
            return &operands[i];
    return NULL;
}

static bool is_general(const ZydisDecodedOperand *operand)
{
    return operand->reg.value == ZYDIS_REGISTER_RFLAGS ||
           decoder_enclosing_slot(operand->reg.value) >= 0;
}

/* DO_COMPUTE for one that has nothing to do with vectors. */
static enum action action_without_vectors(const ZydisDecodedInstruction *decoded,
                                          const ZydisDecodedOperand *operands)
{
    bool uses_others = decoded->meta.category == ZYDIS_CATEGORY_X87_ALU;
    bool writes_general = false;

    for (int i = 0; i < decoded->operand_count; i++) {
        if (operands[i].type != ZYDIS_OPERAND_TYPE_REGISTER)
            continue;
        uses_others |= !is_general(&operands[i]);
        writes_general |= is_general(&operands[i]) && decoder_is_written(&operands[i]);
    }
    if (!uses_others)
        return DO_COMPUTE;
    if (writes_general)
        return DO_NEEDS_VECTORS;
    return find_in_memory(decoded, operands) ? DO_ONLY_TOUCH : DO_NOTHING;
}

static bool has_mask(const ZydisDecodedInstruction *decoded)
{
    ZydisMnemonic name = decoded->mnemonic;

    return decoded->avx.mask.reg > ZYDIS_REGISTER_K0 || name == ZYDIS_MNEMONIC_VMASKMOVPD ||
           name == ZYDIS_MNEMONIC_VMASKMOVPS || name == ZYDIS_MNEMONIC_VPMASKMOVD ||
           name == ZYDIS_MNEMONIC_VPMASKMOVQ;
}

static enum action plan_computing(struct decoded *entry, const ZydisDecodedInstruction *decoded,
                                  const ZydisDecodedOperand *operands)
{
    const ZydisDecodedOperand *in_memory = find_in_memory(decoded, operands);
    enum action action = action_without_vectors(decoded, operands);

    if (in_memory && in_memory->size > 8 * VECTOR_BYTES)
        return DO_STOP;
    if (in_memory)
        entry->operand = operand_of(entry, in_memory);
    /* A store under a mask keeps some of the old bytes. */
    entry->operand.is_read |= has_mask(decoded);
    if (action != DO_COMPUTE && !computes_vectors)
        return action;
    entry->thunk = thunk_make(decoded, operands);
    if (!entry->thunk)
        return DO_STOP;
    return in_memory ? DO_COMPUTE_IN_MEMORY : DO_COMPUTE;
}

static enum action plan_division(struct decoded *entry, const ZydisDecodedInstruction *decoded,
                                 const ZydisDecodedOperand *operands)
{
    entry->division.bytes = (uint8_t)(operands[0].size / 8);
    entry->division.is_signed = decoded->mnemonic == ZYDIS_MNEMONIC_IDIV;
    entry->thunk = thunk_make(decoded, operands);
    return entry->thunk && entry->division.bytes >= 4 ? DO_DIVIDE : DO_STOP;
}

static enum action plan_string(struct decoded *entry, const ZydisDecodedInstruction *decoded)
{
    const uint8_t copy = 0xa4;
    const uint8_t fill = 0xaa;
    uint8_t opcode = decoded->opcode & ~1;

    entry->string.bytes = (uint8_t)(decoded->operand_width / 8);
    entry->string.repeats = (decoded->attributes & ZYDIS_ATTRIB_HAS_REP) != 0;
    if (opcode == copy)
        return DO_COPY_STRING;
    return opcode == fill ? DO_FILL_STRING : DO_STOP;
}

/* With AVX2 the operands are data, memory and mask. AVX-512 has its mask in the middle. */
static enum action plan_lanes(struct decoded *entry, const ZydisDecodedInstruction *decoded,
                              const ZydisDecodedOperand *operands)
{
    const ZydisDecodedOperand *in_memory = find_in_memory(decoded, operands);
    bool is_scatter = in_memory == &operands[0];
    bool is_avx2 = decoded->encoding == ZYDIS_INSTRUCTION_ENCODING_VEX;
    int index_bytes = decoded->opcode & 1 ? 8 : 4;

    if (!computes_vectors)
        return DO_NEEDS_VECTORS;
    if (decoded->operand_count_visible != 3)
        return DO_STOP;
    entry->operand = operand_of(entry, in_memory);
    entry->lanes = (struct lanes){
        .data = (uint8_t)vector_number(operands[is_scatter ? 2 : 0].reg.value),
        .indices = (uint8_t)vector_number(in_memory->mem.index),
        .mask = (uint8_t)(is_avx2 ? vector_number(operands[2].reg.value)
                                  : (int)(operands[1].reg.value - ZYDIS_REGISTER_K0)),
        .count = (uint8_t)(decoded->avx.vector_length / 8 / MAX(index_bytes, entry->operand.bytes)),
        .index_bytes = (uint8_t)index_bytes,
        .has_mask_in_vector = is_avx2};
    return is_scatter ? DO_SCATTER : DO_GATHER;
}

static enum action plan_result(struct decoded *entry, const ZydisDecodedOperand *result,
                               enum action action)
{
    int slot = decoder_enclosing_slot(result->reg.value);

    entry->result.slot = (uint8_t)slot;
    entry->result.bytes = (uint8_t)(result->size / 8);
    return result->type == ZYDIS_OPERAND_TYPE_REGISTER && slot >= 0 && entry->result.bytes >= 4
               ? action
               : DO_STOP;
}

static enum action plan_by_category(struct decoded *entry, const ZydisDecodedInstruction *decoded,
                                    const ZydisDecodedOperand *operands)
{
    switch (decoded->meta.category) {
    case ZYDIS_CATEGORY_COND_BR:
        entry->condition = decoded->opcode & CONDITION_BITS;
        /* The others count in a register, or start a transaction. */
        return decoded->cpu_flags->tested && decoded->operand_count == 3 ? DO_BRANCH : DO_STOP;
    case ZYDIS_CATEGORY_STRINGOP:
        return plan_string(entry, decoded);
    case ZYDIS_CATEGORY_AVX2GATHER:
    case ZYDIS_CATEGORY_GATHER:
    case ZYDIS_CATEGORY_SCATTER:
        return plan_lanes(entry, decoded, operands);
    default:
        return plan_computing(entry, decoded, operands);
    }
}

static enum action plan(struct decoded *entry, const ZydisDecodedInstruction *decoded,
                        const ZydisDecodedOperand *operands)
{
    if (decoded->operand_count_visible > 0)
        entry->operand = operand_of(entry, &operands[0]);

    switch (decoded->mnemonic) {
    case ZYDIS_MNEMONIC_ENDBR64:
    case ZYDIS_MNEMONIC_PAUSE:
    case ZYDIS_MNEMONIC_LFENCE:
    case ZYDIS_MNEMONIC_MFENCE:
    case ZYDIS_MNEMONIC_SFENCE:
    case ZYDIS_MNEMONIC_PREFETCHW:
        return DO_NOTHING;
    case ZYDIS_MNEMONIC_VZEROUPPER:
    case ZYDIS_MNEMONIC_VZEROALL:
        entry->first_cleared_byte = decoded->mnemonic == ZYDIS_MNEMONIC_VZEROALL ? 0 : 16;
        return computes_vectors ? DO_CLEAR_VECTORS : DO_NOTHING;
    case ZYDIS_MNEMONIC_LEA:
        entry->operand = operand_of(entry, &operands[1]);
        return plan_result(entry, &operands[0], DO_TAKE_ADDRESS);
    case ZYDIS_MNEMONIC_POP:
        return plan_result(entry, &operands[0], DO_POP);
    case ZYDIS_MNEMONIC_PUSH:
        return decoded->operand_width == 64 ? DO_PUSH : DO_STOP;
    case ZYDIS_MNEMONIC_LEAVE:
        return DO_LEAVE;
    case ZYDIS_MNEMONIC_JMP:
        return DO_JUMP;
    case ZYDIS_MNEMONIC_CALL:
        return DO_CALL;
    case ZYDIS_MNEMONIC_RET:
        return decoded->operand_count_visible == 0 ? DO_RETURN : DO_STOP;
    case ZYDIS_MNEMONIC_DIV:
    case ZYDIS_MNEMONIC_IDIV:
        return plan_division(entry, decoded, operands);
    default:
        return plan_by_category(entry, decoded, operands);
    }
}

static bool may_fetch(uintptr_t address)
{
    if (address / SMALL_PAGE != readable_page && !decoder_may_read(address))
        return false;
    readable_page = address / SMALL_PAGE;
    return true;
}

/* No compiler uses these. Linkers pad a call with the prefix of a short address, to no effect. */
static bool has_odd_address(const ZydisDecodedInstruction *decoded)
{
    return (decoded->address_width != 64 && decoded->mnemonic != ZYDIS_MNEMONIC_CALL) ||
           (decoded->attributes & ZYDIS_ATTRIB_HAS_SEGMENT_GS) ||
           decoded->meta.branch_type == ZYDIS_BRANCH_TYPE_FAR;
}

static void decode(struct decoded *entry, uintptr_t address)
{
    ZydisDecodedInstruction decoded;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];

    *entry = (struct decoded){.action = DO_STOP, .address = address};
    if (!may_fetch(address) || !may_fetch(address + ZYDIS_MAX_INSTRUCTION_LENGTH - 1) ||
        !decoder_read(address, &decoded, operands) || has_odd_address(&decoded))
        return;
    entry->end = address + decoded.length;
    entry->action = decoder_has_no_effect(&decoded) ? DO_NOTHING : plan(entry, &decoded, operands);
}

struct decoded *decoded_at(uintptr_t address)
{
    const uintptr_t odd_stride = 40503;
    static struct decoded overflow = {.action = DO_STOP};
    size_t slot = address * odd_stride % SLOTS;

    for (; slots[slot] != 0; slot = (slot + 1) % SLOTS)
        if (instructions[slots[slot] - 1].address == address)
            return &instructions[slots[slot] - 1];
    if (instruction_count == MOST_INSTRUCTIONS)
        return &overflow;
    decode(&instructions[instruction_count], address);
    slots[slot] = (uint16_t)++instruction_count;
    return &instructions[instruction_count - 1];
}

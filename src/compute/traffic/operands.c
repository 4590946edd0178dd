/* Follows the likely path through one turn of the loop, and works out only what makes addresses. */
#include "compute/traffic/operands.h"

#include "base/compiler.h"
#include "compute/decoder.h"

enum {
    MOST_INSTRUCTIONS = 400,
    /* Addresses this close are in one array, like the rows of a stencil. */
    NEIGHBOURHOOD = 32 << 10,
};

struct value {
    bool is_known;
    uintptr_t bits;
};

struct walk {
    struct value registers[NGREG];
    uintptr_t next_instruction;
    struct operands found;
};

static struct value known(uintptr_t bits)
{
    return (struct value){true, bits};
}

static struct value value_of_register(const struct walk *walk, ZydisRegister name)
{
    int slot = decoder_enclosing_slot(name);

    if (name == ZYDIS_REGISTER_NONE)
        return known(0);
    if (name == ZYDIS_REGISTER_RIP)
        return known(walk->next_instruction);
    return slot >= 0 ? walk->registers[slot] : (struct value){0};
}

static struct value address_of(const struct walk *walk, const ZydisDecodedOperandMem *memory)
{
    struct value base = value_of_register(walk, memory->base);
    struct value index = value_of_register(walk, memory->index);

    return (struct value){base.is_known && index.is_known && memory->segment != ZYDIS_REGISTER_FS,
                          base.bits + index.bits * memory->scale + (uintptr_t)memory->disp.value};
}

static UNSANITIZED struct value load(struct value address, size_t bytes)
{
    if (!address.is_known || (bytes != 4 && bytes != 8) || address.bits % bytes != 0 ||
        !decoder_may_read(address.bits))
        return (struct value){0};
    return known(bytes == 4 ? *(const uint32_t *)address.bits : *(const uint64_t *)address.bits);
}

static struct value value_of(const struct walk *walk, const ZydisDecodedOperand *operand)
{
    if (operand->type == ZYDIS_OPERAND_TYPE_REGISTER)
        return value_of_register(walk, operand->reg.value);
    if (operand->type == ZYDIS_OPERAND_TYPE_IMMEDIATE)
        return known(operand->imm.value.u);
    if (operand->mem.type == ZYDIS_MEMOP_TYPE_AGEN)
        return address_of(walk, &operand->mem);
    return load(address_of(walk, &operand->mem), operand->size / 8);
}

/* What the instruction leaves in its first operand, a register. */
static struct value result_of(const struct walk *walk, ZydisMnemonic name,
                              const ZydisDecodedOperand *operands)
{
    struct value old = value_of(walk, &operands[0]);
    struct value other = {0};

    switch (name) {
    case ZYDIS_MNEMONIC_MOV:
    case ZYDIS_MNEMONIC_LEA:
        return value_of(walk, &operands[1]);
    case ZYDIS_MNEMONIC_CDQE:
    case ZYDIS_MNEMONIC_MOVSXD:
        other = value_of(walk, &operands[1]);
        return (struct value){other.is_known, (uintptr_t)(int32_t)other.bits};
    case ZYDIS_MNEMONIC_ADD:
    case ZYDIS_MNEMONIC_SUB:
        other = value_of(walk, &operands[1]);
        other.bits = name == ZYDIS_MNEMONIC_ADD ? other.bits : -other.bits;
        return (struct value){old.is_known && other.is_known, old.bits + other.bits};
    case ZYDIS_MNEMONIC_SHL:
        other = value_of(walk, &operands[1]);
        return (struct value){old.is_known && other.is_known, old.bits << other.bits % 64};
    case ZYDIS_MNEMONIC_INC:
    case ZYDIS_MNEMONIC_DEC:
        return old;
    default:
        return other;
    }
}

static bool are_close(uintptr_t one, uintptr_t other)
{
    return one - other + NEIGHBOURHOOD < (uintptr_t)2 * NEIGHBOURHOOD;
}

static void note_use(struct walk *walk, struct value address, unsigned actions)
{
    struct operands *found = &walk->found;
    int index = 0;

    if (!address.is_known || are_close(address.bits, walk->registers[REG_RSP].bits))
        return;
    while (index < found->count && !are_close(address.bits, found->items[index].address))
        index++;
    if (index == MOST_OPERANDS)
        return;
    if (index == found->count)
        found->items[found->count++].address = address.bits;
    found->items[index].is_read |= (actions & ZYDIS_OPERAND_ACTION_MASK_READ) != 0;
    found->items[index].is_written |= (actions & ZYDIS_OPERAND_ACTION_MASK_WRITE) != 0;
}

/* -1 unless it is a general register that gets a new value. The stack is taken to stay put. */
static int written_slot(const ZydisDecodedOperand *operand)
{
    if (operand->type != ZYDIS_OPERAND_TYPE_REGISTER ||
        !(operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE))
        return -1;

    int slot = decoder_enclosing_slot(operand->reg.value);
    return slot == REG_RSP ? -1 : slot;
}

static void pass(struct walk *walk, const ZydisDecodedInstruction *decoded,
                 const ZydisDecodedOperand *operands)
{
    int target = decoded->operand_count > 0 ? written_slot(&operands[0]) : -1;
    struct value result = {0};

    for (int i = 0; i < decoded->operand_count; i++)
        if (operands[i].type == ZYDIS_OPERAND_TYPE_MEMORY &&
            operands[i].mem.type == ZYDIS_MEMOP_TYPE_MEM)
            note_use(walk, address_of(walk, &operands[i].mem), operands[i].actions);
    if (target >= 0 && operands[0].size >= 32)
        result = result_of(walk, decoded->mnemonic, operands);
    for (int i = 0; i < decoded->operand_count; i++)
        if (written_slot(&operands[i]) >= 0)
            walk->registers[written_slot(&operands[i])].is_known = false;
    if (target >= 0 && operands[0].size == 32)
        result.bits = (uint32_t)result.bits;
    if (target >= 0)
        walk->registers[target] = result;
}

/* Loops are taken to go round, and other branches to fall through. 0 if it cannot be known. */
static uintptr_t successor(uintptr_t next, const ZydisDecodedInstruction *decoded,
                           const ZydisDecodedOperand *target)
{
    switch (decoded->meta.category) {
    case ZYDIS_CATEGORY_COND_BR:
        return target->imm.value.s < 0 ? next + target->imm.value.s : next;
    case ZYDIS_CATEGORY_UNCOND_BR:
        return target->type == ZYDIS_OPERAND_TYPE_IMMEDIATE ? next + target->imm.value.s : 0;
    case ZYDIS_CATEGORY_CALL:
    case ZYDIS_CATEGORY_INTERRUPT:
    case ZYDIS_CATEGORY_RET:
    case ZYDIS_CATEGORY_SYSCALL:
        return 0;
    default:
        return next;
    }
}

struct operands operands_near(const ucontext_t *context)
{
    const uintptr_t start = (uintptr_t)context->uc_mcontext.gregs[REG_RIP];
    uintptr_t address = start;
    struct walk walk = {0};
    ZydisDecodedInstruction decoded;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];

    for (int slot = 0; slot < NGREG; slot++)
        walk.registers[slot] = known((uintptr_t)context->uc_mcontext.gregs[slot]);
    for (int i = 0; i < MOST_INSTRUCTIONS && decoder_read(address, &decoded, operands); i++) {
        walk.next_instruction = address + decoded.length;
        if (!decoder_has_no_effect(&decoded))
            pass(&walk, &decoded, operands);
        address = successor(walk.next_instruction, &decoded, operands);
        if (address == 0 || address == start)
            break;
    }
    return walk.found;
}

#include "compute/traffic/operands.h"

#include <sys/param.h>

enum {
    MOST_INSTRUCTIONS = 400
};

static void note_use(struct operands *found, const struct emulator *emulator,
                     const ZydisDecodedOperand *used)
{
    struct value address = emulator_address(emulator, &used->mem);
    int index = 0;

    if (!address.is_known || are_neighbours(address.bits, emulator->registers[REG_RSP].bits))
        return;
    while (index < found->count && !are_neighbours(address.bits, found->items[index].address))
        index++;
    if (index == MOST_OPERANDS)
        return;

    struct operand *operand = &found->items[index];
    /* The lowest instruction stands for an array, wherever in the loop the turn has begun. */
    if (index == found->count || emulator->next_instruction < operand->instruction) {
        operand->address = address.bits;
        operand->instruction = emulator->next_instruction;
    }
    found->count += index == found->count;
    operand->is_read |= (used->actions & ZYDIS_OPERAND_ACTION_MASK_READ) != 0;
    operand->is_written |= (used->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE) != 0;
}

struct operands operands_of_turn(struct emulator *emulator)
{
    const uintptr_t start = emulator->next_instruction;
    uintptr_t lowest = start;
    struct operands found = {0};
    ZydisDecodedInstruction decoded;
    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];

    for (int i = 0; i < MOST_INSTRUCTIONS && emulator_fetch(emulator, &decoded, operands); i++) {
        if (decoder_has_no_effect(&decoded))
            decoded.operand_count = 0;
        for (int j = 0; j < decoded.operand_count; j++)
            if (operands[j].type == ZYDIS_OPERAND_TYPE_MEMORY &&
                operands[j].mem.type == ZYDIS_MEMOP_TYPE_MEM)
                note_use(&found, emulator, &operands[j]);
        emulator_execute(emulator, &decoded, operands);
        lowest = MIN(lowest, emulator->next_instruction);
        if (emulator->next_instruction == start) {
            found.loop = lowest;
            break;
        }
    }
    return found;
}

struct operands operands_near(const ucontext_t *context)
{
    struct emulator emulator = emulator_at(context);

    return operands_of_turn(&emulator);
}

const struct operand *operands_find(const struct operands *operands, uintptr_t instruction)
{
    for (int i = 0; i < operands->count; i++)
        if (operands->items[i].instruction == instruction)
            return &operands->items[i];
    return NULL;
}

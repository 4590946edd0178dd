#include "compute/traffic/emulator.h"

#include "base/compiler.h"

#include <string.h>

enum {
    PAGE = 4096,
    WORD = 8
};

static struct value known(uintptr_t bits)
{
    return (struct value){true, bits};
}

static struct value value_of_register(const struct emulator *self, ZydisRegister name)
{
    int slot = decoder_enclosing_slot(name);

    if (name == ZYDIS_REGISTER_NONE)
        return known(0);
    if (name == ZYDIS_REGISTER_RIP)
        return known(self->next_instruction);
    return slot >= 0 ? self->registers[slot] : (struct value){0};
}

struct value emulator_address(const struct emulator *self, const ZydisDecodedOperandMem *memory)
{
    struct value base = value_of_register(self, memory->base);
    struct value index = value_of_register(self, memory->index);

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

static struct value value_of(const struct emulator *self, const ZydisDecodedOperand *operand)
{
    if (operand->type == ZYDIS_OPERAND_TYPE_REGISTER)
        return value_of_register(self, operand->reg.value);
    if (operand->type == ZYDIS_OPERAND_TYPE_IMMEDIATE)
        return known(operand->imm.value.u);
    if (operand->mem.type == ZYDIS_MEMOP_TYPE_AGEN)
        return emulator_address(self, &operand->mem);
    return load(emulator_address(self, &operand->mem), operand->size / 8);
}

static struct value sign_extended(struct value value, size_t bits)
{
    return (struct value){value.is_known, bits == 32 ? (uintptr_t)(int32_t)value.bits : value.bits};
}

static struct value combine(ZydisMnemonic name, struct value left, struct value right, size_t bits)
{
    if (!left.is_known || !right.is_known)
        return (struct value){0};

    switch (name) {
    case ZYDIS_MNEMONIC_ADD:
        return known(left.bits + right.bits);
    case ZYDIS_MNEMONIC_SUB:
        return known(left.bits - right.bits);
    case ZYDIS_MNEMONIC_IMUL:
        return known(left.bits * right.bits);
    case ZYDIS_MNEMONIC_AND:
        return known(left.bits & right.bits);
    case ZYDIS_MNEMONIC_OR:
        return known(left.bits | right.bits);
    case ZYDIS_MNEMONIC_XOR:
        return known(left.bits ^ right.bits);
    case ZYDIS_MNEMONIC_SHL:
        return known(left.bits << right.bits % bits);
    case ZYDIS_MNEMONIC_SHR:
        return known((bits == 32 ? (uint32_t)left.bits : left.bits) >> right.bits % bits);
    case ZYDIS_MNEMONIC_SAR:
        return known((uintptr_t)((intptr_t)sign_extended(left, bits).bits >> right.bits % bits));
    default:
        return (struct value){0};
    }
}

/* What the instruction leaves in its first operand, a register. */
static struct value result_of(const struct emulator *self, const ZydisDecodedInstruction *decoded,
                              const ZydisDecodedOperand *operands)
{
    int count = decoded->operand_count_visible;
    size_t bits = operands[0].size;

    switch (decoded->mnemonic) {
    case ZYDIS_MNEMONIC_MOV:
    case ZYDIS_MNEMONIC_LEA:
        return value_of(self, &operands[1]);
    case ZYDIS_MNEMONIC_CDQE:
    case ZYDIS_MNEMONIC_MOVSXD:
        return sign_extended(value_of(self, &operands[1]), 32);
    case ZYDIS_MNEMONIC_INC:
        return combine(ZYDIS_MNEMONIC_ADD, value_of(self, &operands[0]), known(1), bits);
    case ZYDIS_MNEMONIC_DEC:
        return combine(ZYDIS_MNEMONIC_SUB, value_of(self, &operands[0]), known(1), bits);
    default:
        if (count < 2)
            return (struct value){0};
        return combine(decoded->mnemonic, value_of(self, &operands[count - 2]),
                       value_of(self, &operands[count - 1]), bits);
    }
}

/* -1 unless it is a general register that gets a new value. */
static int written_slot(const ZydisDecodedOperand *operand)
{
    if (operand->type != ZYDIS_OPERAND_TYPE_REGISTER ||
        !(operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE))
        return -1;
    return decoder_enclosing_slot(operand->reg.value);
}

static void compute(struct emulator *self, const ZydisDecodedInstruction *decoded,
                    const ZydisDecodedOperand *operands)
{
    int target = decoded->operand_count > 0 ? written_slot(&operands[0]) : -1;
    struct value result = {0};

    if (target >= 0 && operands[0].size >= 32)
        result = result_of(self, decoded, operands);
    for (int i = 0; i < decoded->operand_count; i++)
        if (written_slot(&operands[i]) >= 0)
            self->registers[written_slot(&operands[i])].is_known = false;
    if (target >= 0 && operands[0].size == 32)
        result.bits = (uint32_t)result.bits;
    if (target >= 0)
        self->registers[target] = result;
}

static void jump(struct emulator *self, struct value target)
{
    self->next_instruction = target.is_known ? target.bits : 0;
}

static struct value target_of(const struct emulator *self, const ZydisDecodedOperand *operand)
{
    if (operand->type == ZYDIS_OPERAND_TYPE_IMMEDIATE)
        return known(self->next_instruction + operand->imm.value.u);
    return operand->type == ZYDIS_OPERAND_TYPE_POINTER ? (struct value){0}
                                                       : value_of(self, operand);
}

static struct value pop(struct emulator *self)
{
    struct value top = load(self->registers[REG_RSP], WORD);

    self->registers[REG_RSP].bits += WORD;
    return top;
}

static void call(struct emulator *self, struct value target)
{
    if (self->call_count == MOST_EMULATED_CALLS) {
        self->next_instruction = 0;
        return;
    }

    struct emulated_call *made = &self->calls[self->call_count++];
    made->return_address = self->next_instruction;
    memcpy(made->registers, self->registers, sizeof made->registers);
    self->registers[REG_RSP].bits -= WORD;
    jump(self, target);
}

static void return_from_call(struct emulator *self)
{
    static const int preserved[] = {REG_RBX, REG_RBP, REG_RSP, REG_R12, REG_R13, REG_R14, REG_R15};

    if (self->call_count == 0) {
        jump(self, pop(self));
        return;
    }

    const struct emulated_call *made = &self->calls[--self->call_count];
    for (size_t i = 0; i < LENGTH_OF(preserved); i++)
        self->registers[preserved[i]] = made->registers[preserved[i]];
    self->next_instruction = made->return_address;
}

/* A path that has been guessed may lead anywhere. */
static bool may_fetch(struct emulator *self, uintptr_t address)
{
    if (address / PAGE != self->readable_page && !decoder_may_read(address))
        return false;
    self->readable_page = address / PAGE;
    return true;
}

struct emulator emulator_at(const ucontext_t *context)
{
    struct emulator self = {.next_instruction = (uintptr_t)context->uc_mcontext.gregs[REG_RIP]};

    for (int slot = 0; slot < NGREG; slot++)
        self.registers[slot] = known((uintptr_t)context->uc_mcontext.gregs[slot]);
    return self;
}

bool emulator_fetch(struct emulator *self, ZydisDecodedInstruction *decoded,
                    ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT])
{
    uintptr_t address = self->next_instruction;

    if (address < PAGE || !may_fetch(self, address) ||
        !may_fetch(self, address + ZYDIS_MAX_INSTRUCTION_LENGTH - 1) ||
        !decoder_read(address, decoded, operands))
        return false;
    self->next_instruction += decoded->length;
    return true;
}

/* Loops are taken to go round, and other branches to fall through. */
void emulator_execute(struct emulator *self, const ZydisDecodedInstruction *decoded,
                      const ZydisDecodedOperand *operands)
{
    ZydisInstructionCategory category = decoded->meta.category;

    if (category == ZYDIS_CATEGORY_COND_BR) {
        if (operands[0].imm.value.s < 0)
            jump(self, target_of(self, &operands[0]));
    } else if (category == ZYDIS_CATEGORY_UNCOND_BR) {
        jump(self, target_of(self, &operands[0]));
    } else if (category == ZYDIS_CATEGORY_CALL) {
        call(self, target_of(self, &operands[0]));
    } else if (category == ZYDIS_CATEGORY_RET) {
        return_from_call(self);
    } else if (category == ZYDIS_CATEGORY_INTERRUPT || category == ZYDIS_CATEGORY_SYSCALL) {
        self->next_instruction = 0;
    } else if (decoded->mnemonic == ZYDIS_MNEMONIC_PUSH) {
        self->registers[REG_RSP].bits -= WORD;
    } else if (decoded->mnemonic == ZYDIS_MNEMONIC_POP && written_slot(&operands[0]) >= 0) {
        self->registers[written_slot(&operands[0])] = pop(self);
    } else if (decoded->mnemonic == ZYDIS_MNEMONIC_LEAVE) {
        self->registers[REG_RSP] = self->registers[REG_RBP];
        self->registers[REG_RBP] = pop(self);
    } else {
        compute(self, decoded, operands);
    }
}

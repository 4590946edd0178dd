#include "compute/preview/thunks.h"

#include "base/compiler.h"

#include <stddef.h>
#include <sys/mman.h>

enum {
    ROOM = 2 << 20,
    LONGEST_THUNK = 512,
    WORD = 8
};

/* The general registers that a function may change, by their numbers in machine code. */
static const int spares[] = {0, 1, 2, 6, 8, 9, 10, 11};

enum {
    /* Only RAX, RCX and RDX are used without being named. They stand for themselves. */
    KEPT_REGISTERS = 3,
    /* That of RDI, which points to the copy. */
    PROCESSOR_REGISTER = ZYDIS_REGISTER_RDI
};

/* Of one thunk. */
struct draft {
    uint8_t *end;
    bool has_failed;
    bool is_avx;
    int stand_ins[GENERAL_REGISTERS]; /* by slot: a number from `spares`, or -1 */
};

static uint8_t *room, *free_room;
static bool has_avx512;

bool thunks_start(void)
{
    room = mmap(NULL, ROOM, PROT_READ | PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    free_room = room;
    has_avx512 = __builtin_cpu_supports("avx512f");
    return room != MAP_FAILED;
}

void thunks_forget(void)
{
    free_room = room;
}

static bool is_between(ZydisRegister name, ZydisRegister first, ZydisRegister last)
{
    return name >= first && name <= last;
}

int vector_number(ZydisRegister name)
{
    if (!is_between(name, ZYDIS_REGISTER_XMM0, ZYDIS_REGISTER_ZMM31))
        return -1;
    return (int)(name - ZYDIS_REGISTER_XMM0) % VECTOR_REGISTERS;
}

static bool is_mask(ZydisRegister name)
{
    return is_between(name, ZYDIS_REGISTER_K0, ZYDIS_REGISTER_K7);
}

static bool only_computes(const ZydisDecodedInstruction *decoded)
{
    static const ZydisInstructionCategory categories[] = {
        ZYDIS_CATEGORY_ADOX_ADCX,   ZYDIS_CATEGORY_AES,        ZYDIS_CATEGORY_AVX,
        ZYDIS_CATEGORY_AVX2,        ZYDIS_CATEGORY_AVX512,     ZYDIS_CATEGORY_AVX512_BITALG,
        ZYDIS_CATEGORY_AVX512_VBMI, ZYDIS_CATEGORY_BINARY,     ZYDIS_CATEGORY_BITBYTE,
        ZYDIS_CATEGORY_BLEND,       ZYDIS_CATEGORY_BMI1,       ZYDIS_CATEGORY_BMI2,
        ZYDIS_CATEGORY_BROADCAST,   ZYDIS_CATEGORY_CMOV,       ZYDIS_CATEGORY_COMPRESS,
        ZYDIS_CATEGORY_CONFLICT,    ZYDIS_CATEGORY_CONVERT,    ZYDIS_CATEGORY_DATAXFER,
        ZYDIS_CATEGORY_EXPAND,      ZYDIS_CATEGORY_FMA4,       ZYDIS_CATEGORY_FP16,
        ZYDIS_CATEGORY_GFNI,        ZYDIS_CATEGORY_IFMA,       ZYDIS_CATEGORY_KMASK,
        ZYDIS_CATEGORY_LOGICAL,     ZYDIS_CATEGORY_LOGICAL_FP, ZYDIS_CATEGORY_LZCNT,
        ZYDIS_CATEGORY_PCLMULQDQ,   ZYDIS_CATEGORY_ROTATE,     ZYDIS_CATEGORY_SEMAPHORE,
        ZYDIS_CATEGORY_SETCC,       ZYDIS_CATEGORY_SHA,        ZYDIS_CATEGORY_SHIFT,
        ZYDIS_CATEGORY_SSE,         ZYDIS_CATEGORY_STTNI,      ZYDIS_CATEGORY_VAES,
        ZYDIS_CATEGORY_VBMI2,       ZYDIS_CATEGORY_VFMA,       ZYDIS_CATEGORY_VPCLMULQDQ,
        ZYDIS_CATEGORY_FCMOV,       ZYDIS_CATEGORY_X87_ALU};

    for (size_t i = 0; i < LENGTH_OF(categories); i++)
        if (decoded->meta.category == categories[i])
            return true;
    return false;
}

static bool has_stand_in(const ZydisDecodedOperand *operand)
{
    ZydisRegister name = operand->reg.value;
    bool is_named = operand->visibility == ZYDIS_OPERAND_VISIBILITY_EXPLICIT;
    int slot = decoder_enclosing_slot(name);

    if (operand->type == ZYDIS_OPERAND_TYPE_MEMORY)
        return is_named && operand->mem.type == ZYDIS_MEMOP_TYPE_MEM &&
               operand->size <= 8 * VECTOR_BYTES;
    if (operand->type != ZYDIS_OPERAND_TYPE_REGISTER)
        return operand->type == ZYDIS_OPERAND_TYPE_IMMEDIATE;
    if (slot >= 0)
        return is_named || slot == REG_RAX || slot == REG_RCX || slot == REG_RDX;
    if (name == ZYDIS_REGISTER_MXCSR)
        return !decoder_is_written(operand);
    return vector_number(name) >= 0 || is_mask(name) || name == ZYDIS_REGISTER_RFLAGS ||
           is_between(name, ZYDIS_REGISTER_ST0, ZYDIS_REGISTER_X87TAG);
}

static bool stays_in_processor(const ZydisDecodedInstruction *decoded,
                               const ZydisDecodedOperand *operands)
{
    /* The number of a bit may lead far from the operand. */
    if (decoded->meta.category == ZYDIS_CATEGORY_BITBYTE &&
        operands[0].type == ZYDIS_OPERAND_TYPE_MEMORY &&
        operands[1].type == ZYDIS_OPERAND_TYPE_REGISTER)
        return false;
    for (int i = 0; i < decoded->operand_count; i++)
        if (!has_stand_in(&operands[i]))
            return false;
    return only_computes(decoded);
}

static int slot_of(const ZydisDecodedOperand *operand)
{
    return operand->type == ZYDIS_OPERAND_TYPE_REGISTER ? decoder_enclosing_slot(operand->reg.value)
                                                        : -1;
}

static void choose_stand_ins(struct draft *draft, const ZydisDecodedOperand *operands, int count)
{
    bool is_taken[LENGTH_OF(spares)] = {false};
    size_t next = 0;

    for (int slot = 0; slot < GENERAL_REGISTERS; slot++)
        draft->stand_ins[slot] = -1;
    for (int kept = 0; kept < KEPT_REGISTERS; kept++) {
        int slot = decoder_slot(ZYDIS_REGISTER_RAX + kept);

        for (int i = 0; i < count; i++)
            is_taken[kept] |= slot_of(&operands[i]) == slot;
        draft->stand_ins[slot] = is_taken[kept] ? kept : -1;
    }
    for (int i = 0; i < count; i++) {
        int slot = slot_of(&operands[i]);

        if (slot < 0 || draft->stand_ins[slot] >= 0)
            continue;
        while (is_taken[next])
            next++;
        draft->stand_ins[slot] = spares[next++];
    }
}

/* The same part of the general register that has this number. */
static ZydisRegister renamed(ZydisRegister name, int number)
{
    const int with_high_bytes = 4;

    if (name >= ZYDIS_REGISTER_RAX)
        return ZYDIS_REGISTER_RAX + number;
    if (name >= ZYDIS_REGISTER_EAX)
        return ZYDIS_REGISTER_EAX + number;
    if (name >= ZYDIS_REGISTER_AX)
        return ZYDIS_REGISTER_AX + number;
    if (is_between(name, ZYDIS_REGISTER_AH, ZYDIS_REGISTER_BH))
        return ZYDIS_REGISTER_AH + number;
    return ZYDIS_REGISTER_AL + number + (number < with_high_bytes ? 0 : with_high_bytes);
}

static ZydisEncoderOperand in_register(ZydisRegister name)
{
    return (ZydisEncoderOperand){.type = ZYDIS_OPERAND_TYPE_REGISTER, .reg.value = name};
}

static ZydisEncoderOperand in_processor(size_t offset, size_t bytes)
{
    return (ZydisEncoderOperand){.type = ZYDIS_OPERAND_TYPE_MEMORY,
                                 .mem = {.base = (ZydisRegister)PROCESSOR_REGISTER,
                                         .displacement = (ZyanI64)offset,
                                         .size = (ZyanU16)bytes}};
}

static ZydisEncoderOperand constant(uint64_t value)
{
    return (ZydisEncoderOperand){.type = ZYDIS_OPERAND_TYPE_IMMEDIATE, .imm.u = value};
}

static void add_request(struct draft *draft, const ZydisEncoderRequest *request)
{
    size_t length = decoder_write(request, draft->end);

    draft->has_failed |= length == 0;
    draft->end += length;
}

static void add(struct draft *draft, ZydisMnemonic name, int count,
                const ZydisEncoderOperand *operands)
{
    ZydisEncoderRequest request = {.mnemonic = name, .operand_count = (ZyanU8)count};

    for (int i = 0; i < count; i++)
        request.operands[i] = operands[i];
    add_request(draft, &request);
}

static void add_move(struct draft *draft, ZydisMnemonic name, ZydisRegister held,
                     ZydisEncoderOperand home, bool is_store)
{
    ZydisEncoderOperand to = is_store ? home : in_register(held);
    ZydisEncoderOperand from = is_store ? in_register(held) : home;

    if (held >= ZYDIS_REGISTER_YMM16 && held <= ZYDIS_REGISTER_ZMM31)
        add(draft, name, 3, (ZydisEncoderOperand[]){to, in_register(ZYDIS_REGISTER_K0), from});
    else
        add(draft, name, 2, (ZydisEncoderOperand[]){to, from});
}

/* A move of 64 bytes would lower the clock of some cores, so only code that has them gets one. */
static void move_vector(struct draft *draft, ZydisRegister name, bool is_store)
{
    const size_t half = VECTOR_BYTES / 2;
    int number = vector_number(name);
    size_t home = offsetof(struct processor, vectors) + (size_t)number * VECTOR_BYTES;

    if (!draft->is_avx) {
        add_move(draft, ZYDIS_MNEMONIC_MOVUPS, name, in_processor(home, half / 2), is_store);
    } else if (name >= ZYDIS_REGISTER_ZMM0) {
        add_move(draft, ZYDIS_MNEMONIC_VMOVUPS, name, in_processor(home, VECTOR_BYTES), is_store);
    } else {
        add_move(draft, ZYDIS_MNEMONIC_VMOVUPS, ZYDIS_REGISTER_YMM0 + number,
                 in_processor(home, half), is_store);
        for (size_t top = half; top < VECTOR_BYTES && is_store && has_avx512; top += WORD)
            add(draft, ZYDIS_MNEMONIC_MOV, 2,
                (ZydisEncoderOperand[]){in_processor(home + top, WORD), constant(0)});
    }
}

static void move_register(struct draft *draft, const ZydisDecodedOperand *operand, bool is_store)
{
    ZydisRegister name = operand->reg.value;
    int slot = slot_of(operand);

    if (operand->type != ZYDIS_OPERAND_TYPE_REGISTER)
        return;
    if (slot >= 0) {
        size_t home = offsetof(struct processor, registers) + (size_t)slot * WORD;

        add_move(draft, ZYDIS_MNEMONIC_MOV, ZYDIS_REGISTER_RAX + draft->stand_ins[slot],
                 in_processor(home, WORD), is_store);
    } else if (is_mask(name)) {
        size_t home = offsetof(struct processor, masks) + (size_t)(name - ZYDIS_REGISTER_K0) * WORD;

        add_move(draft, ZYDIS_MNEMONIC_KMOVQ, name, in_processor(home, WORD), is_store);
    } else if (vector_number(name) >= 0) {
        move_vector(draft, name, is_store);
    }
}

static void move_flags(struct draft *draft, bool is_store)
{
    const ZydisEncoderOperand home = in_processor(offsetof(struct processor, flags), 2);
    const ZydisEncoderOperand overflow = in_register(ZYDIS_REGISTER_AL);

    if (is_store) {
        add(draft, ZYDIS_MNEMONIC_LAHF, 0, NULL);
        add(draft, ZYDIS_MNEMONIC_SETO, 1, &overflow);
        add_move(draft, ZYDIS_MNEMONIC_MOV, ZYDIS_REGISTER_AX, home, true);
    } else {
        add_move(draft, ZYDIS_MNEMONIC_MOVZX, ZYDIS_REGISTER_EAX, home, false);
        add(draft, ZYDIS_MNEMONIC_ADD, 2, (ZydisEncoderOperand[]){overflow, constant(INT8_MAX)});
        add(draft, ZYDIS_MNEMONIC_SAHF, 0, NULL);
    }
}

static void add_instruction(struct draft *draft, const ZydisDecodedInstruction *decoded,
                            const ZydisDecodedOperand *operands)
{
    ZydisEncoderRequest request;

    if (!decoder_describe(decoded, operands, &request)) {
        draft->has_failed = true;
        return;
    }
    request.prefixes = 0;
    request.address_size_hint = ZYDIS_ADDRESS_SIZE_HINT_NONE;
    for (int i = 0; i < request.operand_count; i++) {
        ZydisEncoderOperand *operand = &request.operands[i];
        int slot = decoder_enclosing_slot(operand->reg.value);

        if (operand->type == ZYDIS_OPERAND_TYPE_MEMORY)
            *operand = in_processor(offsetof(struct processor, operand), operand->mem.size);
        else if (operand->type == ZYDIS_OPERAND_TYPE_REGISTER && slot >= 0)
            operand->reg.value = renamed(operand->reg.value, draft->stand_ins[slot]);
    }
    add_request(draft, &request);
}

static ZydisAccessedFlagsMask flags_written(const ZydisDecodedInstruction *decoded)
{
    const ZydisAccessedFlags *flags = decoded->cpu_flags;

    return flags->modified | flags->set_0 | flags->set_1 | flags->undefined;
}

/* One that sets only some of them, or only at times, must pass the old ones on. */
static bool needs_flags(const ZydisDecodedInstruction *decoded)
{
    ZydisInstructionCategory category = decoded->meta.category;
    bool sets_all = (category == ZYDIS_CATEGORY_BINARY || category == ZYDIS_CATEGORY_LOGICAL) &&
                    (flags_written(decoded) & ZYDIS_CPUFLAG_CF);

    return decoded->cpu_flags->tested || (flags_written(decoded) && !sets_all);
}

thunk_function *thunk_make(const ZydisDecodedInstruction *decoded,
                           const ZydisDecodedOperand *operands)
{
    struct draft draft = {.end = free_room};
    uint8_t *start = free_room;

    if (start + LONGEST_THUNK > room + ROOM || !stays_in_processor(decoded, operands))
        return NULL;
    for (int i = 0; i < decoded->operand_count; i++)
        draft.is_avx |= decoded->encoding != ZYDIS_INSTRUCTION_ENCODING_LEGACY &&
                        operands[i].type == ZYDIS_OPERAND_TYPE_REGISTER &&
                        vector_number(operands[i].reg.value) >= 0;
    choose_stand_ins(&draft, operands, decoded->operand_count);

    if (needs_flags(decoded))
        move_flags(&draft, false);
    for (int i = 0; i < decoded->operand_count; i++)
        move_register(&draft, &operands[i], false);
    add_instruction(&draft, decoded, operands);
    for (int i = 0; i < decoded->operand_count; i++)
        if (decoder_is_written(&operands[i]))
            move_register(&draft, &operands[i], true);
    if (flags_written(decoded))
        move_flags(&draft, true);
    if (draft.is_avx)
        add(&draft, ZYDIS_MNEMONIC_VZEROUPPER, 0, NULL);
    add(&draft, ZYDIS_MNEMONIC_RET, 0, NULL);

    if (draft.has_failed)
        return NULL;
    free_room = draft.end;
    return (thunk_function *)(uintptr_t)start;
}

#include "compute/preview/processor.h"

#include "base/compiler.h"
#include "base/map.h"

#include <cpuid.h>
#include <string.h>

/* The parts of the area in which the kernel saves registers, by their numbers for XSAVE. */
enum part {
    XMM = 1,
    YMM_TOPS = 2,
    MASKS = 5,
    ZMM_TOPS = 6,
    LAST_ZMMS = 7,
    PARTS
};

enum {
    XSAVE_LEAF = 0xd,
    XMM_OFFSET = 160,
    KERNEL_MARK_OFFSET = 464,
    KERNEL_MARK = 0x46505853,
    PARTS_IN_USE_OFFSET = 512,
    REGISTERS_IN_A_PART = 16,
};

enum {
    CARRY = 1 << 0,
    PARITY = 1 << 2,
    ZERO = 1 << 6,
    SIGN = 1 << 7,
    OVERFLOW_FLAG = 1 << 11,
    VECTOR_EXCEPTIONS_MASKED = 0x1f80,
    X87_EXCEPTIONS_MASKED = 0x3f
};

static unsigned offsets[PARTS] = {[XMM] = XMM_OFFSET};

void processors_start(void)
{
    unsigned unused = 0;

    for (int part = YMM_TOPS; part < PARTS; part++)
        __get_cpuid_count(XSAVE_LEAF, part, &unused, &offsets[part], &unused, &unused);
}

/* NULL if it is all zeros. */
static const uint8_t *find_part(const ucontext_t *context, enum part part)
{
    const uint8_t *area = (const uint8_t *)context->uc_mcontext.fpregs;
    uint64_t in_use = 1 << XMM;
    uint32_t mark = 0;

    memcpy(&mark, area + KERNEL_MARK_OFFSET, sizeof mark);
    if (mark == KERNEL_MARK)
        memcpy(&in_use, area + PARTS_IN_USE_OFFSET, sizeof in_use);
    return in_use >> part & 1 ? area + offsets[part] : NULL;
}

static void copy_vectors(struct processor *self, const ucontext_t *context)
{
    static const struct {
        enum part part;
        size_t first_register, first_byte, bytes;
    } slices[] = {
        {XMM, 0, 0, 16}, {YMM_TOPS, 0, 16, 16}, {ZMM_TOPS, 0, 32, 32}, {LAST_ZMMS, 16, 0, 64}};

    for (size_t i = 0; i < LENGTH_OF(slices); i++) {
        const uint8_t *saved = find_part(context, slices[i].part);

        for (size_t j = 0; saved && j < REGISTERS_IN_A_PART; j++)
            memcpy(&self->vectors[slices[i].first_register + j][slices[i].first_byte],
                   saved + j * slices[i].bytes, slices[i].bytes);
    }
}

void processor_copy_from(struct processor *self, const ucontext_t *context)
{
    greg_t flags = context->uc_mcontext.gregs[REG_EFL];
    const uint8_t *masks = find_part(context, MASKS);

    *self = (struct processor){
        .interrupted_at = (uintptr_t)context->uc_mcontext.gregs[REG_RIP],
        .flags = {.overflow = (flags & OVERFLOW_FLAG) != 0, .others = (uint8_t)flags},
        .floating = *context->uc_mcontext.fpregs};
    self->floating.mxcsr |= VECTOR_EXCEPTIONS_MASKED;
    self->floating.cwd |= X87_EXCEPTIONS_MASKED;
    memcpy(self->registers, context->uc_mcontext.gregs, GENERAL_REGISTERS * sizeof(greg_t));
    copy_vectors(self, context);
    if (masks)
        memcpy(self->masks, masks, sizeof self->masks);
}

bool processor_meets(const struct processor *self, unsigned condition)
{
    unsigned flags = self->flags.others;
    bool is_less = ((flags & SIGN) != 0) != self->flags.overflow;
    const bool tests[] = {
        self->flags.overflow, flags & CARRY,  flags & ZERO, flags & (CARRY | ZERO),
        flags & SIGN,         flags & PARITY, is_less,      is_less || (flags & ZERO)};

    /* Each odd one is the opposite of the one before it. */
    return tests[condition / 2] != condition % 2;
}

uint64_t processor_digest(const struct processor *self, uintptr_t instruction)
{
    uint64_t digest = instruction;

    for (int slot = 0; slot < GENERAL_REGISTERS; slot++)
        digest = hash_word(digest ^ self->registers[slot]);
    return digest | 1;
}

#include "compute/decoder.h"

#include "base/memory.h"
#include "process/image/library.h"

#include <sys/mman.h>
#include <ucontext.h>

static struct {
    __typeof__(ZydisDecoderInit) *init;
    __typeof__(ZydisDecoderDecodeFull) *decode;
    __typeof__(ZydisRegisterGetLargestEnclosing) *widen;
    __typeof__(ZydisEncoderDecodedInstructionToEncoderRequest) *describe;
    __typeof__(ZydisEncoderEncodeInstruction) *encode;
} zydis;

static ZydisDecoder decoder;

bool decoder_works(void)
{
    static const struct import imports[] = {
        {"ZydisDecoderInit", &zydis.init},
        {"ZydisDecoderDecodeFull", &zydis.decode},
        {"ZydisRegisterGetLargestEnclosing", &zydis.widen},
        {"ZydisEncoderDecodedInstructionToEncoderRequest", &zydis.describe},
        {"ZydisEncoderEncodeInstruction", &zydis.encode},
    };
    static bool has_tried;
    static bool works;

    if (has_tried)
        return works;
    has_tried = true;
    works = library_load(ZYDIS_SONAME, imports, LENGTH_OF(imports));
    if (works)
        zydis.init(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    return works;
}

bool decoder_read(uintptr_t address, ZydisDecodedInstruction *decoded,
                  ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT])
{
    return ZYAN_SUCCESS(zydis.decode(&decoder, (const void *)address, ZYDIS_MAX_INSTRUCTION_LENGTH,
                                     decoded, operands));
}

bool decoder_describe(const ZydisDecodedInstruction *decoded, const ZydisDecodedOperand *operands,
                      ZydisEncoderRequest *request)
{
    return ZYAN_SUCCESS(zydis.describe(decoded, operands, decoded->operand_count_visible, request));
}

size_t decoder_write(const ZydisEncoderRequest *request, void *code)
{
    ZyanUSize length = ZYDIS_MAX_INSTRUCTION_LENGTH;

    return ZYAN_SUCCESS(zydis.encode(request, code, &length)) ? length : 0;
}

int decoder_slot(ZydisRegister name)
{
    /* In Zydis's order of registers. */
    static const int slots[] = {REG_RAX, REG_RCX, REG_RDX, REG_RBX, REG_RSP, REG_RBP,
                                REG_RSI, REG_RDI, REG_R8,  REG_R9,  REG_R10, REG_R11,
                                REG_R12, REG_R13, REG_R14, REG_R15};

    if (name < ZYDIS_REGISTER_RAX || name > ZYDIS_REGISTER_R15)
        return -1;
    return slots[name - ZYDIS_REGISTER_RAX];
}

int decoder_enclosing_slot(ZydisRegister name)
{
    return decoder_slot(zydis.widen(ZYDIS_MACHINE_MODE_LONG_64, name));
}

bool decoder_has_no_effect(const ZydisDecodedInstruction *decoded)
{
    ZydisInstructionCategory category = decoded->meta.category;

    return category == ZYDIS_CATEGORY_NOP || category == ZYDIS_CATEGORY_WIDENOP ||
           category == ZYDIS_CATEGORY_PREFETCH;
}

bool decoder_may_read(uintptr_t address)
{
    void *page = (void *)(address & -(uintptr_t)SMALL_PAGE);
    unsigned char residence = 0;

    /* Reading pages that were never touched would make them all one page of zeros. The advice
     * brings nothing into the caches. */
    return mincore(page, SMALL_PAGE, &residence) == 0 && (residence & 1) &&
           madvise(page, SMALL_PAGE, MADV_POPULATE_READ) == 0;
}

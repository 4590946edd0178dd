#include "check/strict/extents.h"

#include "base/map.h"
#include "check/strict/cover.h"
#include "check/strict/findings.h"
#include "debug/source.h"
#include "debug/variables.h"
#include "libc/heap_blocks.h"
#include "mpi/datatype/named.h"
#include "mpi/datatype/recipe.h"

#include <dwarf.h>
#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    REMEMBERED_PASSES = 1 << 12,
    MOST_PIECES_CHECKED = 32
};

struct question {
    struct rank *self;
    const struct buffer *buffer;
    uintptr_t anchor; /* the address whose variable is meant */
    struct interval reach;
};

/* Displacements in bytes may be differences of addresses, and so lead into other variables. */
static bool may_span_variables(const struct datatype *type)
{
    const struct recipe *recipe = type->recipe;

    if (!recipe)
        return false;
    if (recipe->combiner == MPI_COMBINER_STRUCT || recipe->combiner == MPI_COMBINER_HVECTOR ||
        recipe->combiner == MPI_COMBINER_HINDEXED ||
        recipe->combiner == MPI_COMBINER_HINDEXED_BLOCK)
        return true;
    return recipe->type_count > 0 && may_span_variables(recipe->types[0]);
}

static bool fits(const struct question *question, uintptr_t start, size_t size)
{
    return question->reach.low >= start && question->reach.high - start <= size;
}

static _Noreturn void report_overrun(const struct question *question, uintptr_t start, size_t size,
                                     const char *kind, const char *name)
{
    const struct buffer *buffer = question->buffer;
    const struct deed deed = deed_of(question->self);

    finding_stop(CHECK_SIZES, &deed, NULL,
                 "buffer too small: %lld x %s reach bytes %lld to %lld, but there are %zu in %s %s",
                 (long long)buffer->count, datatype_describe(buffer->type),
                 (long long)(question->reach.low - start),
                 (long long)(question->reach.high - 1 - start), size, kind, name);
}

/* Bytes and characters stand for anything, and a complex number is two reals. */
static bool can_be(const struct variable *variable, const struct datatype *base)
{
    enum family family = named_type_of(base)->family;
    bool is_complex = family == FAMILY_COMPLEX || family == FAMILY_LONG_COMPLEX;
    bool is_real = is_complex || family == FAMILY_REAL || family == FAMILY_LONG_REAL;
    size_t size = (size_t)base->size / (is_complex ? 2 : 1);
    bool has_size = variable->element_size == size;

    if (!variable->element_name || variable->element_size == 1 || base->size == 1 ||
        family == FAMILY_OPAQUE || family == FAMILY_PAIR)
        return true;
    switch (variable->encoding) {
    case DW_ATE_float:
        return is_real && has_size;
    case DW_ATE_complex_float:
        return is_real && variable->element_size == 2 * size;
    case DW_ATE_signed:
        return has_size && (family == FAMILY_SIGNED || family == FAMILY_LOGICAL);
    case DW_ATE_unsigned:
        return has_size && (family == FAMILY_UNSIGNED || base->handle == MPI_AINT);
    case DW_ATE_boolean:
        return has_size && !is_real;
    default:
        return true;
    }
}

static void check_variables(const struct question *question, const struct variables *found)
{
    const struct datatype *base = question->buffer->type->base;
    const struct variable *typed = NULL;
    bool has_room = false;
    bool has_type = false;

    for (const struct variable *each = found->items; each < found->items + found->count; each++) {
        has_room |= fits(question, each->start, each->size);
        if (base && each->element_name) {
            typed = each;
            has_type |= can_be(each, base);
        }
    }
    if (!has_room && checks_for(CHECK_SIZES))
        report_overrun(question, found->items->start, found->items->size, "the variable",
                       found->items->name);
    if (typed && !has_type && checks_for(CHECK_TYPES)) {
        const struct deed deed = deed_of(question->self);
        finding_note(CHECK_TYPES, &deed, NULL, "wrong datatype: %s holds %s, but is given as %s",
                     typed->name, typed->element_name, datatype_describe(base));
    }
}

static bool is_mapped(uintptr_t address)
{
    uintptr_t page = (uintptr_t)getpagesize();
    unsigned char is_resident = 0;

    return mincore((void *)(address - address % page), 1, &is_resident) == 0 || errno != ENOMEM;
}

static void check_elsewhere(const struct question *question)
{
    const struct deed deed = deed_of(question->self);
    struct variables found;

    variables_find(question->anchor, deed.site, &found);
    if (found.count > 0)
        check_variables(question, &found);
    else if (checks_for(CHECK_SIZES) &&
             (!is_mapped(question->reach.low) || !is_mapped(question->reach.high - 1)))
        finding_stop(CHECK_SIZES, &deed, NULL,
                     "buffer outside the program's memory: %lld x %s from %p",
                     (long long)question->buffer->count, datatype_describe(question->buffer->type),
                     (void *)question->reach.low);
}

/* Unwinding a stack takes many times as long as a message. */
static bool was_asked_before(const struct question *question)
{
    static uint64_t asked[REMEMBERED_PASSES];
    uint64_t hash = hash_word(question->self->caller->call->site);

    hash = hash_word(hash + question->reach.low);
    hash = hash_word(hash + question->reach.high);
    hash = hash_word(hash + (uintptr_t)question->buffer->type->base);

    bool was_asked = asked[hash % REMEMBERED_PASSES] == hash;
    asked[hash % REMEMBERED_PASSES] = hash;
    return was_asked;
}

static void check_reach(const struct question *question)
{
    struct heap_block block = heap_block_at(question->anchor);

    if (block.size == 0 && !was_asked_before(question))
        check_elsewhere(question);
    else if (block.size > 0 && !fits(question, block.start, block.size) && checks_for(CHECK_SIZES))
        report_overrun(question, block.start, block.size, "the block allocated by",
                       source_describe(block.site));
}

static void check_whole(struct rank *self, const struct buffer *buffer)
{
    const struct datatype *type = buffer->type;
    uintptr_t first = (uintptr_t)buffer->address + (uintptr_t)type->true_lb;
    uintptr_t last = first + (uintptr_t)(buffer->count - 1) * (uintptr_t)type->extent;
    struct interval reach = {first, last + (uintptr_t)type->true_extent};

    if (type->extent < 0)
        reach = (struct interval){last, first + (uintptr_t)type->true_extent};
    check_reach(&(struct question){self, buffer, first, reach});
}

/* Pieces that touch may be neighbouring variables, so only a block of the heap can be overrun. */
static void check_pieces(struct rank *self, const struct buffer *buffer)
{
    struct cover cover = cover_of(buffer);

    for (size_t i = 0; i < cover.count && i < MOST_PIECES_CHECKED; i++) {
        struct interval piece = cover.pieces[cover.count - 1 - i];
        const struct question question = {self, buffer, piece.low, piece};

        if (heap_block_at(piece.low).size > 0 || !is_mapped(piece.low))
            check_reach(&question);
    }
    cover_destroy(&cover);
}

void extent_check(struct rank *self, const struct buffer *buffer)
{
    int programs_errno = errno;

    if (buffer_bytes(buffer) == 0)
        return;
    if (may_span_variables(buffer->type))
        check_pieces(self, buffer);
    else
        check_whole(self, buffer);
    errno = programs_errno;
}

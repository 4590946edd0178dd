#include "compute/preview/execution.h"

#include "compute/preview/guard.h"

#include <string.h>

enum {
    WORD = 8,
    LEGACY_VECTOR_REGISTERS = 16
};

void execution_begin(struct execution *self, const struct processor *start, bool has_vectors)
{
    self->processor = *start;
    overlay_clear(&self->memory);
    self->next = decoded_at(start->interrupted_at);
    self->has_vectors = has_vectors;
    self->is_stopped = false;
}

static uint64_t sum_of(const struct execution *self, const struct operand *operand)
{
    const uint64_t *registers = self->processor.registers;

    return operand->constant + registers[operand->base] +
           registers[operand->index] * operand->scale;
}

static uint64_t value_of(struct execution *self, const struct operand *operand)
{
    uint64_t value = 0;

    if (operand->bytes == 0)
        return sum_of(self, operand);
    overlay_load(&self->memory, sum_of(self, operand), operand->bytes, &value);
    return value;
}

static void push(struct execution *self, uint64_t value)
{
    self->processor.registers[REG_RSP] -= WORD;
    overlay_store(&self->memory, self->processor.registers[REG_RSP], WORD, &value);
}

static uint64_t pop(struct execution *self)
{
    uint64_t value = 0;

    overlay_load(&self->memory, self->processor.registers[REG_RSP], WORD, &value);
    self->processor.registers[REG_RSP] += WORD;
    return value;
}

static void set_result(struct execution *self, const struct decoded *now, uint64_t value)
{
    self->processor.registers[now->result.slot] =
        now->result.bytes == WORD ? value : (uint32_t)value;
}

static void compute_in_memory(struct execution *self, const struct decoded *now)
{
    const struct operand *operand = &now->operand;
    uintptr_t address = sum_of(self, operand);

    if (operand->is_read)
        overlay_load(&self->memory, address, operand->bytes, self->processor.operand);
    now->thunk(&self->processor);
    if (operand->is_written)
        overlay_store(&self->memory, address, operand->bytes, self->processor.operand);
}

static void only_touch(struct execution *self, const struct operand *operand)
{
    overlay_touch(&self->memory, sum_of(self, operand), operand->bytes, operand->is_written);
}

/* Stops rather than trap. */
static void divide(struct execution *self, const struct decoded *now)
{
    const uint64_t all = UINT64_MAX >> (64 - 8 * now->division.bytes);
    uint64_t divisor = value_of(self, &now->operand) & all;
    uint64_t high = self->processor.registers[REG_RDX] & all;
    bool is_negative = (self->processor.registers[REG_RAX] & all) > all / 2;
    bool fits = now->division.is_signed
                    ? divisor != 0 && divisor != all && high == (is_negative ? all : 0)
                    : high < divisor;

    self->is_stopped = !fits;
    memcpy(self->processor.operand, &divisor, sizeof divisor);
    if (fits)
        now->thunk(&self->processor);
}

static void move_string(struct execution *self, const struct decoded *now, size_t bytes)
{
    uint64_t *registers = self->processor.registers;
    uint8_t *data = self->processor.operand;
    bool is_copy = now->action == DO_COPY_STRING;

    if (!self->has_vectors) {
        overlay_touch(&self->memory, registers[REG_RSI], is_copy ? bytes : 0, false);
        overlay_touch(&self->memory, registers[REG_RDI], bytes, true);
    } else {
        for (size_t i = 0; i < bytes && !is_copy; i++)
            data[i] = (uint8_t)(registers[REG_RAX] >> 8 * (i % now->string.bytes));
        overlay_load(&self->memory, registers[REG_RSI], is_copy ? bytes : 0, data);
        overlay_store(&self->memory, registers[REG_RDI], bytes, data);
    }
    registers[REG_RSI] += is_copy ? bytes : 0;
    registers[REG_RDI] += bytes;
}

/*
 * Does up to a line of a string, and says whether that was the last. Whole lines remain, so two
 * executions pass through the same states wherever they begin.
 */
static bool finishes_string(struct execution *self, const struct decoded *now)
{
    uint64_t once = 1;
    uint64_t *left = now->string.repeats ? &self->processor.registers[REG_RCX] : &once;
    uint64_t count = *left > 0 ? (*left - 1) % (CACHE_LINE / now->string.bytes) + 1 : 0;

    move_string(self, now, count * now->string.bytes);
    *left -= count;
    return *left == 0;
}

static int64_t index_in_lane(const struct processor *processor, const struct lanes *lanes,
                             size_t lane)
{
    const uint8_t *bytes = &processor->vectors[lanes->indices][lane * lanes->index_bytes];
    int64_t wide = 0;

    memcpy(&wide, bytes, lanes->index_bytes);
    return lanes->index_bytes == WORD ? wide : (int32_t)wide;
}

static void move_lanes(struct execution *self, const struct decoded *now)
{
    struct processor *processor = &self->processor;
    const struct lanes *lanes = &now->lanes;
    uint8_t *data = processor->vectors[lanes->data];
    size_t size = now->operand.bytes;

    for (size_t lane = 0; lane < lanes->count; lane++) {
        uintptr_t address = sum_of(self, &now->operand) +
                            (uint64_t)index_in_lane(processor, lanes, lane) * now->operand.scale;
        bool is_on = lanes->has_mask_in_vector
                         ? processor->vectors[lanes->mask][(lane + 1) * size - 1] > INT8_MAX
                         : processor->masks[lanes->mask] >> lane & 1;

        if (is_on && now->action == DO_GATHER)
            overlay_load(&self->memory, address, size, data + lane * size);
        else if (is_on)
            overlay_store(&self->memory, address, size, data + lane * size);
    }
    if (now->action == DO_GATHER)
        memset(data + lanes->count * size, 0, VECTOR_BYTES - lanes->count * size);
    if (lanes->has_mask_in_vector)
        memset(processor->vectors[lanes->mask], 0, VECTOR_BYTES);
    else
        processor->masks[lanes->mask] = 0;
}

static void clear_vectors(struct processor *processor, size_t first_byte)
{
    for (int i = 0; i < LEGACY_VECTOR_REGISTERS; i++)
        memset(&processor->vectors[i][first_byte], 0, VECTOR_BYTES - first_byte);
}

static struct decoded *leap(struct decoded *now, uintptr_t address)
{
    if (!now->target || now->target->address != address)
        now->target = decoded_at(address);
    return now->target;
}

static struct decoded *call(struct execution *self, struct decoded *now)
{
    uintptr_t function = value_of(self, &now->operand);

    push(self, now->end);
    return leap(now, function);
}

/* Returns the one that follows. */
static ALWAYS_INLINE struct decoded *execute(struct execution *self, struct decoded *now)
{
    struct processor *processor = &self->processor;

    switch (now->action) {
    case DO_STOP:
    case DO_NEEDS_VECTORS:
        self->is_stopped = true;
        return now;
    case DO_NOTHING:
        break;
    case DO_COMPUTE:
        now->thunk(processor);
        break;
    case DO_COMPUTE_IN_MEMORY:
        compute_in_memory(self, now);
        break;
    case DO_ONLY_TOUCH:
        only_touch(self, &now->operand);
        break;
    case DO_DIVIDE:
        divide(self, now);
        break;
    case DO_TAKE_ADDRESS:
        set_result(self, now, sum_of(self, &now->operand));
        break;
    case DO_PUSH:
        push(self, value_of(self, &now->operand));
        break;
    case DO_POP:
        set_result(self, now, pop(self));
        break;
    case DO_LEAVE:
        processor->registers[REG_RSP] = processor->registers[REG_RBP];
        processor->registers[REG_RBP] = pop(self);
        break;
    case DO_BRANCH:
        if (processor_meets(processor, now->condition))
            return leap(now, now->operand.constant);
        break;
    case DO_JUMP:
        return leap(now, value_of(self, &now->operand));
    case DO_CALL:
        return call(self, now);
    case DO_RETURN:
        return leap(now, pop(self));
    case DO_COPY_STRING:
    case DO_FILL_STRING:
        if (!finishes_string(self, now))
            return now;
        break;
    case DO_GATHER:
    case DO_SCATTER:
        move_lanes(self, now);
        break;
    case DO_CLEAR_VECTORS:
        clear_vectors(processor, now->first_cleared_byte);
        break;
    }
    if (!now->next)
        now->next = decoded_at(now->end);
    return now->next;
}

bool execution_goes_on(const struct execution *self)
{
    return !self->is_stopped && self->memory.fault == OVERLAY_WORKS;
}

static void swap_floating(struct _libc_fpstate *old, const struct _libc_fpstate *new)
{
    __asm__ volatile("fxsave64 %0; fxrstor64 %1"
                     : "=m"(*old)
                     : "m"(*new)
                     : "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8",
                       "xmm9", "xmm10", "xmm11", "xmm12", "xmm13", "xmm14", "xmm15");
}

bool execution_advance(struct execution *self, uint32_t instructions)
{
    alignas(16) struct _libc_fpstate own;
    struct decoded *now = self->next;

    guard_begin();
    swap_floating(&own, &self->processor.floating);
    for (uint32_t i = 0; i < instructions && execution_goes_on(self); i++, self->memory.date++)
        now = execute(self, now);
    self->next = now;
    swap_floating(&self->processor.floating, &own);
    guard_end();
    return execution_goes_on(self);
}

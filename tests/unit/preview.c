/* A preview must compute what the processor does, change nothing, and list the right lines. */
#include "unit.h"

#include "compute/preview/execution.h"
#include "compute/preview/preview.h"
#include "compute/traffic/watch.h"
#include "process/life.h"
#include "process/signals.h"

#include <immintrin.h>
#include <string.h>
#include <sys/mman.h>

#define KERNEL __attribute__((noinline, no_sanitize("address", "undefined")))

enum {
    COUNT = 4096,
    LINES = COUNT * sizeof(double) / CACHE_LINE,
    STACK_WORDS = 4096,
    FULL_X87_PRECISION = 0x300
};

struct data {
    alignas(CACHE_LINE) double reals[COUNT];
    double results[COUNT];
    int32_t indices[COUNT];
};

typedef uint64_t kernel_function(struct data *data);

/* The loops have a count in rsi, or on the stack. */
extern const char the_end[], strings[], far_bit[], load_loop[], spilling_loop[], update_loop[],
    zero_division[];

__asm__(".text\n"
        "the_end: ud2\n"
        "strings: mov %rdi, %rsi\n"
        "    lea 1001(%rdi), %rdi\n"
        "    mov $333, %ecx\n"
        "    rep movsb\n"
        "    mov $0x1234567, %eax\n"
        "    mov $77, %ecx\n"
        "    rep stosl\n"
        "    movsq\n"
        "    mov -6(%rdi), %rax\n"
        "    add -320(%rdi), %rax\n"
        "    ret\n"
        "far_bit: bts %rsi, (%rdi)\n"
        "    ret\n"
        "load_loop: addsd (%rdi), %xmm0\n"
        "    add $8, %rdi\n"
        "    dec %rsi\n"
        "    jne load_loop\n"
        "    ret\n"
        "spilling_loop: addsd (%rdi), %xmm0\n"
        "    add $8, %rdi\n"
        "    decq -8(%rsp)\n"
        "    jne spilling_loop\n"
        "    ret\n"
        "update_loop: incq (%rdi)\n"
        "    addsd (%rdx), %xmm0\n"
        "    add $64, %rdi\n"
        "    dec %rsi\n"
        "    jne update_loop\n"
        "    ret\n"
        "zero_division: div %rsi\n"
        "    ret\n");

static struct data subject, original;
static struct execution execution;

static ucontext_t about_to_call(uintptr_t function, const void *first, uint64_t second)
{
    static alignas(16) uintptr_t stack[STACK_WORDS];
    static struct _libc_fpstate vectors = {.cwd = FULL_X87_PRECISION};
    ucontext_t context = {.uc_mcontext.fpregs = &vectors};

    stack[STACK_WORDS - 1] = (uintptr_t)the_end;
    context.uc_mcontext.gregs[REG_RIP] = (greg_t)function;
    context.uc_mcontext.gregs[REG_RSP] = (greg_t)&stack[STACK_WORDS - 1];
    context.uc_mcontext.gregs[REG_RDI] = (greg_t)first;
    context.uc_mcontext.gregs[REG_RSI] = (greg_t)second;
    return context;
}

static KERNEL uint64_t bits_of(double value)
{
    return (uint64_t)_mm_cvtsi128_si64(_mm_castpd_si128(_mm_set_sd(value)));
}

static KERNEL uint64_t integers(struct data *data)
{
    uint64_t hash = 1;

    for (int i = 0; i < COUNT; i++) {
        int32_t value = data->indices[i] - COUNT / 2;
        uint8_t *bytes = (uint8_t *)data->results;

        hash = (hash << 7 | hash >> 57) * 31 + hash / (uint64_t)(i + 1);
        hash += (uint64_t)(value % (i + 2)) + (value < 0 ? __builtin_bswap64(hash) : 3);
        hash ^= (uint64_t)((__uint128_t)hash * hash >> 64) + (uint64_t)(value >> (i & 15));
        bytes[hash % sizeof data->results] += (uint8_t)(hash >> 8);
        hash += bytes[i] + (uint64_t)__builtin_ctzll(hash | 1 << 20) + (hash & 1 ? 1 : value > 7);
    }
    return hash;
}

static KERNEL uint64_t sorting(struct data *data)
{
    const int count = 200;
    double *keys = data->reals;
    uint64_t hash = 0;

    for (int i = 1; i < count; i++)
        for (int j = i; j > 0 && keys[j] < keys[j - 1]; j--) {
            double lower = keys[j];

            keys[j] = keys[j - 1];
            keys[j - 1] = lower;
            hash = hash * 3 + (uint64_t)j;
        }
    return hash;
}

static KERNEL uint64_t mathematics(struct data *data)
{
    double sum = 0;

    for (int i = 0; i < COUNT / 8; i++) {
        double value = data->reals[i];

        data->results[(int)(value * COUNT)] += sin(9 * value) * exp(value) + pow(value, 1.5);
        sum += log(1 + value) + sqrt(value) + floor(7 * value) + (float)data->results[i];
        sum += fmod(100 * value, 3) + (double)(long)((long double)sum * value / 3);
    }
    return bits_of(sum);
}

static KERNEL __attribute__((target("avx2,fma"))) uint64_t avx2(struct data *data)
{
    __m256d sum = _mm256_setzero_pd();

    for (int i = 0; i < COUNT; i += 4) {
        __m256d values = _mm256_loadu_pd(&data->reals[i]);
        __m256d mask = _mm256_cmp_pd(values, _mm256_set1_pd(0.3), _CMP_GT_OQ);
        __m128i indices = _mm_loadu_si128((const __m128i *)&data->indices[i]);

        _mm256_maskstore_pd(&data->results[i], _mm256_castpd_si256(mask), values);
        sum = _mm256_fmadd_pd(_mm256_mask_i32gather_pd(values, data->results, indices, mask, 8),
                              values, sum);
    }
    return bits_of(sum[0] + sum[1] + sum[2] + sum[3]);
}

static KERNEL __attribute__((target("avx512f,avx512dq,avx512bw,avx512vl"))) uint64_t
avx512(struct data *data)
{
    __m512d sum = _mm512_setzero_pd();

    for (int i = 0; i < COUNT; i += 8) {
        __m512d values = _mm512_loadu_pd(&data->reals[i]);
        __mmask8 mask = _mm512_cmp_pd_mask(values, _mm512_set1_pd(0.3), _CMP_GT_OQ);
        __m256i indices = _mm256_loadu_si256((const __m256i *)&data->indices[i]);

        _mm512_mask_storeu_pd(&data->results[i], mask, sum);
        _mm512_mask_i32scatter_pd(data->results, mask, indices, values, 8);
        sum += _mm512_maskz_mul_pd(
            mask, _mm512_mask_i32gather_pd(values, ~mask, indices, data->results, 8), values);
        sum += _mm512_i32gather_pd(indices, data->results, 8);
    }
    return bits_of(_mm512_reduce_add_pd(sum));
}

static void fill(unsigned seed)
{
    struct dice dice = dice_seeded(seed);

    for (int i = 0; i < COUNT; i++) {
        original.reals[i] = roll_between(&dice, 0, 1);
        original.results[i] = roll_between(&dice, 0, 1);
        original.indices[i] = roll_below(&dice, COUNT);
    }
    subject = original;
}

static void agrees(kernel_function *kernel)
{
    for (unsigned seed = 1; seed <= 3; seed++) {
        fill(seed);

        /* The real call comes first, as it binds the library's functions. */
        uint64_t expected = kernel(&subject);
        const ucontext_t context = about_to_call((uintptr_t)kernel, &subject, 0);
        struct processor start;

        subject = original;
        decoded_reset(true);
        processor_copy_from(&start, &context);
        execution_begin(&execution, &start, true);
        assert_false(execution_advance(&execution, LONGEST_PREVIEW));
        assert_ptr_equal(execution.next->address, the_end);
        assert_int_equal(execution.processor.registers[REG_RAX], expected);
        assert_memory_equal(&subject, &original, sizeof subject);
    }
}

static void it_computes_what_the_processor_does(void **state)
{
    (void)state;
    agrees(integers);
    agrees(sorting);
    agrees(mathematics);
    agrees((kernel_function *)(uintptr_t)strings);
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        agrees(avx2);
    if (__builtin_cpu_supports("avx512vl"))
        agrees(avx512);
}

static uint32_t length_until_stop(const char *code, const void *first, uint64_t second)
{
    const ucontext_t context = about_to_call((uintptr_t)code, first, second);
    const struct preview preview = preview_run(&context, LONGEST_PREVIEW);

    assert_false(preview.could_go_on);
    return preview.length;
}

static void it_stops_where_it_would_fault_or_stray(void **state)
{
    (void)state;
    assert_int_equal(length_until_stop(zero_division, NULL, 0), 1);
    assert_int_equal(length_until_stop(far_bit, &subject, 1 << 30), 1);
    assert_int_equal(length_until_stop(update_loop, NULL, 5), 1);
    assert_int_equal(length_until_stop(NULL, NULL, 0), 1);
}

static void on_fault(int number, siginfo_t *cause, void *registers)
{
    (void)number;
    if (!signals_mend_fault(cause, registers))
        abort();
}

static void a_page_that_goes_meanwhile_does_no_harm(void **state)
{
    const size_t size = 4096;
    const struct sigaction action = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO};
    void *page = mmap(NULL, size, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
    const ucontext_t context = about_to_call((uintptr_t)load_loop, page, 100);
    struct processor start;

    (void)state;
    on_simulation_thread = true;
    assert_int_equal(sigaction(SIGSEGV, &action, NULL), 0);
    decoded_reset(true);
    processor_copy_from(&start, &context);
    execution_begin(&execution, &start, true);
    assert_true(execution_advance(&execution, 8));
    assert_int_equal(munmap(page, size), 0);
    assert_false(execution_advance(&execution, LONGEST_PREVIEW));
    assert_ptr_equal(execution.next->address, the_end);
}

static void a_loop_is_found_again_by_its_registers(void **state)
{
    const int instructions_in_a_turn = 4;
    ucontext_t context = about_to_call((uintptr_t)load_loop, subject.reals, COUNT);
    const struct preview preview = preview_run(&context, LONGEST_PREVIEW);

    (void)state;
    /* The last is the stack's. */
    assert_int_equal(preview.line_count, LINES + 1);
    assert_false(preview.lines[0].is_fetched);
    for (int turns = 0; turns < COUNT - 100; turns += 333) {
        context = about_to_call((uintptr_t)load_loop, subject.reals + turns, COUNT - turns);
        assert_int_equal(preview_date_of(&context), instructions_in_a_turn * turns);
    }
    context = about_to_call((uintptr_t)load_loop, subject.reals + 1, COUNT);
    assert_int_equal(preview_date_of(&context), -1);
}

static void hindsight_has_the_stack_as_it_was(void **state)
{
    const int instructions_in_a_turn = 4;
    const int turns = 3000;
    ucontext_t context = about_to_call((uintptr_t)spilling_loop, subject.reals, 0);
    uint64_t *left = (uint64_t *)context.uc_mcontext.gregs[REG_RSP] - 1;
    int64_t date = -1;

    (void)state;
    *left = COUNT;
    preview_remember(&context);
    *left -= turns;
    context.uc_mcontext.gregs[REG_RDI] += turns * sizeof(double);
    preview_in_hindsight(&context, LONGEST_PREVIEW, &date);
    assert_int_equal(date, instructions_in_a_turn * turns);
}

static void only_lines_that_are_left_behind_are_traffic(void **state)
{
    const int instructions_in_a_turn = 5;
    const int turns = 100;
    ucontext_t context = about_to_call((uintptr_t)update_loop, subject.reals, LINES);

    (void)state;
    context.uc_mcontext.gregs[REG_RDX] = (greg_t)subject.results;

    const struct preview preview = preview_run(&context, LONGEST_PREVIEW);
    const struct line_watch watch =
        watch_choose(&preview, instructions_in_a_turn * turns, 1e6, 0.5);
    assert_int_equal(watch.count, MOST_WATCHED_LINES);
    assert_false(watch.is_settled);
    assert_close(watch_traffic(&watch), 2 * CACHE_LINE * turns, 0);
}

static int set_up(void **state)
{
    (void)state;
    fill(0);
    execution.memory = overlay_create(COUNT);
    return previews_start() ? 0 : 1;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_computes_what_the_processor_does),
        cmocka_unit_test(it_stops_where_it_would_fault_or_stray),
        cmocka_unit_test(a_page_that_goes_meanwhile_does_no_harm),
        cmocka_unit_test(a_loop_is_found_again_by_its_registers),
        cmocka_unit_test(hindsight_has_the_stack_as_it_was),
        cmocka_unit_test(only_lines_that_are_left_behind_are_traffic)};

    return cmocka_run_group_tests(tests, set_up, NULL);
}

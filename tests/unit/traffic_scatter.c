/* Which operands of a loop are scattered, and how its turns are counted. The loops never run. */
#include "unit.h"

#include "compute/traffic/scatter.h"

/* Each has its counter in rax, its table in rdi, and any other array in rsi. */
extern const char gather_loop[], gather_loop_middle[], hash_loop[], stride_loop[], calling_loop[],
    after_call[], within_callee[];

__asm__(".text\n"
        "gather_loop: movslq (%rsi,%rax,4), %rdx\n"
        "gather_loop_middle: addsd (%rdi,%rdx,8), %xmm0\n"
        "    inc %rax\n"
        "    cmp %rax, %rcx\n"
        "    jne gather_loop\n"
        "    ret\n"
        "hash_loop: imul $1103515245, %edx, %edx\n"
        "    add $12345, %edx\n"
        "    mov %edx, %ecx\n"
        "    shr $8, %ecx\n"
        "    xor %rdx, (%rdi,%rcx,8)\n"
        "    sub $1, %rax\n"
        "    jne hash_loop\n"
        "    ret\n"
        "stride_loop: addsd (%rdi), %xmm0\n"
        "    add $1000000, %rdi\n"
        "    dec %rax\n"
        "    jne stride_loop\n"
        "    ret\n"
        "calling_loop: lea (%rdi,%rbx,8), %rsi\n"
        "    call callee\n"
        "after_call: movsd %xmm0, 0x100000(%rdi,%rbx,8)\n"
        "    inc %rbx\n"
        "    jne calling_loop\n"
        "    ret\n"
        "callee: push %rbx\n"
        "    sub $16, %rsp\n"
        "    mov %rsi, %rbx\n"
        "within_callee: movsd (%rbx), %xmm0\n"
        "    add $16, %rsp\n"
        "    pop %rbx\n"
        "    ret\n");

enum {
    TABLE = 0x10000000
};

static struct loop_counters counters;

static ucontext_t stopped_at(const char *instruction, greg_t counter, const int32_t *indices)
{
    ucontext_t context = {0};

    context.uc_mcontext.gregs[REG_RIP] = (greg_t)instruction;
    context.uc_mcontext.gregs[REG_RAX] = counter;
    context.uc_mcontext.gregs[REG_RDI] = TABLE;
    context.uc_mcontext.gregs[REG_RSI] = (greg_t)indices;
    return context;
}

static struct operands find(ucontext_t context, double cache_bytes)
{
    return scatter_find(&context, cache_bytes, &counters);
}

static double turns_until(greg_t counter)
{
    ucontext_t context = stopped_at(NULL, counter, NULL);

    return scatter_count_turns(&counters, &context, 50e-6);
}

static void a_gather_is_scattered_if_its_indices_leap(void **state)
{
    /* These cover 7 MB, and so an array of 9. */
    int32_t leaping[] = {500000, 20000, 895000, 300000, 700000, 100000, 600000, 410000};
    int32_t planes[] = {0, 400000, 800000, 1, 400001, 800001, 2, 400002};

    (void)state;
    assert_true(find(stopped_at(gather_loop, 0, planes), 1e6).items[1].misses == 0);
    assert_true(find(stopped_at(gather_loop, 0, leaping), 9.1e6).items[1].misses == 0);

    struct operands found = find(stopped_at(gather_loop, 0, leaping), 3e6);
    assert_int_equal(found.count, 2);
    assert_false(is_scattered(&found.items[0]));
    assert_close(found.items[1].misses, 2.0 / 3, 1e-6);
    assert_int_equal(found.items[1].address, TABLE + 8 * 500000);
    assert_float_equal(turns_until(3000), 3000, 0);
    assert_float_equal(turns_until(-5), 0, 0);
    assert_float_equal(turns_until(TABLE), 0, 0);
}

static void a_loop_is_known_wherever_it_is_stopped(void **state)
{
    int32_t indices[16] = {0};

    (void)state;
    assert_int_equal(find(stopped_at(gather_loop, 0, indices), 0).loop, gather_loop);
    assert_int_equal(find(stopped_at(gather_loop_middle, 0, indices), 0).loop, gather_loop);
}

static void a_hashed_address_is_scattered(void **state)
{
    struct operands found = find(stopped_at(hash_loop, 9000, NULL), 1e6);

    (void)state;
    assert_int_equal(found.count, 1);
    assert_int_equal(found.items[0].address, TABLE + 8 * (12345 >> 8));
    assert_true(is_scattered(&found.items[0]) && found.items[0].is_read &&
                found.items[0].is_written);
    assert_float_equal(turns_until(2000), 7000, 0);
}

static void a_stride_is_not(void **state)
{
    (void)state;
    assert_true(find(stopped_at(stride_loop, 9000, NULL), 0).items[0].misses == 0);
}

static void calls_are_followed_in_and_out(void **state)
{
    uintptr_t stack[] = {0, 0, 5, (uintptr_t)after_call};
    ucontext_t context = stopped_at(calling_loop, 0, NULL);

    (void)state;
    context.uc_mcontext.gregs[REG_RSP] = (greg_t)(stack + 4);
    context.uc_mcontext.gregs[REG_RBX] = 5;

    struct operands from_caller = find(context, 0);
    context.uc_mcontext.gregs[REG_RIP] = (greg_t)within_callee;
    context.uc_mcontext.gregs[REG_RSP] = (greg_t)stack;
    context.uc_mcontext.gregs[REG_RBX] = TABLE + 8 * 5;

    const struct operands both[] = {from_caller, find(context, 0)};
    for (int i = 0; i < 2; i++) {
        assert_int_equal(both[i].loop, calling_loop);
        assert_int_equal(both[i].count, 2);
        assert_int_equal(both[i].items[0].address, TABLE + 8 * 5);
        assert_int_equal(both[i].items[1].address, TABLE + 0x100000 + 8 * 5);
    }

    stack[3] = TABLE;
    assert_int_equal(find(context, 0).loop, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_gather_is_scattered_if_its_indices_leap),
        cmocka_unit_test(a_loop_is_known_wherever_it_is_stopped),
        cmocka_unit_test(a_hashed_address_is_scattered),
        cmocka_unit_test(a_stride_is_not),
        cmocka_unit_test(calls_are_followed_in_and_out),
    };

    return decoder_works() ? cmocka_run_group_tests(tests, NULL, NULL) : 1;
}

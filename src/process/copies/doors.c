#include "process/copies/doors.h"

#include "base/map.h"
#include "base/message.h"
#include "process/copies/lookup.h"
#include "process/copies/mirrors.h"
#include "process/copies/passage.h"
#include "process/image/real.h"

#include <sys/mman.h>

#define MOST_DOORS 8192
#define DOOR_BYTES 64
#define QUOTED(number) #number
#define TEXT_OF(number) QUOTED(number)

#define HIDDEN __attribute__((visibility("hidden")))

struct door {
    uintptr_t at_home, away; /* where it leads */
    uintptr_t target;
    bool is_followed;
    uintptr_t shortcut;
};

__attribute__((used)) struct door door_table[MOST_DOORS];
void (*doors_go_home)(void);
struct door_return *(*doors_follow)(void);
void (*doors_on_return)(uintptr_t site);

static size_t door_count;
static struct map known; /* what to call, by target */

void doors_pass(void)
{
    if (lane_away)
        doors_go_home();
    mirrors_send();
}

struct door_return *door_enter(const struct door *door);
void door_leave(struct door_return *record);

__attribute__((used)) struct door_return *door_enter(const struct door *door)
{
    doors_pass();
    return door->is_followed && doors_follow ? doors_follow() : NULL;
}

__attribute__((used)) void door_leave(struct door_return *record)
{
    uintptr_t site = record->address - 1;

    record->address = 0;
    doors_on_return(site);
}

#ifdef __x86_64__
extern HIDDEN const char door_code[], door_hall[], door_porch[];

/*
 * The hall keeps the arguments and jumps, so the function sees the program as its caller. To follow
 * a call it leaves the stack as it was too, and %rbx then leads unwinders to the record.
 */
__asm__(
    ".pushsection .text\n"
    ".p2align 6\n"
    ".type door_code, @function\n"
    "door_code:\n"
    "  .cfi_startproc\n"
    "  .set door_offset, 0\n"
    "  .rept " TEXT_OF(
        MOST_DOORS) "\n"
                    "  endbr64\n"
                    "  lea door_table + door_offset(%rip), %r11\n"
                    "  mov lane_away@gottpoff(%rip), %r10\n"
                    "  cmpq $0, %fs:(%r10)\n"
                    "  jne 1f\n"
                    "  jmp *(%r11)\n"
                    "1:jmp *8(%r11)\n"
                    "  .balign " TEXT_OF(
                        DOOR_BYTES) "\n"
                                    "  .set door_offset, door_offset + 40\n"
                                    "  .endr\n"
                                    "  .cfi_endproc\n"
                                    ".size door_code, . - door_code\n"

                                    ".type door_hall, @function\n"
                                    "door_hall:\n"
                                    "  .cfi_startproc\n"
                                    "  endbr64\n"
                                    "  push %rbp\n"
                                    "  .cfi_def_cfa_offset 16\n"
                                    "  .cfi_offset %rbp, -16\n"
                                    "  mov %rsp, %rbp\n"
                                    "  .cfi_def_cfa_register %rbp\n"
                                    "  .irp register, r11, rax, r9, r8, rcx, rdx, rsi, rdi\n"
                                    "  push %\\register\n"
                                    "  .endr\n"
                                    "  sub $128, %rsp\n"
                                    "  and $-16, %rsp\n"
                                    "  .irp number, 0, 1, 2, 3, 4, 5, 6, 7\n"
                                    "  movaps %xmm\\number, 16 * \\number(%rsp)\n"
                                    "  .endr\n"
                                    "  mov %r11, %rdi\n"
                                    "  call door_enter\n"
                                    "  mov %rax, %r10\n"
                                    "  .irp number, 0, 1, 2, 3, 4, 5, 6, 7\n"
                                    "  movaps 16 * \\number(%rsp), %xmm\\number\n"
                                    "  .endr\n"
                                    "  lea -64(%rbp), %rsp\n"
                                    "  .irp register, rdi, rsi, rdx, rcx, r8, r9, rax, r11, rbp\n"
                                    "  pop %\\register\n"
                                    "  .endr\n"
                                    "  .cfi_def_cfa %rsp, 8\n"
                                    "  .cfi_restore %rbp\n"
                                    "  test %r10, %r10\n"
                                    "  jnz 1f\n"
                                    "  jmp *16(%r11)\n"
                                    "1:mov %rbx, 8(%r10)\n"
                                    "  mov %r10, %rbx\n"
                                    "  .cfi_escape 0x10, 3, 2, 0x73, 8\n" /* %rbx is at 8(%rbx) */
                                    "  pop (%rbx)\n"
                                    "  .cfi_def_cfa_offset 0\n"
                                    "  .cfi_escape 0x10, 16, 2, 0x73, 0\n" /* the return address is
                                                                              at (%rbx) */
                                    "  call *16(%r11)\n"
                                    "  push (%rbx)\n"
                                    "  .cfi_def_cfa_offset 8\n"
                                    "  .cfi_offset %rip, -8\n"
                                    "  mov %rbx, %rdi\n"
                                    "  mov 8(%rbx), %rbx\n"
                                    "  .cfi_restore %rbx\n"
                                    "  sub $40, %rsp\n"
                                    "  .cfi_def_cfa_offset 48\n"
                                    "  movups %xmm0, (%rsp)\n"
                                    "  mov %rax, 16(%rsp)\n"
                                    "  mov %rdx, 24(%rsp)\n"
                                    "  call door_leave\n"
                                    "  movups (%rsp), %xmm0\n"
                                    "  mov 16(%rsp), %rax\n"
                                    "  mov 24(%rsp), %rdx\n"
                                    "  add $40, %rsp\n"
                                    "  .cfi_def_cfa_offset 8\n"
                                    "  ret\n"
                                    "  .cfi_endproc\n"
                                    ".size door_hall, . - door_hall\n"
                                    ".popsection");

/* A shortcut that declines leaves no frame, so a polling loop looks the same from any thread. */
__asm__(".pushsection .text\n"
        ".type door_porch, @function\n"
        "door_porch:\n"
        "  .cfi_startproc\n"
        "  endbr64\n"
        "  .irp register, r11, rsi, rdi\n"
        "  push %\\register\n"
        "  .cfi_adjust_cfa_offset 8\n"
        "  .endr\n"
        "  call *32(%r11)\n"
        "  .irp register, rdi, rsi, r11\n"
        "  pop %\\register\n"
        "  .cfi_adjust_cfa_offset -8\n"
        "  .endr\n"
        "  test %eax, %eax\n"
        "  jnz door_hall\n"
        "  ret\n"
        "  .cfi_endproc\n"
        ".size door_porch, . - door_porch\n"
        ".popsection");
#else
/* No lane is made on other processors. */
static const char door_code[1], door_hall[1], door_porch[1];
#endif

static uintptr_t add_door(struct door door)
{
    if (door_count == MOST_DOORS)
        die("the program calls more than %d functions of libraries that its ranks share. Run it "
            "with --cfg=orrery/copies:1",
            MOST_DOORS);
    door_table[door_count] = door;
    return (uintptr_t)door_code + DOOR_BYTES * door_count++;
}

static bool is_function(const struct object *owner, uintptr_t address, const char *name)
{
    const ElfW(Sym) *symbol = object_symbol(owner, name);

    return (object_access_at(owner, address) & PROT_EXEC) &&
           !(symbol && ELF64_ST_TYPE(symbol->st_info) == STT_OBJECT);
}

static uintptr_t make_way_to(uintptr_t target, const char *name)
{
    const uintptr_t hall = (uintptr_t)door_hall;
    struct object owner;

    if (!lookup_object(target, &owner) || !is_function(&owner, target, name))
        return target;
    switch (passage_of(&owner, name)) {
    case PASSAGE_FREE:
        return target;
    case PASSAGE_PAST_STAND_IN:
        return add_door((struct door){target, (uintptr_t)real_function(name), target, false, 0});
    case PASSAGE_TO_MPI:
        return add_door((struct door){target, hall, target, false, 0});
    case PASSAGE_THERE_AND_BACK:
        return add_door((struct door){hall, hall, target, true, 0});
    default:
        return add_door((struct door){hall, hall, target, false, 0});
    }
}

uintptr_t door_for(uintptr_t address, const char *name)
{
    if (door_target(address) != address)
        return address;

    void **way = map_slot(&known, &address, sizeof address);
    if (!*way)
        *way = (void *)make_way_to(address, name);
    return (uintptr_t)*way;
}

uintptr_t door_to_own(uintptr_t function)
{
    return add_door((struct door){(uintptr_t)door_hall, (uintptr_t)door_hall, function, false, 0});
}

void door_add_shortcut(uintptr_t target, uintptr_t on_worker)
{
    *map_slot(&known, &target, sizeof target) =
        (void *)add_door((struct door){target, (uintptr_t)door_porch, target, false, on_worker});
}

uintptr_t door_target(uintptr_t address)
{
    size_t number = (address - (uintptr_t)door_code) / DOOR_BYTES;

    return number < door_count ? door_table[number].target : address;
}

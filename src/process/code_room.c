#include "process/code_room.h"

#include "base/memory.h"
#include "base/message.h"
#include "process/image/object.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum {
    BLOCK_SIZE = 64 << 10,
    REACH = 1 << 30, /* half of what a displacement spans: the rest is for the object's own size */
    ALIGNMENT = 32,
};

/* What is left of each block. */
static struct range *rooms, *room;
static size_t room_count, room_capacity;

static bool map_room_at(uintptr_t address)
{
    void *block = mmap((void *)address, BLOCK_SIZE, PROT_READ | PROT_EXEC,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);

    if (block == MAP_FAILED)
        return false;
    if (block != (void *)address) {
        munmap(block, BLOCK_SIZE);
        return false;
    }
    rooms = make_room(rooms, room_count, &room_capacity, sizeof *rooms);
    room = &rooms[room_count++];
    *room = (struct range){address, address + BLOCK_SIZE};
    return true;
}

/* Below the code if it can, as the heap grows from the program's end. */
uintptr_t code_room_near(uintptr_t code, size_t size)
{
    uintptr_t origin = code & -(uintptr_t)BLOCK_SIZE;

    for (size_t i = 0; i < room_count; i++) {
        room = &rooms[i];
        if (room->end - room->start > size && labs((long)(room->start - code)) < REACH)
            return room->start;
    }
    for (uintptr_t away = BLOCK_SIZE; away < REACH && away < origin; away += BLOCK_SIZE)
        if (map_room_at(origin - away))
            return room->start;
    for (uintptr_t away = REACH - BLOCK_SIZE; away > 0; away -= BLOCK_SIZE)
        if (map_room_at(origin + away))
            return room->start;
    die("there is no free memory near a function to intercept");
}

void code_room_fill(const void *bytes, size_t size)
{
    void *block = (void *)(room->end - BLOCK_SIZE);

    if (mprotect(block, BLOCK_SIZE, PROT_READ | PROT_WRITE | PROT_EXEC) != 0)
        die("cannot write the code that intercepts a function: %s", strerror(errno));
    memcpy((void *)room->start, bytes, size);
    mprotect(block, BLOCK_SIZE, PROT_READ | PROT_EXEC);
    room->start = (room->start + size + ALIGNMENT - 1) & -(uintptr_t)ALIGNMENT;
}

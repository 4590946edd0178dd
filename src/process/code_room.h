/* Memory for code that we make, within reach of a jump from the code that it serves. */
#ifndef ORRERY_PROCESS_CODE_ROOM_H
#define ORRERY_PROCESS_CODE_ROOM_H

#include <stddef.h>
#include <stdint.h>

/* Where the next code goes, with at least that much room. Ask early to keep some for later. */
uintptr_t code_room_near(uintptr_t code, size_t size);

/* Puts it there, for good. */
void code_room_fill(const void *bytes, size_t size);

#endif

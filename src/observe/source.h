/* From addresses in the code to the source. */
#ifndef ORRERY_OBSERVE_SOURCE_H
#define ORRERY_OBSERVE_SOURCE_H

#include <stdint.h>

/* "solve at heat.c:12", or "solve in ./heat" without debug information. Valid until the next call.
 */
const char *source_describe(uintptr_t address);

#endif

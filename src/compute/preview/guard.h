/*
 * Another worker may unmap a page just after we have found it readable, and a preview that has gone
 * astray may meet an instruction that this processor lacks. Between these two calls, an instruction
 * of the simulation's thread that faults is passed over. They may be made from a handler.
 */
#ifndef ORRERY_COMPUTE_PREVIEW_GUARD_H
#define ORRERY_COMPUTE_PREVIEW_GUARD_H

void guard_begin(void);
void guard_end(void);

#endif

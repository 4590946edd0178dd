/* The calls that a worker answers itself, as programs make them in the middle of their work. */
#ifndef ORRERY_BINDING_SHORTCUTS_H
#define ORRERY_BINDING_SHORTCUTS_H

/* Before the program is copied. */
void shortcuts_start(void);

#endif

/* What keeps a program from being copied. */
#ifndef ORRERY_PROCESS_COPIES_OBSTACLES_H
#define ORRERY_PROCESS_COPIES_OBSTACLES_H

/* A clause about the first program, such as "it is not position-independent". Or NULL. */
const char *copies_obstacle(void);

#endif

/* Opening libraries while the program runs. */
#ifndef ORRERY_LIBC_LIBRARIES_H
#define ORRERY_LIBC_LIBRARIES_H

#include "process/image/image.h"

/* Called between bursts, after a rank has opened one. */
extern void (*libraries_on_open)(const struct image *image);

#endif

/* What Orrery has plenty of, and real MPIs do not. */
#ifndef ORRERY_CHECK_STRICT_LIMITS_H
#define ORRERY_CHECK_STRICT_LIMITS_H

#include "mpi/core/rank.h"

void limits_watch(void);

/* Inside the rank's call. */
void limits_check_tag(struct rank *self, int tag);

#endif

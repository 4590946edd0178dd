/* The predefined attributes of communicators. */
#ifndef ORRERY_MPI_COMM_CACHING_H
#define ORRERY_MPI_COMM_CACHING_H

/* The value of MPI_TAG_UB. It may be lowered before any rank runs. */
extern int announced_largest_tag;

#endif

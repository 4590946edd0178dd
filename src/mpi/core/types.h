/* The vocabulary that the entry points and the core share. */
#ifndef ORRERY_MPI_CORE_TYPES_H
#define ORRERY_MPI_CORE_TYPES_H

#include <mpi.h>
#include <stdbool.h>
#include <stddef.h>

struct collective;
struct comm;
struct datatype;
struct errhandler;
struct error_scope;
struct file;
struct group;
struct group_view;
struct info;
struct job;
struct message;
struct op;
struct rank;
struct request;
struct session;
struct win;

/* Typed data. The address is as its owner sees it: process_locate() says where it really is. */
struct buffer {
    char *address;
    MPI_Count count;
    struct datatype *type;
};

/* A user's array of int, MPI_Aint or MPI_Count. */
struct counts {
    const void *values;
    bool is_wide;
};

#define COUNTS_OF(array) ((struct counts){(array), sizeof *(array) == sizeof(MPI_Count)})

static inline MPI_Count counts_at(struct counts counts, MPI_Count index)
{
    if (counts.is_wide)
        return ((const MPI_Count *)counts.values)[index];
    return ((const int *)counts.values)[index];
}

#endif

/* What the standard's named datatypes hold. */
#ifndef ORRERY_MPI_DATATYPE_NAMED_H
#define ORRERY_MPI_DATATYPE_NAMED_H

#include "mpi/datatype/datatype.h"

#ifdef __SIZEOF_FLOAT128__
typedef __float128 quad;
#else
typedef long double quad;
#endif

enum family {
    FAMILY_OPAQUE,
    FAMILY_BYTE,
    FAMILY_LOGICAL,
    FAMILY_SIGNED,
    FAMILY_UNSIGNED,
    FAMILY_REAL,
    FAMILY_COMPLEX,
    FAMILY_LONG_REAL, /* C's long double, which need not be an IEEE format */
    FAMILY_LONG_COMPLEX,
    FAMILY_PAIR,
};

struct named_type {
    MPI_Datatype handle;
    const char *name;
    enum family family;
    unsigned char size, external_size;
    MPI_Datatype value, index; /* the members of a pair */
};

const struct named_type *named_type_of(const struct datatype *type);

/* MPI_DATATYPE_NULL if no named pair has these members. */
MPI_Datatype named_pair(MPI_Datatype value, MPI_Datatype index);

#endif

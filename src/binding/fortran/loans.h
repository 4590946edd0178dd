/* Memory that an entry point makes for a call, and lends to the request that the call gives. */
#ifndef ORRERY_BINDING_FORTRAN_LOANS_H
#define ORRERY_BINDING_FORTRAN_LOANS_H

#include "binding/fortran/arguments.h"

/* It starts a block from malloc(). Either function may be NULL. */
struct loan {
    struct loan *next; /* of the same request */
    MPI_Request request;
    void (*renew)(struct loan *loan);  /* before a persistent request starts */
    void (*settle)(struct loan *loan); /* once it is complete; maybe more than once */
};

/* With MPI_REQUEST_NULL, settles and frees the loan at once. */
void loan_grant(struct loan *loan, MPI_Request request);

void loans_renew(int count, const MPI_Fint *requests);

/* After a call that may have completed the requests, and that left their handles as `after`. */
void loans_settle(int count, const MPI_Fint *before, const MPI_Request *after);

/* Before the program frees the request. */
void loans_recall(MPI_Fint request);

/* The datatypes of MPI_Alltoallw and its like, which read them for as long as they last. */
struct lent_types {
    struct loan loan;
    MPI_Datatype types[];
};

struct lent_types *types_convert(const MPI_Fint *types, int count);

#endif

/*
 * Attributes (MPI 5.0, 19.3.7). Fortran's are integers, which C must see as the addresses of
 * integers; Fortran sees C's pointers as integers.
 */
#ifndef ORRERY_BINDING_FORTRAN_ATTRIBUTES_H
#define ORRERY_BINDING_FORTRAN_ATTRIBUTES_H

#include "binding/fortran/arguments.h"

/* The attribute that holds this integer. A keyval made in Fortran releases it on deletion. */
void *attribute_wrap(MPI_Aint value);
void attribute_release(void *attribute);

/* Takes any attribute, the predefined ones too. */
MPI_Aint attribute_unwrap(int keyval, const void *attribute);

int fortran_comm_create_keyval(void *copy, void *erase, int *keyval, MPI_Aint extra_state);
int fortran_type_create_keyval(void *copy, void *erase, int *keyval, MPI_Aint extra_state);
int fortran_win_create_keyval(void *copy, void *erase, int *keyval, MPI_Aint extra_state);
int fortran_keyval_create(void *copy, void *erase, int *keyval, MPI_Fint extra_state);

#endif

/* Strings, which Fortran pads with blanks, and the calls whose strings need more than that. */
#ifndef ORRERY_BINDING_FORTRAN_TEXT_H
#define ORRERY_BINDING_FORTRAN_TEXT_H

#include "binding/fortran/arguments.h"

enum {
    LONGEST_STRING_OUT = MPI_MAX_LIBRARY_VERSION_STRING
};

/* Both drop the blanks at the end, and the second those at the start too. Free the result. */
char *string_to_c(const char *string, size_t length);
char *word_to_c(const char *string, size_t length);

/* Cuts or pads the text to `length`. */
void string_from_c(char *string, size_t length, const char *text);

int fortran_info_get(MPI_Info info, const char *key, int valuelen, char *value, size_t length,
                     int *flag);
int fortran_info_get_string(MPI_Info info, const char *key, int *buflen, char *value, size_t length,
                            int *flag);
int fortran_session_get_nth_pset(MPI_Session session, MPI_Info info, int n, int *pset_len,
                                 char *pset_name, size_t length);

int fortran_comm_spawn(const char *command, const char *argv, size_t argument_length, int maxprocs,
                       MPI_Info info, int root, MPI_Comm comm, MPI_Comm *intercomm, int *errcodes);
int fortran_comm_spawn_multiple(int count, const char *commands, size_t command_length,
                                const char *argvs, size_t argument_length, const int *maxprocs,
                                const MPI_Fint *infos, int root, MPI_Comm comm, MPI_Comm *intercomm,
                                int *errcodes);

#endif

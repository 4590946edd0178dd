#include "binding/fortran/text.h"

#include <string.h>

char *string_to_c(const char *string, size_t length)
{
    while (length > 0 && string[length - 1] == ' ')
        length--;

    char *text = allocate_or_refuse(length + 1);
    if (length > 0)
        memcpy(text, string, length);
    text[length] = '\0';
    return text;
}

char *word_to_c(const char *string, size_t length)
{
    for (; length > 0 && *string == ' '; length--)
        string++;
    return string_to_c(string, length);
}

void string_from_c(char *string, size_t length, const char *text)
{
    size_t used = strnlen(text, length);

    memcpy(string, text, used);
    memset(string + used, ' ', length - used);
}

/* The program may claim more room than its string has. A negative size is left for C to refuse. */
static int usable_length(int claimed, size_t length)
{
    return claimed > 0 && (size_t)claimed > length ? (int)length : claimed;
}

/* Unlike Fortran's sizes, C's count the terminator. Zero asks for the length alone in both. */
static int size_in_c(int claimed, size_t length)
{
    return claimed > 0 ? usable_length(claimed, length) + 1 : claimed;
}

int fortran_info_get(MPI_Info info, const char *key, int valuelen, char *value, size_t length,
                     int *flag)
{
    char *text = allocate_or_refuse(length + 1);
    int error = MPI_Info_get(info, key, usable_length(valuelen, length), text, flag);

    if (!error && *flag)
        string_from_c(value, length, text);
    free(text);
    return error;
}

int fortran_info_get_string(MPI_Info info, const char *key, int *buflen, char *value, size_t length,
                            int *flag)
{
    char *text = allocate_or_refuse(length + 1);
    int size = size_in_c(*buflen, length);
    int error = MPI_Info_get_string(info, key, &size, text, flag);

    if (!error && *flag) {
        if (*buflen > 0)
            string_from_c(value, length, text);
        *buflen = size - 1;
    }
    free(text);
    return error;
}

int fortran_session_get_nth_pset(MPI_Session session, MPI_Info info, int n, int *pset_len,
                                 char *pset_name, size_t length)
{
    char *text = allocate_or_refuse(length + 1);
    int size = size_in_c(*pset_len, length);
    int error = MPI_Session_get_nth_pset(session, info, n, &size, text);

    if (!error) {
        if (*pset_len > 0)
            string_from_c(pset_name, length, text);
        *pset_len = size - 1;
    }
    free(text);
    return error;
}

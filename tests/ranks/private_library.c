/* A shared library for private_data.c. */
#include <stdlib.h>

int library_table[3] = {1, 2, 3}; /* the linker moves it into the program */
int library_constructions(void);
int *library_cell(void);
int *library_thread_local(void);

static int constructions, *cell;
static _Thread_local int thread_local_value = 11;

__attribute__((constructor)) static void construct(void)
{
    constructions++;
    cell = malloc(sizeof *cell);
}

__attribute__((destructor)) static void destroy(void)
{
    free(cell);
}

int library_constructions(void)
{
    return constructions;
}

int *library_cell(void)
{
    return cell;
}

int *library_thread_local(void)
{
    return &thread_local_value;
}

/*
 * Lets a program that uses the SMPI_ annotations build with any MPI. Include it instead of mpi.h,
 * or after it; it needs no other file of Orrery's, so a project may keep a copy. Under a real MPI
 * every block runs, and all memory is ordinary.
 */
#ifndef SMPI_PORTABLE_H
#define SMPI_PORTABLE_H

#include <mpi.h>

#ifndef SMPI_SAMPLE_LOCAL

#ifdef __GNUC__
#pragma GCC system_header
#endif

#include <stdlib.h>

#define smpi_execute_flops(flops) ((void)(flops))
#define smpi_execute_flops_benched(flops) ((void)(flops))
#define smpi_execute(seconds) ((void)(seconds))
#define smpi_execute_benched(seconds) ((void)(seconds))
#define smpi_bench_end() ((void)0)
#define smpi_bench_begin() ((void)0)

#define SMPI_SAMPLE_FLOPS(flops) SMPI_ONCE_((void)(flops))
#define SMPI_SAMPLE_DELAY(seconds) SMPI_ONCE_((void)(seconds))
#define SMPI_SAMPLE_LOCAL(...) SMPI_SAMPLE_(__VA_ARGS__, "")
#define SMPI_SAMPLE_GLOBAL(...) SMPI_SAMPLE_(__VA_ARGS__, "")
#define SMPI_SAMPLE_LOCAL_TAG(...) SMPI_SAMPLE_(__VA_ARGS__)
#define SMPI_SAMPLE_GLOBAL_TAG(...) SMPI_SAMPLE_(__VA_ARGS__)

#define SMPI_SHARED_MALLOC(size) malloc(size)
#define SMPI_PARTIAL_SHARED_MALLOC(size, offsets, count)                                           \
    ((void)(offsets), (void)(count), malloc(size))
#define SMPI_SHARED_FREE(block) free(block)
#define SMPI_SHARED_CALL(function, key, ...) ((void)(key), (void *)(function)(__VA_ARGS__))

/* The rest serves the macros above. */

#define SMPI_PASTE_(a, b) a##b
#define SMPI_FLAG_ON_(line) SMPI_PASTE_(smpi_once_, line)
#define SMPI_SEVENTH_(a, b, c, d, e, f, g, ...) g

/* A loop, so that break and continue mean what they do in a simulation. */
#define SMPI_ONCE_(unused)                                                                         \
    for (int SMPI_FLAG_ON_(__LINE__) = (unused, 1); SMPI_FLAG_ON_(__LINE__);                       \
         SMPI_FLAG_ON_(__LINE__) = 0)

#define SMPI_SAMPLE_(...)                                                                          \
    SMPI_SEVENTH_(__VA_ARGS__, SMPI_SAMPLE_LOOP_, ~, ~, SMPI_SAMPLE_ONCE_, ~, ~)(__VA_ARGS__)
#define SMPI_SAMPLE_ONCE_(iters, threshold, tag)                                                   \
    SMPI_ONCE_(((void)(iters), (void)(threshold), (void)(tag)))
#define SMPI_SAMPLE_LOOP_(init, condition, step, iters, threshold, tag)                            \
    SMPI_SAMPLE_ONCE_(iters, threshold, tag) for (init; condition; step)

#endif
#endif

/*
 * Annotations that make a simulation faster or smaller. mpi.h includes this file, and
 * smpi_portable.h gives their meaning under another MPI. See computation.md in Orrery's manual.
 */
#ifndef SMPI_EXTENSIONS_H
#define SMPI_EXTENSIONS_H

/* Programs in C89 must be able to include the variadic macros, though not to use them. */
#ifdef __GNUC__
#pragma GCC system_header
#endif

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Charge computation that is not run. Parameters have no names, which macros could clash with. */
void smpi_execute_flops(double /* flops */);
void smpi_execute_flops_benched(double /* flops */);
void smpi_execute(double /* seconds on the machine that simulates */);
void smpi_execute_benched(double /* seconds on the rank's simulated host */);

/* The code from smpi_bench_end() to smpi_bench_begin() takes no simulated time. */
void smpi_bench_end(void);
void smpi_bench_begin(void);

/* Charge this much instead of running the statement that follows. */
#define SMPI_SAMPLE_FLOPS(flops) for (smpi_execute_flops(flops); 0;)
#define SMPI_SAMPLE_DELAY(seconds) for (smpi_execute(seconds); 0;)

/*
 * SMPI_SAMPLE_LOCAL(iters, threshold) statement
 * SMPI_SAMPLE_LOCAL(init, condition, step, iters, threshold) statement
 *
 * Run and measure the statement until there are `iters` samples, or until the relative standard
 * error of their mean is at most `threshold`; then skip it and charge the mean. With a threshold,
 * it still runs now and then, and the charge follows its cost. The second form replaces the header
 * of a for loop. LOCAL samples each rank, and GLOBAL all of them together. The _TAG forms take a
 * string last, and sample each of its values apart.
 */
#define SMPI_SAMPLE_LOCAL(...) SMPI_SAMPLE_(0, __VA_ARGS__, "")
#define SMPI_SAMPLE_GLOBAL(...) SMPI_SAMPLE_(1, __VA_ARGS__, "")
#define SMPI_SAMPLE_LOCAL_TAG(...) SMPI_SAMPLE_(0, __VA_ARGS__)
#define SMPI_SAMPLE_GLOBAL_TAG(...) SMPI_SAMPLE_(1, __VA_ARGS__)

/* Memory whose contents do not matter, and which takes next to none of the machine's. */
#define SMPI_SHARED_MALLOC(size) smpi_shared_malloc((size), __FILE__, __LINE__)
#define SMPI_SHARED_FREE(block) smpi_shared_free(block)

/* The same for `count` increasing [start, stop) pairs of offsets. The rest is ordinary memory. */
#define SMPI_PARTIAL_SHARED_MALLOC(size, offsets, count)                                           \
    smpi_shared_malloc_partial((size), (offsets), (count))

/* Calls the function once for each string `key`, and gives every rank the pointer that it returned.
 */
#define SMPI_SHARED_CALL(function, key, ...)                                                       \
    (smpi_shared_known_call(#function, (key))                                                      \
         ? smpi_shared_get_call(#function, (key))                                                  \
         : smpi_shared_set_call(#function, (key), (function)(__VA_ARGS__)))

/* The rest serves the macros above. */

void *smpi_shared_malloc(size_t, const char *, int);
void *smpi_shared_malloc_partial(size_t, const size_t *, int);
void smpi_shared_free(void *);
int smpi_shared_known_call(const char *, const char *);
void *smpi_shared_get_call(const char *, const char *);
void *smpi_shared_set_call(const char *, const char *, void *);

/* One visit to a sampled block or loop. */
struct smpi_sample {
    int smpi_is_global;
    const char *smpi_file;
    int smpi_line;
    const char *smpi_tag;
    int smpi_iters;
    double smpi_threshold;

    int smpi_is_running, smpi_is_over;
    size_t smpi_skipped; /* counts up, and the block is skipped until it wraps round to 0 */
    double smpi_flops_before, smpi_sleep_before;
    struct smpi_sample_place *smpi_place;
    struct smpi_sample *smpi_outer;
};

int smpi_sample_start(struct smpi_sample *);
void smpi_sample_stop(struct smpi_sample *);
void smpi_sample_leave(struct smpi_sample *);

#ifdef __cplusplus
}
#endif

/* So that return, goto and exceptions end the visit too. */
#ifdef __GNUC__
#define SMPI_SAMPLE_CLEANUP_ __attribute__((__cleanup__(smpi_sample_leave)))
#else
#define SMPI_SAMPLE_CLEANUP_
#endif

#define SMPI_PASTE_(a, b) a##b
#define SMPI_VISIT_ON_(line) SMPI_PASTE_(smpi_visit_, line)
#define SMPI_SEVENTH_(a, b, c, d, e, f, g, ...) g

#define SMPI_SAMPLE_(global, ...)                                                                  \
    SMPI_SEVENTH_(__VA_ARGS__, SMPI_SAMPLE_LOOP_, SMPI_SAMPLE_takes_2_or_5_arguments,              \
                  SMPI_SAMPLE_takes_2_or_5_arguments, SMPI_SAMPLE_ONCE_,                           \
                  SMPI_SAMPLE_takes_2_or_5_arguments, ~)                                           \
    (SMPI_VISIT_ON_(__LINE__), global, __VA_ARGS__)

/* All are for loops, as an if would capture the program's own else. */
#define SMPI_SAMPLE_VISIT_(v, global, iters, threshold, tag)                                       \
    for (struct smpi_sample v SMPI_SAMPLE_CLEANUP_ = {global, __FILE__, __LINE__, (tag),           \
                                                      (int)(iters), (double)(threshold), 0, 0, 0,  \
                                                      0, 0, NULL, NULL};                           \
         !v.smpi_is_over; smpi_sample_leave(&v))

#define SMPI_SAMPLE_RUN_(v)                                                                        \
    for (v.smpi_is_running = v.smpi_skipped ? (v.smpi_skipped++, 0) : smpi_sample_start(&v);       \
         v.smpi_is_running; smpi_sample_stop(&v))

#define SMPI_SAMPLE_ONCE_(v, global, iters, threshold, tag)                                        \
    SMPI_SAMPLE_VISIT_(v, global, iters, threshold, tag) SMPI_SAMPLE_RUN_(v)

/* A break leaves the visit running, which ends the middle loop without its step. */
#define SMPI_SAMPLE_LOOP_(v, global, init, condition, step, iters, threshold, tag)                 \
    SMPI_SAMPLE_VISIT_(v, global, iters, threshold, tag)                                           \
    for (init; !v.smpi_is_running && (condition); v.smpi_is_running ? (void)0 : (void)(step))      \
    SMPI_SAMPLE_RUN_(v)

#endif

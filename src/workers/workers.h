/*
 * Workers run ranks' bursts side by side. All else, of ours and of the C library's, stays on the
 * simulation's thread, which is also one of them whenever it has to wait.
 */
#ifndef ORRERY_WORKERS_WORKERS_H
#define ORRERY_WORKERS_WORKERS_H

#include <stddef.h>

/*
 * After the launch, in a job that has lanes. Returns how many it has started, up to `wanted`.
 * `look_around` is called now and then while the simulation waits for them.
 */
size_t workers_start(size_t wanted, void (*look_around)(void));

#endif

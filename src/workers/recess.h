/*
 * Workers also slow each other through what they leave in their caches, and that outlasts a burst
 * which runs alone. So a job whose loop is short now and then takes two turns of it on one worker.
 * The second shows each burst as it would be with no other.
 */
#ifndef ORRERY_WORKERS_RECESS_H
#define ORRERY_WORKERS_RECESS_H

#include "workers/habits.h"

/* All bursts stay at home meanwhile. */
extern bool recess_is_on;

/* Without it there is none. The turns of a brief job stand for many, so its first comes early. */
void recesses_start(size_t worker_count, bool is_brief);

/* A burst as it was measured, before its routine learns of it. */
void recesses_note(const struct forecast *forecast, double seconds, bool was_away);

#endif

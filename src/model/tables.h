/*
 * Room for the tables that every message consults: ranks, links and routes. In a large job they
 * share a few huge pages, or the payloads would push each of their pages out of the TLB.
 */
#ifndef ORRERY_MODEL_TABLES_H
#define ORRERY_MODEL_TABLES_H

#include <stddef.h>

void tables_expect_ranks(size_t count);

/* As reserve_zeroed(), but it may cost memory where it is not touched. */
__attribute__((returns_nonnull)) void *table_reserve(size_t count, size_t size);

#endif

/* Deals ranks to the slots of a list of hosts, and starts again when all are taken. */
#ifndef ORRERY_PLATFORM_PLACEMENT_DEALER_H
#define ORRERY_PLATFORM_PLACEMENT_DEALER_H

#include "platform/placement/hostfile.h"
#include "settings/settings.h"

/* Takes over `list`. */
struct dealer *dealer_of_list(const struct platform *platform, enum mapping mapping,
                              struct host_list list);

/* All of the platform's hosts, which are listed only as far as they are needed. */
struct dealer *dealer_of_platform(const struct platform *platform, enum mapping mapping,
                                  bool sorted_by_name);

uint64_t dealer_slot_count(struct dealer *dealer);
uint32_t dealer_next(struct dealer *dealer);
void dealer_destroy(struct dealer *dealer);

#endif

/* Queues of receives or of messages, from which the earliest match is found in O(1) on average. */
#ifndef ORRERY_MPI_CORE_QUEUE_H
#define ORRERY_MPI_CORE_QUEUE_H

#include "base/list.h"

#include <stdint.h>

/* In a receive, the source and the tag may be wildcards. */
struct envelope {
    uint32_t context;
    int source, tag;
};

struct queue_entry {
    struct list in_queue;
    struct index_node *nodes;
    struct envelope envelope;
};

struct queue {
    struct list entries;
    struct queue_index *index; /* made when a search gets long */
};

void queue_init(struct queue *queue);

void queue_append_receive(struct queue *receives, struct queue_entry *entry);
void queue_append_message(struct queue *messages, struct queue_entry *entry);
void queue_remove(struct queue *queue, struct queue_entry *entry);

/* Both give NULL when nothing matches. */
struct queue_entry *queue_find_receive(struct queue *receives, const struct envelope *message);
struct queue_entry *queue_find_message(struct queue *messages, const struct envelope *pattern);

bool envelope_matches(const struct envelope *pattern, const struct envelope *message);

#endif

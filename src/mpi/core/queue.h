/* Queues of receives or of messages, from which the earliest match is found in O(1) on average. */
#ifndef ORRERY_MPI_CORE_QUEUE_H
#define ORRERY_MPI_CORE_QUEUE_H

#include "base/list.h"

#include <mpi.h>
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
    uint32_t look; /* of a message on a modelled node: core_next_look() when it came */
};

struct queue {
    struct list entries;
    struct queue_index *index; /* made when a search gets long */
};

void queue_init(struct queue *queue);

static inline bool envelope_matches(const struct envelope *pattern, const struct envelope *message)
{
    return pattern->context == message->context &&
           (pattern->source == message->source || pattern->source == MPI_ANY_SOURCE) &&
           (pattern->tag == message->tag || pattern->tag == MPI_ANY_TAG);
}

/* Only for the inline functions below. */
void queue_index_receive(struct queue *receives, struct queue_entry *entry);
void queue_index_message(struct queue *messages, struct queue_entry *entry);
void queue_unindex(struct queue *queue, struct queue_entry *entry);
struct queue_entry *queue_search_receives(struct queue *receives, const struct envelope *message);
struct queue_entry *queue_search_messages(struct queue *messages, const struct envelope *pattern);

static inline void queue_append_receive(struct queue *receives, struct queue_entry *entry)
{
    entry->nodes = NULL;
    list_append(&receives->entries, &entry->in_queue);
    if (UNLIKELY(receives->index))
        queue_index_receive(receives, entry);
}

static inline void queue_append_message(struct queue *messages, struct queue_entry *entry)
{
    entry->nodes = NULL;
    list_append(&messages->entries, &entry->in_queue);
    if (UNLIKELY(messages->index))
        queue_index_message(messages, entry);
}

static inline void queue_remove(struct queue *queue, struct queue_entry *entry)
{
    list_remove(&entry->in_queue);
    if (UNLIKELY(queue->index))
        queue_unindex(queue, entry);
}

/* Both give NULL when nothing matches. */
static inline struct queue_entry *queue_find_receive(struct queue *receives,
                                                     const struct envelope *message)
{
    if (list_is_empty(&receives->entries))
        return NULL;

    struct queue_entry *first = CONTAINER_OF(receives->entries.next, struct queue_entry, in_queue);
    if (envelope_matches(&first->envelope, message))
        return first;
    return queue_search_receives(receives, message);
}

static inline struct queue_entry *queue_find_message(struct queue *messages,
                                                     const struct envelope *pattern)
{
    return list_is_empty(&messages->entries) ? NULL : queue_search_messages(messages, pattern);
}

#endif

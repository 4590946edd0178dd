/*
 * The match is nearly always among the first few entries. When it is not, the queue gets a hash
 * index for each form of pattern (with or without each wildcard), which lasts until it empties.
 */
#include "mpi/core/queue.h"

#include "base/map.h"
#include "base/memory.h"

#include <stdlib.h>

enum {
    SHORT_SEARCH = 16
};
enum {
    FORM_ANY_SOURCE = 1,
    FORM_ANY_TAG = 2,
    FORMS = 4
};

struct index_node {
    struct list in_bucket;
    struct queue_entry *entry;
    struct index_node *next; /* of the same entry */
    uint64_t serial;
};

struct queue_index {
    unsigned forms; /* a bit for each form that is indexed */
    size_t entry_count, bucket_count;
    uint64_t serials;
    struct list buckets[];
};

void queue_init(struct queue *queue)
{
    list_init(&queue->entries);
    queue->index = NULL;
}

static struct queue_entry *entry_of(struct list *node)
{
    return CONTAINER_OF(node, struct queue_entry, in_queue);
}

static int form_of(const struct envelope *pattern)
{
    return (pattern->source == MPI_ANY_SOURCE ? FORM_ANY_SOURCE : 0) |
           (pattern->tag == MPI_ANY_TAG ? FORM_ANY_TAG : 0);
}

static struct list *bucket_of(struct queue_index *index, const struct envelope *envelope, int form)
{
    uint32_t source = form & FORM_ANY_SOURCE ? MPI_ANY_SOURCE : envelope->source;
    uint32_t tag = form & FORM_ANY_TAG ? MPI_ANY_TAG : envelope->tag;
    uint64_t hash = hash_word(hash_word((uint64_t)envelope->context << 32 | tag) + source);

    return &index->buckets[hash & (index->bucket_count - 1)];
}

static void add_node(struct queue_index *index, struct queue_entry *entry, int form)
{
    struct index_node *node = pool_take(sizeof *node);

    *node = (struct index_node){.entry = entry, .next = entry->nodes, .serial = index->serials++};
    entry->nodes = node;
    list_append(bucket_of(index, &entry->envelope, form), &node->in_bucket);
}

static void index_receive(struct queue_index *index, struct queue_entry *entry)
{
    index->forms |= 1U << form_of(&entry->envelope);
    add_node(index, entry, form_of(&entry->envelope));
}

static void index_message(struct queue_index *index, struct queue_entry *entry)
{
    for (int form = 0; form < FORMS; form++) {
        if (index->forms & 1U << form)
            add_node(index, entry, form);
    }
}

static void unindex(struct queue_entry *entry)
{
    while (entry->nodes) {
        struct index_node *node = entry->nodes;
        entry->nodes = node->next;
        list_remove(&node->in_bucket);
        pool_give(node, sizeof *node);
    }
}

typedef void indexer(struct queue_index *index, struct queue_entry *entry);

static void rebuild_index(struct queue *queue, indexer *add, unsigned forms)
{
    size_t entry_count = 0;
    size_t bucket_count = SHORT_SEARCH;

    LIST_EACH (node, &queue->entries) {
        unindex(entry_of(node));
        entry_count++;
    }
    while (bucket_count < 2 * entry_count)
        bucket_count *= 2;
    free(queue->index);
    queue->index = allocate(1, sizeof *queue->index + bucket_count * sizeof(struct list));
    *queue->index = (struct queue_index){forms, entry_count, bucket_count, 0};
    for (size_t i = 0; i < bucket_count; i++)
        list_init(&queue->index->buckets[i]);
    LIST_EACH (node, &queue->entries)
        add(queue->index, entry_of(node));
}

static void index_newest(struct queue *queue, struct queue_entry *entry, indexer *add)
{
    if (++queue->index->entry_count > queue->index->bucket_count)
        rebuild_index(queue, add, queue->index->forms);
    else
        add(queue->index, entry);
}

void queue_index_receive(struct queue *receives, struct queue_entry *entry)
{
    index_newest(receives, entry, index_receive);
}

void queue_index_message(struct queue *messages, struct queue_entry *entry)
{
    index_newest(messages, entry, index_message);
}

void queue_unindex(struct queue *queue, struct queue_entry *entry)
{
    unindex(entry);
    if (--queue->index->entry_count == 0) {
        free(queue->index);
        queue->index = NULL;
    }
}

static __attribute__((noinline)) struct queue_entry *look_up_receive(struct queue *receives,
                                                                     const struct envelope *message)
{
    const struct index_node *earliest = NULL;

    if (!receives->index)
        rebuild_index(receives, index_receive, 0);
    for (int form = 0; form < FORMS; form++) {
        if (!(receives->index->forms & 1U << form))
            continue;
        struct list *bucket = bucket_of(receives->index, message, form);
        LIST_EACH (link, bucket) {
            const struct index_node *node = CONTAINER_OF(link, struct index_node, in_bucket);
            if (!envelope_matches(&node->entry->envelope, message))
                continue;
            earliest = !earliest || node->serial < earliest->serial ? node : earliest;
            break;
        }
    }
    return earliest ? earliest->entry : NULL;
}

struct queue_entry *queue_search_receives(struct queue *receives, const struct envelope *message)
{
    int steps = receives->index ? 1 : SHORT_SEARCH;

    __builtin_prefetch(receives->entries.previous);
    LIST_EACH (node, &receives->entries) {
        prefetch_lines(node, 2);
        if (envelope_matches(&entry_of(node)->envelope, message))
            return entry_of(node);
        if (--steps == 0)
            return look_up_receive(receives, message);
    }
    return NULL;
}

static __attribute__((noinline)) struct queue_entry *look_up_message(struct queue *messages,
                                                                     const struct envelope *pattern)
{
    unsigned forms = messages->index ? messages->index->forms : 0;
    int form = form_of(pattern);

    if (!(forms & 1U << form))
        rebuild_index(messages, index_message, forms | 1U << form);

    /* Two forms may share a bucket, but its nodes are still in the order of their entries. */
    struct list *bucket = bucket_of(messages->index, pattern, form);
    LIST_EACH (link, bucket) {
        struct queue_entry *entry = CONTAINER_OF(link, struct index_node, in_bucket)->entry;
        if (envelope_matches(pattern, &entry->envelope))
            return entry;
    }
    return NULL;
}

struct queue_entry *queue_search_messages(struct queue *messages, const struct envelope *pattern)
{
    int steps = messages->index ? 1 : SHORT_SEARCH;

    __builtin_prefetch(messages->entries.previous);
    LIST_EACH (node, &messages->entries) {
        prefetch_lines(node, 3);
        if (envelope_matches(pattern, &entry_of(node)->envelope))
            return entry_of(node);
        if (--steps == 0)
            return look_up_message(messages, pattern);
    }
    return NULL;
}

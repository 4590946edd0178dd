/* Intrusive, circular, doubly linked lists. The head is a node that belongs to no item. */
#ifndef ORRERY_BASE_LIST_H
#define ORRERY_BASE_LIST_H

#include "base/compiler.h"

#include <stdbool.h>

struct list {
    struct list *next, *previous;
};

static inline void list_init(struct list *head)
{
    head->next = head;
    head->previous = head;
}

static inline bool list_is_empty(const struct list *head)
{
    return head->next == head;
}

static inline void list_append(struct list *head, struct list *node)
{
    node->next = head;
    node->previous = head->previous;
    head->previous->next = node;
    head->previous = node;
}

static inline void list_remove(struct list *node)
{
    node->previous->next = node->next;
    node->next->previous = node->previous;
}

// NOLINTBEGIN(bugprone-macro-parentheses): `node` is a name to declare
#define LIST_EACH(node, head)                                                                      \
    for (struct list *node = (head)->next; node != (head); node = node->next)

/* The body may remove or free the current node, and no other. */
#define LIST_EACH_SAFE(node, head)                                                                 \
    for (struct list *node = (head)->next, *node##_after = node->next; node != (head);             \
         node = node##_after, node##_after = node->next)
// NOLINTEND(bugprone-macro-parentheses)

#endif

/* A treap, in which each node knows how far its subtree reaches. */
#include "base/ranges/spans.h"

#include "base/map.h"

static bool is_before(const struct span *a, const struct span *b)
{
    return a->low != b->low ? a->low < b->low : a->serial < b->serial;
}

static bool outranks(const struct span *a, const struct span *b)
{
    return hash_word(hash_word(a->serial)) > hash_word(hash_word(b->serial));
}

static struct span *updated(struct span *span)
{
    span->highest = span->high;
    if (span->left && span->left->highest > span->highest)
        span->highest = span->left->highest;
    if (span->right && span->right->highest > span->highest)
        span->highest = span->right->highest;
    return span;
}

static void split(struct span *tree, const struct span *at, struct span **before,
                  struct span **after)
{
    if (!tree) {
        *before = *after = NULL;
    } else if (is_before(tree, at)) {
        split(tree->right, at, &tree->right, after);
        *before = updated(tree);
    } else {
        split(tree->left, at, before, &tree->left);
        *after = updated(tree);
    }
}

static struct span *joined(struct span *before, struct span *after)
{
    if (!before || !after)
        return before ? before : after;
    if (outranks(before, after)) {
        before->right = joined(before->right, after);
        return updated(before);
    }
    after->left = joined(before, after->left);
    return updated(after);
}

static struct span *with(struct span *tree, struct span *span)
{
    if (!tree || outranks(span, tree)) {
        split(tree, span, &span->left, &span->right);
        return updated(span);
    }

    struct span **side = is_before(span, tree) ? &tree->left : &tree->right;
    *side = with(*side, span);
    return updated(tree);
}

static struct span *without(struct span *tree, const struct span *span)
{
    if (tree == span)
        return joined(tree->left, tree->right);

    struct span **side = is_before(span, tree) ? &tree->left : &tree->right;
    *side = without(*side, span);
    return updated(tree);
}

void spans_add(struct spans *spans, struct span *span)
{
    span->serial = ++spans->serials;
    spans->root = with(spans->root, span);
}

void spans_remove(struct spans *spans, struct span *span)
{
    spans->root = without(spans->root, span);
}

struct search {
    uintptr_t low, high;
    span_test *test;
    const void *context;
};

static struct span *find_in(struct span *tree, const struct search *search)
{
    for (; tree && tree->highest > search->low; tree = tree->right) {
        struct span *found = find_in(tree->left, search);

        if (found || tree->low >= search->high)
            return found;
        if (tree->high > search->low && (!search->test || search->test(tree, search->context)))
            return tree;
    }
    return NULL;
}

struct span *spans_find(const struct spans *spans, uintptr_t low, uintptr_t high, span_test *test,
                        const void *context)
{
    return find_in(spans->root, &(struct search){low, high, test, context});
}

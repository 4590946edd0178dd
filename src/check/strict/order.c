#include "check/strict/order.h"

#include "base/map.h"
#include "base/message.h"
#include "check/strict/buffering.h"
#include "check/strict/findings.h"
#include "check/strict/lull.h"
#include "check/strict/per_rank.h"
#include "compute/polling/look.h"
#include "debug/source.h"
#include "mpi/p2p/exchange.h"

enum {
    MOST_CANDIDATES = 64,
    FAIR_TURN = 16, /* one choice in so many takes the oldest, so that no sender starves */
    CHOICES_SHOWN = 4
};

struct mailbox {
    struct queue withheld;
    struct rank *rank;
    struct lull_waiter decision;
    uint64_t choices;
    bool has_buffered; /* for the decision that is due */
};

struct choice {
    int receiver, taken, passed_over;
    uintptr_t receive_site, send_site;
};

static struct per_rank mailboxes;
static struct choice latest_choices[CHOICES_SHOWN];
static size_t choice_count;

static struct mailbox *mailbox_of(struct rank *rank)
{
    struct mailbox *mailbox = per_rank_at(&mailboxes, rank, sizeof *mailbox);

    if (!mailbox->rank)
        queue_init(&mailbox->withheld);
    mailbox->rank = rank;
    return mailbox;
}

static struct message *message_at(struct list *node)
{
    return CONTAINER_OF(node, struct message, entry.in_queue);
}

/* The oldest that its sender has sent on that communicator. NULL if none is withheld. */
static struct message *first_like(struct mailbox *mailbox, struct envelope envelope)
{
    envelope.tag = MPI_ANY_TAG;

    struct queue_entry *entry = queue_find_message(&mailbox->withheld, &envelope);
    return entry ? CONTAINER_OF(entry, struct message, entry) : NULL;
}

static void let_in(struct mailbox *mailbox, struct message *message)
{
    queue_remove(&mailbox->withheld, &message->entry);
    message_offer(message);
}

/* Lets in its sender's messages, up to the first that fits the pattern. */
static void release_first_fit(struct mailbox *mailbox, struct envelope pattern)
{
    for (bool has_fitted = false; !has_fitted;) {
        struct message *first = first_like(mailbox, pattern);

        has_fitted = envelope_matches(&pattern, &first->entry.envelope);
        let_in(mailbox, first);
    }
}

/* The pattern of the receive or the probe that would take it, or NULL. */
static const struct envelope *taker_of(struct rank *rank, const struct envelope *envelope,
                                       uintptr_t *site)
{
    struct queue_entry *receive = queue_find_receive(&rank->posted, envelope);

    if (receive) {
        *site = CONTAINER_OF(receive, struct receive, entry)->site;
        return &receive->envelope;
    }
    *site = rank->caller->call ? rank->caller->call->site : 0;
    for (const struct probe *probe = rank->probes; probe; probe = probe->next)
        if (envelope_matches(&probe->pattern, envelope))
            return &probe->pattern;
    return NULL;
}

static uint64_t draw(struct mailbox *mailbox)
{
    uint64_t stream = hash_word(hash_word(settings.seed) + (uint64_t)mailbox->rank->process.index);

    return hash_word(hash_word(stream + mailbox->choices));
}

/* The latest messages that fit, latest first. Returns how many. */
static size_t list_candidates(struct mailbox *mailbox, const struct envelope *pattern,
                              struct message **candidates)
{
    struct list *head = &mailbox->withheld.entries;
    size_t count = 0;

    for (struct list *node = head->previous; node != head && count < MOST_CANDIDATES;
         node = node->previous)
        if (envelope_matches(pattern, &message_at(node)->entry.envelope))
            candidates[count++] = message_at(node);
    return count;
}

static void choose(struct mailbox *mailbox, struct envelope pattern, uintptr_t site)
{
    struct message *candidates[MOST_CANDIDATES];
    struct queue_entry *first = queue_find_message(&mailbox->withheld, &pattern);
    const struct message *oldest = CONTAINER_OF(first, struct message, entry);
    size_t count = list_candidates(mailbox, &pattern, candidates);
    const struct message *chosen = oldest;

    if (++mailbox->choices % FAIR_TURN != 0 && count > 0)
        chosen = candidates[settings.seed ? draw(mailbox) % count : 0];
    pattern.source = chosen->entry.envelope.source;
    if (chosen->from != oldest->from)
        latest_choices[choice_count++ % CHOICES_SHOWN] =
            (struct choice){mailbox->rank->process.index, chosen->from->process.index,
                            oldest->from->process.index, site, chosen->declaration.site};
    release_first_fit(mailbox, pattern);
}

/* A sender that goes on may cause a message that overtakes its own. False if none can. */
static bool buffer_candidates(struct mailbox *mailbox, const struct envelope *pattern)
{
    struct message *candidates[MOST_CANDIDATES];
    size_t count = list_candidates(mailbox, pattern, candidates);
    bool has_buffered = false;

    for (size_t i = 0; i < count; i++) {
        if (buffering_was_denied(candidates[i])) {
            message_let_sender_go(candidates[i]);
            has_buffered = true;
        }
    }
    return has_buffered;
}

static void decide(struct lull_waiter *waiter)
{
    struct mailbox *mailbox = CONTAINER_OF(waiter, struct mailbox, decision);
    const struct envelope *pattern = NULL;
    uintptr_t site = 0;

    LIST_EACH (node, &mailbox->withheld.entries) {
        pattern = taker_of(mailbox->rank, &message_at(node)->entry.envelope, &site);
        if (pattern)
            break;
    }
    if (!pattern)
        return;
    mailbox->has_buffered = settings.seed && !mailbox->has_buffered && draw(mailbox) >> 32 & 1 &&
                            buffer_candidates(mailbox, pattern);
    if (!mailbox->has_buffered)
        choose(mailbox, *pattern, site);
    lull_schedule(waiter, decide);
}

bool order_withholds(struct message *message)
{
    const struct envelope *envelope = &message->entry.envelope;

    if (!checks_for(CHECK_ORDER) || envelope->context % CHANNELS != CHANNEL_USER ||
        message->from == message->to)
        return false;

    struct mailbox *mailbox = mailbox_of(message->to);
    uintptr_t site = 0;
    const struct envelope *taker = taker_of(message->to, envelope, &site);
    queue_append_message(&mailbox->withheld, &message->entry);
    look_disturb(&message->to->process);
    if (taker && taker->source != MPI_ANY_SOURCE)
        order_release(message);
    else if (taker)
        lull_schedule(&mailbox->decision, decide);
    return true;
}

void order_prepare_search(struct rank *rank, const struct envelope *pattern, bool will_wait)
{
    struct mailbox *mailbox = mailbox_of(rank);

    /* A receive that was posted before may take what is let in. */
    while (!queue_find_message(&rank->unexpected, pattern) &&
           queue_find_message(&mailbox->withheld, pattern)) {
        if (pattern->source != MPI_ANY_SOURCE) {
            release_first_fit(mailbox, *pattern);
        } else if (!will_wait) {
            choose(mailbox, *pattern, rank->caller->call->site);
        } else {
            lull_schedule(&mailbox->decision, decide);
            return;
        }
    }
}

static bool is_withheld(struct mailbox *mailbox, const struct message *message)
{
    struct list *head = &mailbox->withheld.entries;

    for (struct list *node = head->previous; node != head; node = node->previous)
        if (message_at(node) == message)
            return true;
    return false;
}

void order_release(struct message *message)
{
    struct mailbox *mailbox = mailbox_of(message->to);
    struct envelope envelope = message->entry.envelope;

    for (bool is_in = !is_withheld(mailbox, message); !is_in;) {
        struct message *first = first_like(mailbox, envelope);

        is_in = first == message;
        let_in(mailbox, first);
    }
}

void order_release_all(void)
{
    for (size_t i = 0; i < mailboxes.capacity; i++) {
        struct mailbox *mailbox = mailboxes.items[i];

        while (mailbox && !list_is_empty(&mailbox->withheld.entries)) {
            struct queue_entry *entry = &message_at(mailbox->withheld.entries.next)->entry;

            queue_remove(&mailbox->withheld, entry);
            queue_append_message(&mailbox->rank->unexpected, entry);
        }
    }
}

void order_explain(void)
{
    size_t first = choice_count > CHOICES_SHOWN ? choice_count - CHOICES_SHOWN : 0;

    if (choice_count == 0)
        return;
    say("  -check matched %zu wildcard%s in another order, which --cfg=orrery/seed:%zu repeats:",
        choice_count, choice_count == 1 ? "" : "s", settings.seed);
    for (size_t i = first; i < choice_count; i++) {
        const struct choice *choice = &latest_choices[i % CHOICES_SHOWN];

        say("    rank %d, in %s, took the message of rank %d before that of rank %d",
            choice->receiver, source_describe(choice->receive_site), choice->taken,
            choice->passed_over);
        say("      sent from %s", source_describe(choice->send_site));
    }
    finding_say_way_past(CHECK_ORDER);
}

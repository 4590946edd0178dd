#include "check/collectives.h"

#include "base/map.h"
#include "base/memory.h"
#include "check/agreement.h"
#include "check/balance.h"
#include "check/mismatch.h"
#include "mpi/coll/calls/catalogue.h"
#include "mpi/coll/calls/collective.h"
#include "settings/settings.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

enum {
    FIRST_CAPACITY = 2,
    NO_ROOT = -1,
    LONGEST_DEED = 96
};

/* What all members must agree on in one call, as one of them has it. */
struct terms {
    const struct collective *collective;
    const char *call;
    uintptr_t site;
    const char *op;        /* its name; NULL if there is none */
    struct datatype *type; /* NULL if the data is not compared here; held by a ledger */
    MPI_Count bytes;
    uint64_t block_sizes; /* a hash, if they are irregular */
    uint64_t balance;     /* of pairwise blocks; in a ledger, the sum so far */
    int process;
    int root_process, root; /* the second as it was given */
    int arrivals;
    bool has_failed;      /* in a ledger: the call is an error for those yet to come */
    MPI_Count most_bytes; /* of those that have made a call that has failed */
    enum coll_mode mode;
    bool is_at_odds; /* with itself, on the size of a block, where errors return */
    bool stands_by;  /* its root is MPI_PROC_NULL, so it knows nothing */
};

/* The calls that some members have made and others have not, in a ring. */
struct ledger {
    struct comm_part part;
    unsigned context;
    int members, holders;
    unsigned oldest, next, capacity;
    struct terms *calls;
};

/* By context. */
static struct map ledgers;

static struct terms *call_numbered(const struct ledger *ledger, unsigned number)
{
    return &ledger->calls[number & (ledger->capacity - 1)];
}

static void release_ledger(struct comm_part *part)
{
    struct ledger *ledger = CONTAINER_OF(part, struct ledger, part);

    if (--ledger->holders > 0 || ledger->oldest != ledger->next)
        return;
    map_remove(&ledgers, &ledger->context, sizeof ledger->context);
    free(ledger->calls);
    free(ledger);
}

static COLD struct ledger *ledger_hold(const struct comm *comm)
{
    struct ledger **ledger = (struct ledger **)map_slot(&ledgers, &comm->context, sizeof(unsigned));

    if (!*ledger) {
        *ledger = allocate(1, sizeof **ledger);
        **ledger = (struct ledger){.part.release = release_ledger,
                                   .context = comm->context,
                                   .members = comm->size + (comm->is_inter ? comm->peer_count : 0),
                                   .capacity = FIRST_CAPACITY,
                                   .calls = allocate(FIRST_CAPACITY, sizeof(struct terms))};
    }
    (*ledger)->holders++;
    return *ledger;
}

static COLD void enlarge(struct ledger *ledger)
{
    const struct ledger old = *ledger;

    ledger->capacity *= 2;
    ledger->calls = allocate(ledger->capacity, sizeof *ledger->calls);
    for (unsigned number = old.oldest; number != old.next; number++)
        *call_numbered(ledger, number) = *call_numbered(&old, number);
    free(old.calls);
}

static struct party party_of(const struct terms *terms, char deed[LONGEST_DEED])
{
    char root[sizeof ", root -2147483648"] = "";

    if (terms->root == MPI_ROOT)
        snprintf(root, sizeof root, ", root MPI_ROOT");
    else if (terms->root_process != NO_ROOT)
        snprintf(root, sizeof root, ", root %d", terms->root);
    snprintf(deed, LONGEST_DEED, "%s%s%s%s%s", terms->call, root, terms->op ? ", " : "",
             terms->op ? terms->op : "", terms->type ? "," : "");
    return (struct party){terms->process, terms->site, deed, terms->type, terms->bytes};
}

/* NULL if nothing differs, except perhaps the types. */
static const char *difference(const struct terms *first, const struct terms *own)
{
    if (first->collective != own->collective || first->mode != own->mode)
        return "operations";
    if (first->stands_by || own->stands_by)
        return NULL;
    if (first->root_process != own->root_process)
        return "roots";
    if (first->op != own->op)
        return "reduction operations";
    if (first->bytes != own->bytes || first->block_sizes != own->block_sizes)
        return "counts";
    return NULL;
}

/* `first` is a copy, as the ring may move while a fatal report waits its turn. */
static COLD void report(const struct comm *comm, struct terms first, const struct terms *own)
{
    char deeds[2][LONGEST_DEED];
    const struct party one = party_of(&first, deeds[0]);
    const struct party other = party_of(own, deeds[1]);
    const char *what = difference(&first, own);

    if (!what) {
        mismatch_report_types("a collective", &one, &other);
        return;
    }
    if (strcmp(what, "counts") == 0 && one.type && other.type &&
        !signatures_agree(one.type, other.type, 1))
        what = "datatypes";
    mismatch_report(scope_is_fatal(&comm->scope), &one, &other, "%s in a collective", what);
}

static bool types_agree(const struct terms *first, const struct terms *own)
{
    return !first->type || !own->type || signatures_agree(first->type, own->type, own->bytes);
}

static void write_down(struct terms *entry, const struct terms *own, int arrivals)
{
    *entry = *own;
    entry->arrivals = arrivals;
    if (entry->type)
        datatype_hold(entry->type);
}

/* As in MPICH, a rank with less room than another's data is told of a truncation. */
static int error_for(const struct terms *entry, const struct terms *terms)
{
    bool is_short = terms->collective == entry->collective && terms->bytes < entry->most_bytes;

    return is_short ? MPI_ERR_TRUNCATE : MPI_ERR_NOT_SAME;
}

/* Those that came earlier may be waiting for messages that will never be sent. */
static COLD void fail_call(struct schedule *schedule, struct terms *entry, const struct terms *own)
{
    entry->most_bytes = MAX(entry->most_bytes, entry->bytes);
    if (own->collective == entry->collective)
        entry->most_bytes = MAX(entry->most_bytes, own->bytes);
    if (!entry->has_failed)
        schedules_fail(schedule, error_for(entry, entry));
    entry->has_failed = true;
    schedule->failure = error_for(entry, own);
}

/* For the last member to come. */
static COLD void report_imbalance(struct schedule *schedule, struct terms *entry,
                                  const struct terms *own)
{
    char deed[LONGEST_DEED];
    const struct party last = party_of(own, deed);

    mismatch_report(scope_is_fatal(&schedule->comm->scope), &last, NULL,
                    "counts in a collective: a block is empty for only one of its two ranks");
    if (settings.on_mismatch == MISMATCH_AUTO)
        fail_call(schedule, entry, own);
}

static void enter(struct schedule *schedule, const struct terms *own)
{
    struct comm *comm = schedule->comm;

    if (UNLIKELY(!comm->ledger)) {
        if (settings.on_mismatch == MISMATCH_IGNORE || (comm->size == 1 && !comm->is_inter))
            return;
        comm->ledger = ledger_hold(comm);
        /* No call is closed before this member has made it. */
        comm->calls_entered = comm->ledger->oldest;
    }

    struct ledger *ledger = comm->ledger;
    unsigned number = comm->calls_entered++;
    if (number == ledger->next) {
        if (ledger->next - ledger->oldest == ledger->capacity)
            enlarge(ledger);
        write_down(call_numbered(ledger, ledger->next++), own, 1);
        if (UNLIKELY(own->is_at_odds))
            fail_call(schedule, call_numbered(ledger, number), own);
        return;
    }

    struct terms *first = call_numbered(ledger, number);
    uint64_t balance = first->balance + own->balance;
    bool differs = difference(first, own) != NULL;
    if (UNLIKELY(differs || !types_agree(first, own)))
        report(comm, *first, own);
    else if (UNLIKELY(first->stands_by) && !first->has_failed)
        write_down(first, own, first->arrivals);
    if (UNLIKELY(differs || first->has_failed || own->is_at_odds) &&
        settings.on_mismatch == MISMATCH_AUTO)
        fail_call(schedule, first, own);
    first->balance = balance;
    if (++first->arrivals < ledger->members)
        return;
    if (UNLIKELY(balance != 0) && !differs && !first->has_failed)
        report_imbalance(schedule, first, own);
    if (first->type)
        datatype_release(first->type);
    ledger->oldest++;
}

static struct terms terms_of_call(const struct rank *self)
{
    return (struct terms){.call = self->caller->call->name,
                          .site = self->caller->call->site,
                          .process = self->process.index,
                          .root_process = NO_ROOT};
}

/* Whether each pair of ranks has a count of its own. The blocks then go straight from one user's
 * buffer to another's, so the messages themselves can be checked. */
static bool is_pairwise(const struct comm *comm, const struct collective *collective)
{
    if (collective->effect == REDUCES || collective->send == NOTHING)
        return false;
    return comm->is_inter || collective->direction == AMONG_NEIGHBOURS ||
           collective->send > EQUAL_BLOCKS ||
           (collective->recv > EQUAL_BLOCKS && collective->direction == TO_ROOT);
}

static void note_data(struct terms *terms, const struct comm *comm, const struct task *task)
{
    const struct collective *collective = terms->collective;
    bool is_scattered = collective->effect == REDUCES && collective->send != ONE_BLOCK;
    const struct blocks *blocks = is_scattered || !task->recv.each.type ? &task->send : &task->recv;

    /* Two groups cut a scattered result in their own ways. */
    if (!blocks->each.type || (is_scattered && comm->is_inter))
        return;
    terms->type = blocks->each.type;
    terms->bytes = (blocks->list ? blocks->total : blocks->each.count) * terms->type->size;
    for (int i = 0; blocks->list && i < comm->size; i++) {
        struct buffer block = block_at(blocks, comm->size, i);
        terms->block_sizes = hash_word(terms->block_sizes + buffer_bytes(&block) + 1);
    }
}

/* Whether the block that a rank sends to itself has the size that it expects. */
static bool check_own_block(const struct rank *self, const struct task *task)
{
    int rank = task->team.rank;
    const struct buffer sent = task->send.list ? send_block(task, rank) : task->send.each;
    const struct buffer room = task->recv.list ? recv_block(task, rank) : task->recv.each;

    if (!sent.type || !room.type ||
        (sent.count == room.count && (sent.type == room.type || sent.count == 0)))
        return true;

    const struct party from = {self->process.index, self->caller->call->site, "sends itself",
                               sent.type, buffer_bytes(&sent)};
    const struct party to = {self->process.index, self->caller->call->site, "expects", room.type,
                             buffer_bytes(&room)};
    if (!mismatch_report_types(self->caller->call->name, &from, &to) && from.bytes != to.bytes)
        mismatch_report(false, &from, &to, "counts in %s", self->caller->call->name);
    return from.bytes == to.bytes;
}

static void check_collective(struct schedule *schedule, const struct collective *collective,
                             enum coll_mode mode, int root, const struct task *task)
{
    const struct rank *self = schedule->request.owner;
    struct comm *comm = schedule->comm;
    struct terms own = terms_of_call(self);

    own.collective = collective;
    own.mode = mode;
    own.root = root;
    own.stands_by = root == MPI_PROC_NULL;
    if (!own.stands_by && (collective->direction == TO_ROOT || collective->direction == FROM_ROOT))
        own.root_process = root == MPI_ROOT ? own.process : group_process(comm->peers, root);
    /* Each rank has its own handle for a function, and may even have its own function. */
    if (schedule->op)
        own.op = schedule->op->is_predefined ? schedule->op->name : "a user's operation";
    if (is_pairwise(comm, collective)) {
        schedule->site = own.site;
        own.balance =
            settings.on_mismatch == MISMATCH_IGNORE ? 0 : balance_of_blocks(comm, collective, task);
    } else {
        note_data(&own, comm, task);
    }
    if (collective->effect == MOVES && collective->direction != AMONG_NEIGHBOURS &&
        !comm->is_inter && UNLIKELY(!check_own_block(self, task)))
        own.is_at_odds = !is_pairwise(comm, collective) && !scope_is_fatal(&comm->scope) &&
                         settings.on_mismatch == MISMATCH_AUTO;
    enter(schedule, &own);
}

static void report_absence(void *value)
{
    const struct ledger *ledger = value;
    const struct terms *first = call_numbered(ledger, ledger->oldest);
    char deed[LONGEST_DEED];

    if (ledger->oldest == ledger->next)
        return;

    const struct party party = party_of(first, deed);
    mismatch_report(false, &party, NULL, "collectives: only %d of %d ranks made this call",
                    first->arrivals, ledger->members);
}

void mismatch_report_absences(void)
{
    map_each(&ledgers, report_absence);
}

void mismatches_watch_collectives(void)
{
    coll_on_planned = check_collective;
}

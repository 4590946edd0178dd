/* The indexed queues, against a plain search in the order of arrival. */
#include "unit.h"

#include "mpi/core/queue.h"

#include <mpi.h>

enum {
    ENTRIES = 3000,
    STEPS = 30000
};

static struct queue_entry entries[ENTRIES];
static long arrivals[ENTRIES]; /* 0 when not queued */

static struct envelope draw_envelope(struct dice *dice, bool is_pattern)
{
    struct envelope envelope = {roll_below(dice, 2), roll_below(dice, 40), roll_below(dice, 40)};

    if (is_pattern && roll_below(dice, 20) == 0)
        envelope.source = MPI_ANY_SOURCE;
    if (is_pattern && roll_below(dice, 20) == 0)
        envelope.tag = MPI_ANY_TAG;
    return envelope;
}

static struct queue_entry *search(const struct envelope *wanted, bool among_receives)
{
    int earliest = -1;

    for (int i = 0; i < ENTRIES; i++) {
        const struct envelope *pattern = among_receives ? &entries[i].envelope : wanted;
        const struct envelope *message = among_receives ? wanted : &entries[i].envelope;
        if (arrivals[i] && envelope_matches(pattern, message) &&
            (earliest < 0 || arrivals[i] < arrivals[earliest]))
            earliest = i;
    }
    return earliest < 0 ? NULL : &entries[earliest];
}

static void exercise(bool holds_receives)
{
    struct dice dice = dice_seeded(4);
    struct queue queue;

    queue_init(&queue);
    for (long step = 1; step <= STEPS; step++) {
        int slot = roll_below(&dice, ENTRIES);
        if (!arrivals[slot] && roll_below(&dice, 4)) {
            entries[slot].envelope = draw_envelope(&dice, holds_receives);
            arrivals[slot] = step;
            (holds_receives ? queue_append_receive : queue_append_message)(&queue, &entries[slot]);
            continue;
        }
        struct envelope wanted = draw_envelope(&dice, !holds_receives);
        struct queue_entry *found =
            (holds_receives ? queue_find_receive : queue_find_message)(&queue, &wanted);
        assert_ptr_equal(found, search(&wanted, holds_receives));
        if (found) {
            queue_remove(&queue, found);
            arrivals[found - entries] = 0;
        }
    }
    for (int i = 0; i < ENTRIES; i++) {
        if (arrivals[i])
            queue_remove(&queue, &entries[i]);
        arrivals[i] = 0;
    }
    assert_null(queue.index);
}

static void a_message_finds_the_earliest_receive(void **state)
{
    (void)state;
    exercise(true);
}

static void a_receive_finds_the_earliest_message(void **state)
{
    (void)state;
    exercise(false);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_message_finds_the_earliest_receive),
        cmocka_unit_test(a_receive_finds_the_earliest_message),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

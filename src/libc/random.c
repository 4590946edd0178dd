/* The random generators and strtok(), each on its reentrant twin. */
#include "libc/stand_in.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

enum {
    DEFAULT_TABLE_WORDS = 32
};

struct generators {
    struct random_data random;
    int32_t default_table[DEFAULT_TABLE_WORDS];
    char *table;
    struct drand48_data rand48;
};

/* No lock is needed: a rank's threads take turns, and a worker runs only one that has none. */
static struct generators *own_generators(void)
{
    struct libc_state *state = libc_state_in_use();

    if (!state->generators) {
        struct generators *fresh = allocate_zeroed(1, sizeof *fresh);
        fresh->table = (char *)fresh->default_table;
        initstate_r(1, fresh->table, sizeof fresh->default_table, &fresh->random);
        state->generators = fresh;
    }
    return state->generators;
}

static int32_t draw(void)
{
    int32_t number = 0;

    random_r(&own_generators()->random, &number);
    return number;
}

static void seed_with(unsigned seed)
{
    srandom_r(seed, &own_generators()->random);
}

EXPORTED int rand(void)
{
    return draw();
}

EXPORTED long random(void)
{
    return draw();
}

EXPORTED void srand(unsigned seed)
{
    seed_with(seed);
}

EXPORTED void srandom(unsigned seed)
{
    seed_with(seed);
}

static char *note_table(struct generators *own, char *table, int failure)
{
    char *previous = own->table;

    if (!failure)
        own->table = table;
    return failure ? NULL : previous;
}

EXPORTED char *initstate(unsigned seed, char *table, size_t size)
{
    struct generators *own = own_generators();

    return note_table(own, table, initstate_r(seed, table, size, &own->random));
}

EXPORTED char *setstate(char *table)
{
    struct generators *own = own_generators();

    return note_table(own, table, setstate_r(table, &own->random));
}

static struct drand48_data *rand48(void)
{
    return &own_generators()->rand48;
}

#define RAND48_PAIR(type, own_seed, given_seed)                                                    \
    EXPORTED type own_seed(void)                                                                   \
    {                                                                                              \
        type number = 0;                                                                           \
        own_seed##_r(rand48(), &number);                                                           \
        return number;                                                                             \
    }                                                                                              \
    EXPORTED type given_seed(unsigned short seed[3])                                               \
    {                                                                                              \
        type number = 0;                                                                           \
        given_seed##_r(seed, rand48(), &number);                                                   \
        return number;                                                                             \
    }

RAND48_PAIR(double, drand48, erand48)
RAND48_PAIR(long, lrand48, nrand48)
RAND48_PAIR(long, mrand48, jrand48)

EXPORTED void srand48(long seed)
{
    srand48_r(seed, rand48());
}

EXPORTED unsigned short *seed48(unsigned short seed[3])
{
    seed48_r(seed, rand48());
    return rand48()->__old_x;
}

EXPORTED void lcong48(unsigned short parameters[7])
{
    lcong48_r(parameters, rand48());
}

EXPORTED char *strtok(char *text, const char *separators)
{
    return strtok_r(text, separators, &libc_state_in_use()->next_token);
}

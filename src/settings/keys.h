/* The tables behind settings.h. */
#ifndef ORRERY_SETTINGS_KEYS_H
#define ORRERY_SETTINGS_KEYS_H

#include "base/units.h"
#include "settings/settings.h"

#include <stdbool.h>
#include <stddef.h>

/* Each names the C type of the key's field. */
enum key_kind {
    KEY_BOOLEAN,       /* bool */
    KEY_NUMBER,        /* double, not negative */
    KEY_SIZE,          /* size_t, in multiples of `scale` */
    KEY_TEXT,          /* const char *, NULL when empty */
    KEY_CHOICE,        /* an enum */
    KEY_SWITCH,        /* bool, chosen by name */
    KEY_SET,           /* int: names with commas between, to which each setting adds */
    KEY_FACTOR,        /* struct piecewise */
    KEY_OVERHEAD,      /* struct piecewise */
    KEY_NETWORK_MODEL, /* an enum, which gives other keys their defaults */
    KEY_LIKENESS,      /* the same */
    KEY_FOR_SIMGRID,   /* none: its text goes to the SimGrid engine */
};

/* A value that is given by name. Lists of them end with NULL words. */
struct named_value {
    const char *words; /* space-separated synonyms */
    int value;
};

struct key {
    const char *name, *alias;
    enum key_kind kind;
    enum quantity quantity;
    void *field;
    const char *initial;
    const struct named_value *named;
    size_t scale, most; /* for KEY_SIZE; 0 stands for 1 and for no limit */
    bool is_positive;
    bool is_not_for_platforms; /* it names a file of the user's, and platforms get passed around */
    bool negative_is_infinite;
    const char *help;
};

/* A key of SimGrid's that has no effect here. A name that ends in '/' stands for a family. */
struct foreign_key {
    const char *name;
    const char *harmless; /* the values that leave results as they are; NULL for all */
    const char *feature;  /* what the other values ask for */
};

/* A key that SimGrid itself no longer takes. */
struct retired_key {
    const char *name;
    const char *successor; /* or NULL */
};

enum {
    MODEL_KEYS = 5
};

extern const struct key settings_keys[];
extern const size_t settings_key_count;
extern const struct foreign_key settings_foreign_keys[];
extern const size_t settings_foreign_key_count;
extern const struct retired_key settings_retired_keys[];
extern const size_t settings_retired_key_count;

/* The keys that network/model gives defaults to, and those defaults for each of its values. */
extern const char *const settings_model_keys[MODEL_KEYS];
extern const char *const settings_model_defaults[][MODEL_KEYS];

/* A key that takes its default from orrery/like. */
struct like_default {
    const char *name;
    const char *values[LIKENESSES];
};

extern const struct like_default settings_like_defaults[];
extern const size_t settings_like_default_count;

extern const struct named_value settings_booleans[];

#endif

#include "mpi/objects/attribute.h"

#include "base/map.h"
#include "base/memory.h"
#include "mpi/core/observers.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

/* Its number stays valid while any attribute uses it, even after the program has freed it. */
struct keyval {
    enum handle_kind kind;
    int number;
    long references;
    bool is_freed;
    attribute_callback copy, erase;
    void *extra_state;
    struct map uses; /* struct attribute, by the address of its struct attributes */
};

struct attribute {
    struct attribute *older, *newer;
    struct keyval *keyval; /* held */
    void *value;
};

static void *handle_of(int number)
{
    return (void *)(intptr_t)number;
}

static const char *name_of(enum handle_kind kind)
{
    if (kind == HANDLE_COMM)
        return "communicators";
    return kind == HANDLE_WIN ? "windows" : "datatypes";
}

static bool is_predefined(int number)
{
    return (number >= MPI_TAG_UB && number <= MPI_UNIVERSE_SIZE) ||
           (number >= MPI_WIN_BASE && number <= MPI_WIN_MODEL);
}

static int check_keyval(struct rank *self, enum handle_kind kind, int number,
                        struct keyval **keyval)
{
    if (number == MPI_KEYVAL_INVALID)
        return FAIL(self, MPI_ERR_KEYVAL, "keyval is MPI_KEYVAL_INVALID");
    if (is_predefined(number))
        return FAIL(self, MPI_ERR_KEYVAL, "keyval is %d, which is predefined and not allowed here",
                    number);
    *keyval = handle_object(handle_of(number), HANDLE_KEYVAL);
    if (!*keyval && handle_other_owner(handle_of(number)) >= 0)
        return FAIL_HANDLE(self, MPI_ERR_KEYVAL, "keyval", handle_of(number), "keyval");
    if (!*keyval)
        return FAIL(self, MPI_ERR_KEYVAL, "keyval is %d, which was freed or never created", number);
    if ((*keyval)->kind != kind)
        return FAIL(self, MPI_ERR_KEYVAL, "keyval is %d, which is for %s, not %s", number,
                    name_of((*keyval)->kind), name_of(kind));
    return MPI_SUCCESS;
}

static struct keyval *keyval_hold(struct keyval *keyval)
{
    assert(keyval->references > 0);
    keyval->references++;
    return keyval;
}

static void keyval_release(struct keyval *keyval)
{
    if (--keyval->references > 0)
        return;
    handle_destroy(handle_of(keyval->number));
    map_destroy(&keyval->uses, NULL);
    free(keyval);
}

int keyval_create(enum handle_kind kind, attribute_callback copy, attribute_callback erase,
                  void *extra_state, int *keyval)
{
    struct keyval *created = allocate(1, sizeof *created);

    *keyval = (int)(intptr_t)handle_create(HANDLE_KEYVAL, created);
    *created = (struct keyval){.kind = kind,
                               .number = *keyval,
                               .references = 1,
                               .copy = copy,
                               .erase = erase,
                               .extra_state = extra_state};
    return MPI_SUCCESS;
}

int keyval_free(struct rank *self, enum handle_kind kind, int *keyval)
{
    struct keyval *found = NULL;
    int error = check_keyval(self, kind, *keyval, &found);

    if (error)
        return error;
    *keyval = MPI_KEYVAL_INVALID;
    if (!found->is_freed) {
        found->is_freed = true;
        OBSERVE(handle_settled(handle_of(found->number)));
        keyval_release(found);
    }
    return MPI_SUCCESS;
}

static int call_copy(const struct attribute *attribute, void *owner, void **copy, int *flag)
{
    const struct keyval *key = attribute->keyval;

    /* The ABI gives the predefined callbacks of all three kinds the same values. */
    if (!key->copy || key->copy == (attribute_callback)MPI_COMM_DUP_FN) {
        *copy = attribute->value;
        *flag = key->copy != NULL;
        return MPI_SUCCESS;
    }
    if (key->kind == HANDLE_COMM)
        return ((MPI_Comm_copy_attr_function *)key->copy)(owner, key->number, key->extra_state,
                                                          attribute->value, copy, flag);
    /* Windows are never duplicated. */
    return ((MPI_Type_copy_attr_function *)key->copy)(owner, key->number, key->extra_state,
                                                      attribute->value, copy, flag);
}

static int call_erase(const struct keyval *key, void *owner, void *value)
{
    if (!key->erase)
        return MPI_SUCCESS;
    if (key->kind == HANDLE_COMM)
        return ((MPI_Comm_delete_attr_function *)key->erase)(owner, key->number, value,
                                                             key->extra_state);
    if (key->kind == HANDLE_WIN)
        return ((MPI_Win_delete_attr_function *)key->erase)(owner, key->number, value,
                                                            key->extra_state);
    return ((MPI_Type_delete_attr_function *)key->erase)(owner, key->number, value,
                                                         key->extra_state);
}

static struct attribute *find(const struct attributes *attributes, const struct keyval *keyval)
{
    return map_get(&keyval->uses, &attributes, sizeof attributes);
}

static void add(struct attributes *attributes, struct keyval *keyval, void *value)
{
    struct attribute *attribute = allocate(1, sizeof *attribute);

    *attribute = (struct attribute){attributes->newest, NULL, keyval_hold(keyval), value};
    if (attributes->newest)
        attributes->newest->newer = attribute;
    attributes->newest = attribute;
    *map_slot(&keyval->uses, &attributes, sizeof attributes) = attribute;
}

static void drop(struct attributes *attributes, struct keyval *keyval)
{
    struct attribute *attribute = map_remove(&keyval->uses, &attributes, sizeof attributes);

    if (!attribute)
        return;
    if (attribute->older)
        attribute->older->newer = attribute->newer;
    if (attribute->newer)
        attribute->newer->older = attribute->older;
    else
        attributes->newest = attribute->older;
    keyval_release(keyval);
    free(attribute);
}

/* The callback may change the list, so the attribute is looked up again after it. */
static int erase(struct rank *self, struct attributes *attributes, void *owner,
                 struct keyval *keyval)
{
    const struct attribute *attribute = find(attributes, keyval);

    if (!attribute)
        return MPI_SUCCESS;
    int error = call_erase(keyval_hold(keyval), owner, attribute->value);
    if (error)
        error_explain(self, "the delete callback of keyval %d returned %d", keyval->number, error);
    else
        drop(attributes, keyval);
    keyval_release(keyval); /* NOLINT(clang-analyzer-unix.Malloc): it was held above */
    return error;
}

int attribute_set(struct rank *self, struct attributes *attributes, enum handle_kind kind,
                  void *owner, int keyval, void *value)
{
    struct keyval *found = NULL;
    int error = check_keyval(self, kind, keyval, &found);

    if (error)
        return error;
    /* NOLINTBEGIN(clang-analyzer-unix.Malloc): it loses count of the reference taken here. */
    error = erase(self, attributes, owner, keyval_hold(found));
    if (!error)
        add(attributes, found, value);
    keyval_release(found);
    /* NOLINTEND(clang-analyzer-unix.Malloc) */
    return error;
}

int attribute_get(struct rank *self, const struct attributes *attributes, enum handle_kind kind,
                  int keyval, void *value, int *flag)
{
    struct keyval *found = NULL;
    int error = check_keyval(self, kind, keyval, &found);

    if (error)
        return error;
    const struct attribute *attribute = find(attributes, found);
    *flag = attribute != NULL;
    if (attribute)
        memcpy(value, &attribute->value, sizeof attribute->value);
    return MPI_SUCCESS;
}

int attribute_delete(struct rank *self, struct attributes *attributes, enum handle_kind kind,
                     void *owner, int keyval)
{
    struct keyval *found = NULL;
    int error = check_keyval(self, kind, keyval, &found);

    return error ? error : erase(self, attributes, owner, found);
}

static int copy_one(struct rank *self, const struct attribute *original, void *owner,
                    struct attributes *to)
{
    void *value = NULL;
    int flag = false;
    int error = call_copy(original, owner, &value, &flag);

    if (error)
        return FAIL(self, error, "the copy callback of keyval %d returned %d",
                    original->keyval->number, error);
    if (flag)
        add(to, original->keyval, value);
    return MPI_SUCCESS;
}

int attributes_copy(struct rank *self, const struct attributes *from, void *from_owner,
                    struct attributes *to, void *to_owner)
{
    struct attributes reversed = {0}; /* a list that callbacks cannot change, the oldest first */
    int error = MPI_SUCCESS;

    for (const struct attribute *attribute = from->newest; attribute; attribute = attribute->older)
        add(&reversed, attribute->keyval, attribute->value);
    while (reversed.newest) {
        if (!error)
            error = copy_one(self, reversed.newest, from_owner, to);
        drop(&reversed, reversed.newest->keyval);
    }
    while (error && to->newest) {
        struct keyval *keyval = keyval_hold(to->newest->keyval);
        call_erase(keyval, to_owner, to->newest->value);
        drop(to, keyval);
        keyval_release(keyval); /* NOLINT(clang-analyzer-unix.Malloc): it was held above */
    }
    return error;
}

int attributes_clear(struct rank *self, struct attributes *attributes, void *owner)
{
    int error = MPI_SUCCESS;

    while (attributes->newest && !error)
        error = erase(self, attributes, owner, attributes->newest->keyval);
    return error;
}

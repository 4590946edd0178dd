#include "process/image/objects.h"

#include "base/memory.h"
#include "base/text.h"

#include <stdlib.h>
#include <unistd.h>

#define SANITIZERS "libasan.so", "libubsan.so", "liblsan.so", "libtsan.so", "libclang_rt."
#define ALLOCATORS SANITIZERS, "libjemalloc", "libtcmalloc", "libmimalloc"

static const char *const sanitizer_libraries[] = {SANITIZERS, NULL};
static const char *const allocator_libraries[] = {ALLOCATORS, NULL};

/* These serve the whole job. */
static const char *const shared_libraries[] = {
    /* glibc and the compilers' support */
    "ld-linux", "linux-vdso", "libc.so", "libm.so", "libmvec.so", "libdl.so", "libpthread.so",
    "librt.so", "libutil.so", "libresolv.so", "libanl.so", "libgcc_s.so", "libatomic.so",
    /* sanitizers and allocators */
    ALLOCATORS,
    /* what translates other MPIs' ABIs */
    "liborrery_foreign", NULL};

/* These keep large buffers and no results. So they serve the whole job too, unless each rank needs
 * a team. */
static const struct algebra_library {
    const char *name, *team_variable;
} algebra_libraries[] = {{"libopenblas", "OPENBLAS_NUM_THREADS="},
                         {"libblis", "BLIS_NUM_THREADS="},
                         {"libmkl_", "MKL_NUM_THREADS="}};

char **objects_first_environment;

static const struct algebra_library *algebra_library_of(const struct object *object)
{
    for (size_t i = 0; i < LENGTH_OF(algebra_libraries); i++)
        if (text_after(object->name, algebra_libraries[i].name))
            return &algebra_libraries[i];
    return NULL;
}

static bool wants_team(const struct algebra_library *library)
{
    char *const *variables = environ ? environ : objects_first_environment;
    const char *own = text_first_after(variables, library->team_variable);
    const char *size = own ? own : text_first_after(variables, "OMP_NUM_THREADS=");

    return size && strtol(size, NULL, 10) > 1;
}

bool object_is_shared(const struct object *object)
{
    const struct algebra_library *algebra = algebra_library_of(object);

    return algebra ? !wants_team(algebra) : object_is_among(object, shared_libraries);
}

bool object_is_sanitizer(const struct object *object)
{
    return object_is_among(object, sanitizer_libraries);
}

bool object_is_allocator(const struct object *object)
{
    return object_is_among(object, allocator_libraries);
}

bool object_is_linear_algebra(const struct object *object)
{
    return algebra_library_of(object) != NULL;
}

bool object_is_openmp(const struct object *object)
{
    return object_is_among(
        object, (const char *const[]){"libgomp", "libomp.", "libomp-", "libiomp5", NULL});
}

static struct object *append(struct object_list *list, struct object *object)
{
    list->items = make_room(list->items, list->count, &list->capacity, sizeof *list->items);
    return list->items[list->count++] = object;
}

struct object *objects_add(struct objects *objects, const struct dl_phdr_info *elf)
{
    struct object object = object_describe(elf);

    return append(&objects->all, duplicate(&object, 1, sizeof object));
}

void objects_add_shared(struct objects *objects, struct object *object)
{
    append(&objects->all, object);
}

bool objects_hold(const struct objects *objects, const struct object *object)
{
    for (size_t i = 0; i < objects->all.count; i++)
        if (objects->all.items[i] == object)
            return true;
    return false;
}

static int note_object(struct dl_phdr_info *elf, size_t size, void *objects)
{
    (void)size;
    objects_add(objects, elf);
    return 0;
}

/*
 * Like the loader, takes the libraries that were loaded last first. A preloaded library that calls
 * MPI, such as a profiler, counts as one that the program needs.
 */
static void make_private(struct objects *objects, struct object *object)
{
    if (object->is_private || object == objects->ours || object_is_shared(object))
        return;
    object->is_private = true;
    for (size_t i = objects->all.count - 1; i > 0; i--) {
        struct object *library = objects->all.items[i];

        if (object_needs(object, library) ||
            (object == objects_program(objects) && object_abi(library)))
            make_private(objects, library);
    }
    append(&objects->private, object);
}

// NOLINTNEXTLINE(misc-no-recursion): once for each object
static void mark_needs(const struct objects *objects, const struct object *user)
{
    for (size_t i = 0; i + 1 < objects->private.count; i++) {
        struct object *library = objects->private.items[i];

        if (!library->serves_shared && object_needs(user, library)) {
            library->serves_shared = true;
            mark_needs(objects, library);
        }
    }
}

void objects_classify(struct objects *objects)
{
    for (size_t i = 0; i < objects->all.count; i++) {
        const struct object *object = objects->all.items[i];

        if (range_holds(object->extent, (uintptr_t)shared_libraries))
            objects->ours = object;
        if (text_after(object->name, "liborrery_fortran.") ||
            text_after(object->name, "liborrery_foreign_fortran."))
            objects->our_fortran = objects->our_fortran ? objects->our_fortran : object;
        if (text_after(object->name, "liborrery_foreign."))
            objects->our_translator = object;
        objects->has_allocator |= object_is_allocator(object);
    }
    make_private(objects, objects->all.items[0]);
}

void objects_survey(struct objects *objects)
{
    dl_iterate_phdr(note_object, objects);
    objects_classify(objects);
    for (size_t i = 0; i < objects->all.count; i++)
        if (!objects->all.items[i]->is_private)
            mark_needs(objects, objects->all.items[i]);
}

const struct object *objects_first_to_define(const struct objects *objects, const char *name)
{
    for (size_t i = 0; i < objects->all.count; i++)
        if (object_defines(objects->all.items[i], name))
            return objects->all.items[i];
    return NULL;
}

struct object *objects_add_private(struct objects *objects, const struct dl_phdr_info *elf)
{
    struct object object = object_describe(elf);

    if (object_is_shared(&object))
        return NULL;
    object.is_private = true;
    return append(&objects->all, duplicate(&object, 1, sizeof object));
}

bool objects_keep_variable_private(const struct objects *objects, const char *name)
{
    for (size_t i = 1; i < objects->all.count; i++)
        if (object_defines(objects->all.items[i], name))
            return objects->all.items[i]->is_private || objects->has_mirrors;
    return true;
}

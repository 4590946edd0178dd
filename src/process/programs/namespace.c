#include "process/programs/namespace.h"

#include "base/memory.h"
#include "base/text.h"
#include "process/image/constructors.h"
#include "process/image/guest.h"
#include "process/image/real.h"
#include "process/image/relocations.h"
#include "process/programs/proxy.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* The root's code. Its constructor names a function, and runs on into the relay, which calls it. */
#if defined(__x86_64__)
static const unsigned char root_code[] = {
    0x48, 0xba, 0,    0, 0, 0, 0, 0, 0, 0, /* movabs $FUNCTION, %rdx */
    0x50, 0xff, 0xd2,                      /* push %rax; call *%rdx */
    0x59, 0xc3,                            /* pop %rcx; ret */
};
enum {
    FUNCTION_AT = 2,
    CONSTRUCTOR_AT = 0,
    RELAY_BEFORE_RETURN = 3
};
#else
static const uint32_t root_code[] = {
    0,          0,          /* FUNCTION */
    0x58ffffc2,             /* ldr x2, FUNCTION */
    0xa9bf7bfd, 0xd63f0040, /* stp x29, x30, [sp, -16]!; blr x2 */
    0xa8c17bfd, 0xd65f03c0, /* ldp x29, x30, [sp], 16; ret */
};
enum {
    FUNCTION_AT = 0,
    CONSTRUCTOR_AT = 8,
    RELAY_BEFORE_RETURN = 8
};
#endif

/* For the root's constructor. */
static struct {
    struct image *image;
    const struct wanted_libraries *wanted;
} loading;

/* The first program's object that this one is, or stands for. Or NULL. */
static struct object *shared_as(const struct object *object)
{
    const struct object_list *first = &image_first()->objects.all;
    const char *soname = object_tag_text(object, DT_SONAME);

    for (size_t i = 0; i < first->count; i++)
        if (first->items[i]->dynamic == object->dynamic)
            return first->items[i];
    for (size_t i = 0; soname && made_library_is(&object->elf) && i < loading.wanted->count; i++) {
        struct object *shared = loading.wanted->items[i].shared;

        if (shared && strcmp(proxy_name(shared), soname) == 0)
            return shared;
    }
    return NULL;
}

static int note_object(struct dl_phdr_info *elf, size_t size, void *objects)
{
    struct object object = object_describe(elf);
    struct object *shared = shared_as(&object);

    (void)size;
    if (shared)
        objects_add_shared(objects, shared);
    else if (!made_library_is(elf))
        object_mute_constructors(objects_add(objects, elf));
    return 0;
}

/* The loader calls it when all is relocated, and before any other constructor. */
static void on_loaded(void)
{
    struct guest *guest = loading.image->guest;

    guest->relay = (relay_function *)((uintptr_t)__builtin_return_address(0) - RELAY_BEFORE_RETURN);
    guest_each_object(guest, note_object, &loading.image->objects);
}

static void add_code(struct made_library *root)
{
    unsigned char code[sizeof root_code];
    uintptr_t function = (uintptr_t)on_loaded;

    memcpy(code, root_code, sizeof code);
    memcpy(code + FUNCTION_AT, &function, sizeof function);
    made_library_tag(root, DT_INIT, made_library_add(root, code, sizeof code) + CONSTRUCTOR_AT);
    made_library_tag(root, DT_FLAGS_1, DF_1_INITFIRST | DF_1_NODELETE);
}

static void need_file(struct made_library *root, int descriptor)
{
    char *name = made_library_name(descriptor);

    made_library_tag_text(root, DT_NEEDED, name);
    free(name);
}

/* The loader knows a library without a soname only by the names that it has been asked for. */
static void need_unnamed(struct made_library *root, const struct description *description)
{
    char *folders = duplicate_text(description->search_path);

    for (size_t i = description->unnamed.count; i-- > 0;) {
        const char *path = description->unnamed.items[i];
        const char *slash = strrchr(path, '/');
        char *longer = format_text("%.*s%s%s", slash ? (int)(slash - path) : 1, slash ? path : ".",
                                   *folders ? ":" : "", folders);

        made_library_tag_text(root, DT_NEEDED, slash ? slash + 1 : path);
        free(folders);
        folders = longer;
    }
    if (*folders)
        made_library_tag_text(root, DT_RPATH, folders);
    free(folders);
}

/* `files` gets the descriptors of the proxies, and last the root's. False if one is missing. */
static bool make_libraries(const struct description *description, const struct disguise *disguise,
                           const struct wanted_libraries *wanted, int *files)
{
    struct made_library root = {0};
    bool is_whole = true;

    add_code(&root);
    need_file(&root, disguise->copy);
    for (size_t i = 0; i < wanted->count; i++) {
        const struct wanted_library *library = &wanted->items[i];

        files[i] = library->shared ? proxy_make(library->shared) : -1;
        is_whole = is_whole && (!library->shared || files[i] >= 0);
        if (library->shared)
            need_file(&root, files[i]);
        else
            made_library_tag_text(&root, DT_NEEDED, library->path);
    }
    need_unnamed(&root, description);
    files[wanted->count] = made_library_finish(&root);
    return is_whole && files[wanted->count] >= 0;
}

static char *open_root(struct guest *guest, int file)
{
    char *name = made_library_name(file);

    guest->root = dlmopen(LM_ID_NEWLM, name, RTLD_LAZY);
    free(name);
    if (guest->root) {
        dlinfo(guest->root, RTLD_DI_LMID, &guest->space);
        return NULL;
    }

    const char *reason = dlerror();
    if (strstr(reason, "no more namespaces"))
        return duplicate_text("the C library's loader has room for no more programs in one job");
    return duplicate_text(reason);
}

/* A debugger reads the loader's list again whenever a library is closed. */
static void announce_names(const struct guest *guest)
{
    int file = made_library_finish(&(struct made_library){0});
    char *name = made_library_name(file);
    void *handle = dlmopen(guest->space, name, RTLD_LAZY);

    if (handle)
        REAL(dlclose)(handle);
    REAL(close)(file);
    free(name);
}

static void name_program(struct image *image, const struct disguise *disguise)
{
    struct object *program = image->objects.all.items[0];
    struct link_map *map = NULL;

    dlinfo(image->guest->root, RTLD_DI_LINKMAP, &map);
    map = map->l_next;
    free(map->l_name);
    program->elf.dlpi_name = map->l_name = duplicate_text(image->guest->path);
    program->name = "";
    disguise_drop(disguise, program);
    guest_forget_made(image->guest);
    announce_names(image->guest);
}

char *namespace_load(struct image *image, const struct description *description,
                     const struct disguise *disguise, const struct wanted_libraries *wanted)
{
    int *files = allocate(wanted->count + 1, sizeof *files);
    char *reason = NULL;

    loading.image = image;
    loading.wanted = wanted;
    if (make_libraries(description, disguise, wanted, files))
        reason = open_root(image->guest, files[wanted->count]);
    else
        reason = format_text("cannot make a file in memory: %s", strerror(errno));
    if (!reason)
        name_program(image, disguise);
    for (size_t i = 0; i <= wanted->count; i++)
        REAL(close)(files[i]);
    free(files);
    return reason;
}

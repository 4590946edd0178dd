#include "process/plugins.h"

#include "base/elf/made_library.h"
#include "base/memory.h"
#include "base/message.h"
#include "process/carrier.h"
#include "process/code_room.h"
#include "process/copies/copies.h"
#include "process/image/constructors.h"
#include "process/image/real.h"
#include "process/image/stores.h"
#include "process/image/thread_locals.h"
#include "process/libc_state.h"
#include "process/life.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>

struct plugin_library {
    struct plugin_library *next;
    const struct object *object;
    struct segments data;
    struct plugin_use *resident; /* whose data is at the library's own addresses */
};

/* One process's copy of one plug-in. The latest is the first of its list. */
struct plugin_use {
    struct plugin_use *next;
    struct plugin_library *plugin;
    char *store;
    int references; /* its handles, and the open plug-ins that need it */
    bool is_constructed;
};

/* While the loader is opening a library: how many objects there were before. Else 0. */
static size_t known_objects;

static struct plugin_use *use_in(const struct libc_state *state,
                                 const struct plugin_library *plugin)
{
    struct plugin_use *use = state ? state->plugins : NULL;

    while (use && use->plugin != plugin)
        use = use->next;
    return use;
}

static void make_resident(struct plugin_use *use)
{
    struct plugin_library *plugin = use->plugin;

    if (plugin->resident && plugin->resident != use)
        segments_swap(&plugin->data, plugin->resident->store, use->store);
    plugin->resident = use;
}

static void swap_plugins(struct libc_state *leaving, const struct libc_state *entering)
{
    (void)leaving;
    for (struct plugin_use *use = entering->plugins; use; use = use->next)
        make_resident(use);
}

static struct plugin_use *add_use(struct plugin_library *plugin)
{
    struct libc_state *state = libc_state_in_use();
    struct plugin_use use = {.next = state->plugins,
                             .plugin = plugin,
                             .store = stores_create(&plugin->data, 1, false).start};

    state->plugins = duplicate(&use, 1, sizeof use);
    trackers_look();
    make_resident(state->plugins);
    return state->plugins;
}

static int count_object(struct dl_phdr_info *elf, size_t size, void *count)
{
    (void)elf, (void)size;
    ++*(size_t *)count;
    return 0;
}

static void add_plugin(const struct object *object)
{
    struct image *image = image_here();
    struct plugin_library *plugin = allocate_zeroed(1, sizeof *plugin);

    plugin->next = image->plugins;
    plugin->object = object;
    segments_add_object(&plugin->data, object);
    image->plugins = plugin;
    libc_state_on_swap(swap_plugins);
}

static int adopt_if_new(struct dl_phdr_info *elf, size_t size, void *seen)
{
    struct image *image = image_here();
    bool is_new = ++*(size_t *)seen > known_objects;

    (void)size;
    if (!is_new || made_library_is(elf))
        return 0;
    if (image_is_copied(image)) {
        copies_note_model(elf);
        return 0;
    }

    struct object *object = objects_add_private(&image->objects, elf);
    if (!object)
        return 0;
    object->elf.dlpi_tls_data = thread_locals_of(elf);
    /* It is patched when a team starts, and the ranks' buffers may be all around it by then. */
    if (object_is_openmp(object))
        code_room_near(object->elf.dlpi_addr, 0);
    add_plugin(object);
    add_use(image->plugins)->is_constructed = true; /* by the loader */
    return 0;
}

static OPAQUE void adopt_new_objects(void)
{
    size_t seen = 0;

    if (image_here()->guest)
        thread_locals_bind(image_here());
    image_each_object(image_here(), adopt_if_new, &seen);
}

UNSANITIZED void plugins_notice_construction(void)
{
    /* The thread-local variables that are swapped are the main thread's. */
    if (known_objects) {
        carrier_step_out();
        adopt_new_objects();
        carrier_step_in();
    }
    known_objects = 0;
}

static struct plugin_library *plugin_of(void *handle)
{
    struct link_map *map = NULL;
    struct plugin_library *plugin = image_here()->plugins;

    if (!plugin || !handle || dlinfo(handle, RTLD_DI_LINKMAP, &map) != 0)
        return NULL;
    while (plugin && (uintptr_t)plugin->object->dynamic - object_shift(plugin->object) !=
                         (uintptr_t)map->l_ld)
        plugin = plugin->next;
    return plugin;
}

static void hold(struct plugin_library *plugin)
{
    struct plugin_use *use = use_in(libc_state_in_use(), plugin);

    if (!use)
        use = add_use(plugin);
    if (use->references++ > 0)
        return;
    for (struct plugin_library *other = image_here()->plugins; other; other = other->next)
        if (object_needs(plugin->object, other->object))
            hold(other);
    if (!use->is_constructed)
        object_initialise(plugin->object, 1, (char *[]){program_invocation_name, NULL});
    use->is_constructed = true;
}

/* To open it again is to start afresh. */
static void reset(struct plugin_use *use)
{
    struct segments *data = &use->plugin->data;
    char *fresh = stores_create(data, 1, false).start;

    trackers_look();
    segments_swap(data, use->store, fresh);
    store_release(data, use->store);
    use->store = fresh;
}

static void release(struct plugin_library *plugin)
{
    struct plugin_use *use = use_in(libc_state_in_use(), plugin);

    if (!use || use->references == 0 || --use->references > 0)
        return;
    use->is_constructed = false;
    object_finalise(plugin->object);
    /* A child has no part in swapping, and never opens it again. */
    if (!in_forked_child)
        reset(use);
    for (struct plugin_library *other = image_here()->plugins; other; other = other->next)
        if (object_needs(plugin->object, other->object))
            release(other);
}

static bool has_constructors(const struct plugin_library *plugin)
{
    return plugin->object->init ||
           plugin->object->init_array.end > plugin->object->init_array.start;
}

static void copy_models(void *handle)
{
    /* What dlopen() has to say must be the last word. */
    if (!handle || !image_is_copied(image_here()))
        return;
    copies_finish_models(handle);
    copies_catch_up(add_plugin);
}

void *plugins_open(const char *path, int flags)
{
    known_objects = 0;
    image_each_object(image_here(), count_object, &known_objects);

    void *handle = image_open(image_here(), path, flags | RTLD_NODELETE);
    copy_models(handle);

    const struct plugin_library *noticed = image_here()->plugins;
    plugins_notice_construction();
    copy_models(handle);
    for (const struct plugin_library *late = image_here()->plugins; late != noticed;
         late = late->next)
        if (has_constructors(late))
            die("cannot give each rank its own variables of %s, whose constructors ran unnoticed. "
                "Link the program without -pg, and the library without -nostartfiles",
                late->object->name);

    struct plugin_library *plugin = plugin_of(handle);
    if (!plugin)
        return handle;

    const struct plugin_use *use = use_in(libc_state_in_use(), plugin);
    if ((flags & RTLD_NOLOAD) && !(use && use->is_constructed))
        return NULL;
    hold(plugin);
    if (flags & RTLD_NODELETE)
        hold(plugin);
    return handle;
}

int plugins_close(void *handle)
{
    struct plugin_library *plugin = plugin_of(handle);

    if (!plugin)
        return REAL(dlclose)(handle);
    release(plugin);
    return 0;
}

static bool is_needed(const struct libc_state *state, const struct plugin_library *plugin)
{
    for (const struct plugin_use *use = state->plugins; use; use = use->next)
        if (use->is_constructed && object_needs(use->plugin->object, plugin->object))
            return true;
    return false;
}

void plugins_close_all(const struct process *self)
{
    const struct libc_state *state = self->libc;

    for (struct plugin_use *use = state ? state->plugins : NULL; use;) {
        if (!use->is_constructed || is_needed(state, use->plugin)) {
            use = use->next;
            continue;
        }
        use->is_constructed = false;
        use->references = 0;
        object_finalise(use->plugin->object);
        use = state->plugins;
    }
}

void *plugins_locate(const struct process *process, const void *address)
{
    for (struct plugin_use *use = process->libc ? process->libc->plugins : NULL; use;
         use = use->next) {
        void *place = segments_locate(&use->plugin->data, use->store, address);
        if (place != address && use != use->plugin->resident)
            return place;
    }
    return (void *)address;
}

bool plugins_straddle(const struct image *image, const void *low, const void *high)
{
    for (const struct plugin_library *plugin = image->plugins; plugin; plugin = plugin->next)
        if (segments_straddle(&plugin->data, low, high))
            return true;
    return false;
}

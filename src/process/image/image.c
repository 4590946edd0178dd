#include "process/image/image.h"

#include "process/image/addresses.h"
#include "process/image/bytes.h"
#include "process/image/guest.h"
#include "process/image/real.h"
#include "process/image/room.h"
#include "process/image/thread_locals.h"

#include <errno.h>
#include <string.h>

/* Stand-ins may ask for it before our first constructor runs. */
struct image image_started;
struct image *image_in_use = &image_started;

struct image *image_of_this_thread(void)
{
    return lane_away ? lane_away->image : image_in_use;
}

void image_survey(struct image *image)
{
    bytes_start();
    objects_survey(&image->objects);
    segments_snapshot(&image->data, &image->objects);
}

/* The guest keeps the first's name while it is in use. Not inlined, as the variables may move. */
static __attribute__((noinline)) void exchange_names(struct guest *guest)
{
    char *name = guest->invocation_name;

    guest->invocation_name = program_invocation_name;
    program_invocation_name = name;
    program_invocation_short_name = strrchr(name, '/') ? strrchr(name, '/') + 1 : name;
}

/* Only the first program's lane has a room. */
static COLD void change_guest(struct image *last, struct image *image)
{
    room_exchange((last->guest ? last : image_first())->room,
                  (image->guest ? image : image_first())->room);
    if (last->guest) {
        moved_variables_leave(&last->guest->moved);
        exchange_names(last->guest);
    }
    if (image->guest) {
        exchange_names(image->guest);
        moved_variables_enter(&image->guest->moved);
    }
}

void image_use(struct image *image)
{
    if (image->lane)
        lane_enter(image->lane);
    if (image != image_in_use && (image->guest || image_in_use->guest))
        change_guest(image_in_use, image);
    image_in_use = image;
}

void *image_open(const struct image *image, const char *path, int flags)
{
    if (!image->guest)
        return REAL(dlopen)(path, flags);

    void *handle = guest_open(image->guest, path, flags);
    thread_locals_bind(image);
    return handle;
}

struct substitution {
    const struct image *image;
    object_visitor *visit;
    void *context;
};

static int visit_own(struct dl_phdr_info *elf, size_t size, void *context)
{
    const struct substitution *pass = context;
    const struct object *own = image_own_object(pass->image, elf->dlpi_phdr);
    struct dl_phdr_info shifted = *elf;

    shifted.dlpi_addr += own ? object_shift(own) : 0;
    return pass->visit(&shifted, size, pass->context);
}

int image_each_object(const struct image *image, object_visitor *visit, void *context)
{
    if (image->guest)
        return guest_each_object(image->guest, visit, context);
    if (image->lane)
        return REAL(dl_iterate_phdr)(visit_own, &(struct substitution){image, visit, context});
    return REAL(dl_iterate_phdr)(visit, context);
}

void *image_symbol(const struct image *image, const char *name)
{
    void *symbol = dlsym(image->guest ? image->guest->root : RTLD_DEFAULT, name);

    /* The program may ask next. */
    if (!symbol)
        dlerror();
    return image_own_address(image, symbol);
}

const char *image_file(const struct image *image)
{
    return image->guest ? image->guest->path : "/proc/self/exe";
}

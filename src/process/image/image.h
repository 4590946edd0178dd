/* A program in memory: its code, and the one place for its data, where processes take turns. */
#ifndef ORRERY_PROCESS_IMAGE_IMAGE_H
#define ORRERY_PROCESS_IMAGE_IMAGE_H

#include "process/image/lane.h"
#include "process/image/objects.h"
#include "process/image/segments.h"

typedef int main_function(int argc, char **argv, char **environment);

struct image {
    struct image_lane *lane;  /* NULL in a job with no copies. Guests use the first program's */
    struct process *resident; /* whose data is at the program's own addresses */
    struct plugin_library *plugins; /* a list of those that its processes have opened */
    struct segments data;           /* of the program, and of the libraries that came with it */
    struct objects objects;
    main_function *main;
    struct process *first; /* which runs the constructors, if all share their globals */
    size_t living_count;   /* of its processes */
    void *stack_end;       /* the resident's; NULL unless its code reads that */

    struct image *next;  /* in the order of loading */
    struct guest *guest; /* NULL for the program that the kernel started */
    char *room;          /* what it keeps in room.h's room, while another image is in use */
};

/* Only for the next two. */
extern struct image *image_in_use;
extern struct image image_started;

/* That of the process that ran last, for code that has no process at hand. Never NULL. */
static inline struct image *image_here(void)
{
    return image_in_use;
}

static inline struct image *image_first(void)
{
    return &image_started;
}

/* The same, but a worker gets that of the process that it runs. */
struct image *image_of_this_thread(void);

/* Whether it is the first program or a copy of it, in a job that has copies. */
static inline bool image_is_copied(const struct image *image)
{
    return image->lane && !image->guest;
}

/* Notes what the loader has loaded. Call it before any constructor of that has run. */
void image_survey(struct image *image);

/* Gives it what all programs want at the same place. Call it on the simulation's thread. */
void image_use(struct image *image);

/* As dlopen(), dl_iterate_phdr() and dlsym(RTLD_DEFAULT) would for its program, with no more. */
void *image_open(const struct image *image, const char *path, int flags);
int image_each_object(const struct image *image,
                      int (*visit)(struct dl_phdr_info *elf, size_t size, void *context),
                      void *context);
void *image_symbol(const struct image *image, const char *name);

/* A path of its executable. */
const char *image_file(const struct image *image);

#endif

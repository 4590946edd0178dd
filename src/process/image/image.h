/* A program in memory: its code, and the one place for its data, where processes take turns. */
#ifndef ORRERY_PROCESS_IMAGE_IMAGE_H
#define ORRERY_PROCESS_IMAGE_IMAGE_H

#include "process/image/objects.h"
#include "process/image/segments.h"

typedef int main_function(int argc, char **argv, char **environment);

struct image {
    struct process *resident;       /* whose data is at the program's own addresses */
    struct plugin_library *plugins; /* a list of those that its processes have opened */
    struct segments data;           /* of the program, and of the libraries that came with it */
    struct objects objects;
    main_function *main;
    struct process *first; /* which has the data on which the loader ran constructors */
};

/* Only for image_here(). */
extern struct image *image_of_thread;

/* That of the calling thread, for code that has no process at hand. Never NULL. */
static inline struct image *image_here(void)
{
    return image_of_thread;
}

/* Notes what the loader has loaded. Call it before any constructor of that has run. */
void image_survey(struct image *image);

#endif

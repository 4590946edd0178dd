/* Runs constructors and destructors as the loader would, on the data that is resident. */
#ifndef ORRERY_PROCESS_IMAGE_CONSTRUCTORS_H
#define ORRERY_PROCESS_IMAGE_CONSTRUCTORS_H

#include "process/image/objects.h"

void object_initialise(const struct object *object, int argc, char **argv);
void object_finalise(const struct object *object);

/* The loader passes over the object's constructors, unless it has got to them; and the reverse. */
void object_mute_constructors(const struct object *object);
void object_unmute_constructors(const struct object *object);

/*
 * The job's first process must construct its libraries as the others do: once it has a host, a
 * clock and threads. So from our first constructor until the launch, the loader is kept from those
 * that can wait.
 */
void objects_defer_constructors(const struct objects *objects);
void objects_end_deferral(const struct objects *objects);

/* `has_loader_begun` is for the job's first process, which gets only those that have waited. */
void objects_initialise(const struct objects *objects, bool has_loader_begun, int argc,
                        char **argv);

/* Run the destructors of the private objects, and of the others. */
void objects_finalise_private(const struct objects *objects);
void objects_finalise_shared(const struct objects *objects);

#endif

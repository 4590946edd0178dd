#include "process/image/image.h"

/* What the loader has made. Stand-ins may ask for it before our first constructor runs. */
static struct image started;

struct image *image_of_thread = &started;

void image_survey(struct image *image)
{
    objects_survey(&image->objects);
    segments_snapshot(&image->data, &image->objects);
}

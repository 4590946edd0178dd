/* The files of an OTF2 archive: NAME.otf2, NAME.def, and a folder NAME with two for each rank. */
#ifndef ORRERY_OBSERVE_TRACES_ARCHIVE_H
#define ORRERY_OBSERVE_TRACES_ARCHIVE_H

#include "base/output.h"

struct archive {
    char *folder, *name;
    char *draft; /* a folder beside it, while there is one */
};

/* Stops the job if anything but an older archive is in the way. */
void archive_prepare(struct archive *archive, const struct output *anchor);

/* These two complain before they return false. */
bool archive_open_draft(struct archive *archive);

/* Puts the draft in place, the anchor last, if `is_good`. Else removes it. */
bool archive_finish(struct archive *archive, bool is_good);

#endif

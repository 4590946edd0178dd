/* The buffers that operations own until they are complete. Nothing here suspends. */
#ifndef ORRERY_CHECK_STRICT_LOANS_H
#define ORRERY_CHECK_STRICT_LOANS_H

#include "check/strict/cover.h"
#include "check/strict/findings.h"

enum usage {
    USE_READS,
    USE_FILLS,    /* writes it at once, between two calls of loans_note_filling() */
    USE_WORKS_IN, /* writes it whenever it likes */
};

/* Stops the job if the call in progress may not use these bytes, because others own them. */
void loans_check(struct rank *self, const struct cover *cover, enum usage usage);

/* The same, and the holder, which is any address, owns them from now. */
void loan_open(struct rank *self, const struct cover *cover, enum usage usage, const void *holder);
void loan_open_buffer(struct rank *self, const struct buffer *buffer, enum usage usage,
                      const void *holder);

/* The program may use the holder's buffers again. Stops the job if it has not waited for that. */
void loans_close(const void *holder);

/* The same, where nothing tells when the program has them back. */
void loans_forget(const void *holder);

void loans_note_filling(struct rank *rank, const struct buffer *buffer, bool is_done);

/* The call that owns part of that memory, or NULL. */
const struct deed *loans_owner_of(struct rank *rank, struct interval memory);

/* The call that the holder fills a buffer for, or NULL. */
const struct deed *loans_filler_for(const void *holder);

/* Reports those that are still open, and forgets them. */
void loans_conclude(struct rank *rank);

#endif

/*
 * Many streams of bytes in one nameless file, with a block of each in memory. They are all written,
 * and then read. A failure of the disk stops the job.
 */
#ifndef ORRERY_OBSERVE_FILES_SPOOL_H
#define ORRERY_OBSERVE_FILES_SPOOL_H

#include <stddef.h>

/* `pattern` is for mkstemp(), and is freed. `purpose` names the file in a complaint. */
struct spool *spool_create(char *pattern, const char *purpose, size_t expected_streams);

void spool_append(struct spool *spool, size_t stream, const void *bytes, size_t length);

/* Makes the next read of each stream start at its beginning. Nothing may be appended after. */
void spool_rewind(struct spool *spool);

/* Returns how many bytes there were: fewer than asked only at the stream's end. */
size_t spool_read(struct spool *spool, size_t stream, void *bytes, size_t length);

size_t spool_stream_count(const struct spool *spool);

#endif

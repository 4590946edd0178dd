#include "observe/files/spool.h"

#include "base/drafts.h"
#include "base/memory.h"
#include "base/message.h"
#include "base/output.h"
#include "base/signal_mask.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

enum {
    ALL_BLOCKS = 16 << 20,
    SMALLEST_BLOCK = 1 << 9,
    LARGEST_BLOCK = 64 << 10
};

struct block {
    off_t next;
    char bytes[];
};

struct stream {
    struct block *block;
    off_t first, current; /* places in the file */
    size_t length, position;
};

struct spool {
    int file;
    const char *purpose;
    size_t block_size, room; /* with and without the link to the next */
    off_t end;
    bool is_being_read;
    struct stream *streams;
    size_t count, capacity;
};

static _Noreturn void fail(const struct spool *spool)
{
    die("cannot write %s: %s", spool->purpose, strerror(errno));
}

struct spool *spool_create(char *pattern, const char *purpose, size_t expected_streams)
{
    struct spool *spool = allocate_zeroed(1, sizeof *spool);
    size_t share = MIN(ALL_BLOCKS / expected_streams, (size_t)LARGEST_BLOCK);

    spool->purpose = purpose;
    spool->block_size = MAX(share, (size_t)SMALLEST_BLOCK);
    spool->room = spool->block_size - sizeof(struct block);

    sigset_t mask = signal_mask_block_all();
    spool->file = mkostemp(pattern, O_CLOEXEC);
    if (spool->file < 0)
        fail(spool);
    unlink(pattern);
    signal_mask_restore(&mask);
    free(pattern);
    return spool;
}

static off_t reserve_block(struct spool *spool)
{
    off_t place = spool->end;

    spool->end += (off_t)spool->block_size;
    return place;
}

static void store_block(struct spool *spool, struct stream *stream)
{
    stream->block->next = reserve_block(spool);
    if (!output_write_at(spool->file, stream->block, spool->block_size, stream->current))
        fail(spool);
    stream->current = stream->block->next;
}

static struct stream *stream_at(struct spool *spool, size_t index)
{
    while (spool->count <= index) {
        spool->streams =
            make_room(spool->streams, spool->count, &spool->capacity, sizeof *spool->streams);
        spool->streams[spool->count++] = (struct stream){0};
    }

    struct stream *stream = &spool->streams[index];
    if (!stream->block) {
        stream->block = allocate_zeroed(spool->block_size, 1);
        stream->first = reserve_block(spool);
        stream->current = stream->first;
    }
    return stream;
}

void spool_append(struct spool *spool, size_t stream, const void *bytes, size_t length)
{
    struct stream *own = stream_at(spool, stream);

    for (size_t done = 0; done < length;) {
        size_t held = own->length % spool->room;
        size_t part = MIN(length - done, spool->room - held);
        memcpy(own->block->bytes + held, (const char *)bytes + done, part);
        done += part;
        own->length += part;
        if (held + part == spool->room)
            store_block(spool, own);
    }
}

void spool_rewind(struct spool *spool)
{
    for (size_t i = 0; i < spool->count; i++) {
        struct stream *stream = &spool->streams[i];
        if (stream->block && !spool->is_being_read)
            store_block(spool, stream);
        stream->position = 0;
        stream->current = stream->first;
    }
    spool->is_being_read = true;
}

static void load_block(const struct spool *spool, struct stream *stream)
{
    if (pread(spool->file, stream->block, spool->block_size, stream->current) !=
        (ssize_t)spool->block_size)
        fail(spool);
    stream->current = stream->block->next;
}

size_t spool_read(struct spool *spool, size_t stream, void *bytes, size_t length)
{
    if (stream >= spool->count)
        return 0;

    struct stream *own = &spool->streams[stream];
    length = MIN(length, own->length - own->position);
    for (size_t done = 0; done < length;) {
        size_t taken = own->position % spool->room;
        size_t part = MIN(length - done, spool->room - taken);
        if (taken == 0)
            load_block(spool, own);
        memcpy((char *)bytes + done, own->block->bytes + taken, part);
        done += part;
        own->position += part;
    }
    return length;
}

size_t spool_stream_count(const struct spool *spool)
{
    return spool->count;
}

/*
 * A process that has sent part of a line holds its channel until it ends that line. Meanwhile the
 * whole lines of others wait in a queue, and their unfinished ones are held back.
 */
#include "process/console.h"

#include "base/file_id.h"
#include "base/memory.h"
#include "base/message.h"
#include "model/machine.h"
#include "process/image/real.h"
#include "process/libc_state.h"
#include "process/life.h"
#include "settings/launchers.h"
#include "settings/settings.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    CHANNELS = 2,
    /* Past this, the line that holds the others up is cut. */
    MOST_BYTES_WAITING = 1 << 20,
};

struct text {
    char *bytes;
    size_t length, capacity;
};

struct held_lines {
    struct text on[CHANNELS];
};

struct channel {
    FILE *stream;
    bool is_mid_line;
    const struct process *holder; /* NULL unless one may yet finish that line */
    struct text queue;
};

FILE *console_output, *console_errors;
int console_routes[STANDARD_DESCRIPTORS] = {0, STDOUT_FILENO, STDERR_FILENO};

static struct channel channels[CHANNELS];
static struct channel *error_channel; /* the first, if both descriptors lead to one file */
static size_t held_count;
static int route_in_use; /* by the write in progress */
static bool is_unbuffered, job_has_ended;
static atomic_int lock_depth;
static void (*_Atomic after_salvage)(void);

static void append(struct text *text, const char *bytes, size_t length)
{
    if (length == 0)
        return;
    if (text->length + length > text->capacity) {
        text->capacity = 2 * (text->length + length);
        text->bytes = reallocate(text->bytes, text->capacity, 1);
    }
    memcpy(text->bytes + text->length, bytes, length);
    text->length += length;
}

static void clear(struct text *text)
{
    free(text->bytes);
    *text = (struct text){0};
}

static void send_bytes(struct channel *channel, const char *bytes, size_t length)
{
    if (length == 0)
        return;
    REAL(fwrite_unlocked)(bytes, 1, length, channel->stream);
    channel->is_mid_line = bytes[length - 1] != '\n';
}

static void end_line(struct channel *channel)
{
    if (channel->is_mid_line)
        send_bytes(channel, "\n", 1);
}

static void release(struct channel *channel)
{
    channel->holder = NULL;
    if (channel->queue.length == 0)
        return;
    end_line(channel);
    send_bytes(channel, channel->queue.bytes, channel->queue.length);
    clear(&channel->queue);
}

/* Valid until the next call. */
static const char *label_of(const struct process *writer)
{
    static char label[2 * LONGEST_HOST_NAME];
    char host[LONGEST_HOST_NAME + 1];

    if (!writer || !settings.prepend_rank)
        return "";
    platform_host_name(machine, writer->cpu->host, host, sizeof host);

    struct rank_place place = {
        .rank = (size_t)writer->index, .size = process_count(), .host = host};
    launcher_label(&place, route_in_use, label, sizeof label);
    return label;
}

static struct text *held_line(struct channel *channel, const struct process *writer)
{
    struct held_lines *held = writer && writer->libc ? writer->libc->held_lines : NULL;

    return held && held->on[channel - channels].length ? &held->on[channel - channels] : NULL;
}

/* Queues the writer's held line, finished or not. */
static void queue_held_line(struct channel *channel, const struct process *writer)
{
    struct text *line = held_line(channel, writer);

    if (!line)
        return;
    append(&channel->queue, line->bytes, line->length);
    if (line->bytes[line->length - 1] != '\n')
        append(&channel->queue, "\n", 1);
    clear(line);
    held_count--;
}

static void hold_back(struct channel *channel, struct process *writer, const char *bytes,
                      size_t length)
{
    struct libc_state *state = libc_state_of(writer);

    if (!state->held_lines)
        state->held_lines = allocate_zeroed(1, sizeof *state->held_lines);

    struct text *line = &state->held_lines->on[channel - channels];
    if (line->length == 0) {
        const char *label = label_of(writer);
        append(line, label, strlen(label));
        held_count++;
    }
    append(line, bytes, length);
    if (bytes[length - 1] == '\n')
        queue_held_line(channel, writer);
    if (channel->queue.length + line->length > MOST_BYTES_WAITING)
        release(channel);
}

static void begin_line(struct channel *channel, const struct process *writer)
{
    struct text *line = held_line(channel, writer);

    release(channel);
    end_line(channel);
    if (line) {
        send_bytes(channel, line->bytes, line->length);
        clear(line);
        held_count--;
    } else {
        const char *label = label_of(writer);
        send_bytes(channel, label, strlen(label));
    }
}

/* Only the last byte may be a newline. */
static void put_piece(struct channel *channel, struct process *writer, const char *bytes,
                      size_t length)
{
    static const struct process the_job;
    const struct process *claimant = writer ? writer : &the_job;

    if (writer && channel->holder && channel->holder != writer && channel->holder != &the_job) {
        hold_back(channel, writer, bytes, length);
        return;
    }
    if (channel->holder != claimant)
        begin_line(channel, writer);
    send_bytes(channel, bytes, length);
    channel->holder = claimant;
    if (!channel->is_mid_line)
        release(channel);
}

static struct channel *channel_of(int descriptor)
{
    static char buffer[BUFSIZ];

    if (descriptor == STDOUT_FILENO)
        return &channels[0];
    if (!error_channel) {
        bool is_one =
            descriptors_are_one_file(fileno(channels[0].stream), fileno(channels[1].stream));
        error_channel = &channels[is_one ? 0 : 1];
        /* So that a line leaves together with its label. */
        REAL(setvbuf)(channels[1].stream, buffer, _IOFBF, sizeof buffer);
    }
    return error_channel;
}

static bool write_elsewhere(int descriptor, const char *bytes, size_t length)
{
    while (length > 0) {
        ssize_t written = REAL(write)(descriptor, bytes, length);
        if (written < 0 && errno != EINTR)
            return false;
        if (written > 0) {
            bytes += written;
            length -= written;
        }
    }
    return true;
}

static struct text unwritten_in(const FILE *stream)
{
    return (struct text){stream->_IO_write_base,
                         (size_t)(stream->_IO_write_ptr - stream->_IO_write_base), 0};
}

/* With nothing but write(). It starts a line of its own, unless it `continues` the last. */
static void salvage_text(struct channel *channel, struct text text, bool continues)
{
    if (text.length == 0)
        return;
    if (channel->is_mid_line && !continues)
        write_elsewhere(channel->stream->_fileno, "\n", 1);
    write_elsewhere(channel->stream->_fileno, text.bytes, text.length);
    channel->is_mid_line = text.bytes[text.length - 1] != '\n';
}

static void salvage(bool has_rest)
{
    struct text rest = unwritten_in(console_output);

    for (struct channel *channel = channels; channel < channels + CHANNELS; channel++)
        salvage_text(channel, unwritten_in(channel->stream), true);
    /* A whole line there is on its way through console_write(), and may be out already. */
    if (has_rest && rest.length > 0 && rest.bytes[rest.length - 1] != '\n' &&
        console_routes[STDOUT_FILENO] == STDOUT_FILENO)
        salvage_text(channels, rest, channels->holder == process_resident());
    for (struct channel *channel = channels; channel < channels + CHANNELS; channel++) {
        salvage_text(channel, channel->queue, false);
        for (size_t i = 0; held_count > 0 && i < process_count(); i++)
            if (held_line(channel, process_at(i)))
                salvage_text(channel, *held_line(channel, process_at(i)), false);
    }
    after_salvage();
}

void console_salvage(void (*then)(void))
{
    after_salvage = then;
    if (lock_depth == 0)
        salvage(true);
}

void console_lock(void)
{
    REAL(flockfile)(channels[0].stream);
    lock_depth++;
}

void console_unlock(void)
{
    if (--lock_depth == 0 && UNLIKELY(after_salvage))
        salvage(false);
    REAL(funlockfile)(channels[0].stream);
}

bool console_write(int descriptor, const char *bytes, size_t length)
{
    int route = console_routes[descriptor];

    if (!route || in_forked_child)
        return write_elsewhere(descriptor, bytes, length);

    console_lock();
    struct channel *channel = channel_of(route);
    route_in_use = route;
    erase_passing_line();
    while (length > 0) {
        const char *newline = memchr(bytes, '\n', length);
        size_t piece = newline ? (size_t)(newline - bytes) + 1 : length;

        put_piece(channel, job_has_ended ? NULL : process_resident(), bytes, piece);
        bytes += piece;
        length -= piece;
    }
    if (descriptor == STDERR_FILENO || channel != channels || channel->is_mid_line || is_unbuffered)
        REAL(fflush_unlocked)(channel->stream);
    bool has_failed = ferror_unlocked(channel->stream);
    clearerr_unlocked(channel->stream);
    console_unlock();
    return !has_failed;
}

bool console_flush(void)
{
    console_lock();

    bool is_flushed = REAL(fflush)(channels[0].stream) == 0;
    console_unlock();
    return is_flushed;
}

void console_stop_buffering(void)
{
    is_unbuffered = true;
}

void console_move(int descriptor, int copy)
{
    channels[descriptor - STDOUT_FILENO].stream->_fileno = copy;
    if (descriptor == message_descriptor)
        message_descriptor = copy;
}

void console_end_process(struct process *self)
{
    console_collect();
    for (struct channel *channel = channels; channel < channels + CHANNELS; channel++) {
        if (channel->holder != self && !held_line(channel, self))
            continue;
        console_lock();
        queue_held_line(channel, self);
        if (channel->holder == self || !channel->holder)
            release(channel);
        REAL(fflush_unlocked)(channel->stream);
        console_unlock();
    }
}

/* Before a message of ours, which may be the job's last word, nothing is kept waiting. */
static void make_way(void)
{
    REAL(fflush)(console_output);
    if (in_forked_child)
        return;
    console_lock();
    for (struct channel *channel = channels; channel < channels + CHANNELS; channel++) {
        for (size_t i = 0; held_count > 0 && i < process_count(); i++)
            queue_held_line(channel, process_at(i));
        if (channel->queue.length > 0)
            release(channel);
        if (channel->is_mid_line && channel == channel_of(STDERR_FILENO)) {
            release(channel);
            end_line(channel);
        }
        REAL(fflush_unlocked)(channel->stream);
    }
    console_unlock();
}

void console_end_job(void)
{
    console_collect();
    job_has_ended = true;
}

static ssize_t write_stream(void *descriptor, const char *bytes, size_t length)
{
    return console_write((int)(intptr_t)descriptor, bytes, length) ? (ssize_t)length : 0;
}

static int seek_stream(void *descriptor, off64_t *offset, int whence)
{
    console_flush();
    *offset = lseek((int)(intptr_t)descriptor, *offset, whence);
    return *offset < 0 ? -1 : 0;
}

static FILE *open_stream(int descriptor, int buffering)
{
    FILE *stream = fopencookie((void *)(intptr_t)descriptor, "w",
                               (cookie_io_functions_t){.write = write_stream, .seek = seek_stream});

    if (!stream)
        die("cannot make the standard streams: %s", strerror(errno));
    stream->_fileno = descriptor; /* for fileno() */
    REAL(setvbuf)(stream, NULL, buffering, 0);
    return stream;
}

void console_open(void)
{
    channels[0].stream = stdout;
    channels[1].stream = stderr;
    stdout = console_output = open_stream(STDOUT_FILENO, _IOLBF);
    stderr = console_errors = open_stream(STDERR_FILENO, _IONBF);
    message_make_way = make_way;
}

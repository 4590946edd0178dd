/* On the socket, each word has a letter before it and a zero after it. Streams come first. */
#include "process/programs/description.h"

#include "base/elf/made_library.h"
#include "base/memory.h"
#include "base/message.h"
#include "base/text.h"
#include "process/image/image.h"
#include "process/image/real.h"
#include "settings/settings.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum letter {
    STREAM = 'D',
    PID = 'P',
    EXECUTABLE = 'X',
    FOLDER = 'F',
    SEARCHED = 'S',
    ARGUMENT = 'A',
    VARIABLE = 'V',
    LIBRARY = 'L',
    UNNAMED = 'U',
    END = '.',
};

enum {
    STREAMS = 3
};

/* For one descriptor, beside a letter. */
union envelope {
    struct cmsghdr header;
    char bytes[CMSG_SPACE(sizeof(int))];
};

static _Noreturn void fail_to_send(void)
{
    die("cannot join the job that started this program: %s. A script must start one MPI program, "
        "and leave its descriptors open",
        strerror(errno));
}

static void send_word(int socket, enum letter letter, const char *word)
{
    char *text = format_text("%c%s", letter, word);
    size_t size = strlen(text) + 1;

    if (send(socket, text, size, MSG_NOSIGNAL) != (ssize_t)size)
        fail_to_send();
    free(text);
}

static struct msghdr message_of(struct iovec *letter, union envelope *envelope)
{
    return (struct msghdr){.msg_iov = letter,
                           .msg_iovlen = 1,
                           .msg_control = envelope,
                           .msg_controllen = sizeof *envelope};
}

/* One that is closed goes as the letter alone. */
static void send_stream(int socket, int stream)
{
    union envelope envelope = {.header = {.cmsg_len = CMSG_LEN(sizeof stream),
                                          .cmsg_level = SOL_SOCKET,
                                          .cmsg_type = SCM_RIGHTS}};
    struct iovec letter = {&(char){STREAM}, 1};
    struct msghdr message = message_of(&letter, &envelope);

    memcpy(CMSG_DATA(&envelope.header), &stream, sizeof stream);
    if (REAL(fcntl)(stream, F_GETFD) < 0)
        message.msg_controllen = 0;
    if (sendmsg(socket, &message, MSG_NOSIGNAL) != 1)
        fail_to_send();
}

static int receive_stream(int socket)
{
    union envelope envelope;
    struct iovec letter = {&(char){0}, 1};
    struct msghdr message = message_of(&letter, &envelope);
    int stream = -1;

    if (TEMP_FAILURE_RETRY(recvmsg(socket, &message, MSG_CMSG_CLOEXEC)) != 1)
        return -1;
    if (message.msg_flags & MSG_CTRUNC)
        die("too many files are open to start one more program: raise 'ulimit -n'");
    if (CMSG_FIRSTHDR(&message))
        memcpy(&stream, CMSG_DATA(&envelope.header), sizeof stream);
    return stream;
}

/* The other names that the loader expands mean the same in any program. */
static void send_folders(int socket, const char *folders, const char *executable)
{
    int origin_length = (int)(strrchr(executable, '/') - executable);
    char *copy = duplicate_text(folders ? folders : "");

    for (char *rest = copy; rest;) {
        const char *folder = strsep(&rest, ":");
        const char *tail = text_after(folder, text_after(folder, "${") ? "${ORIGIN}" : "$ORIGIN");
        char *path =
            format_text("%.*s%s", tail ? origin_length : 0, executable, tail ? tail : folder);

        if (*path)
            send_word(socket, SEARCHED, path);
        free(path);
    }
    free(copy);
}

static void send_libraries(int socket, const char *executable, char **environment)
{
    const struct objects *objects = &image_first()->objects;
    const struct object *program = objects_program(objects);

    send_folders(socket, object_tag_text(program, DT_RPATH), executable);
    send_folders(socket, text_first_after(environment, "LD_LIBRARY_PATH="), executable);
    send_folders(socket, object_tag_text(program, DT_RUNPATH), executable);
    for (size_t i = 1; i < objects->all.count; i++) {
        const struct object *library = objects->all.items[i];

        if (text_after(library->name, "linux-vdso") || made_library_is(&library->elf))
            continue;
        send_word(socket, LIBRARY, library->elf.dlpi_name);
        if (!object_tag_text(library, DT_SONAME))
            send_word(socket, UNNAMED, library->elf.dlpi_name);
    }
}

static void send_description(int socket, char **argv, char **environment)
{
    char *executable = realpath("/proc/self/exe", NULL);
    char *folder = getcwd(NULL, 0);

    if (!executable || !folder)
        die("cannot tell the file or the folder of %s: %s", argv[0], strerror(errno));
    for (int stream = 0; stream < STREAMS; stream++)
        send_stream(socket, stream);
    send_word(socket, PID, format_text("%d", REAL(getpid)()));
    send_word(socket, EXECUTABLE, executable);
    send_word(socket, FOLDER, folder);
    for (char **word = argv; *word; word++)
        send_word(socket, ARGUMENT, *word);
    for (char **word = environment; *word; word++)
        if (!text_after(*word, DESCRIPTION_VARIABLE "="))
            send_word(socket, VARIABLE, *word);
    send_libraries(socket, executable, environment);
    send_word(socket, END, "");
    shutdown(socket, SHUT_WR);
    /* What reads from them is to see their end when the ranks close theirs. */
    for (int stream = 0; stream < STREAMS; stream++)
        REAL(close)(stream);
}

void description_give_if_asked(char **argv, char **environment)
{
    const char *value = text_first_after(environment, DESCRIPTION_VARIABLE "=");
    unsigned char status = EXIT_FAILURE;

    if (!value)
        return;
    int socket = (int)strtol(value, NULL, 10);
    /* That takes out what smpirun has put in for us. */
    settings_import(environment);
    send_description(socket, argv, environment);
    while (recv(socket, &status, sizeof status, 0) < 0 && errno == EINTR)
        continue;
    REAL(_exit)(status);
}

static void add_word(struct words *words, const char *word)
{
    words->items = make_room(words->items, words->count + 1, &words->capacity, sizeof(char *));
    words->items[words->count++] = duplicate_text(word);
    words->items[words->count] = NULL;
}

static void replace(char **field, char *text)
{
    free(*field);
    *field = text;
}

static void take_word(struct description *description, enum letter letter, const char *word)
{
    const char *searched = description->search_path;

    switch (letter) {
    case PID:
        description->pid = (pid_t)strtol(word, NULL, 10);
        break;
    case EXECUTABLE:
        replace(&description->executable, duplicate_text(word));
        break;
    case FOLDER:
        replace(&description->folder, duplicate_text(word));
        break;
    case SEARCHED:
        replace(&description->search_path,
                format_text("%s%s%s", searched, *searched ? ":" : "", word));
        break;
    case ARGUMENT:
        add_word(&description->arguments, word);
        break;
    case VARIABLE:
        add_word(&description->environment, word);
        break;
    case LIBRARY:
        add_word(&description->libraries, word);
        break;
    case UNNAMED:
        add_word(&description->unnamed, word);
        break;
    case STREAM:
    case END:
        break;
    }
}

bool description_receive(int socket, struct description *description)
{
    char *bytes = NULL;
    size_t count = 0;
    size_t capacity = 0;
    int *streams = allocate(STREAMS, sizeof *streams);

    for (int i = 0; i < STREAMS; i++)
        streams[i] = receive_stream(socket);
    for (ssize_t got = 1; got > 0 || (got < 0 && errno == EINTR);) {
        bytes = make_room(bytes, count, &capacity, 1);
        got = recv(socket, bytes + count, capacity - count, 0);
        count += got > 0 ? (size_t)got : 0;
    }

    bool is_whole = count >= 2 && bytes[count - 2] == END && bytes[count - 1] == '\0';
    *description = (struct description){.search_path = duplicate_text(""), .streams = streams};
    for (size_t at = 0; is_whole && at < count; at += strlen(bytes + at) + 1)
        if (bytes[at])
            take_word(description, (enum letter)bytes[at], bytes + at + 1);
    free(bytes);
    return description->executable && description->folder && description->arguments.count > 0;
}

static void free_words(struct words *words)
{
    for (size_t i = 0; i < words->count; i++)
        free(words->items[i]);
    free(words->items);
}

void description_free(struct description *description)
{
    for (int i = 0; description->streams && i < STREAMS; i++)
        REAL(close)(description->streams[i]);
    free(description->streams);
    free(description->executable);
    free(description->folder);
    free(description->search_path);
    free_words(&description->arguments);
    free_words(&description->environment);
    free_words(&description->libraries);
    free_words(&description->unnamed);
}

#include "process/programs/probe.h"

#include "base/file_id.h"
#include "base/memory.h"
#include "base/message.h"
#include "base/system/own_folder.h"
#include "base/text.h"
#include "process/image/real.h"
#include "process/programs/streams.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* Above the descriptors that scripts take for themselves. */
#define SOCKET_IN_PROBE 213
#define QUOTED(number) #number
#define AS_TEXT(number) QUOTED(number)

enum {
    SIGNALLED_STATUS = 128,
    LONGEST_REASON = 1024,
    FIRST_FREE_DESCRIPTOR = 3,
};

struct probe {
    struct probe *next;
    pid_t pid;
    int socket;
    int errors; /* a file that takes its standard error */
    off_t errors_shown;
};

/* Those that are scripts, and wait for their program's end. */
static struct probe *waiting;

/* Free the array alone. */
static char **join_lists(char *const *first, char *const *second)
{
    size_t counts[2] = {0, 0};

    while (first[counts[0]])
        counts[0]++;
    while (second && second[counts[1]])
        counts[1]++;

    char **both = allocate_zeroed(counts[0] + counts[1] + 1, sizeof *both);
    for (size_t i = 0; i < counts[0] + counts[1]; i++)
        both[i] = i < counts[0] ? first[i] : second[i - counts[0]];
    return both;
}

static void plan_files(posix_spawn_file_actions_t *actions, const struct probe *probe, int socket,
                       const char *folder)
{
    int output = program_stream_of_launcher(STDOUT_FILENO);

    posix_spawn_file_actions_init(actions);
    if (output >= 0)
        posix_spawn_file_actions_adddup2(actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_addchdir_np(actions, folder);
    posix_spawn_file_actions_adddup2(actions, probe->errors, STDERR_FILENO);
    posix_spawn_file_actions_adddup2(actions, socket, STDIN_FILENO);
    posix_spawn_file_actions_addclosefrom_np(actions, FIRST_FREE_DESCRIPTOR);
    posix_spawn_file_actions_adddup2(actions, STDIN_FILENO, SOCKET_IN_PROBE);
    posix_spawn_file_actions_addopen(actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
}

/* Returns 0 or an errno value. */
static int start(struct probe *probe, char *const *argv, const char *folder,
                 char *const *environment)
{
    int ends[2];

    probe->errors = memfd_create("errors", MFD_CLOEXEC);
    if (probe->errors < 0 || REAL(socketpair)(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return errno;
    probe->socket = ends[0];

    char *smpirun = path_from_own_folder(BINDIR_FROM_LIBDIR "/smpirun");
    char **words = join_lists((char *[]){smpirun, "--", NULL}, argv);
    char **variables = join_lists(
        (char *[]){DESCRIPTION_VARIABLE "=" AS_TEXT(SOCKET_IN_PROBE), NULL}, environment);
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;

    plan_files(&actions, probe, ends[1], folder);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    int error = REAL(posix_spawn)(&probe->pid, smpirun, &actions, &attributes, words, variables);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    REAL(close)(ends[1]);
    free(variables);
    free(words);
    free(smpirun);
    return error;
}

/* Returns its status, as a shell gives it. */
static int await_end(struct probe *probe)
{
    int status = 0;

    REAL(close)(probe->socket);
    while (REAL(waitpid)(probe->pid, &status, 0) < 0 && errno == EINTR)
        continue;
    return WIFSIGNALED(status) ? SIGNALLED_STATUS + WTERMSIG(status) : WEXITSTATUS(status);
}

static void pass_errors_on(struct probe *probe)
{
    char bytes[LONGEST_REASON];

    for (ssize_t got = 0;
         (got = pread(probe->errors, bytes, sizeof bytes, probe->errors_shown)) > 0;
         probe->errors_shown += got)
        if (REAL(write)(message_descriptor, bytes, (size_t)got) < 0)
            return;
}

/* The end of what it has said, on one line. */
static char *reason_of(const struct probe *probe, int status)
{
    char bytes[LONGEST_REASON + 1] = "";
    off_t size = lseek(probe->errors, 0, SEEK_END);
    off_t from = size > LONGEST_REASON ? size - LONGEST_REASON : 0;

    if (pread(probe->errors, bytes, LONGEST_REASON, from) <= 0)
        return format_text("it ended with status %d, and started no MPI program", status);

    char *text = text_trim(bytes);
    for (char *newline = text; (newline = strchr(newline, '\n'));)
        *newline = ' ';
    return duplicate_text(text_after(text, "orrery: error: ") ? text_after(text, "orrery: error: ")
                                                              : text);
}

/* Whether it is still what plan_files() made it. */
static bool is_as_given(const struct probe *probe, int standard, int file)
{
    int output = program_stream_of_launcher(STDOUT_FILENO);

    if (standard == STDIN_FILENO)
        return descriptor_is_null_device(file);
    if (standard == STDERR_FILENO)
        return descriptors_are_one_file(file, probe->errors);
    return descriptors_are_one_file(file, output >= 0 ? output : STDOUT_FILENO);
}

/* Leaves those that the ranks will not have by themselves. */
static void settle_streams(const struct probe *probe, int *streams)
{
    for (int standard = STDIN_FILENO; standard <= STDERR_FILENO; standard++) {
        int file = streams[standard];
        int launchers = program_stream_of_launcher(standard);

        if (file < 0)
            continue;
        if (is_as_given(probe, standard, file)) {
            REAL(close)(file);
            streams[standard] = launchers < 0 ? -1 : REAL(fcntl)(launchers, F_DUPFD_CLOEXEC, 0);
        } else {
            program_streams_note(file);
        }
    }
}

char *probe_describe(char *const *argv, const char *folder, char *const *environment,
                     struct description *description)
{
    struct probe probe = {.next = waiting, .socket = -1};
    int error = start(&probe, argv, folder, environment);
    char *reason = NULL;

    *description = (struct description){0};
    if (error) {
        REAL(close)(probe.socket);
        reason = format_text("cannot start smpirun in %s: %s", folder, strerror(error));
    } else if (!description_receive(probe.socket, description)) {
        reason = reason_of(&probe, await_end(&probe));
    } else if (description->pid == probe.pid) {
        settle_streams(&probe, description->streams);
        await_end(&probe);
        pass_errors_on(&probe);
    } else {
        settle_streams(&probe, description->streams);
        pass_errors_on(&probe);
        waiting = duplicate(&probe, 1, sizeof probe);
        return NULL;
    }
    REAL(close)(probe.errors);
    return reason;
}

int probes_release(int status)
{
    unsigned char byte = (unsigned char)status;
    int failure = 0;

    if (waiting)
        program_streams_close();
    for (struct probe *probe = waiting; probe; probe = probe->next) {
        send(probe->socket, &byte, sizeof byte, MSG_NOSIGNAL);

        int own_status = await_end(probe);
        pass_errors_on(probe);
        failure = failure ? failure : own_status;
    }
    return failure;
}

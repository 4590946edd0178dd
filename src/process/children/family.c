#include "process/children/family.h"

#include "base/map.h"
#include "process/image/real.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    TEXT_SIZE = 512,
    /* In a stat file, counting from the state: its own two times, then its dead children's. */
    FIRST_TIME_FIELD = 11,
    TIME_FIELDS = 4,
};

/* Empty if the thread has gone. */
static char *read_about(pid_t pid, pid_t thread, const char *name, char *text)
{
    snprintf(text, TEXT_SIZE, "/proc/%d/task/%d/%s", pid, thread, name);

    int file = REAL(open)(text, O_RDONLY | O_CLOEXEC);
    ssize_t length = file < 0 ? 0 : REAL(read)(file, text, TEXT_SIZE - 1);

    text[length > 0 ? length : 0] = '\0';
    if (file >= 0)
        REAL(close)(file);
    return text;
}

static void add_state(struct family *family, pid_t pid, pid_t thread)
{
    char text[TEXT_SIZE];
    char *field = strrchr(read_about(pid, thread, "stat", text), ')');

    if (!field || field[2] == 'R' || field[2] == 'D')
        family->is_at_work = true;
    for (int i = 0; field && i <= FIRST_TIME_FIELD; i++)
        field = strchr(field + 1, ' ');
    /* Every thread shows the times of its process's dead children. */
    for (int i = 0; field && i < (thread == pid ? TIME_FIELDS : TIME_FIELDS / 2); i++)
        family->cpu_seconds +=
            (double)strtoull(field, &field, 10) / (double)REAL(sysconf)(_SC_CLK_TCK);

    family->signature = hash_word(family->signature + (uint64_t)thread);
    for (const char *digit = read_about(pid, thread, "schedstat", text); *digit; digit++)
        family->signature = hash_word(family->signature + (uint64_t)*digit);
}

static void add_process(struct family *family, pid_t pid);

static void add_thread(struct family *family, pid_t pid, pid_t thread)
{
    char text[TEXT_SIZE];

    add_state(family, pid, thread);

    char *rest = read_about(pid, thread, "children", text);
    for (pid_t child = 0; (child = (pid_t)strtol(rest, &rest, 10)) > 0 && *rest;)
        add_process(family, child);
}

static void add_process(struct family *family, pid_t pid)
{
    _Alignas(struct dirent64) char entries[TEXT_SIZE];

    snprintf(entries, sizeof entries, "/proc/%d/task", pid);

    int folder = REAL(open)(entries, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0)
        return;
    for (ssize_t length = 0; (length = getdents64(folder, entries, sizeof entries)) > 0;) {
        for (ssize_t at = 0; at < length;) {
            const struct dirent64 *entry = (const struct dirent64 *)(entries + at);
            pid_t thread = (pid_t)strtol(entry->d_name, NULL, 10);

            if (thread > 0)
                add_thread(family, pid, thread);
            at += entry->d_reclen;
        }
    }
    REAL(close)(folder);
}

struct family family_of(pid_t pid)
{
    struct family family = {0};

    add_process(&family, pid);
    return family;
}

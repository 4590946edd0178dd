/* All goes straight to the kernel: the C library may be interrupted, or stood in for. */
#include "base/drafts.h"

#include "base/memory.h"
#include "base/message.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

struct draft {
    struct draft *next;
    char *path;
    char *folder; /* NULL unless the path is a prefix */
    long owner;
};

static struct draft *drafts;
static const char *regret;
static long regretter;

static void add(const char *path, char *folder)
{
    struct draft draft = {drafts, duplicate_text(path), folder, syscall(SYS_getpid)};
    struct draft *added = duplicate(&draft, 1, sizeof draft);

    __atomic_store_n(&drafts, added, __ATOMIC_RELEASE);
}

void drafts_add(const char *path)
{
    add(path, NULL);
}

void drafts_add_all(const char *prefix)
{
    add(prefix, format_text("%.*s", (int)(strrchr(prefix, '/') - prefix), prefix));
}

static void remove_folder(long parent, const char *name, const char *prefix);

// NOLINTNEXTLINE(misc-no-recursion): our drafts are two folders deep at most
static void remove_entry(long parent, const char *name)
{
    if (strcmp(name, ".") == 0 || strcmp(name, "..") == 0)
        return;
    if (syscall(SYS_unlinkat, parent, name, 0) != 0 && errno == EISDIR)
        remove_folder(parent, name, "");
}

// NOLINTNEXTLINE(misc-no-recursion)
static void remove_folder(long parent, const char *name, const char *prefix)
{
    long folder = syscall(SYS_openat, parent, name, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    struct dirent64 room[4];

    if (folder < 0)
        return;
    for (long length; (length = syscall(SYS_getdents64, folder, room, sizeof room)) > 0;) {
        for (long done = 0; done < length;) {
            const struct dirent64 *entry = (const void *)((const char *)room + done);
            if (strncmp(entry->d_name, prefix, strlen(prefix)) == 0)
                remove_entry(folder, entry->d_name);
            done += entry->d_reclen;
        }
    }
    syscall(SYS_close, folder);
    syscall(SYS_unlinkat, parent, name, AT_REMOVEDIR);
}

static void remove_draft(const struct draft *draft)
{
    int cause = errno;

    if (draft->folder)
        remove_folder(AT_FDCWD, draft->folder, draft->path + strlen(draft->folder) + 1);
    else
        remove_entry(AT_FDCWD, draft->path);
    errno = cause;
}

static void take_off(const char *path, bool removes)
{
    struct draft **place = &drafts;

    while (*place && strcmp((*place)->path, path) != 0)
        place = &(*place)->next;

    struct draft *draft = *place;
    if (!draft)
        return;
    if (removes)
        remove_draft(draft);
    __atomic_store_n(place, draft->next, __ATOMIC_RELEASE);
    free(draft->folder);
    free(draft->path);
    free(draft);
}

void drafts_keep(const char *path)
{
    take_off(path, false);
}

void drafts_discard(const char *path)
{
    take_off(path, true);
}

void drafts_set_regret(const char *line)
{
    regretter = syscall(SYS_getpid);
    regret = line;
}

void drafts_remove(void)
{
    if (regret && regretter == syscall(SYS_getpid)) {
        syscall(SYS_write, message_descriptor, regret, strlen(regret));
        regret = NULL;
    }
    for (const struct draft *draft = drafts; draft; draft = draft->next)
        if (draft->owner == syscall(SYS_getpid))
            remove_draft(draft);
}

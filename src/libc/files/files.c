/* Files, through which ranks can see each other's doings. */
#include "libc/stand_in.h"

#include "libc/files/descriptors.h"
#include "libc/identity.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

int __open_2(const char *path, int flags);
int __open64_2(const char *path, int flags);
int __openat_2(int folder, const char *path, int flags);
int __openat64_2(int folder, const char *path, int flags);

static int open_in(int folder, const char *path, int flags, va_list arguments)
{
    bool has_mode = (flags & O_CREAT) || (flags & O_TMPFILE) == O_TMPFILE;
    mode_t mode = has_mode ? va_arg(arguments, mode_t) : 0;

    take_turn();
    return descriptors_renumber(REAL(openat)(folder, identity_real_path(path), flags, mode));
}

#define OPENER(name, parameters, folder)                                                           \
    EXPORTED int name parameters                                                                   \
    {                                                                                              \
        va_list arguments;                                                                         \
        va_start(arguments, flags);                                                                \
        int file = open_in(folder, path, flags, arguments);                                        \
        va_end(arguments);                                                                         \
        return file;                                                                               \
    }

OPENER(open, (const char *path, int flags, ...), AT_FDCWD)
OPENER(open64, (const char *path, int flags, ...), AT_FDCWD)
OPENER(openat, (int folder, const char *path, int flags, ...), folder)
OPENER(openat64, (int folder, const char *path, int flags, ...), folder)

/* Defines one that opens a file as the real one does. */
#define PLAIN_OPENER(name, parameters, arguments)                                                  \
    EXPORTED int name parameters                                                                   \
    {                                                                                              \
        take_turn();                                                                               \
        path = identity_real_path(path);                                                           \
        return descriptors_renumber(REAL(name)                                                     \
                                        arguments); /* NOLINT(bugprone-macro-parentheses) */       \
    }

PLAIN_OPENER(__open_2, (const char *path, int flags), (path, flags))
PLAIN_OPENER(__open64_2, (const char *path, int flags), (path, flags))
PLAIN_OPENER(__openat_2, (int folder, const char *path, int flags), (folder, path, flags))
PLAIN_OPENER(__openat64_2, (int folder, const char *path, int flags), (folder, path, flags))
PLAIN_OPENER(creat, (const char *path, mode_t mode), (path, mode))
PLAIN_OPENER(creat64, (const char *path, mode_t mode), (path, mode))

static FILE *open_stream(const char *path, const char *mode)
{
    take_turn();

    FILE *stream = REAL(fopen)(identity_real_path(path), mode);
    if (stream)
        descriptors_claim(fileno(stream));
    return stream;
}

EXPORTED FILE *fopen(const char *path, const char *mode)
{
    return open_stream(path, mode);
}

EXPORTED FILE *fopen64(const char *path, const char *mode)
{
    return open_stream(path, mode);
}

IN_TURN(DIR *, opendir, (const char *path), (identity_real_path(path)))
IN_TURN(int, access, (const char *path, int mode), (path, mode))
IN_TURN(int, mkdir, (const char *path, mode_t mode), (path, mode))
IN_TURN(int, rmdir, (const char *path), (path))
IN_TURN(int, remove, (const char *path), (path))
IN_TURN(int, unlink, (const char *path), (path))
IN_TURN(int, rename, (const char *from, const char *to), (from, to))
IN_TURN(int, stat, (const char *path, struct stat *status), (path, status))
IN_TURN(int, stat64, (const char *path, struct stat64 *status), (path, status))
IN_TURN(int, lstat, (const char *path, struct stat *status), (path, status))
IN_TURN(int, lstat64, (const char *path, struct stat64 *status), (path, status))
IN_TURN(int, faccessat, (int folder, const char *path, int mode, int flags),
        (folder, path, mode, flags))
IN_TURN(int, mkdirat, (int folder, const char *path, mode_t mode), (folder, path, mode))
IN_TURN(int, unlinkat, (int folder, const char *path, int flags), (folder, path, flags))
IN_TURN(int, renameat, (int old_folder, const char *from, int new_folder, const char *to),
        (old_folder, from, new_folder, to))
IN_TURN(int, link, (const char *from, const char *to), (from, to))
IN_TURN(int, symlink, (const char *from, const char *to), (from, to))

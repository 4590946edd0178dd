#include "observe/traces/archive.h"

#include "base/compiler.h"
#include "base/memory.h"
#include "base/message.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* In the order in which they appear. */
static const char *const suffixes[] = {"", ".def", ".otf2"};

static char *path_of(const struct archive *archive, const char *place, const char *suffix)
{
    return format_text("%s/%s%s", place, archive->name, suffix);
}

static bool is_of_a_rank(const char *name)
{
    const char *suffix = name + strspn(name, "0123456789");

    return suffix > name && (strcmp(suffix, ".evt") == 0 || strcmp(suffix, ".def") == 0);
}

/* Whether the folder holds nothing else. */
static bool visit_ranks_files(const char *path, bool removes)
{
    DIR *folder = opendir(path);
    bool has_others = !folder && errno != ENOENT;

    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        if (!is_of_a_rank(entry->d_name))
            has_others |= strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
        else if (removes)
            unlinkat(dirfd(folder), entry->d_name, 0);
    }
    if (folder)
        closedir(folder);
    return !has_others;
}

void archive_prepare(struct archive *archive, const struct output *anchor)
{
    const char *last = strrchr(anchor->name, '/');

    archive->folder = format_text("%.*s", (int)(last - anchor->name), anchor->name);
    archive->name = format_text("%.*s", (int)(strlen(last + 1) - strlen(".otf2")), last + 1);

    char *ranks = path_of(archive, archive->folder, "");
    char *definitions = path_of(archive, archive->folder, ".def");
    if (!*archive->name || !visit_ranks_files(ranks, false))
        die("cannot write %s: the archive needs a folder %s of its own", anchor->name, ranks);
    if (access(definitions, F_OK) == 0 && access(anchor->name, F_OK) != 0)
        die("cannot write %s: the archive would replace %s", anchor->name, definitions);
    free(ranks);
    free(definitions);
}

static bool fail(const struct archive *archive)
{
    complain("cannot write %s/%s.otf2: %s", archive->folder, archive->name, strerror(errno));
    return false;
}

bool archive_open_draft(struct archive *archive)
{
    archive->draft = format_text("%s/.orrery-XXXXXX", archive->folder);
    return mkdtemp(archive->draft) || fail(archive);
}

static void remove_from(const struct archive *archive, const char *place)
{
    for (size_t i = LENGTH_OF(suffixes); i > 0; i--) {
        char *path = path_of(archive, place, suffixes[i - 1]);
        if (!*suffixes[i - 1])
            visit_ranks_files(path, true);
        remove(path);
        free(path);
    }
}

bool archive_finish(struct archive *archive, bool is_good)
{
    if (is_good)
        remove_from(archive, archive->folder);
    for (size_t i = 0; is_good && i < LENGTH_OF(suffixes); i++) {
        char *from = path_of(archive, archive->draft, suffixes[i]);
        char *to = path_of(archive, archive->folder, suffixes[i]);
        is_good = rename(from, to) == 0 || fail(archive);
        free(from);
        free(to);
    }
    remove_from(archive, archive->draft);
    rmdir(archive->draft);
    return is_good;
}

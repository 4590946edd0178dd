#include "observe/traces/archive.h"

#include "base/claims.h"
#include "base/compiler.h"
#include "base/drafts.h"
#include "base/memory.h"
#include "base/message.h"
#include "base/signal_mask.h"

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

/* Whether the folder holds nothing else. `visit` may be NULL. */
static bool visit_ranks_files(const char *path, void (*visit)(const char *path))
{
    DIR *folder = opendir(path);
    bool has_others = !folder && errno != ENOENT;

    for (const struct dirent *entry; folder && (entry = readdir(folder));) {
        if (!is_of_a_rank(entry->d_name)) {
            has_others |= strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
        } else if (visit) {
            char *file = format_text("%s/%s", path, entry->d_name);
            visit(file);
            free(file);
        }
    }
    if (folder)
        closedir(folder);
    return !has_others;
}

static void claim(const char *path)
{
    claim_output(path, "the trace");
}

static void remove_file(const char *path)
{
    unlink(path);
}

void archive_prepare(struct archive *archive, const struct output *anchor)
{
    const char *last = strrchr(anchor->name, '/');

    archive->folder = format_text("%.*s", (int)(last - anchor->name), anchor->name);
    archive->name = format_text("%.*s", (int)(strlen(last + 1) - strlen(".otf2")), last + 1);

    char *ranks = path_of(archive, archive->folder, "");
    char *definitions = path_of(archive, archive->folder, ".def");
    claim(ranks);
    claim(definitions);
    if (!*archive->name || !visit_ranks_files(ranks, claim))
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

    sigset_t mask = signal_mask_block_all();
    bool is_made = mkdtemp(archive->draft) || fail(archive);
    if (is_made)
        drafts_add(archive->draft);
    signal_mask_restore(&mask);
    return is_made;
}

/* The older one stays whole if the job has put a file of its own in that one's folder. */
static bool remove_older(const struct archive *archive)
{
    char *ranks = path_of(archive, archive->folder, "");
    bool is_ours = visit_ranks_files(ranks, NULL);

    if (is_ours)
        visit_ranks_files(ranks, remove_file);
    else
        complain("cannot write %s.otf2: the archive needs a folder %s of its own", ranks, ranks);
    for (size_t i = 0; is_ours && i < LENGTH_OF(suffixes); i++) {
        char *path = path_of(archive, archive->folder, suffixes[i]);
        remove(path);
        free(path);
    }
    free(ranks);
    return is_ours;
}

bool archive_finish(struct archive *archive, bool is_good)
{
    sigset_t mask = signal_mask_block_all();

    is_good = is_good && remove_older(archive);
    for (size_t i = 0; is_good && i < LENGTH_OF(suffixes); i++) {
        char *from = path_of(archive, archive->draft, suffixes[i]);
        char *to = path_of(archive, archive->folder, suffixes[i]);
        is_good = rename(from, to) == 0 || fail(archive);
        free(from);
        free(to);
    }
    drafts_discard(archive->draft);
    signal_mask_restore(&mask);
    return is_good;
}

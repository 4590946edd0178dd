#include "commands/smpirun/room.h"

#include "base/elf/made_library.h"
#include "base/memory.h"
#include "base/message.h"
#include "base/system/search.h"
#include "base/text.h"
#include "settings/programs.h"
#include "settings/settings.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#define VARIABLE "ORRERY_ROOM"

enum {
    /* Each thread's stack loses as much. */
    ROOM_FOR_SPAWNING = 64 << 10,
};

static size_t room_wanted_by(const struct executable *executable)
{
    return MAX(executable->thread_local_size, executable->spawns ? ROOM_FOR_SPAWNING : 0);
}

/* The job reports whatever is wrong with any other. */
static bool is_executable(const char *path)
{
    char start[SELFMAG] = "";
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    bool is_so = read(file, start, SELFMAG) == SELFMAG && memcmp(start, ELFMAG, SELFMAG) == 0;

    close(file);
    return is_so;
}

static size_t room_of_later(const struct later_program *program)
{
    const char *name = program->argv[0];
    char *path = *name == '/' ? duplicate_text(name) : format_text("%s/%s", program->folder, name);

    if (!is_executable(path)) {
        free(path);
        path = strchr(name, '/') ? NULL : search_folders(getenv("PATH"), name, is_executable);
    }

    struct executable executable = path ? executable_read(path) : (struct executable){0};
    free(executable.needed.words);
    free(path);
    return room_wanted_by(&executable);
}

void room_plan(void)
{
    static struct later_programs later;
    size_t size = settings.thread_local_room;

    later = programs_peek();
    for (size_t i = 0; i < later.count; i++) {
        size_t own = room_of_later(&later.items[i]);
        size = MAX(size, own);
    }
    if (size == 0)
        return;

    char *text = format_text("%zu", size);
    setenv(VARIABLE, text, true);
    free(text);
}

static void prepend(const char *variable, const char *entry)
{
    const char *rest = getenv(variable);
    char *all = format_text("%s:%s", entry, rest ? rest : "");

    setenv(variable, all, true);
    free(all);
}

static bool has_sanitizer(const struct executable *executable)
{
    for (size_t i = 0; i < executable->needed.count; i++)
        if (text_after(executable->needed.words[i], "libasan.") ||
            text_after(executable->needed.words[i], "libclang_rt.asan"))
            return true;
    return false;
}

void room_preload(const struct executable *first, bool has_preloads)
{
    const char *planned = getenv(VARIABLE);
    size_t size = planned ? strtoul(planned, NULL, 10) : 0;

    size = MAX(size, first->spawns ? ROOM_FOR_SPAWNING : 0);
    if (size == 0)
        return;
    unsetenv(VARIABLE);

    int file = made_library_finish(&(struct made_library){.thread_local_size = size});
    if (file < 0 || fcntl(file, F_SETFD, 0) != 0)
        die("cannot make room for the thread-local variables of programs: %s", strerror(errno));

    char *name = made_library_name(file);
    if (!has_preloads)
        settings_export_preload("");
    prepend("LD_PRELOAD", name);
    free(name);
    if (has_sanitizer(first))
        prepend("ASAN_OPTIONS", "verify_asan_link_order=0");
}

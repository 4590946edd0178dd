/* The record is a mark, the folder, the command's words and an empty word. Each ends with a NUL. */
#include "commands/common/link_record.h"

#include "base/memory.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    RECORD_VERSION = 1
};

/* Made when needed, so that this very program does not seem to hold a record. */
static char *record_mark(void)
{
    return format_text("orrery link record %d:", RECORD_VERSION);
}

static void write_word(FILE *assembly, const char *word)
{
    for (; *word; word++)
        fprintf(assembly, ".byte %d\n", (unsigned char)*word);
    fputs(".byte 0\n", assembly);
}

void link_record_write(FILE *assembly, const struct link_record *record)
{
    char *mark = record_mark();

    fputs(".section .orrery.link,\"\",%progbits\n", assembly);
    write_word(assembly, mark);
    write_word(assembly, record->folder);
    for (size_t i = 0; i < record->command.count; i++) {
        if (record->command.words[i][0])
            write_word(assembly, record->command.words[i]);
    }
    write_word(assembly, "");
    free(mark);
}

static const char *map_program(const char *path, size_t *length)
{
    struct stat status;

    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || !(status.st_mode & S_IXUSR))
        return NULL;
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return NULL;
    *length = status.st_size;
    const char *bytes = mmap(NULL, *length, PROT_READ, MAP_PRIVATE, file, 0);
    close(file);
    return bytes == MAP_FAILED ? NULL : bytes;
}

static const char *word_after(const char *word)
{
    return word + strlen(word) + 1;
}

bool link_record_read(const char *path, struct link_record *record)
{
    static const char end_mark[2] = {0};
    size_t length;
    const char *bytes = map_program(path, &length);

    *record = (struct link_record){0};
    if (!bytes)
        return false;

    char *mark = record_mark();
    const char *start = memmem(bytes, length, mark, strlen(mark) + 1);
    free(mark);
    if (!start || !memmem(start, length - (start - bytes), end_mark, sizeof end_mark))
        return false;
    record->folder = word_after(start);
    if (!*record->folder)
        return false;
    for (const char *word = word_after(record->folder); *word; word = word_after(word))
        command_add(&record->command, word);
    return record->command.count > 0;
}

bool link_record_is_in(const char *path)
{
    struct link_record record;
    bool is_found = link_record_read(path, &record);

    free(record.command.words);
    return is_found;
}

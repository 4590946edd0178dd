/* The record is a mark, the folder, the command's words and an empty word. Each ends with a NUL. */
#include "commands/common/link_record.h"

#include "base/memory.h"

#include <fcntl.h>
#include <gelf.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define SECTION ".orrery.link"
#define MARK "orrery link record 1:"

static void write_word(FILE *assembly, const char *word)
{
    for (; *word; word++)
        fprintf(assembly, ".byte %d\n", (unsigned char)*word);
    fputs(".byte 0\n", assembly);
}

void link_record_write(FILE *assembly, const struct link_record *record)
{
    fputs(".section " SECTION ",\"\",%progbits\n", assembly);
    write_word(assembly, MARK);
    write_word(assembly, record->folder);
    for (size_t i = 0; i < record->command.count; i++) {
        if (record->command.words[i][0])
            write_word(assembly, record->command.words[i]);
    }
    write_word(assembly, "");
}

static const Elf_Data *find_section(Elf *elf)
{
    size_t names = 0;
    GElf_Shdr header;

    if (elf_getshdrstrndx(elf, &names) != 0)
        return NULL;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        const char *name =
            gelf_getshdr(section, &header) ? elf_strptr(elf, names, header.sh_name) : NULL;
        if (name && strcmp(name, SECTION) == 0)
            return elf_getdata(section, NULL);
    }
    return NULL;
}

static bool is_record(const Elf_Data *data)
{
    static const char end_mark[2] = {0};

    return data && data->d_buf && memmem(data->d_buf, data->d_size, end_mark, sizeof end_mark) &&
           strcmp(data->d_buf, MARK) == 0;
}

/* To free. NULL unless the file is a program that has one. */
static char *copy_record(const char *path)
{
    struct stat status;

    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || !(status.st_mode & S_IXUSR))
        return NULL;
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return NULL;

    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(file, ELF_C_READ, NULL);
    const Elf_Data *data = elf ? find_section(elf) : NULL;
    char *bytes = is_record(data) ? duplicate(data->d_buf, data->d_size, 1) : NULL;
    elf_end(elf);
    close(file);
    return bytes;
}

static const char *word_after(const char *word)
{
    return word + strlen(word) + 1;
}

bool link_record_read(const char *path, struct link_record *record)
{
    *record = (struct link_record){.bytes = copy_record(path)};
    if (!record->bytes)
        return false;
    record->folder = word_after(record->bytes);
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
    free(record.bytes);
    return is_found;
}

#include "platform/xml/file.h"

#include "base/memory.h"
#include "platform/xml/parse.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void check_size(const char *path, size_t bytes)
{
    if (bytes > (size_t)LARGEST_XML_MIB << 20)
        die_at(path, 1, "the file is larger than the limit of %d MiB", LARGEST_XML_MIB);
}

char *xml_file_bytes(const char *path, size_t *length)
{
    struct stat status;
    int file = open(path, O_RDONLY | O_CLOEXEC);

    if (file < 0 || fstat(file, &status) != 0)
        die("cannot read the platform %s: %s", path, strerror(errno));
    check_size(path, (size_t)status.st_size);

    size_t capacity = (size_t)status.st_size + 1;
    char *bytes = allocate(capacity, 1);
    ssize_t got = 0;

    /* A pipe has no size to go by. */
    for (*length = 0; (got = read(file, bytes + *length, capacity - *length)) > 0;) {
        *length += (size_t)got;
        check_size(path, *length);
        bytes = make_room(bytes, *length, &capacity, 1);
    }
    if (got < 0)
        die("cannot read the platform %s: %s", path, strerror(errno));
    close(file);
    return bytes;
}

size_t xml_names_size(const struct element *element)
{
    const char *name = strchr(element->name, '\0') + 1;

    while (*name)
        name = strchr(strchr(name, '\0') + 1, '\0') + 1;
    return (size_t)(name + 1 - element->name);
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as our own platforms
static struct element *copy_tree(const struct element *model, const char *path,
                                 struct element *parent)
{
    if (!model)
        return NULL;

    struct element *copy = allocate(1, sizeof *copy + xml_names_size(model));
    *copy = (struct element){.file = path, .line = model->line, .parent = parent};
    memcpy(copy->name, model->name, xml_names_size(model));
    copy->first_child = copy_tree(model->first_child, path, copy);
    copy->next = copy_tree(model->next, path, parent);
    return copy;
}

static const struct element *find_parsed(const char *bytes, size_t length)
{
    for (const struct parsed_file *file = parsed_files; file->bytes; file++)
        if (strlen(file->bytes) == length && memcmp(file->bytes, bytes, length) == 0)
            return file->root;
    return NULL;
}

struct element *xml_read(const char *path)
{
    size_t length = 0;
    char *bytes = xml_file_bytes(path, &length);

    if (length == 0)
        die_at(path, 1, "the file is empty");
    if (length >= 4 && memcmp(bytes, "\177ELF", 4) == 0)
        die_at(path, 1, "a compiled platform is not supported: give an XML file");

    const struct element *parsed = find_parsed(bytes, length);
    struct element *root = parsed ? copy_tree(parsed, path, NULL) : xml_parse(path, bytes, length);
    free(bytes);
    return root;
}

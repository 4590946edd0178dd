#include "commands/smpirun/executable.h"

#include "base/message.h"

#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

struct image {
    const char *path;
    const char *bytes;
    size_t size;
    Elf64_Ehdr header;
};

static _Noreturn void refuse(const struct image *image)
{
    die("%s is neither a 64-bit executable nor a script that starts with #!", image->path);
}

static void read_at(const struct image *image, size_t offset, void *item, size_t size)
{
    if (offset > image->size || size > image->size - offset)
        refuse(image);
    memcpy(item, image->bytes + offset, size);
}

static const char *text_at(const struct image *image, size_t offset)
{
    if (offset >= image->size || !memchr(image->bytes + offset, '\0', image->size - offset))
        refuse(image);
    return image->bytes + offset;
}

static Elf64_Phdr segment_at(const struct image *image, size_t index)
{
    Elf64_Phdr segment;

    read_at(image, image->header.e_phoff + index * sizeof segment, &segment, sizeof segment);
    return segment;
}

static size_t offset_of(const struct image *image, Elf64_Addr address)
{
    for (size_t i = 0; i < image->header.e_phnum; i++) {
        Elf64_Phdr segment = segment_at(image, i);
        if (segment.p_type == PT_LOAD && address - segment.p_vaddr < segment.p_filesz)
            return segment.p_offset + (address - segment.p_vaddr);
    }
    refuse(image);
}

static bool read_tag(const struct image *image, const Elf64_Phdr *dynamic, size_t index,
                     Elf64_Dyn *tag)
{
    if (index >= dynamic->p_filesz / sizeof *tag)
        return false;
    read_at(image, dynamic->p_offset + index * sizeof *tag, tag, sizeof *tag);
    return tag->d_tag != DT_NULL;
}

static void read_dynamic(const struct image *image, const Elf64_Phdr *dynamic,
                         struct executable *executable)
{
    Elf64_Dyn tag;
    size_t texts = 0;

    for (size_t i = 0; read_tag(image, dynamic, i, &tag); i++)
        if (tag.d_tag == DT_STRTAB)
            texts = offset_of(image, tag.d_un.d_ptr);
    for (size_t i = 0; read_tag(image, dynamic, i, &tag); i++) {
        if (tag.d_tag == DT_NEEDED)
            command_add(&executable->needed, text_at(image, texts + tag.d_un.d_val));
        else if (tag.d_tag == DT_RPATH)
            executable->rpath = text_at(image, texts + tag.d_un.d_val);
        else if (tag.d_tag == DT_RUNPATH)
            executable->runpath = text_at(image, texts + tag.d_un.d_val);
    }
}

static struct image map_image(const char *path)
{
    struct image image = {.path = path};
    struct stat status;
    int file = open(path, O_RDONLY | O_CLOEXEC);

    if (file < 0 || fstat(file, &status) != 0)
        die("cannot read %s: %s", path, strerror(errno));
    image.size = status.st_size;
    image.bytes = mmap(NULL, image.size, PROT_READ, MAP_PRIVATE, file, 0);
    if (image.bytes == MAP_FAILED)
        refuse(&image);
    close(file);
    return image;
}

struct executable executable_read(const char *path)
{
    struct image image = map_image(path);
    struct executable executable = {.is_script = strncmp(image.bytes, "#!", 2) == 0};

    if (executable.is_script)
        return executable;
    read_at(&image, 0, &image.header, sizeof image.header);
    if (memcmp(image.header.e_ident, ELFMAG, SELFMAG) != 0 ||
        image.header.e_ident[EI_CLASS] != ELFCLASS64)
        refuse(&image);
    for (size_t i = 0; i < image.header.e_phnum; i++) {
        Elf64_Phdr segment = segment_at(&image, i);
        if (segment.p_type == PT_INTERP)
            executable.loader = text_at(&image, segment.p_offset);
        else if (segment.p_type == PT_DYNAMIC)
            read_dynamic(&image, &segment, &executable);
    }
    return executable;
}

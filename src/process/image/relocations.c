#include "process/image/relocations.h"

#include "base/message.h"
#include "process/image/bytes.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static void visit_table(const struct object *object, struct range table, enum relocation_kind kind,
                        relocation_visitor *visit, void *context)
{
    const ElfW(Sym) *symbols = object_symbols(object);
    const char *names = object_text(object, 0);

    for (uintptr_t at = table.start; at && at < table.end; at += sizeof(ElfW(Rela))) {
        const ElfW(Rela) *entry = (const ElfW(Rela) *)at;

        if (ELF64_R_TYPE(entry->r_info) != kind || ELF64_R_SYM(entry->r_info) == STN_UNDEF)
            continue;
        const ElfW(Sym) *symbol = &symbols[ELF64_R_SYM(entry->r_info)];
        visit(context,
              &(struct relocation){object, (uintptr_t *)(object->elf.dlpi_addr + entry->r_offset),
                                   symbol, names + symbol->st_name, entry->r_addend});
    }
}

void relocations_visit(const struct object *object, enum relocation_kind kind,
                       relocation_visitor *visit, void *context)
{
    const ElfW(Dyn) *relative_count = object_tag(object, DT_RELACOUNT);
    struct range table = object_table(object, DT_RELA, DT_RELASZ);

    /* Those come first, are most of the table, and name no symbol. */
    if (relative_count && table.start)
        table.start += relative_count->d_un.d_val * sizeof(ElfW(Rela));
    visit_table(object, table, kind, visit, context);
    if (kind == RELOCATION_CALL || kind == RELOCATION_THREAD_DESCRIPTOR)
        visit_table(object, object_table(object, DT_JMPREL, DT_PLTRELSZ), kind, visit, context);
}

static void protect(void *place, size_t size, int access)
{
    size_t lead = (uintptr_t)place % (size_t)getpagesize();

    if (mprotect((char *)place - lead, lead + size, access) != 0)
        die("cannot bind a program to its libraries: %s", strerror(errno));
}

void object_unseal(void *place, size_t size)
{
    protect(place, size, PROT_READ | PROT_WRITE);
}

/* Pages stay writable if the loader had made them read-only after its own writes. */
void object_patch(const struct object *object, void *place, const void *bytes, size_t size)
{
    int access = object_access_at(object, (uintptr_t)place);

    protect(place, size, access | PROT_WRITE);
    bytes_copy(place, bytes, size);
    if (!(access & PROT_WRITE))
        protect(place, size, access);
}

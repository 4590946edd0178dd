/* The places in an object where the loader has put something of another's. */
#ifndef ORRERY_PROCESS_IMAGE_RELOCATIONS_H
#define ORRERY_PROCESS_IMAGE_RELOCATIONS_H

#include "process/image/object.h"

enum relocation_kind {
#if defined(__x86_64__)
    RELOCATION_COPY = R_X86_64_COPY, /* a library's variable that the linker moved to the program */
    RELOCATION_ADDRESS = R_X86_64_GLOB_DAT,
    RELOCATION_CALL = R_X86_64_JUMP_SLOT,
    RELOCATION_POINTER = R_X86_64_64,
    RELOCATION_RELATIVE = R_X86_64_RELATIVE,
    RELOCATION_CHOSEN = R_X86_64_IRELATIVE, /* one of several versions of a function */
    RELOCATION_THREAD_OFFSET = R_X86_64_TPOFF64,
    RELOCATION_THREAD_DESCRIPTOR = R_X86_64_TLSDESC, /* a function, and then its argument */
#elif defined(__aarch64__)
    RELOCATION_COPY = R_AARCH64_COPY,
    RELOCATION_ADDRESS = R_AARCH64_GLOB_DAT,
    RELOCATION_CALL = R_AARCH64_JUMP_SLOT,
    RELOCATION_POINTER = R_AARCH64_ABS64,
    RELOCATION_RELATIVE = R_AARCH64_RELATIVE,
    RELOCATION_CHOSEN = R_AARCH64_IRELATIVE,
    RELOCATION_THREAD_OFFSET = R_AARCH64_TLS_TPREL,
    RELOCATION_THREAD_DESCRIPTOR = R_AARCH64_TLSDESC,
#else
#error "Orrery runs on x86-64 and AArch64"
#endif
};

struct relocation {
    const struct object *object;
    uintptr_t *slot;
    const ElfW(Sym) * symbol;
    const char *name;
    intptr_t addend;
};

typedef void relocation_visitor(void *context, const struct relocation *relocation);

/* Visits those of that kind which name a symbol. */
void relocations_visit(const struct object *object, enum relocation_kind kind,
                       relocation_visitor *visit, void *context);

/* Writes to the object's memory, even where that is read-only. */
void object_patch(const struct object *object, void *place, const void *bytes, size_t size);

/* Lets anyone write there from now on. */
void object_unseal(void *place, size_t size);

#endif

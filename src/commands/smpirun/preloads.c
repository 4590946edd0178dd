#include "commands/smpirun/preloads.h"

#include "abi/sonames.h"
#include "base/file_id.h"
#include "base/memory.h"
#include "base/message.h"
#include "base/system/search.h"
#include "commands/smpirun/loader.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define LIBC "libc.so.6"

static const char *library_folder(void)
{
    static char *folder;

    return folder ? folder : (folder = installed_folder(LIBDIR_FROM_BINDIR));
}

static const char *our_library(void)
{
    static char *path;

    return path ? path : (path = format_text("%s/" STANDARD_SONAME, library_folder()));
}

char *preloads_path(const char *name)
{
    return format_text("%s/" PACKAGE "/foreign/%s", library_folder(), name);
}

/* The count of needed libraries when it is not one of them. */
static size_t position_of(const struct executable *executable, const char *library)
{
    size_t position = 0;

    while (position < executable->needed.count &&
           strcmp(executable->needed.words[position], library) != 0)
        position++;
    return position;
}

static bool is_ours(const char *path)
{
    return paths_are_one_file(path, our_library());
}

/* $ORIGIN and its like could stand for any folder. */
static bool may_be_rival(const char *path)
{
    return strchr(path, '$') || (access(path, F_OK) == 0 && !is_ours(path));
}

static bool offers(const char *folders, bool (*is_wanted)(const char *path))
{
    char *path = search_folders(folders, STANDARD_SONAME, is_wanted);
    bool is_found = path != NULL;

    free(path);
    return is_found;
}

/* As is usual after smpicc. Asking the loader would add half to the time of a short job. */
static bool leaves_no_choice(const struct executable *executable)
{
    return offers(executable->run_path, is_ours) && !offers(executable->run_path, may_be_rival) &&
           !offers(getenv("LD_LIBRARY_PATH"), may_be_rival);
}

bool preloads_are_needless(const struct executable *executable)
{
    if (position_of(executable, STANDARD_SONAME) >= position_of(executable, LIBC))
        return false;
    if (leaves_no_choice(executable))
        return true;

    /* Whatever the loader has to complain of, it will when the program starts. */
    struct listing listing = loader_list(executable);
    const char *found = listing_find(&listing, STANDARD_SONAME);
    return found && is_ours(found);
}

static void add(char **list, const char *library)
{
    char *longer = format_text("%s%s%s", *list ? *list : "", *list ? ":" : "", library);

    if (strpbrk(library, " :"))
        die("cannot preload %s, as its path has a space or a colon: relink with smpicc, or "
            "install " PACKAGE_NAME " elsewhere",
            library);
    free(*list);
    *list = longer;
}

static void add_foreign(char **list, const char *name)
{
    char *path = preloads_path(name);

    add(list, path);
    free(path);
}

/* We replace a few of such a library's functions, so it must come after ours. */
static bool is_kept(const char *soname)
{
    for (const struct mpi_library *library = mpi_libraries; library->soname; library++)
        if (library->role == ROLE_KEPT && strcmp(library->soname, soname) == 0)
            return true;
    return false;
}

/* The libraries that came before MPI stay before it: sanitizers and PMPI profilers need that. */
static void add_earlier(char **list, const struct executable *executable)
{
    size_t libc = position_of(executable, LIBC);

    for (size_t i = 0; i < libc && !is_named_like_mpi(executable->needed.words[i]); i++)
        if (!is_kept(executable->needed.words[i]))
            add(list, executable->needed.words[i]);
}

/*
 * An MPI's C++ library may bring UCX, which no call will use. Its constructor would rewrite the
 * code of mmap() for all ranks, and take the signals of crashes.
 */
static void keep_ucx_idle(void)
{
    setenv("UCX_MEM_EVENTS", "no", true);
    setenv("UCX_MEM_MMAP_HOOK_MODE", "none", true);
    setenv("UCX_ERROR_SIGNALS", "", true);
}

/* The translator hides the runtime's MPI functions, so it goes first. ABI_NONE stands for all. */
static void add_translator(char **list, enum mpi_abi abi)
{
    keep_ucx_idle();
    add_foreign(list, "liborrery_foreign.so");
    add_foreign(list, "liborrery_foreign_fortran.so");
    if (abi != ABI_OPENMPI)
        add_foreign(list, "liborrery_foreign_mpich.so");
    if (abi != ABI_MPICH)
        add_foreign(list, "liborrery_foreign_openmpi.so");
    add(list, our_library());
    /* A library that is loaded already outranks every search path, even DT_RPATH. */
    for (const struct mpi_library *library = mpi_libraries; library->soname; library++)
        if (library->abi != ABI_STANDARD && library->role != ROLE_KEPT &&
            (!abi || library->abi == abi))
            add_foreign(list, library->soname);
}

/* A program from a cluster may name a C++ library that is not installed here. */
static void add_absent(char **list, const struct listing *listing)
{
    for (const struct mpi_library *library = mpi_libraries; library->soname; library++) {
        const char *file = listing_find(listing, library->soname);

        if (library->role == ROLE_KEPT && file && !*file)
            add_foreign(list, library->soname);
    }
}

static enum mpi_abi abi_among(const struct command *names, const char *path)
{
    for (size_t i = 0; i < names->count; i++)
        if (mpi_library_named(names->words[i]))
            return mpi_library_named(names->words[i])->abi;
    for (size_t i = 0; i < names->count; i++)
        if (is_named_like_mpi(names->words[i]))
            die("%s is linked with %s, an MPI that " PACKAGE_NAME " cannot replace. It has the "
                "ABIs of MPICH (libmpi.so.12), of Open MPI (libmpi.so.40) and of the standard "
                "(" STANDARD_SONAME "). Build the program with %s/smpicc",
                path, names->words[i], installed_folder("."));
    return ABI_NONE;
}

char *preloads_for_linked(const struct executable *executable)
{
    bool names_ours = position_of(executable, STANDARD_SONAME) < executable->needed.count;
    struct listing listing = {0};
    char *list = NULL;

    if (!names_ours)
        listing = loader_list(executable);

    enum mpi_abi abi = names_ours ? ABI_STANDARD : abi_among(&listing.names, executable->path);
    if (!abi)
        return NULL;
    add_absent(&list, &listing);
    add_earlier(&list, executable);
    if (abi == ABI_STANDARD)
        add(&list, our_library());
    else
        add_translator(&list, abi);
    return list;
}

char *preloads_for_any(const struct executable *executable)
{
    char *list = NULL;

    add_earlier(&list, executable);
    add_translator(&list, ABI_NONE);
    return list;
}

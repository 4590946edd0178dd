#include "process/copies/passage.h"

#include "base/text.h"
#include "process/image/image.h"

#include <string.h>
#include <strings.h>

static const char *const free_libraries[] = {"libm.so", "libmvec.so", "libgcc_s.so", "libatomic.so",
                                             NULL};

/* Our stand-ins for the heap and for the random generators are among these. */
static const char FREE_FUNCTIONS[] =
    "__tls_get_addr __errno_location pthread_self pthread_getspecific pthread_setspecific "
    "malloc calloc realloc reallocarray free aligned_alloc memalign posix_memalign valloc "
    "malloc_usable_size "
    "memcpy memmove memset memcmp memchr memrchr mempcpy memmem rawmemchr bcmp bcopy bzero "
    "__memcpy_chk __memmove_chk __memset_chk __memcmpeq wmemcpy wmemmove wmemset wmemcmp wmemchr "
    "strlen strnlen strcmp strncmp strcasecmp strncasecmp strcpy strncpy stpcpy strcat strncat "
    "strchr strrchr strstr strspn strcspn strpbrk strdup strndup wcslen "
    "__strcpy_chk __strncpy_chk __stpcpy_chk __strcat_chk __strncat_chk "
    "__ctype_b_loc __ctype_tolower_loc __ctype_toupper_loc tolower toupper "
    "qsort qsort_r bsearch abs labs llabs div ldiv lldiv ffs ffsl ffsll _setjmp "
    "copysign copysignf ldexp ldexpf frexp frexpf modf modff scalbn scalbnf isnan isinf finite "
    "rand random drand48 erand48 lrand48 nrand48 mrand48 jrand48 srand srandom srand48 "
    "orrery_original_address orrery_own_address "
    "rand_r random_r drand48_r erand48_r lrand48_r";

/* The runtimes of C++ and Fortran take locks whether or not there are threads. */
static const char LOCKS[] = "pthread_mutex_lock pthread_mutex_trylock pthread_mutex_unlock "
                            "pthread_mutex_init pthread_mutex_destroy pthread_once";

/* With these come all that print or scan. None returns a long double. */
static const char PLAIN_FUNCTIONS[] =
    "atoi atol atoll atof strtol strtoll strtoul strtoull strtod strtof __strtod_l __strtof_l "
    "__isoc23_strtol __isoc23_strtoll __isoc23_strtoul __isoc23_strtoull strtok strtok_r strerror "
    "puts fputs putc fputc putchar fwrite fflush fgets fgetc getc fread getline __overflow "
    "fopen fopen64 fclose fseek ftell rewind open open64 close read write lseek lseek64 stat "
    "access "
    "getenv getpid gethostname sysconf time times getrusage localtime strftime ctime "
    "mmap mmap64 munmap madvise mprotect uselocale __uselocale";

static bool converts_handle(const char *name)
{
    return !text_after(name, "MPI_Status") && !text_after(name, "PMPI_Status") &&
           (text_ends_with(name, "_toint") || text_ends_with(name, "_fromint") ||
            text_ends_with(name, "_c2f") || text_ends_with(name, "_f2c"));
}

static bool is_of_mpi(const char *name)
{
    return strncasecmp(name, "MPI", 3) == 0 || strncasecmp(name, "PMPI", 4) == 0 ||
           text_after(name, "orrery_");
}

enum passage passage_of(const struct object *owner, const char *name)
{
    bool is_runtime = owner->extent.start == image_first()->objects.ours->extent.start;

    if (object_is_among(owner, free_libraries) || object_is_linear_algebra(owner) ||
        object_is_allocator(owner) || text_position(FREE_FUNCTIONS, name) >= 0)
        return PASSAGE_FREE;
    if (text_position(LOCKS, name) >= 0)
        return is_runtime ? PASSAGE_PAST_STAND_IN : PASSAGE_FREE;
    if (is_of_mpi(name))
        return is_runtime && converts_handle(name) ? PASSAGE_FREE : PASSAGE_TO_MPI;
    if (text_position(PLAIN_FUNCTIONS, name) >= 0 || strstr(name, "printf") ||
        strstr(name, "scanf"))
        return PASSAGE_THERE_AND_BACK;
    return PASSAGE_AT_HOME;
}

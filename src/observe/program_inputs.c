#include "observe/program_inputs.h"

#include "base/claims.h"

#include <link.h>
#include <string.h>

static int claim_library(struct dl_phdr_info *library, size_t size, void *unused)
{
    (void)size, (void)unused;
    claim_input(library->dlpi_name, "the library");
    return 0;
}

/* A plain word may be the name of a case, which its trace is called after. */
static void claim_argument(const char *word)
{
    if (strpbrk(word, "./"))
        claim_input(word, "the program's argument");
}

void program_inputs_claim(int argc, char **argv)
{
    if (argc > 0)
        claim_input(argv[0], "the program");
    for (int i = 1; i < argc; i++) {
        const char *equals = strchr(argv[i], '=');
        claim_argument(argv[i]);
        if (equals)
            claim_argument(equals + 1);
    }
    claim_input("/proc/self/exe", "the program");
    claim_input("/proc/self/fd/0", "the standard input");
    dl_iterate_phdr(claim_library, NULL);
}

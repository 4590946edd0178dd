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

void program_inputs_claim(int argc, char **argv)
{
    for (int i = 0; i < argc; i++) {
        const char *equals = strchr(argv[i], '=');
        claim_input(argv[i], i == 0 ? "the program" : "the program's argument");
        if (equals)
            claim_input(equals + 1, "the program's argument");
    }
    claim_input("/proc/self/exe", "the program");
    claim_input("/proc/self/fd/0", "the standard input");
    dl_iterate_phdr(claim_library, NULL);
}

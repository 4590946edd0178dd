/*
 * A relative address of an import makes the linker give the program's own stub as that function's
 * address everywhere, as in Debian's OpenFOAM. Each rank must still reach its own library.
 */
#include "../ranks/expect.h"

#include <string.h>

int *library_cell(void);

__asm__(".pushsection .data\n.long library_cell - .\n.long strlen - .\n.popsection");

static int *(*volatile find_cell)(void) = library_cell;
static size_t (*volatile find_length)(const char *) = strlen;

static void calls(void)
{
    *find_cell() = rank;
    MPI_Barrier(MPI_COMM_WORLD);
    EXPECT(*library_cell() == rank);
    EXPECT(find_cell() == library_cell());
    EXPECT(find_length("four") == 4);
}

PLAY_ONE_OF(SCENARIO(calls))

/* For a build that cannot read instructions, and so lists no lines. */
#include "compute/warming/working_set.h"

bool working_set_works(void)
{
    return false;
}

void working_set_clear(void)
{
}

enum listing working_set_add_burst(double most_seconds)
{
    (void)most_seconds;
    return LISTING_CUT_SHORT;
}

const uintptr_t *working_set_lines(void)
{
    return NULL;
}

size_t working_set_bytes(void)
{
    return 0;
}

void working_set_fetch(void)
{
}

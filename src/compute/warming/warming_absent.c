/* For a build that cannot read instructions. */
#include "compute/warming/warming.h"

void warming_start(void)
{
}

/* For a build that cannot step through a loop, and so simulates all its turns. */
#include "compute/polling/stepper.h"

#include <stdlib.h>

bool stepper_works(void)
{
    return false;
}

void stepper_start(step_function *on_step)
{
    (void)on_step;
    abort();
}

void stepper_start_from(ucontext_t *registers, step_function *on_step)
{
    (void)registers;
    stepper_start(on_step);
}

bool stepper_is_on(void)
{
    return false;
}

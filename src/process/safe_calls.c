#include "process/safe_calls.h"

#include "base/compiler.h"

#include <setjmp.h>
#include <stddef.h>

static _Thread_local sigjmp_buf *volatile landing INITIAL_EXEC;

void safe_call(void (*function)(void *context), void *context)
{
    sigjmp_buf *outer = landing;
    sigjmp_buf here;

    if (sigsetjmp(here, 1) == 0) {
        landing = &here;
        function(context);
    }
    landing = outer;
}

void safe_calls_abandon(void)
{
    if (landing)
        siglongjmp(*landing, 1);
}

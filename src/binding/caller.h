#ifndef ORRERY_BINDING_CALLER_H
#define ORRERY_BINDING_CALLER_H

#include "base/compiler.h"

/* A Fortran entry point leaves its return address here, for the C one that it calls. Else NULL. */
EXPORTED extern _Thread_local const void *orrery_fortran_caller
    __attribute__((tls_model("initial-exec")));

#endif

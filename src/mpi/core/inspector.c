#include "mpi/core/inspector.h"

const struct inspector *inspector;

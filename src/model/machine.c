#include "model/machine.h"

const struct platform *machine;

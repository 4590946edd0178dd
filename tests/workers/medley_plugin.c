/* A library that medley.c opens. Its data points into itself and into the program. */
extern unsigned long total;

unsigned long plugin_mix(unsigned long value);

static unsigned long calls, constructions;
static _Thread_local unsigned long *counter = &calls;
static unsigned long *volatile programs_total = &total;

__attribute__((constructor)) static void construct(void)
{
    constructions++;
    total += 1000;
}

unsigned long plugin_mix(unsigned long value)
{
    return value * ++*counter + *programs_total + calls + constructions;
}

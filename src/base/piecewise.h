/* Functions of a message's size, written "t:a:b;t:a:b": a + b·size for the largest t below size. */
#ifndef ORRERY_BASE_PIECEWISE_H
#define ORRERY_BASE_PIECEWISE_H

struct piece {
    double threshold, constant, slope;
};

struct piecewise {
    int count;
    struct piece *pieces; /* by increasing threshold */
    double otherwise;     /* the value up to and at the first threshold */
};

static inline double piecewise_at(const struct piecewise *function, double size)
{
    int above = 0;

    while (above < function->count && function->pieces[above].threshold < size)
        above++;
    if (above == 0)
        return function->otherwise;
    const struct piece *piece = &function->pieces[above - 1];
    double value = piece->constant + piece->slope * size;
    return value > 0 ? value : 0; /* a fitted line may dip below zero */
}

enum piecewise_form {
    PIECEWISE_FACTOR,  /* "t:v;...", 1 up to the first threshold */
    PIECEWISE_OVERHEAD /* "t:a:b;...", 0 up to the first threshold */
};

/*
 * Returns NULL and fills `function`, whose pieces the caller frees, or says what is wrong.
 * A lone number is a constant. An overhead that is zero everywhere has no pieces.
 */
const char *piecewise_parse(const char *text, enum piecewise_form form, struct piecewise *function);

#endif

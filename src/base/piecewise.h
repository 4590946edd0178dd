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
    return function->pieces[above - 1].constant + function->pieces[above - 1].slope * size;
}

#endif

/* A library that needs an executable stack, already in its constructor. */
int at_construction;

static int __attribute__((noipa)) call(int (*function)(void))
{
    return function();
}

int through_the_stack(int value)
{
    int own_value(void)
    {
        return value;
    }
    return call(own_value);
}

__attribute__((constructor)) static void construct(void)
{
    at_construction = through_the_stack(7);
}

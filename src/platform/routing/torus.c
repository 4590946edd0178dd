/* Each host owns a cable to its next neighbour in each dimension. Dimension 0 varies fastest. */
#include "platform/routing/cluster.h"

static bool goes_forward(uint32_t from, uint32_t to, uint32_t size)
{
    uint32_t ahead = to > from ? to - from : to + size - from;

    return 2 * ahead < size || (2 * ahead == size && to != 0);
}

static void route_torus(const struct cluster *cluster, uint32_t source, uint32_t destination,
                        struct route *route)
{
    const struct torus *torus = &cluster->torus;
    uint32_t host = source;
    uint32_t stride = 1;

    for (int dimension = 0; source != destination; dimension++) {
        uint32_t size = torus->size[dimension];
        uint32_t at = source % size;
        uint32_t target = destination % size;
        bool forward = goes_forward(at, target, size);

        while (at != target) {
            uint32_t next = forward ? (at + 1 == size ? 0 : at + 1) : (at == 0 ? size : at) - 1;
            uint32_t neighbour = host + (next - at) * stride;
            uint32_t owner = forward ? host : neighbour;
            route_add_member(route, &cluster->limiters, host);
            route_add_cable(route, cluster, owner * torus->dimensions + dimension,
                            forward ? SIDE_UP : SIDE_DOWN);
            host = neighbour;
            at = next;
        }
        source /= size;
        destination /= size;
        stride *= size;
    }
    route_add_member(route, &cluster->limiters, host);
}

uint32_t torus_far_end(const struct torus *torus, uint32_t cable)
{
    uint32_t owner = cable / torus->dimensions;
    uint32_t dimension = cable % torus->dimensions;
    uint32_t size = torus->size[dimension];
    uint32_t stride = 1;

    for (uint32_t i = 0; i < dimension; i++)
        stride *= torus->size[i];
    return owner / stride % size + 1 < size ? owner + stride : owner - (size - 1) * stride;
}

const char *torus_shape(struct cluster *cluster, char *parameters, struct extent *extent)
{
    struct torus *torus = &cluster->torus;

    torus->dimensions = parse_counts(parameters, torus->size, MOST_DIMENSIONS);
    if (torus->dimensions == 0)
        return "a TORUS takes the sizes of 1 to 24 dimensions, such as 4,4,2";
    cluster->route = route_torus;
    extent->hosts = 1;
    for (int i = 0; i < torus->dimensions; i++)
        extent->hosts *= torus->size[i];
    extent->nodes = extent->hosts;
    extent->cables = extent->hosts * torus->dimensions;
    return NULL;
}

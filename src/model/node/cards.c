#include "model/node/cards.h"

#include "settings/settings.h"

static double latency_of_cards(const struct core *from, const struct core *to)
{
    return from->node == to->node ? 0 : from->spec->card_latency + to->spec->card_latency;
}

double cards_latency(const struct core *from, const struct core *to)
{
    return network_latency(from->host, to->host, latency_of_cards(from, to));
}

static double fill_seconds(const struct node_spec *spec, double bytes)
{
    if (bytes == 0 || spec->fill_time == 0)
        return 0;
    return spec->fill_time * bytes / (bytes + spec->half_fill_size) * settings.latency_scale;
}

static void add_links(struct detour *detour, const struct core *end, struct link *of_card)
{
    if (end->spec->card_bandwidth > 0)
        detour->links[detour->link_count++] = of_card;
    if (end->spec->duplex_bandwidth > 0)
        detour->links[detour->link_count++] = end->node->duplex;
}

static double date_of_departure(struct core *from, const struct bulk *bulk)
{
    double date = engine_now;

    if (from->spec->core_gap > 0)
        date = turnstile_pass(&from->to_card, date, bulk_per_core(bulk));
    if (from->spec->card_gap > 0)
        date = turnstile_pass(&from->card->way_out, date, bulk_in_all(bulk));
    return date;
}

void cards_send(struct transfer *transfer, struct core *from, struct core *to, double bytes,
                enum copier copier, const struct bulk *bulk)
{
    struct detour detour = {.delay = date_of_departure(from, bulk) - engine_now +
                                     bulk->rounds * fill_seconds(from->spec, bytes),
                            .latency = latency_of_cards(from, to),
                            .exit = to->spec->card_gap > 0 ? &to->card->way_in : NULL,
                            .bulk = bulk,
                            .follows_handshake =
                                copier == COPIER_QUEUED && to->spec->progress != PROGRESS_UNSTATED,
                            .may_have_company = from->has_neighbours};

    add_links(&detour, from, &from->card->out);
    add_links(&detour, to, &to->card->in);
    network_send_by(transfer, from->host, to->host, bytes, &detour, transfer->arrived);
}

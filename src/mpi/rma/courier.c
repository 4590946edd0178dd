#include "mpi/rma/courier.h"

#include "base/memory.h"
#include "mpi/core/news.h"
#include "mpi/work/workload.h"

static void on_arrival(struct transfer *transfer)
{
    struct courier *courier = CONTAINER_OF(transfer, struct courier, transfer);

    courier->arrived(courier);
}

static void on_departure(struct event *event)
{
    struct courier *courier = CONTAINER_OF(event, struct courier, transfer.flow.event);

    if (courier->from != courier->to) {
        send_copied_by(&courier->transfer, courier->from->owner, courier->to->owner,
                       (double)courier->bytes, courier->is_asked_for ? COPIER_ASKED : COPIER_NONE,
                       on_arrival);
        return;
    }
    if (UNLIKELY(observers) && courier->bytes > 0)
        tell_instant_passage(courier, courier->from->owner, (double)courier->bytes, engine_now);
    courier->arrived(courier);
}

void courier_send(struct courier *courier, double date)
{
    event_schedule(&courier->transfer.flow.event, date, on_departure);
}

static void on_release(struct event *event)
{
    struct courier *courier = CONTAINER_OF(event, struct courier, transfer.flow.event);

    courier->arrived(courier);
}

void courier_hold(struct courier *courier, double date, void (*then)(struct courier *))
{
    courier->arrived = then;
    event_schedule(&courier->transfer.flow.event, date, on_release);
}

static void on_worked(void *subject)
{
    struct courier *courier = subject;

    courier->arrived(courier);
}

void courier_await_work(struct courier *courier, struct win *worker, MPI_Count bytes,
                        double seconds, void (*then)(struct courier *))
{
    courier->arrived = then;
    if (nodes_are_modelled)
        workload_serve_on_core(worker->owner, bytes, seconds, on_worked, courier);
    else
        courier_hold(courier, workload_serve(worker->owner, seconds), then);
}

void courier_reply(struct courier *courier, MPI_Count bytes, void (*arrived)(struct courier *))
{
    struct win *sender = courier->from;

    courier->from = courier->to;
    courier->to = sender;
    courier->bytes = bytes;
    courier->arrived = arrived;
    courier_send(courier, engine_now);
}

struct signal_in_flight {
    struct courier courier;
    struct signal signal;
};

static void on_signal(struct courier *courier)
{
    struct signal_in_flight *flight = CONTAINER_OF(courier, struct signal_in_flight, courier);

    flight->signal.deliver(&flight->signal);
    OBSERVE(errand_ended(courier));
    window_release(flight->signal.from->window);
    pool_give(flight, sizeof *flight);
}

void signal_send(struct signal signal)
{
    struct signal_in_flight *flight = pool_take(sizeof *flight);

    flight->signal = signal;
    flight->signal.errand = &flight->courier;
    OBSERVE(errand_begun(signal.from->owner, &flight->courier, ERRAND_WINDOW_SIGNAL));
    flight->courier = (struct courier){
        .from = signal.from, .to = signal.is_free ? signal.from : signal.to, .arrived = on_signal};
    signal.from->window->references++;
    courier_send(&flight->courier, signal.from->owner->process.thread.clock);
}

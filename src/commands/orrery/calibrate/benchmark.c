/*
 * Orrery's calibration benchmark. It needs only a C99 compiler and MPI 3:
 *
 *     mpicc -O2 benchmark.c -o benchmark
 *     mpiexec -n 4 ./benchmark [LARGEST_BYTES [ROUNDS]] >machine.txt
 *     orrery calibrate --from machine.txt -o machine.xml
 *
 * Rank 0 times messages with one rank of its own node and one of another, where there are such.
 * Sizes come in random order, so that a drift of the machine does not look like an effect of size.
 */
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif

#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    FORMAT_VERSION = 1,
    DEFAULT_LARGEST = 16 << 20,
    LEAST_LARGEST = 1 << 10,
    MOST_LARGEST = 1 << 29,
    SIZES_PER_OCTAVE = 8,
    MOST_SIZES = 32 * SIZES_PER_OCTAVE,
    DEFAULT_ROUNDS = 7,
    MOST_ROUNDS = 100,
    CLOCK_ROUNDS = 7,
    /* A timing covers about this many bytes, in at most so many round trips. */
    BATCH_BYTES = 1 << 18,
    LONGEST_BATCH = 16,
    POLLS = 200,
    SMALLEST_COPY = 64,
    THRESHOLD_VOTES = 3,
    SPEEDS_PER_ROUND = 25,
    SPEEDS_PER_STREAM = 5,
    MATRIX_SIDE = 48,
    PRODUCTS = 30,
    /* The memory that a rank streams through, in largest messages. */
    STREAM_MESSAGES = 4
};

enum tag {
    TAG_DATA,
    TAG_SIGNAL,
    TAG_UNUSED
};

/* In seconds. A late rank must be later than any accident makes it. */
static const double LEAST_LATENESS = 2e-3;

struct pair {
    const char *place; /* "within" or "between" */
    int peer, leads;
};

static int rank;
static char *buffer;
static int largest = DEFAULT_LARGEST;
static int rounds = DEFAULT_ROUNDS;
static double clock_cost;

static void give_up(const char *reason)
{
    fprintf(stderr, "calibration benchmark: %s\n", reason);
    MPI_Abort(MPI_COMM_WORLD, 1);
    exit(1);
}

static char *touched_memory(size_t bytes)
{
    char *memory = malloc(bytes);

    if (!memory)
        give_up("out of memory");
    return memset(memory, 1, bytes);
}

static double seconds_since(double start)
{
    double seconds = MPI_Wtime() - start - clock_cost;

    return seconds > 0 ? seconds : 0;
}

/* A rank that waited in MPI would keep a core busy, and disturb those that measure. */
static void rest_until_all_arrive(MPI_Comm comm)
{
    const struct timespec nap = {0, 2000000};
    MPI_Request barrier;
    int is_over = 0;

    MPI_Ibarrier(comm, &barrier);
    for (;;) {
        MPI_Test(&barrier, &is_over, MPI_STATUS_IGNORE);
        if (is_over)
            return;
        nanosleep(&nap, NULL);
    }
}

/* ---- Messages ---- */

static void send_to(const struct pair *pair, int bytes, enum tag tag)
{
    MPI_Send(buffer, bytes, MPI_BYTE, pair->peer, tag, MPI_COMM_WORLD);
}

static void receive_from(const struct pair *pair, int bytes, enum tag tag)
{
    MPI_Recv(buffer, bytes, MPI_BYTE, pair->peer, tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void bounce(const struct pair *pair, int bytes, enum tag tag)
{
    if (pair->leads)
        send_to(pair, bytes, tag);
    receive_from(pair, bytes, tag);
    if (!pair->leads)
        send_to(pair, bytes, tag);
}

/* Both ranks give a number, and both get the larger. */
static double agree(const struct pair *pair, double own)
{
    double other;

    MPI_Sendrecv(&own, 1, MPI_DOUBLE, pair->peer, TAG_SIGNAL, &other, 1, MPI_DOUBLE, pair->peer,
                 TAG_SIGNAL, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    return own > other ? own : other;
}

static void stay_outside_mpi(double seconds)
{
    for (double start = MPI_Wtime(); MPI_Wtime() - start < seconds;)
        continue;
}

/* Lets the library take in what arrives, with no receive posted. */
static void stay_inside_mpi(const struct pair *pair, double seconds)
{
    int is_found;

    for (double start = MPI_Wtime(); MPI_Wtime() - start < seconds;)
        MPI_Iprobe(pair->peer, TAG_UNUSED, MPI_COMM_WORLD, &is_found, MPI_STATUS_IGNORE);
}

static double time_round_trip(const struct pair *pair, int bytes)
{
    int trips = 1 + BATCH_BYTES / (bytes + BATCH_BYTES / (LONGEST_BATCH - 1));

    bounce(pair, bytes, TAG_DATA);
    double start = MPI_Wtime();
    for (int i = 0; i < trips; i++)
        bounce(pair, bytes, TAG_DATA);
    return seconds_since(start) / trips;
}

/* The time in the call, with the receiver waiting. */
static double time_send(const struct pair *pair, int bytes, int is_blocking)
{
    MPI_Request request = MPI_REQUEST_NULL;

    bounce(pair, 0, TAG_SIGNAL);
    if (!pair->leads) {
        receive_from(pair, bytes, TAG_DATA);
        return 0;
    }
    double start = MPI_Wtime();
    if (is_blocking)
        send_to(pair, bytes, TAG_DATA);
    else
        MPI_Isend(buffer, bytes, MPI_BYTE, pair->peer, TAG_DATA, MPI_COMM_WORLD, &request);
    double seconds = seconds_since(start);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    return seconds;
}

/* The time in the call, for a message that has had time to arrive. */
static double time_receive(const struct pair *pair, int bytes, double round_trip)
{
    if (!pair->leads) {
        receive_from(pair, 0, TAG_SIGNAL);
        send_to(pair, bytes, TAG_DATA);
        return 0;
    }
    send_to(pair, 0, TAG_SIGNAL);
    stay_outside_mpi(2 * round_trip);
    double start = MPI_Wtime();
    receive_from(pair, bytes, TAG_DATA);
    return seconds_since(start);
}

/* ---- Protocol thresholds ---- */

static double lateness_for(const struct pair *pair, int bytes)
{
    return LEAST_LATENESS + 4 * agree(pair, time_round_trip(pair, bytes));
}

static int send_waits_for_receiver(const struct pair *pair, int bytes)
{
    double lateness = lateness_for(pair, bytes);
    double start = MPI_Wtime();

    if (pair->leads) {
        send_to(pair, bytes, TAG_DATA);
        return agree(pair, seconds_since(start)) > lateness / 2;
    }
    stay_inside_mpi(pair, lateness);
    receive_from(pair, bytes, TAG_DATA);
    return agree(pair, 0) > lateness / 2;
}

/* Then the send has returned, but the message has not left. */
static int receive_waits_for_sender(const struct pair *pair, int bytes)
{
    double lateness = lateness_for(pair, bytes);

    if (pair->leads) {
        send_to(pair, bytes, TAG_DATA);
        stay_outside_mpi(2 * lateness);
        return agree(pair, 0) > lateness / 2;
    }
    stay_inside_mpi(pair, lateness);
    double start = MPI_Wtime();
    receive_from(pair, bytes, TAG_DATA);
    return agree(pair, seconds_since(start)) > lateness / 2;
}

/* The least size below `limit` that waits, or `limit`. Votes outweigh a rank that was held up. */
static int find_threshold(const struct pair *pair, int (*waits)(const struct pair *, int),
                          int limit)
{
    int low = 0;
    int high = limit;

    while (low < high) {
        int middle = low + (high - low) / 2;
        int votes = 0;
        for (int i = 0; i < THRESHOLD_VOTES; i++)
            votes += waits(pair, middle);
        if (2 * votes > THRESHOLD_VOTES)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

/* ---- Polling ---- */

static void report(const struct pair *pair, const char *what, int bytes, double seconds)
{
    if (pair->leads)
        printf("%s %s %d %.4e\n", pair->place, what, bytes, seconds);
}

static void measure_polling(const struct pair *pair)
{
    MPI_Request request;
    int is_found;

    MPI_Irecv(buffer, 0, MPI_BYTE, pair->peer, TAG_DATA, MPI_COMM_WORLD, &request);
    double start = MPI_Wtime();
    for (int i = 0; i < POLLS; i++)
        MPI_Test(&request, &is_found, MPI_STATUS_IGNORE);
    report(pair, "test", 0, seconds_since(start) / POLLS);

    start = MPI_Wtime();
    for (int i = 0; i < POLLS; i++)
        MPI_Iprobe(pair->peer, TAG_UNUSED, MPI_COMM_WORLD, &is_found, MPI_STATUS_IGNORE);
    report(pair, "iprobe", 0, seconds_since(start) / POLLS);

    bounce(pair, 0, TAG_SIGNAL);
    send_to(pair, 0, TAG_DATA);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

static double measure_clock(void)
{
    double least = 1;

    for (int round = 0; round < CLOCK_ROUNDS; round++) {
        double start = MPI_Wtime();
        double end = start;
        for (int i = 0; i < POLLS; i++)
            end = MPI_Wtime();
        if ((end - start) / POLLS < least)
            least = (end - start) / POLLS;
    }
    return least;
}

/* ---- The plan for a pair ---- */

/* Both ranks of a pair draw the same numbers. */
static int roll_below(unsigned short dice[3], int limit)
{
    return (int)(erand48(dice) * limit);
}

/* One from each eighth of an octave: powers of two alone would meet only the special cases. */
static int choose_sizes(int *sizes, unsigned short dice[3])
{
    int count = 0;

    sizes[count++] = 0;
    for (int octave = 1; octave < largest; octave *= 2) {
        int step = octave < SIZES_PER_OCTAVE ? 1 : octave / SIZES_PER_OCTAVE;
        for (int low = octave; low < 2 * octave && low + step <= largest; low += step)
            sizes[count++] = low + roll_below(dice, step);
    }
    sizes[count++] = largest;
    return count;
}

static void shuffle(int *sizes, int count, unsigned short dice[3])
{
    for (int i = count - 1; i > 0; i--) {
        int other = roll_below(dice, i + 1);
        int size = sizes[i];
        sizes[i] = sizes[other];
        sizes[other] = size;
    }
}

static void measure_size(const struct pair *pair, int bytes, int eager_limit, int detached_limit)
{
    double round_trip = time_round_trip(pair, bytes);
    double isend = time_send(pair, bytes, 0);

    if (bytes < detached_limit)
        report(pair, "send", bytes, time_send(pair, bytes, 1));
    if (bytes < eager_limit)
        report(pair, "receive", bytes, time_receive(pair, bytes, round_trip));
    report(pair, "round-trip", bytes, round_trip);
    report(pair, "isend", bytes, isend);
}

static void measure_pair(const struct pair *pair)
{
    unsigned short dice[3] = {1, 2, 3};
    int sizes[MOST_SIZES];
    int count = choose_sizes(sizes, dice);

    buffer = touched_memory(largest);
    /* The first messages set up connections, and touch the library's own buffers. */
    for (int i = 0; i < count; i++)
        bounce(pair, sizes[i], TAG_DATA);

    int detached_limit = find_threshold(pair, send_waits_for_receiver, largest + 1);
    int eager_limit = find_threshold(pair, receive_waits_for_sender, detached_limit);
    if (pair->leads)
        printf("%s thresholds %d %d\n", pair->place, eager_limit, detached_limit);
    if (detached_limit > 0 && detached_limit <= largest) {
        sizes[count++] = detached_limit - 1;
        sizes[count++] = detached_limit;
    }
    for (int round = 0; round < rounds; round++) {
        shuffle(sizes, count, dice);
        for (int i = 0; i < count; i++)
            measure_size(pair, sizes[i], eager_limit, detached_limit);
        measure_polling(pair);
    }
    free(buffer);
}

/* `partner` is the number of ranks when there is none. */
static void measure_with(const char *place, int partner, int ranks)
{
    struct pair pair = {place, rank == 0 ? partner : 0, rank == 0};

    if (partner < ranks && (rank == 0 || rank == partner))
        measure_pair(&pair);
    rest_until_all_arrive(MPI_COMM_WORLD);
}

/* ---- Computation ---- */

static double left[MATRIX_SIDE][MATRIX_SIDE], right[MATRIX_SIDE][MATRIX_SIDE];
static double product[MATRIX_SIDE][MATRIX_SIDE];

/* The operations are independent, so the core's width limits them. */
static void multiply_by_rows(void)
{
    for (int i = 0; i < MATRIX_SIDE; i++)
        for (int k = 0; k < MATRIX_SIDE; k++)
            for (int j = 0; j < MATRIX_SIDE; j++)
                product[i][j] += left[i][k] * right[k][j];
}

/* Each sum waits for the one before, so the core's latency limits them. */
static double add_up_product(double sum)
{
    for (int i = 0; i < MATRIX_SIDE; i++)
        for (int j = 0; j < MATRIX_SIDE; j++)
            for (int k = 0; k < MATRIX_SIDE; k++)
                sum += left[i][k] * product[k][j];
    return sum;
}

/* In flop/s, on matrices that stay in the core's own cache. Real programs mix both kinds of loop.
 */
static double multiply_matrices(void)
{
    /* The compiler must neither know the input nor drop the output. */
    static volatile double unknown = 0.5;
    double sum = 0;

    for (int i = 0; i < MATRIX_SIDE; i++) {
        for (int j = 0; j < MATRIX_SIDE; j++) {
            left[i][j] = right[j][i] = unknown;
            product[i][j] = 0;
        }
    }
    double start = MPI_Wtime();
    for (int repeat = 0; repeat < PRODUCTS / 2; repeat++) {
        multiply_by_rows();
        sum = add_up_product(sum);
    }
    unknown = sum > 0 ? 0.5 : 0.25;
    double seconds = MPI_Wtime() - start;
    return seconds > 0 ? 2.0 * PRODUCTS * MATRIX_SIDE * MATRIX_SIDE * MATRIX_SIDE / seconds : 0;
}

/* In bytes a second, over more memory than the caches hold. */
static double stream_memory(void)
{
    size_t half = (size_t)largest * STREAM_MESSAGES / 2;
    double start = MPI_Wtime();

    memcpy(buffer, buffer + half, half);
    double seconds = MPI_Wtime() - start;
    return seconds > 0 ? (double)half / seconds : 0;
}

/*
 * A simulation computes on one core, while the others rest. A real job keeps all of them busy, and
 * at each exchange waits for the slowest.
 */
static void measure_rate(MPI_Comm node, int soloist, const char *what, double (*kernel)(void))
{
    int place;

    MPI_Comm_rank(node, &place);
    /* A nap slows the next moments of a core, so the first run of each kind is not counted. */
    if (place == soloist)
        kernel();
    double alone = place == soloist ? kernel() : 0;
    rest_until_all_arrive(node);
    kernel();
    MPI_Barrier(node);
    double slowest = kernel();

    MPI_Allreduce(MPI_IN_PLACE, &alone, 1, MPI_DOUBLE, MPI_MAX, node);
    MPI_Allreduce(MPI_IN_PLACE, &slowest, 1, MPI_DOUBLE, MPI_MIN, node);
    if (rank == 0 && alone > 0 && slowest > 0)
        printf("%s %.4e %.4e\n", what, alone, slowest);
}

/* As a collective does with a rank's own block, which the rank has just written. */
static void measure_copies(MPI_Comm node)
{
    for (int round = 0; round < rounds; round++) {
        for (size_t bytes = SMALLEST_COPY; bytes <= (size_t)largest; bytes *= 2) {
            size_t copies = 1 + BATCH_BYTES / bytes;
            /* The compiler must not merge the copies. */
            char *volatile to = buffer + bytes;

            memset(buffer, round, 2 * bytes);
            MPI_Barrier(node);
            double start = MPI_Wtime();
            for (size_t i = 0; i < copies; i++)
                memcpy(to, buffer, bytes);
            double seconds = seconds_since(start) / (double)copies;
            if (rank == 0 && seconds > 0)
                printf("copy %zu %.4e\n", bytes, seconds);
        }
    }
}

static void measure_node(MPI_Comm node, int cores)
{
    buffer = touched_memory((size_t)largest * STREAM_MESSAGES);
    for (int i = 0; i < rounds * SPEEDS_PER_ROUND; i++) {
        measure_rate(node, i % cores, "speed", multiply_matrices);
        if (i % SPEEDS_PER_STREAM == 0)
            measure_rate(node, i / SPEEDS_PER_STREAM % cores, "memory", stream_memory);
    }
    measure_copies(node);
    free(buffer);
}

static void print_processor(void)
{
    FILE *file = fopen("/proc/cpuinfo", "r");
    char line[256];

    while (file && fgets(line, sizeof line, file)) {
        if (strncmp(line, "model name", strlen("model name")) == 0 && strchr(line, ':')) {
            printf("processor%s", strchr(line, ':') + 1);
            break;
        }
    }
    if (file)
        fclose(file);
}

/* The first rank that volunteers, or the number of ranks. */
static int first_volunteer(int volunteers, int ranks)
{
    int first = volunteers ? rank : ranks;

    MPI_Allreduce(MPI_IN_PLACE, &first, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
    return first;
}

static int read_count(const char *text, long least, long most)
{
    char *end;
    long count = strtol(text, &end, 10);

    if (*end || count < least || count > most)
        give_up("the arguments are the largest size, 1024 to 536870912, and the rounds, 1 to 100");
    return (int)count;
}

int main(int argc, char **argv)
{
    /* All is printed at the end: a launcher that passes output on takes a core to do it. */
    static char output[4 << 20];
    MPI_Comm node;
    int ranks, cores, first_of_node;

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    if (argc > 1)
        largest = read_count(argv[1], LEAST_LARGEST, MOST_LARGEST);
    if (argc > 2)
        rounds = read_count(argv[2], 1, MOST_ROUNDS);
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, rank, MPI_INFO_NULL, &node);
    MPI_Comm_size(node, &cores);
    MPI_Allreduce(&rank, &first_of_node, 1, MPI_INT, MPI_MIN, node);
    clock_cost = measure_clock();
    if (rank == 0) {
        setvbuf(stdout, output, _IOFBF, sizeof output);
        printf("orrery-calibration %d\ncores %d\nclock %.4e\n", FORMAT_VERSION, cores, clock_cost);
        print_processor();
    }

    int is_near = first_of_node == 0;
    measure_with("within", first_volunteer(is_near && rank > 0, ranks), ranks);
    measure_with("between", first_volunteer(!is_near, ranks), ranks);
    if (is_near)
        measure_node(node, cores);
    rest_until_all_arrive(MPI_COMM_WORLD);
    if (rank == 0) {
        puts("end");
        fflush(stdout);
    }
    MPI_Comm_free(&node);
    return MPI_Finalize();
}

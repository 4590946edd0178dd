// Static objects, stream state, clocks and exceptions are each rank's own.
#include <chrono>
#include <cstdlib>
#include <iomanip>
#include <iostream>
#include <mpi.h>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

namespace {

std::vector<int> history{1};

struct Counter {
    static inline int made = 0;
    Counter() { made++; }
} first;

// Blocks while its rank's exception is on the way up.
struct Meeting {
    ~Meeting()
    {
        MPI_Barrier(MPI_COMM_WORLD);
        history.push_back(std::uncaught_exceptions());
    }
};

std::string throw_across_mpi(int rank)
{
    try {
        try {
            Meeting meeting;
            throw std::runtime_error("from " + std::to_string(rank));
        } catch (...) {
            MPI_Barrier(MPI_COMM_WORLD);
            throw;
        }
    } catch (const std::exception &error) {
        return error.what();
    }
}

} // namespace

int main()
{
    using namespace std::chrono;
    int rank = 0;

    MPI_Init(nullptr, nullptr);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (rank == 1)
        std::cout << std::hex;

    const std::string caught = throw_across_mpi(rank);
    const auto start = steady_clock::now();
    std::this_thread::sleep_for(hours(rank + 1));
    std::cout << caught << ' ' << Counter::made << ' ' << history.size() << ' ' << history.back()
              << ' ' << round<minutes>(steady_clock::now() - start).count() << std::endl;
    return MPI_Finalize();
}

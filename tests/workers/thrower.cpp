// Exceptions, types and statics of C++, used on workers in copies of the program and its runtime.
#include <mpi.h>

#include <iostream>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

struct Shape {
    virtual ~Shape() = default;
};

struct Circle : Shape {
};

static std::map<int, std::string> names{{-1, "none"}};
static thread_local std::vector<int> seen{7};

static int count_catches(int rank)
{
    int catches = 0;

    for (int i = 0; i < 50; i++) {
        try {
            std::unique_ptr<Shape> shape = std::make_unique<Circle>();
            if (dynamic_cast<Circle *>(shape.get()))
                names.at(rank + 1);
        } catch (const std::out_of_range &) {
            catches++;
        }
    }
    return catches;
}

int main()
{
    int rank = 0;
    int catches = 0;

    MPI_Init(nullptr, nullptr);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    names[rank] = "own";
    for (int step = 0; step < 20; step++) {
        try {
            throw std::runtime_error(std::to_string(rank));
        } catch (const std::exception &error) {
            MPI_Barrier(MPI_COMM_WORLD);
            catches += count_catches(rank);
            seen.push_back(std::stoi(error.what()));
        }
    }
    std::cout << "rank " << rank << " has caught " << catches << std::endl;
    MPI_Finalize();
    return catches == 1000 && seen.size() == 21 && seen.back() == rank && names.size() == 2 ? 0 : 1;
}

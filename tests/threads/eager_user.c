#include "threads.h"

int serve(int value);

int main(void)
{
    join();
    sleep(1);
    EXPECT(serve(rank) == rank + 1);
    EXPECT_WITHIN(MPI_Wtime(), 2, 0.01);
    return MPI_Finalize();
}

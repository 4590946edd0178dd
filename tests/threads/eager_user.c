#include "threads.h"

int serve(int value);

extern long cores_at_start;

int main(void)
{
    join();
    EXPECT(cores_at_start == 37);
    sleep(1);
    EXPECT(serve(rank) == rank + 1);
    EXPECT_WITHIN(MPI_Wtime(), 2, 0.01);
    return MPI_Finalize();
}

! Two ranks make the error that the argument names, or none.
program misuse
    use mpi_f08
    implicit none
    character(len=16) :: deed
    integer :: rank
    integer, asynchronous :: grid(4, 4)
    integer :: got(4)
    type(MPI_Request) :: request

    call MPI_Init()
    call MPI_Comm_rank(MPI_COMM_WORLD, rank)
    call get_command_argument(1, deed)
    grid = rank
    call MPI_Isend(grid(2, :), 4, MPI_INTEGER, 1 - rank, 0, MPI_COMM_WORLD, request) ! changed
    grid(1, 3) = 7
    if (deed == 'changed') grid(2, 3) = 7
    call MPI_Recv(got, merge(5, 4, deed == 'small'), MPI_INTEGER, 1 - rank, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE)
    call MPI_Wait(request, MPI_STATUS_IGNORE)
    call MPI_Finalize()
end program

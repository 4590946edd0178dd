! The mpi module, and what the Fortran runtime keeps for each rank.
program runtime
  use mpi
  implicit none
  character(len=16) :: scenario, name
  integer :: rank, ierr, length, status(MPI_STATUS_SIZE)
  integer(8) :: before, after, rate
  integer, allocatable :: seed(:)
  real :: first, again, used

  call mpi_init(ierr)
  call mpi_comm_rank(MPI_COMM_WORLD, rank, ierr)
  call get_command_argument(1, scenario)
  select case (scenario)
  case ('units')
    write (name, '(a,i0)') 'unit.', rank
    open (10, file=name)
    call mpi_barrier(MPI_COMM_WORLD, ierr)
    write (10, '(i0)') rank
  case ('silence')
    if (rank > 0) open (6, file='/dev/null', status='unknown')
    print '(i0)', rank
  case ('random')
    call random_seed(size=length)
    seed = [(rank + ierr, ierr=1, length)]
    call random_seed(put=seed)
    call random_number(first)
    call random_seed(put=seed)
    call mpi_barrier(MPI_COMM_WORLD, ierr)
    call random_number(again)
    if (first /= again) error stop 'another rank has moved the generator'
    deallocate (seed)
  case ('clocks')
    call system_clock(before, rate)
    call sleep(100)
    call smpi_execute_benched(dble(rank + 1))
    call system_clock(after)
    call cpu_time(used)
    print '(2i4)', nint(real(after - before)/rate), nint(used)
  case ('stop')
    call mpi_finalize(ierr)
    if (rank == 0) stop
    call sleep(1)
    print '(a)', 'still running'
    stop 3
  case ('mismatch')
    if (rank == 0) call mpi_send(rank, 1, MPI_INTEGER, 1, 0, MPI_COMM_WORLD, ierr) ! send
    if (rank == 1) call mpi_recv(used, 1, MPI_REAL, 0, 0, MPI_COMM_WORLD, status, ierr)
  end select
  call mpi_finalize(ierr)
end program

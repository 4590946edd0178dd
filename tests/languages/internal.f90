! An internal procedure that is called by address, between the other ranks' turns.
module callers
  use mpi_f08
  implicit none
  procedure(integer), pointer :: kept
contains
  integer function thrice(amount)
    integer, intent(in) :: amount
    integer :: turn
    kept => own_amount
    thrice = 0
    do turn = 1, 3
      call MPI_Barrier(MPI_COMM_WORLD)
      thrice = thrice + kept()
    end do
  contains
    integer function own_amount()
      own_amount = amount
    end function
  end function
end module

program internal
  use callers
  implicit none
  integer :: rank, results(3)

  call MPI_Init()
  call MPI_Comm_rank(MPI_COMM_WORLD, rank)
  call MPI_Gather(thrice(rank + 2), 1, MPI_INTEGER, results, 1, MPI_INTEGER, 0, MPI_COMM_WORLD)
  if (rank == 0) print '(i0, 2(1x, i0))', results
  call MPI_Finalize()
end program

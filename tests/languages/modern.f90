! mpi_f08: handle types, optional errors, array sections in flight, and callbacks.
module operations
  use mpi_f08
  implicit none
contains
  subroutine append_digit(left, right, length, datatype)
    use, intrinsic :: iso_c_binding
    type(c_ptr), value :: left, right
    integer :: length
    type(MPI_Datatype) :: datatype
    integer, pointer :: a(:), b(:)

    if (datatype /= MPI_INTEGER) error stop 'the callback got another datatype'
    call c_f_pointer(left, a, [length])
    call c_f_pointer(right, b, [length])
    b = a*10**(1 + int(log10(real(b)))) + b
  end subroutine
end module

program modern
  use operations
  implicit none
  type(MPI_Comm) :: copy
  type(MPI_Op) :: op
  type(MPI_Request) :: request
  type(MPI_Status) :: status
  character(len=MPI_MAX_OBJECT_NAME) :: name
  integer :: rank, ranks, length, digits, i
  integer, asynchronous :: grid(3, 3)

  call MPI_Init()
  call MPI_Comm_dup(MPI_COMM_WORLD, copy)
  call MPI_Comm_rank(copy, rank)
  call MPI_Comm_size(copy, ranks)
  call MPI_Comm_set_name(copy, 'twin  ')
  call MPI_Comm_get_name(copy, name, length)

  grid = 0
  call MPI_Irecv(grid(2, :), 3, MPI_INTEGER, MPI_ANY_SOURCE, 7, copy, request)
  call MPI_Send([(rank + i, i=1, 3)], 3, MPI_INTEGER, mod(rank + 1, ranks), 7, copy)
  call MPI_Wait(request, status)

  call MPI_Op_create(append_digit, .false., op)
  call MPI_Allreduce(rank + 1, digits, 1, MPI_INTEGER, op, copy)
  call MPI_Op_free(op)
  if (rank == 0) print '(a,12(1x,i0))', name(:length), status%MPI_SOURCE, digits, grid
  call MPI_Comm_free(copy)
  call MPI_Finalize()
end program

! Buffers of mpi_f08 whose elements are parts of larger ones. Each check takes a pointer as its
! argument, as gfortran would pass a copy of one that the same procedure has set.
program components
  use mpi_f08
  implicit none
  type particle
    real(8) :: mass
    integer :: id
    character(len=3) :: tag
  end type
  type(particle), target :: line(6), grid(4, 3)
  character(len=5), target :: words(3)
  complex, target :: waves(4)
  integer, pointer :: ids(:), ids_of_grid(:, :)
  character(len=2), pointer :: middles(:)
  real, pointer :: imaginary(:)
  integer :: rank, other, i
  type(MPI_Comm), parameter :: world = MPI_COMM_WORLD

  call MPI_Init()
  call MPI_Comm_rank(world, rank)
  other = 1 - rank
  line = [(particle(0.5, i + 10 * rank, 'abc'), i = 1, 6)]
  grid = reshape([(particle(0.5, i, 'abc'), i = 1, 12)], [4, 3])
  words = merge(['abcde', 'fghij', 'klmno'], ['.....', '.....', '.....'], rank == 0)
  waves = [(cmplx(-i, i), i = 1, 4)]

  call temporaries()
  ids => line%id
  call point_to_point(ids)
  call collectives(ids)
  ids_of_grid => grid(::2, :)%id
  call two_dimensions(ids_of_grid)
  middles => words(:)(2:3)
  call substrings(middles)
  imaginary => waves%im
  call complex_parts(imaginary)
  call expect(all(line%mass == 0.5) .and. all(line%tag == 'abc'), 'the other components')
  call MPI_Finalize()
  if (rank == 0) print '(a)', 'ok'

contains
  subroutine expect(holds, what)
    logical, intent(in) :: holds
    character(len=*), intent(in) :: what
    if (.not. holds) error stop what
  end subroutine

  subroutine temporaries()
    type(MPI_Request) :: request
    integer :: got(6)
    if (command_argument_count() > 0) call MPI_Irecv(line%id, 6, MPI_INTEGER, other, 0, world, request)
    call MPI_Issend(line%id, 6, MPI_INTEGER, other, 0, world, request)
    call MPI_Bcast(grid(:, 1)%id, 4, MPI_INTEGER, 0, world)
    call MPI_Recv(got, 6, MPI_INTEGER, other, 0, world, MPI_STATUS_IGNORE)
    call MPI_Wait(request, MPI_STATUS_IGNORE)
    call expect(all(got == [(i + 10 * other, i = 1, 6)]), 'a send from a temporary copy')
  end subroutine

  subroutine point_to_point(values)
    integer, pointer :: values(:)
    type(MPI_Request) :: request
    integer :: got(6), round
    call MPI_Sendrecv(values(::2), 3, MPI_INTEGER, other, 0, got, 3, MPI_INTEGER, other, 0, &
                      world, MPI_STATUS_IGNORE)
    call expect(all(got(:3) == [1, 3, 5] + 10 * other), 'a send of a section')

    call MPI_Irecv(values, 6, MPI_INTEGER, other, 0, world, request)
    call MPI_Send([7, 8, 9, 10], 4, MPI_INTEGER, other, 0, world)
    call MPI_Wait(request, MPI_STATUS_IGNORE)
    call expect(all(values == [7, 8, 9, 10, 5 + 10 * rank, 6 + 10 * rank]), 'a short receive')

    ! A pair spans two elements, so these go through a copy.
    call MPI_Send_init(values, 3, MPI_2INTEGER, other, 0, world, request)
    do round = 1, 2
      values = [(i * round, i = 1, 6)]
      call MPI_Start(request)
      call MPI_Recv(got, 3, MPI_2INTEGER, other, 0, world, MPI_STATUS_IGNORE)
      call MPI_Wait(request, MPI_STATUS_IGNORE)
      call expect(all(got == [(i * round, i = 1, 6)]), 'a persistent send')
    end do
    call MPI_Request_free(request)
  end subroutine

  subroutine collectives(values)
    integer, pointer :: values(:)
    type(MPI_Request) :: request
    integer, asynchronous :: own(2)
    values = [(i + rank, i = 1, 6)]
    call MPI_Allreduce(MPI_IN_PLACE, values, 6, MPI_INTEGER, MPI_SUM, world)
    call expect(all(values == [3, 5, 7, 9, 11, 13]), 'a reduction in place')
    own = [3, 5] * (1 + rank)
    call MPI_Iallgather(own, 2, MPI_INTEGER, values, 2, MPI_INTEGER, world, request)
    call MPI_Wait(request, MPI_STATUS_IGNORE)
    call expect(all(values == [3, 5, 6, 10, 11, 13]), 'a non-blocking collective')
  end subroutine

  subroutine two_dimensions(values)
    integer, pointer :: values(:, :)
    integer :: got(6)
    call MPI_Sendrecv(values, 6, MPI_INTEGER, other, 0, got, 6, MPI_INTEGER, other, 0, world, &
                      MPI_STATUS_IGNORE)
    call expect(all(got == [1, 3, 5, 7, 9, 11]), 'two dimensions')
  end subroutine

  subroutine substrings(values)
    character(len=2), pointer :: values(:)
    call MPI_Bcast(values, 5, MPI_CHARACTER, 0, world)
    if (rank == 1) call expect(all(words == ['.bc..', '.gh..', '.l...']), 'substrings')
  end subroutine

  subroutine complex_parts(values)
    real, pointer :: values(:)
    call MPI_Allreduce(MPI_IN_PLACE, values, 4, MPI_REAL, MPI_SUM, world)
    call expect(all(waves == [(cmplx(-i, 2 * i), i = 1, 4)]), 'imaginary parts')
  end subroutine
end program

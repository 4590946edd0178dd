C     mpif.h, with COMMON and SAVE data that each rank has to itself.
      PROGRAM LEGACY
      INCLUDE 'mpif.h'
      INTEGER RANK, TOTAL, CALLS, I, IERR, BUMP
      COMMON /SHARED/ RANK
      CALL MPI_INIT(IERR)
      CALL MPI_COMM_RANK(MPI_COMM_WORLD, RANK, IERR)
      DO 10 I = 0, RANK
         CALLS = BUMP()
   10 CONTINUE
      TOTAL = CALLS
      CALL MPI_ALLREDUCE(MPI_IN_PLACE, TOTAL, 1, MPI_INTEGER, MPI_SUM,
     &                   MPI_COMM_WORLD, IERR)
      WRITE (*, '(3I3)') RANK, BUMP(), TOTAL
      CALL MPI_FINALIZE(IERR)
      END

      INTEGER FUNCTION BUMP()
      INTEGER N
      SAVE N
      DATA N /0/
      N = N + 1
      BUMP = N
      END

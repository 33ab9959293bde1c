! Gives the manual's Fortran fragment for ranks its variables, and checks what it leaves behind.
program fragments_ranks
  use, intrinsic :: iso_fortran_env, only: real64
  use mpi_f08
  use anyla_mpi
  implicit none
  integer, parameter :: n = 1001
  complex(real64), allocatable :: x(:)
  type(anyla_dist_fft) :: plan
  type(anyla_box) :: mine

  call MPI_Init()
  include "fortran_fourier_transforms.inc"
  if (lbound(x, 1) == 1) x(1) = x(1) - n
  if (.not. all(abs(x) < 1d-10)) error stop "the spectrum of a constant"
  deallocate (x)
  call MPI_Finalize()
end program

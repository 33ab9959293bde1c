! DGEMM on arrays that OpenACC has put on the GPU, and then the same call on the host's arrays.
!   gfortran -fopenacc openacc_gemm.f90 $(pkg-config --cflags --libs anyla-fortran)
program openacc_gemm
  use anyla
  implicit none
  integer, parameter :: n = 10
  double precision :: x(n, n), y(n, n), z(n, n), expected(n, n)
  integer :: i, j

  do concurrent (i = 1:n, j = 1:n)
    x(i, j) = 4 * i
    y(i, j) = 3 + j
    expected(i, j) = 40 * i * (3 + j)
  end do

  !$acc data copyin(x, y) copyout(z)
  !$acc host_data use_device(x, y, z)
  call anyla_dgemm('N', 'N', n, n, n, 1d0, x, n, y, n, 0d0, z, n)
  !$acc end host_data
  !$acc end data
  call report("inside host_data", z)

  z = 0
  call anyla_dgemm('N', 'N', n, n, n, 1d0, x, n, y, n, 0d0, z, n)
  call report("on host arrays", z)

contains

  ! gfortran 12 ignores use_device for an array that a contained procedure names, so this is passed.
  subroutine report(where, c)
    character(*), intent(in) :: where
    double precision, intent(in) :: c(n, n)
    print "(2a, f0.0, 3a, i0, a)", where, ": z(n, n) = ", c(n, n), " from ", &
      anyla_get_string("device"), ", with ", anyla_get_integer("staged_bytes"), " bytes copied"
    if (.not. all(abs(c - expected) < 1d-9)) error stop "wrong product"
  end subroutine

end program

! An ordinary program that knows nothing of anyla, to time with and without the drop-in library:
!     gfortran -O2 bench/dgemm.f90 -l:libblas.so.3 -o dgemm
!     LD_PRELOAD=build/lib/libanyla_lapack.so ./dgemm [N]
program time_dgemm
    use, intrinsic :: iso_fortran_env, only: int64, real64
    implicit none
    integer, parameter :: repeats = 5
    real(real64), allocatable :: a(:, :), b(:, :), c(:, :), x(:), y(:)
    real(real64) :: times(0:repeats), median, error
    integer(int64) :: started, stopped, rate
    character(len=16) :: argument
    integer :: n, i, status
    external :: dgemm

    n = 8192
    if (command_argument_count() > 0) then
        call get_command_argument(1, argument)
        read (argument, *, iostat=status) n
        if (status /= 0 .or. n < 1) error stop 'the argument is the size, a whole number from 1'
    end if
    allocate (a(n, n), b(n, n), c(n, n), x(n), y(n))
    call random_number(a)
    call random_number(b)
    call random_number(x)

    do i = 0, repeats
        c = -1
        call system_clock(started, rate)
        call dgemm('N', 'N', n, n, n, 1.0_real64, a, n, b, n, 0.0_real64, c, n)
        call system_clock(stopped)
        times(i) = 1d3*real(stopped - started, real64)/real(rate, real64)
    end do
    median = minval(times(1:), mask=[(2*count(times(1:) <= times(i)) > repeats, i=1, repeats)])

    ! Every term is positive, so each sum is its own scale.
    y = matmul(a, matmul(b, x))
    error = maxval(abs(matmul(c, x) - y)/y)/epsilon(error)
    print '(a, i0, a, f0.3, a, f0.3, a, f0.1)', 'n = ', n, ': median ms ', median, &
        ', first call ms ', times(0), ', error in epsilons ', error
    if (.not. all(abs(matmul(c, x) - y) < 30*sqrt(real(n, real64))*epsilon(error)*y)) &
        error stop 'the product is wrong'
end program time_dgemm

// Solves one complex system through the header's C++ overloads.
#include <anyla.h>

#include <complex>
#include <cstdio>
#include <vector>

int main()
{
    using namespace std::complex_literals;
    const std::vector<std::complex<double>> a = {0.0, 2.0i, 4.0, 1.0};
    std::vector<std::complex<double>> x = {6.0i, 7.0};
    int32_t info = -1;

    anyla_array a_view = anyla_matrix(a.data(), 2, 2, ANYLA_ROW_MAJOR);
    anyla_array x_view = anyla_matrix(x.data(), 2, 1, ANYLA_ROW_MAJOR);
    anyla_array info_view = anyla_scalar(&info);
    if (anyla_solve(nullptr, &a_view, &x_view, &x_view, &info_view, nullptr) != ANYLA_OK) {
        std::puts(anyla_error_message());
        return 1;
    }
    return info == 0 && x[0] == 1.0 && x[1] == 3.0 ? 0 : 1;
}

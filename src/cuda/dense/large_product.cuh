// Sends the largest products of the blocked algorithms to cuBLAS, on the host. Our own kernel takes
// the rest, and all of them where cuBLAS is not installed.
#pragma once

#include "anyla.h"
#include "cuda/blas/cublas.h"
#include "kernels.cuh"
#include "tuning.cuh"

namespace anyla {

template <class T> dense_operand operand_of(const Batch<T> &batch)
{
    const Matrix<T> &view = batch.view;
    return {view.base + view.offset, nullptr,
            batch.member_stride,     view.row_stride,
            view.column_stride,      is_complex<T> && view.conjugated};
}

template <class T> bool subtract_by_cublas(Launcher &launch, Product<T> work)
{
    Target<T> &c = work.target;
    if (c.x.pointers || work.a.pointers || work.b.pointers || launch.error != cudaSuccess)
        return false;
    // A backward substitution has its rows and its depth in reverse, which changes no product.
    if (c.x.view.row_stride < 0) {
        c.x.view = c.x.view.upside_down(c.rows);
        work.a.view =
            work.a.view.upside_down(c.rows).transposed().upside_down(work.depth).transposed();
        work.b.view = work.b.view.upside_down(work.depth);
    }
    const int32_t type = sizeof(Real<T>) == 4 ? (is_complex<T> ? ANYLA_C64 : ANYLA_F32)
                                              : (is_complex<T> ? ANYLA_C128 : ANYLA_F64);
    const product_job job = {type,
                             c.count,
                             c.rows,
                             c.columns,
                             work.depth,
                             {nullptr, -1, 0},
                             {nullptr, 1, 0},
                             operand_of(work.a),
                             operand_of(work.b),
                             operand_of(c.x)};
    return cublas_product(launch.gpu, job, launch.error);
}

template <class T> void subtract(Launcher &launch, const Product<T> &work)
{
    const Target<T> &c = work.target;
    const bool is_large = std::min<int64_t>(c.rows, c.columns) >= tuned::cublas_side &&
                          work.depth >= tuned::cublas_depth;
    if (is_large && work.lower_only) {
        // Two triangles, and the rectangle between them.
        const int half = round_up(c.rows / 2, block_size<T>);
        const int rest = c.rows - half;
        const Batch<T> low = work.a.from(half, 0);
        subtract<T>(launch, {{c.count, half, half, c.x}, work.a, work.b, work.depth, true});
        subtract<T>(launch,
                    {{c.count, rest, half, c.x.from(half, 0)}, low, work.b, work.depth, false});
        subtract<T>(launch, {{c.count, rest, rest, c.x.from(half, half)},
                             low,
                             work.b.from(0, half),
                             work.depth,
                             true});
    } else if (!is_large || !subtract_by_cublas(launch, work)) {
        run(launch, work);
    }
}

} // namespace anyla

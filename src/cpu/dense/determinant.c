#include "cpu/dense/determinant.h"

#include "cpu/dense/operand.h"

/* Returns x near magnitude 1, and adds the power of two that was taken out to `exponent`. */
INLINE vector take_exponent(vector x, integer_vector *exponent)
{
    real_vector factor = normaliser(x);
    *exponent += EXPONENT_BIAS - ((integer_vector)factor >> FRACTION_BITS);
    return scale(x, factor);
}

void product_include(scaled_product *product, const vector *entry, lane_mask stayed)
{
    vector factor = take_exponent(*entry, &product->exponent);
    factor = scale(factor, real_choose(stayed, real_splat(1), real_splat(-1)));
    product->fraction = take_exponent(multiply(product->fraction, factor), &product->exponent);
}

static scalar product_value(scalar fraction, int64_t exponent)
{
    const int64_t far_out = 4 * (int64_t)EXPONENT_BIAS;
    int power = (int)larger(-far_out, smaller(exponent, far_out));
    for (int part = 0; part < PARTS; part++) /* adding zero turns -0 into 0 */
        fraction.part[part] = (real)ldexp(fraction.part[part] + 0, power);
    return fraction;
}

static scalar product_sign(scalar fraction, real size)
{
    if (size == 0)
        return (scalar){{0}};
    if (!IS_COMPLEX && isinf(size))
        return (scalar){{fraction.part[0] > 0 ? 1 : -1}};
    for (int part = 0; part < PARTS; part++)
        fraction.part[part] /= size;
    return fraction;
}

void store_determinants(const dense_job *job, int64_t first, int64_t count,
                        const scaled_product *product)
{
    const double log_of_two = 0.693147180559945309417;
    real_vector sizes = modulus(product->fraction);
    for (int64_t lane = 0; lane < count; lane++) {
        int64_t member = first + lane;
        scalar fraction = get_lane(&product->fraction, lane);
        int64_t exponent = product->exponent[lane];
        if (dense_has(job, DENSE_DETERMINANT))
            *member_scalars(job, DENSE_DETERMINANT, member) = product_value(fraction, exponent);
        if (dense_has(job, DENSE_LOG_MAGNITUDE)) {
            *member_scalars(job, DENSE_SIGN, member) = product_sign(fraction, sizes[lane]);
            *member_reals(job, DENSE_LOG_MAGNITUDE, member) =
                (real)(log(sizes[lane]) + (double)exponent * log_of_two);
        }
    }
}

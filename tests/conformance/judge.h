/* Decides whether what the latest call wrote is right, from the inputs and the mathematics. */
#ifndef ANYLA_CONFORMANCE_JUDGE_H
#define ANYLA_CONFORMANCE_JUDGE_H

#include "trial.h"

#include <inttypes.h>

/* LAPACK's limit on an error, in units of its natural size. */
enum { RATIO_LIMIT = 30 };

/* EXPECT about one member. */
#define EXPECT_OF(p, member, condition, format, ...)                                               \
    EXPECT(p, condition, "member %" PRId64 ": " format, member, ##__VA_ARGS__)

/* Every member, or only the first `count`. */
bool judge(problem *p);
bool judge_first(problem *p, int64_t count);

/* Parts of `judge`, for one member. */
bool judge_pivot_range(problem *p, int64_t member);
void judge_pivot_choice(problem *p, int64_t member);

#endif

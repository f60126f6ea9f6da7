/* SPDX-License-Identifier: MIT */

#include <math.h>

#include "tests/harness/test.h"

static void
check_is_one(void *value)
{
   CHECK_NEAR(*(double *)value, 1, 0.5);
}

TEST(failed_check_fails_the_process)
{
   CHECK_EQ(test_in_child(check_is_one, &(double){1.25}), 0);
   CHECK(test_in_child(check_is_one, &(double){2}) != 0);
   CHECK(test_in_child(check_is_one, &(double){NAN}) != 0);
}

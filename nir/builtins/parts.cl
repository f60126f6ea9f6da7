/* SPDX-License-Identifier: MIT */

/* Each part uses those before it. */

/* clang-format off */
#include "fitted.cl"
#include "exponent.cl"
#include "fma.cl"
#include "exp.cl"
#include "log.cl"
#include "pow.cl"
#include "trig.cl"
#include "inverse_trig.cl"
#include "hyperbolic.cl"
#include "special.cl"
#include "remainder.cl"
#include "geometric.cl"
/* clang-format on */

/* SPDX-License-Identifier: MIT */

#include "program.h"

#define DEFINE_OPERATOR(name, result)                          \
   static uint64_t name(uint64_t a, uint64_t b, unsigned bits) \
   {                                                           \
      return (result);                                         \
   }

DEFINE_OPERATOR(add, a + b)
DEFINE_OPERATOR(subtract, a - b)
DEFINE_OPERATOR(multiply, (a * b))
DEFINE_OPERATOR(bit_and, (a & b))
DEFINE_OPERATOR(bit_or, a | b)
DEFINE_OPERATOR(bit_xor, a ^ b)
DEFINE_OPERATOR(shift_left, a << (b % bits))
DEFINE_OPERATOR(shift_right, a >> (b % bits))
DEFINE_OPERATOR(shift_signed, sign_extend(a, bits) >> (b % bits))
DEFINE_OPERATOR(rotate_left, a << (b % bits) | a >> (-b % bits))
DEFINE_OPERATOR(divide, a / (b | 1))
DEFINE_OPERATOR(modulo, a % (b | 1))
DEFINE_OPERATOR(divide_signed, sign_extend(a, bits) / (int64_t)((b & 127) | 1))
DEFINE_OPERATOR(smaller, MIN2(a, b))
DEFINE_OPERATOR(larger_signed, MAX2(sign_extend(a, bits), sign_extend(b, bits)))
DEFINE_OPERATOR(subtract_saturated, a > b ? a - b : 0)
DEFINE_OPERATOR(select_less, a < b ? b - a : a)
DEFINE_OPERATOR(count_bits, __builtin_popcountll(a) + b)
DEFINE_OPERATOR(float_product, (a & 31) * (b & 31) / 4)

const struct binary_operator operators[] = {
   {"$a + $b", add},
   {"$b + $a", add},
   {"$a - $b", subtract},
   {"$P$a * $b", multiply},
   {"$a & $b", bit_and},
   {"$a | $b", bit_or},
   {"$a ^ $b", bit_xor},
   {"$a << ($b & $m)", shift_left},
   {"$a >> ($b & $m)", shift_right},
   {"as_$T(($S)(as_$S($a) >> as_$S(($T)($b & $m))))", shift_signed},
   {"rotate($a, $b)", rotate_left},
   {"$a / ($b | ($T)1)", divide},
   {"$a % ($b | ($T)1)", modulo},
   {"as_$T(($S)(as_$S($a) / as_$S(($T)(($b & ($T)127) | ($T)1))))", divide_signed},
   {"min($a, $b)", smaller},
   {"as_$T(max(as_$S($a), as_$S($b)))", larger_signed},
   {"sub_sat($a, $b)", subtract_saturated},
   {"select($a, ($T)($b - $a), ($S)($a < $b))", select_less},
   {"popcount($a) + $b", count_bits},
   {"convert_$T(convert_$F(($T)($a & ($T)31)) * convert_$F(($T)($b & ($T)31)) * 0.25f)",
    float_product},
};

const unsigned num_operators = ARRAY_SIZE(operators);

/* SPDX-License-Identifier: MIT */

/* The packed dot products, which LLVM 15's translator leaves as calls. */

#define PACKED_DOT(signs, result, first, second)                                               \
   result IMPORT(dot_4x8packed_##signs##_##result)(uint a, uint b)                             \
   {                                                                                           \
      int4 products = convert_int4(as_##first(a)) * convert_int4(as_##second(b));              \
      return products.x + products.y + products.z + products.w;                                \
   }                                                                                           \
                                                                                               \
   result IMPORT(dot_acc_sat_4x8packed_##signs##_##result)(uint a, uint b, result accumulator) \
   {                                                                                           \
      return add_sat(IMPORT(dot_4x8packed_##signs##_##result)(a, b), accumulator);             \
   }

PACKED_DOT(uu, uint, uchar4, uchar4)
PACKED_DOT(ss, int, char4, char4)
PACKED_DOT(us, int, uchar4, char4)
PACKED_DOT(su, int, char4, uchar4)

/* Repeated 256-bit products, as in elliptic-curve code.
 *
 * @let N = floor(10000 * S)
 * @global N
 * @inout ulong numbers[N * 4] = rand(0, 2^53)
 * @scalar int rounds = 40
 */

typedef struct {
   ulong limb[4];
} number;

static void
square_and_fold(number *x)
{
   ulong wide[8] = {0};
   for (int i = 0; i < 4; i++) {
      ulong carry = 0;
      for (int j = 0; j < 4; j++) {
         ulong low = x->limb[i] * x->limb[j] + carry;
         carry = mul_hi(x->limb[i], x->limb[j]) + (low < carry);
         wide[i + j] += low;
         carry += wide[i + j] < low;
      }
      wide[i + 4] = carry;
   }
   for (int i = 0; i < 4; i++)
      x->limb[i] = wide[i] + 38 * wide[i + 4];
}

__kernel void
big_multiply(__global number *numbers, int rounds)
{
   number x = numbers[get_global_id(0)];
   for (int i = 0; i < rounds; i++)
      square_and_fold(&x);
   numbers[get_global_id(0)] = x;
}

/* A database's scan: sums the revenue of the records that pass a test, for each group.
 *
 * @let N = up(1500000 * S, 128)
 * @global N
 * @group 128
 * @in int records[N, 5] = rand(0, 100)
 * @out long revenue[N / 128]
 * @scalar int first_day = 20
 * @scalar int last_day = 70
 */
typedef struct {
   int day, quantity, price, discount, customer;
} record;

kernel void filter_rows(global const record *records, global long *revenue, int first_day,
                        int last_day)
{
   local long partial[128];
   const uint lid = get_local_id(0);
   const record r = records[get_global_id(0)];

   const bool passes = r.day >= first_day && r.day < last_day && r.quantity < 60;
   partial[lid] = passes ? (long)r.price * r.discount : 0;
   for (uint step = 64; step; step >>= 1) {
      barrier(CLK_LOCAL_MEM_FENCE);
      if (lid < step)
         partial[lid] += partial[lid + step];
   }
   if (lid == 0)
      revenue[get_group_id(0)] = partial[0];
}

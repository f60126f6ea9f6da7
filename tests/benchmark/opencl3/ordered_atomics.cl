/* Counts and maxima with C11 atomics, in local memory and then in global.
 *
 * @let N = up(1000000 * S, 256)
 * @global N
 * @group 256
 * @in uint x[N] = rand(0, 1000000)
 * @inout uint totals[17] = 0
 * @options -cl-std=CL3.0
 */
kernel void ordered_atomics(global const uint *x, global atomic_uint *totals)
{
   local atomic_uint counts[16];
   const uint lid = get_local_id(0), value = x[get_global_id(0)];

   if (lid < 16)
      atomic_init(&counts[lid], 0);
   work_group_barrier(CLK_LOCAL_MEM_FENCE);
   atomic_fetch_add_explicit(&counts[value % 16], 1, memory_order_relaxed, memory_scope_work_group);
   if (value > atomic_load_explicit(&totals[16], memory_order_acquire, memory_scope_device))
      atomic_fetch_max(&totals[16], value);
   work_group_barrier(CLK_LOCAL_MEM_FENCE);
   if (lid < 16)
      atomic_fetch_add_explicit(&totals[lid], atomic_load(&counts[lid]), memory_order_acq_rel);
}

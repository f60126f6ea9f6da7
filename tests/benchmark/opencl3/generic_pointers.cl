/* One helper works on global, local and private memory, and one pointer is chosen at run time.
 *
 * @let N = up(2000000 * S, 128)
 * @global N
 * @group 128
 * @in float x[N] = rand(-1, 1)
 * @out float y[N]
 * @scalar int use_tile = 1
 * @options -cl-std=CL3.0
 * @tolerance 1e-6, 1e-6
 */
void scale(float *to, const float *from, float factor)
{
   *to = *from * factor;
}

kernel void generic_pointers(global const float *x, global float *y, int use_tile)
{
   local float tile[128];
   const size_t i = get_global_id(0), lid = get_local_id(0);
   float own;

   scale(&tile[lid], &x[i], 2);
   barrier(CLK_LOCAL_MEM_FENCE);
   const float *chosen = use_tile ? (const float *)&tile[127 - lid] : (const float *)&x[i];
   scale(&own, chosen, 3);
   scale(&y[i], &own, 5);
}

/* Counts the intervals that hold a point, by walking a tree with a private stack.
 *
 * @let N = floor(40000 * S)
 * @global N
 * @in float2 bounds[4096] = if(i % 2 == 0, rand(0, 0.42), rand(0.58, 1))
 * @in float points[N] = rand(0, 1)
 * @out int hits[N]
 */

__kernel void
tree_traversal(__global const float2 *bounds, __global const float *points, __global int *hits)
{
   float p = points[get_global_id(0)];
   int stack[32], top = 0, count = 0;

   stack[top++] = 1;
   while (top) {
      int node = stack[--top];
      float2 b = bounds[node];
      if (p < b.x || p > b.y)
         continue;
      if (node >= 32) {
         count++;
      } else {
         stack[top++] = 2 * node;
         stack[top++] = 2 * node + 1;
      }
   }
   hits[get_global_id(0)] = count;
}

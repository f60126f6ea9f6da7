/* Counts the boxes that hold a point, walking a tree with a private stack.
 *
 * @let N = up(40000 * S, 64)
 * @global N
 * @group 64
 * @in float4 points[N] = rand(0, 1)
 * @in float4 boxes[8191, 2] = if(i % 8 < 4, rand(-0.1, 0.2), rand(0.8, 1.1))
 * @out int hits[N]
 * @scalar int first_leaf = 255
 */
typedef struct {
   float4 low, high;
} box;

kernel void box_hierarchy(global const float4 *points, global const box *boxes, global int *hits,
                          int first_leaf)
{
   const float3 p = points[get_global_id(0)].xyz;
   int stack[32] = {0}, top = 1, count = 0;

   while (top) {
      const int node = stack[--top];
      if (any(p < boxes[node].low.xyz) || any(p > boxes[node].high.xyz))
         continue;
      if (node >= first_leaf) {
         count++;
      } else {
         stack[top++] = 2 * node + 1;
         stack[top++] = 2 * node + 2;
      }
   }
   hits[get_global_id(0)] = count;
}

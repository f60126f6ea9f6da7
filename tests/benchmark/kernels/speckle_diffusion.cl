/* Diffusion coefficients of an ultrasound image, whose neighbours come from index tables.
 *
 * @let ROWS = 1002
 * @let COLUMNS = floor(958 * S)
 * @global up(ROWS * COLUMNS, 256)
 * @group 256
 * @in float picture[ROWS, COLUMNS] = rand(1, 2)
 * @in int north[ROWS] = max(i - 1, 0)
 * @in int south[ROWS] = min(i + 1, ROWS - 1)
 * @in int west[COLUMNS] = max(i - 1, 0)
 * @in int east[COLUMNS] = min(i + 1, COLUMNS - 1)
 * @out float coefficient[ROWS, COLUMNS]
 * @scalar int rows = ROWS
 * @scalar long count = ROWS * COLUMNS
 * @scalar float q0 = 0.05
 * @tolerance 1e-3, 1e-4
 */
kernel void speckle_diffusion(global const float *picture, global const int *north,
                              global const int *south, global const int *west,
                              global const int *east, global float *coefficient, int rows,
                              long count, float q0)
{
   const int i = get_group_id(0) * 256 + get_local_id(0);
   const int row = i % rows, column = i / rows;
   if (i >= count)
      return;

   const float centre = picture[i];
   const float n = picture[north[row] + rows * column] - centre;
   const float s = picture[south[row] + rows * column] - centre;
   const float w = picture[row + rows * west[column]] - centre;
   const float e = picture[row + rows * east[column]] - centre;
   const float gradient = (n * n + s * s + w * w + e * e) / (centre * centre);
   const float laplacian = (n + s + w + e) / centre;
   const float denominator = 1 + 0.25f * laplacian;
   const float q = (0.5f * gradient - laplacian * laplacian / 16) / (denominator * denominator);
   coefficient[i] = clamp(1 / (1 + (q - q0) / (q0 * (1 + q0))), 0.0f, 1.0f);
}

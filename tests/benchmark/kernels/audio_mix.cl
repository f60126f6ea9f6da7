/* Mixes 16 tracks of interleaved 16-bit samples, eight at a time, with saturation.
 *
 * @let N = floor(60000 * S)
 * @global N
 * @in short8 tracks[N, 16] = rand(-8000, 8000)
 * @in int gains[16] = rand(0, 300)
 * @out short8 mixed[N]
 * @scalar int count = 16
 */
kernel void audio_mix(global const short8 *tracks, constant int *gains, global short8 *mixed,
                      int count)
{
   int8 sum = 0;
   for (int t = 0; t < count; t++)
      sum += convert_int8(tracks[t * get_global_size(0) + get_global_id(0)]) * gains[t];
   mixed[get_global_id(0)] = convert_short8_sat(sum >> 8);
}

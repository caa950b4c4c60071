// Every second sine needs the long reduction of its argument.
kernel void library_calls(global float *sines, global float *powers, global double *wide, global const float *x) {
  size_t i = get_global_id(0);
  sines[i] = sin(x[i] * (i % 2 ? 1.0f : 1048576.0f));
  powers[i] = pow(fabs(x[i]) + 0.5f, x[get_global_size(0) - 1 - i]);
  wide[i] = sin((double)x[i]) * pow(2.5, (double)x[i]);
}

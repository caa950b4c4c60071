// library_calls.cl in HIP. It calls the device library by the names that HIP's headers use.
#define DEVICE extern "C" __attribute__((device))

DEVICE unsigned long __ockl_get_global_id(unsigned);
DEVICE unsigned long __ockl_get_global_size(unsigned);
DEVICE float __ocml_sin_f32(float);
DEVICE float __ocml_pow_f32(float, float);
DEVICE double __ocml_sin_f64(double);
DEVICE double __ocml_pow_f64(double, double);

extern "C" __attribute__((global)) void library_calls(float *sines, float *powers, double *wide, const float *x) {
  unsigned long i = __ockl_get_global_id(0);
  sines[i] = __ocml_sin_f32(x[i] * (i % 2 ? 1.0f : 1048576.0f));
  powers[i] = __ocml_pow_f32(__builtin_fabsf(x[i]) + 0.5f, x[__ockl_get_global_size(0) - 1 - i]);
  wide[i] = __ocml_sin_f64(x[i]) * __ocml_pow_f64(2.5, x[i]);
}

; The square overflows, but neither the argument nor the result is infinite.
; RUN: power f64[1]=1 f64=0x7000000000000000
; EXPECT: 0

define amdgpu_kernel void @power(ptr addrspace(1) %out, double %x) {
  %result = call ninf afn double @llvm.powi.f64.i32(double %x, i32 -2)
  store double %result, ptr addrspace(1) %out
  ret void
}

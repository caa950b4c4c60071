; Interval arithmetic: every result is a pair of floats that encloses the true value.
;
; @lower_bound rounds down and @upper_bound rounds up. Both are inlined into the kernel, and each keeps its mode.
; NO-LLVM: it has no rounding modes for functions
;
;   wavelift run examples/hypotenuse.ll --target gfx1100 --launch examples/hypotenuse.json
;   wavelift explain examples/hypotenuse.ll --target gfx1100

; sqrt(x * x + y * y) / 3 grows with each step's result, so rounding every step one way bounds it from that side.
define internal float @lower_bound(float %x, float %y) "wavelift-round"="down" {
  %r = call float @third_of_hypotenuse(float %x, float %y)
  ret float %r
}

define internal float @upper_bound(float %x, float %y) "wavelift-round"="up" {
  %r = call float @third_of_hypotenuse(float %x, float %y)
  ret float %r
}

; `dynamic` means the caller's mode.
define internal float @third_of_hypotenuse(float %x, float %y) "wavelift-round"="dynamic" {
  %xx = fmul float %x, %x
  %sum = call float @llvm.fma.f32(float %y, float %y, float %xx)
  %root = call float @llvm.sqrt.f32(float %sum)
  %r = fdiv float %root, 3.0
  ret float %r
}

define amdgpu_kernel void @hypotenuse(ptr addrspace(1) %bounds, ptr addrspace(1) %points) {
  %item = call i32 @llvm.amdgcn.workitem.id.x()
  %point.at = getelementptr <2 x float>, ptr addrspace(1) %points, i32 %item
  %point = load <2 x float>, ptr addrspace(1) %point.at
  %x = extractelement <2 x float> %point, i32 0
  %y = extractelement <2 x float> %point, i32 1
  %low = call float @lower_bound(float %x, float %y)
  %high = call float @upper_bound(float %x, float %y)
  %half = insertelement <2 x float> poison, float %low, i32 0
  %both = insertelement <2 x float> %half, float %high, i32 1
  %bounds.at = getelementptr <2 x float>, ptr addrspace(1) %bounds, i32 %item
  store <2 x float> %both, ptr addrspace(1) %bounds.at
  ret void
}

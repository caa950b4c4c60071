; A variable or an alloca that names no alignment has LLVM's preferred one, on which its optimizer relies.
; RUN: preferred i32[1]
; EXPECT: 7

@byte = addrspace(1) global i8 1
@fields = addrspace(1) global [1 x { i8, i8 }] [{ i8, i8 } { i8 2, i8 0 }]
@large = addrspace(1) global [5 x i32] [i32 4, i32 0, i32 0, i32 0, i32 0]

define amdgpu_kernel void @preferred(ptr addrspace(1) %out) {
  %first = alloca i8, addrspace(5)
  %second = alloca { i8, i8 }, addrspace(5)
  %a = load i8, ptr addrspace(1) @byte
  %b = load i8, ptr addrspace(1) @fields, align 8
  %c = load i8, ptr addrspace(1) @large, align 16
  store volatile i8 %a, ptr addrspace(5) %first
  store volatile i8 %b, ptr addrspace(5) %second, align 8
  %some = or i8 %a, %b
  %all = or i8 %some, %c
  store i8 %all, ptr addrspace(1) %out
  ret void
}

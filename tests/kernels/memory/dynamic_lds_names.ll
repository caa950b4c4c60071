; Every LDS variable of no size is the dynamic LDS, even if it is defined, as MLIR's are.
; NO-LLVM: its alias analysis takes the two for different objects, though it gives them one address
; RUN: names lds=16 i32[1]
; EXPECT: 2

@first = internal addrspace(3) global [0 x i32] undef, align 16
@second = internal addrspace(3) global [0 x i32] undef, align 4

define amdgpu_kernel void @names(ptr addrspace(1) %out) {
  store i32 1, ptr addrspace(3) @first
  store i32 2, ptr addrspace(3) @second
  %last = load i32, ptr addrspace(3) @first
  store i32 %last, ptr addrspace(1) %out
  ret void
}

; MLIR's range for the low count leaves out 32, which the upper half of a wave of 64 has.
; TARGETS: wave64
; NO-LLVM: it may rely on the range
; RUN: halves block=64 i32[2]
; EXPECT: 32 32

define amdgpu_kernel void @halves(ptr addrspace(1) %out) {
  %low = call range(i32 0, 32) i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %half = lshr i32 %low, 5
  %counter = getelementptr i32, ptr addrspace(1) %out, i32 %half
  %old = atomicrmw add ptr addrspace(1) %counter, i32 1 monotonic
  ret void
}

; A constant lane mask is neither true nor false.
; TARGETS: wave32

define amdgpu_kernel void @k(ptr addrspace(1) %o) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %m = call i1 @llvm.amdgcn.inverse.ballot.i32(i32 5)
  %c = icmp ult i32 %t, 3
  %d = icmp eq i32 %t, 3
  %s = select i1 %c, i1 %m, i1 %d
  %z = zext i1 %s to i32
  %p = getelementptr i32, ptr addrspace(1) %o, i32 %t
  store i32 %z, ptr addrspace(1) %p
  ret void
}

; An `i1` that is undefined on one edge is still 0 or 1.

define amdgpu_kernel void @k(ptr addrspace(1) %o) {
e:
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr i32, ptr addrspace(1) %o, i32 %t
  %c = icmp eq i32 %t, 0
  br i1 %c, label %b, label %z
b:
  %v = load volatile i32, ptr addrspace(1) %p
  %q = icmp eq i32 %v, 5
  br label %z
z:
  %u = phi i1 [undef,%e],[%q,%b]
  %f = freeze i1 %u
  %x = zext i1 %f to i32
  store i32 %x, ptr addrspace(1) %p
  ret void
}

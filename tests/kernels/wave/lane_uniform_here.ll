; A lane number that is uniform only among the lanes of one block must be read in that block.

define amdgpu_kernel void @k(ptr addrspace(1) %o, i32 %n) {
e:
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr i32, ptr addrspace(1) %o, i32 %t
  %x = load i32, ptr addrspace(1) %p
  br label %h
h:
  %i = phi i32 [0,%e],[%j,%l]
  %c = icmp eq i32 %i, %t
  br i1 %c, label %b, label %l
b:
  %r = call i32 @llvm.amdgcn.readlane.i32(i32 %x, i32 %t)
  %s = add i32 %r, 100
  store i32 %s, ptr addrspace(1) %p
  br label %l
l:
  %j = add i32 %i, 1
  %d = icmp ult i32 %j, %n
  br i1 %d, label %h, label %z
z:
  ret void
}

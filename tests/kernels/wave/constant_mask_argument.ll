; A constant lane mask gives each lane its own bit as an argument.
; TARGETS: wave32

define internal i32 @f(i1 %b) noinline { %z = zext i1 %b to i32
  ret i32 %z }
define amdgpu_kernel void @k(ptr addrspace(1) %o) {
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  %m = call i1 @llvm.amdgcn.inverse.ballot.i32(i32 13)
  %z = call i32 @f(i1 %m)
  %p = getelementptr i32, ptr addrspace(1) %o, i32 %t
  store i32 %z, ptr addrspace(1) %p
  ret void
}

; A function pointer that is uniform in each round differs between lanes that leave the loop in different rounds.

@tab = addrspace(4) constant [4 x ptr] [ptr @f0, ptr @f1, ptr @f0, ptr @f1]
define i32 @f0() { ret i32 10 }
define i32 @f1() { ret i32 11 }
define amdgpu_kernel void @k(ptr addrspace(1) %o) {
e:
  %t = call i32 @llvm.amdgcn.workitem.id.x()
  br label %h
h:
  %i = phi i32 [0,%e],[%j,%h]
  %q = getelementptr ptr, ptr addrspace(4) @tab, i32 %i
  %f = load i64, ptr addrspace(4) %q
  %fp = inttoptr i64 %f to ptr
  %j = add i32 %i, 1
  %c = icmp eq i32 %i, %t
  br i1 %c, label %z, label %h
z:
  %r = call i32 %fp()
  %p = getelementptr i32, ptr addrspace(1) %o, i32 %t
  store i32 %r, ptr addrspace(1) %p
  ret void
}

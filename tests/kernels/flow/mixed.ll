; A uniform loop inside a divergent branch, around a divergent one, with early returns.
; RUN: mixed grid=2 block=70 i32[140] i32[140]=0..9 i32=5
; RUN: mixed block=4 i32[4] i32[4]=0,1,2,8 i32=3
; EXPECT: 0 1 2 -1

define amdgpu_kernel void @mixed(ptr addrspace(1) %out, ptr addrspace(1) %in, i32 %count) {
entry:
  %item = call i32 @llvm.amdgcn.workitem.id.x()
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %first = mul i32 %group, 70
  %id = add i32 %first, %item
  %from = getelementptr i32, ptr addrspace(1) %in, i32 %id
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %id
  %x = load i32, ptr addrspace(1) %from
  switch i32 %x, label %loop [ i32 0, label %nothing
                               i32 8, label %mark ]
nothing:
  ret void
mark:
  store i32 -1, ptr addrspace(1) %to
  ret void
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %latch ]
  %hit = icmp ult i32 %i, %x
  br i1 %hit, label %bump, label %latch
bump:
  %old = load i32, ptr addrspace(1) %to
  %new = add i32 %old, 1
  store i32 %new, ptr addrspace(1) %to
  br label %latch
latch:
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %count
  br i1 %more, label %loop, label %nothing
}

declare i32 @llvm.amdgcn.workitem.id.x()
declare i32 @llvm.amdgcn.workgroup.id.x()

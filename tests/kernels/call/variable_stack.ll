; An array of run-time size in a loop. Without the restores, its 400 rounds would overflow the stack.
; RUN: rounds block=40 i32[40]

define amdgpu_kernel void @rounds(ptr addrspace(1) %out) {
entry:
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %count = add i32 %lane, 20
  br label %loop
loop:
  %round = phi i32 [ 0, %entry ], [ %next, %loop ]
  %total = phi i32 [ 0, %entry ], [ %sum, %loop ]
  %saved = call ptr addrspace(5) @llvm.stacksave.p5()
  %array = alloca i32, i32 %count, align 4, addrspace(5)
  %last = getelementptr i32, ptr addrspace(5) %array, i32 %lane
  %term = mul i32 %round, %count
  store volatile i32 %term, ptr addrspace(5) %last
  %back = load volatile i32, ptr addrspace(5) %last
  %sum = add i32 %total, %back
  call void @llvm.stackrestore.p5(ptr addrspace(5) %saved)
  %next = add i32 %round, 1
  %more = icmp ult i32 %next, 400
  br i1 %more, label %loop, label %end
end:
  %to = getelementptr i32, ptr addrspace(1) %out, i32 %lane
  store i32 %sum, ptr addrspace(1) %to
  ret void
}

; ModuleID = 'sample'
source_filename = "sample; {"
target datalayout = "e-p:64:64-A5-G1"
target triple = "amdgcn-amd-amdhsa"

%pair = type { i8, double }
%outer = type <{ i16, [2 x %pair] }>
$table = comdat any

@table = linkonce_odr addrspace(4) constant [3 x i32] [i32 10, i32 -20, i32 30], comdat, align 4
@text = private unnamed_addr addrspace(4) constant [4 x i8] c"a\22\\\00"
@links = internal addrspace(1) global { i32, ptr addrspace(4) } { i32 5, ptr addrspace(4) getelementptr (i8, ptr addrspace(4) @table, i64 8) }
@shared = internal addrspace(3) global [8 x float] poison, align 16

define internal fastcc { i32, <2 x half> } @"two results"(%pair %p, ptr addrspace(5) byval(i32) align 4 %copy) #1 {
  %a = extractvalue %pair %p, 0
  %b = sext i8 %a to i32
  %c = load i32, ptr addrspace(5) %copy, align 4, !range !1
  store i32 0, ptr addrspace(5) %copy
  %d = add nsw i32 %b, %c
  %e = insertvalue { i32, <2 x half> } { i32 poison, <2 x half> <half 0xH3C00, half 2.0> }, i32 %d, 0
  ret { i32, <2 x half> } %e
}

define protected amdgpu_kernel void @test(ptr addrspace(1) noalias noundef align 16 %out) #0 !reqd_work_group_size !2 {
entry:
  %slot = alloca %outer, align 8, addrspace(5)
  %id = tail call range(i32 0, 1024) i32 @llvm.amdgcn.workitem.id.x()
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %slot)
  call void @llvm.memset.p5.i64(ptr addrspace(5) align 8 %slot, i8 0, i64 34, i1 false)
  store i32 7, ptr addrspace(5) %slot, align 8
  br label %loop

loop:                                             ; preds = %loop, %entry
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %sum = phi <2 x i32> [ <i32 1, i32 2>, %entry ], [ %more, %loop ]
  %at = getelementptr inbounds nuw [3 x i32], ptr addrspace(4) @table, i64 0, i32 %i
  %entry.value = load i32, ptr addrspace(4) %at, align 4, !invariant.load !0
  %one = insertelement <2 x i32> poison, i32 %entry.value, i64 0
  %both = shufflevector <2 x i32> %one, <2 x i32> poison, <2 x i32> zeroinitializer
  %more = add <2 x i32> %sum, %both
  %next = add nuw nsw i32 %i, 1
  %done = icmp samesign uge i32 %next, 3
  br i1 %done, label %0, label %loop, !llvm.loop !3

0:
  store <2 x i32> %more, ptr addrspace(1) %out, align 16, !nontemporal !4
  %1 = call fastcc { i32, <2 x half> } @"two results"(%pair { i8 -3, double 1.5e+00 }, ptr addrspace(5) byval(i32) align 4 %slot) #1
  %2 = getelementptr i8, ptr addrspace(1) %out, i64 8
  store { i32, <2 x half> } %1, ptr addrspace(1) %2, align 8
  %3 = load i32, ptr addrspace(5) %slot
  switch i32 %3, label %other [
    i32 7, label %last
    i32 -1, label %last
  ]

other:
  br label %last

last:
  %x = phi float [ 0x4008000000000000, %0 ], [ 0x4008000000000000, %0 ], [ 0.0, %other ]
  %y = fdiv contract float %x, 2.0, !fpmath !5
  %z = call nsz float @llvm.fmuladd.f32(float %y, float %x, float 1.0)
  %lds = getelementptr [8 x float], ptr addrspace(3) @shared, i32 0, i32 %id
  store float %z, ptr addrspace(3) %lds
  fence syncscope("workgroup") release, !mmra !6
  call void @llvm.amdgcn.s.barrier()
  %flat = load float, ptr addrspacecast (ptr addrspace(3) @shared to ptr)
  %o16 = getelementptr float, ptr addrspace(1) %out, i32 4
  store float %flat, ptr addrspace(1) %o16
  %o20 = getelementptr i32, ptr addrspace(1) %out, i64 5
  %old = atomicrmw add ptr addrspace(1) %o20, i32 4 syncscope("agent") monotonic, align 4
  %swap = cmpxchg weak ptr addrspace(1) %o20, i32 4, i32 9 acq_rel acquire
  %link = load ptr addrspace(4), ptr addrspace(1) getelementptr (i8, ptr addrspace(1) @links, i64 8)
  %third = load i32, ptr addrspace(4) %link
  %worked = extractvalue { i32, i1 } %swap, 1
  %chosen = select i1 %worked, i32 %third, i32 0
  %o24 = getelementptr i32, ptr addrspace(1) %out, i64 6
  store volatile i32 %chosen, ptr addrspace(1) %o24
  %o28 = getelementptr i32, ptr addrspace(1) %out, i64 7
  call void @llvm.memcpy.p1.p4.i32(ptr addrspace(1) %o28, ptr addrspace(4) @text, i32 4, i1 false)
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x() #1

attributes #0 = { convergent nounwind memory(argmem: readwrite) "amdgpu-flat-work-group-size"="1,1" "target-cpu"="gfx1100" }
attributes #1 = { nounwind }

!llvm.module.flags = !{!7}
!0 = !{}
!1 = !{i32 0, i32 256}
!2 = !{i32 1, i32 1, i32 1}
!3 = distinct !{!3}
!4 = !{i32 1}
!5 = !{float 2.500000e+00}
!6 = !{!"amdgpu-synchronize-as", !"local"}
!7 = !{i32 1, !"amdhsa_code_object_version", i32 500}

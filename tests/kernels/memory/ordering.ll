; The cache bits and cache maintenance of the memory model. The emulator has no caches, so the text is what is checked.
; RUN: ordered block=4 i32[8]=iota
; CHECK(gfx90a): buffer_wbl2
; CHECK(gfx942): buffer_wbl2 sc0 sc1
; CHECK(gfx1201): global_wb scope:SCOPE_SYS
; CHECK: global_store
; CHECK(gfx90a gfx1100): offset:4 glc
; CHECK(gfx1030): offset:4 glc dlc
; CHECK(gfx942 gfx950): offset:4 sc1
; CHECK(gfx1201): offset:4 scope:SCOPE_DEV
; CHECK(gfx90a): buffer_wbinvl1_vol
; CHECK(gfx942 gfx950): buffer_inv sc1
; CHECK(gfx1030 gfx1100): buffer_gl1_inv
; CHECK(gfx1030 gfx1100): buffer_gl0_inv
; CHECK(gfx1201): global_inv scope:SCOPE_DEV
; CHECK(gfx90a): offset:8 glc
; CHECK(gfx1030 gfx1100): offset:8 glc dlc
; CHECK(gfx942 gfx950): offset:8 sc0 sc1
; CHECK(gfx1201): offset:8 scope:SCOPE_SYS
; CHECK(gfx90a gfx1030 gfx1100): offset:12 glc slc
; CHECK(gfx942 gfx950): offset:12 nt
; CHECK(gfx1201): offset:12 th:TH_STORE_NT

define amdgpu_kernel void @ordered(ptr addrspace(1) %data) {
  store atomic i32 9, ptr addrspace(1) %data release, align 4
  %second = getelementptr i32, ptr addrspace(1) %data, i32 1
  %acquired = load atomic i32, ptr addrspace(1) %second syncscope("agent") acquire, align 4
  %third = getelementptr i32, ptr addrspace(1) %data, i32 2
  %fresh = load volatile i32, ptr addrspace(1) %third
  %sum = add i32 %acquired, %fresh
  %fourth = getelementptr i32, ptr addrspace(1) %data, i32 3
  %twice = shl i32 %sum, 4
  store i32 %twice, ptr addrspace(1) %fourth, !nontemporal !0
  ret void
}

!0 = !{i32 1}

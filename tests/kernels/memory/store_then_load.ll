; Merging the loads and merging the stores must not move the last load before the first store.

define amdgpu_kernel void @k(ptr addrspace(1) %p, ptr addrspace(1) %o, i64 %v) {
  %p4 = getelementptr i8, ptr addrspace(1) %p, i64 4
  %p8 = getelementptr i8, ptr addrspace(1) %p, i64 8
  %p16 = getelementptr i8, ptr addrspace(1) %p, i64 16
  store i64 %v, ptr addrspace(1) %p8
  %a = load i32, ptr addrspace(1) %p4
  store i64 %v, ptr addrspace(1) %p16
  %b = load i32, ptr addrspace(1) %p8
  %s = add i32 %a, %b
  store i32 %s, ptr addrspace(1) %o
  ret void
}

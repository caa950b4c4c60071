; ERROR: constraint "v" comes before those of the outputs

define amdgpu_kernel void @k(ptr addrspace(1) %out, i32 %x) {
  %copy = call i32 asm "v_not_b32 $1, $0", "v,=v"(i32 %x)
  store i32 %copy, ptr addrspace(1) %out
  ret void
}

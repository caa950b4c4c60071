; Lanes that apply one operand to one place share an atomic, and each still gets an old value of its own.
; EACH: OP T = add i32 | sub i32 | xor i32 | and i32 | or i32 | smax i32 | smin i32 | umax i32 | umin i32 | add i64 |
;   xor i64 | or i64
; RUN: count block=29 ${T}[1]=1000 ${T}[29] ${T}=-77
; CHECK: v_mbcnt_lo
; NO-LLVM: the order of the lanes is open

kernel @count(%cell: p1, %seen: p1, %operand: ${T}) {
  %id: i32 = workitem_id.x
  %part: i32 = urem %id, 3
  %takes_part: i1 = icmp.ne %part, 0
  branch %takes_part, apply, end
apply:
  %old: ${T} = atomic.${OP} %cell, %operand [relaxed, scope=agent, no_fine_grained]
  %unused: ${T} = atomic.add %cell, 1 [relaxed, scope=agent]
  %index: i64 = zext %id
  %offset: i64 = mul %index, ${T.bytes}
  %to: p1 = ptr_add %seen, %offset
  store %to, %old
  jump end
end:
  return
}

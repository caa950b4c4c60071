wavelift 1

; Encloses each quotient a / b between the floats below and above it. The kernel rounds down, and one instruction up.
; NO-LLVM: it cannot divide in these modes
kernel @interval(%bounds: p1 [noalias], %a: p1 [readonly], %b: f32) [round=down] {
  %id: i32 = workitem_id.x
  %index: i64 = zext %id
  %in_offset: i64 = mul %index, 4
  %from: p1 = ptr_add %a, %in_offset
  %numerator: f32 = load %from
  %low: f32 = fdiv %numerator, %b
  %high: f32 = fdiv %numerator, %b [round=up]
  %both: f32x2 = vector %low, %high
  %out_offset: i64 = mul %index, 8
  %to: p1 = ptr_add %bounds, %out_offset
  store %to, %both
  return
}

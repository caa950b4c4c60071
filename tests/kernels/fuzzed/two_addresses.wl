; Two functions' addresses are computed among wait states. Each must count from its own s_getpc_b64.
; RUN: main block=70 i32[70*20] i32[8] i32[140]=edges i32=1 i32=2 i64=3

global @rows: p3 [size=5600, align=16]

function @f0(%0: i32, %1: p1, %2: p1, %3: p3, %4: i64, %5: f64) -> i32, f32, i16 {
  %6: i64 = bitcast %5
  %7: i32 = trunc %6
  %8: f32 = bitcast %7
  %9: f32 = fdiv %8, 0.0
  %10: i1 = fclass.3 %9
  %11: f32 = select %10, -1.0000001, %9
  return 0, %11, 0
}

function @f1(%0: i32, %1: p1, %2: p1, %3: p3, %4: i64, %5: f64) -> i32, f32, i16 [never_inline] {
  return 0, -0.0, 0
}

function @f2(%0: i32, %1: p1, %2: p1, %3: p3) -> i32, f64, f32, i8, f32, i32 [never_inline] {
  return 0, 0.0, 0.0, 1, 0.0, 0
}

kernel @main(%0: p1 [align=16, noalias], %1: p1 [align=16, noalias], %2: p1 [align=16, noalias], %3: i32, %4: i32, %5: i64) [exported] {
  %6: i32 = workitem_id.x
  %7: i32 = mul %6, 80
  %8: i64 = zext %7
  %9: p1 = ptr_add %0, %8
  %10: i32 = mul %6, 80
  %11: p3 = ptr_add @rows, %10
  %12: i32 = mul %6, 8
  %13: i64 = sext %12
  %14: p1 = ptr_add %2, %13
  %15: i64 = load %14 [align=8]
  %16: i32 = call @f2(0, %2, %9, %11)
  %17: i1 = trunc %15
  fence [release, scope=workgroup]
  barrier
  fence [acquire, scope=workgroup]
  %18: i32 = add %6, 2
  %19: i32 = urem %18, 70
  %20: i32 = mul %19, 80
  %21: p3 = ptr_add @rows, %20
  %22: f64 = load %21 [align=16]
  fence [release, scope=workgroup]
  barrier
  fence [acquire, scope=workgroup]
  %23: i64 = sext %16
  %24: f64 = bitcast %23
  %25: i32 = call @f0(0, %2, %9, %11, -3698308698644102750, %24)
  %26: f32 = result.1 %25
  %27: i1 = icmp.sge 0, %15
  %28: i1 = select %27, true, %17
  %29: p0 = select %28, @f0, @f1
  %30: i32 = call_indirect %29(%25, %2, %9, %11, i64 0, %22)
  %31: i32 = bitcast %26
  %32: i1 = xor %17, true
  %33: i32 = zext %32
  %34: i32 = add %31, %33
  %35: p1 = ptr_add %9, 64
  store %35, %34 [align=4]
  return
}

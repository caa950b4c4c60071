; In RDNA 3's wave64, an SGPR is read as a mask, then loaded, then written by the scalar ALU.
; TARGETS: gfx1100
; RUN: main block=67 i32[1340]=iota i32[4] i32[16]=iota i32=5 i32=0 i64=0

global @rows: p3 [size=5360, align=16]

kernel @main(%0: p1 [align=16], %1: p1 [align=16], %2: p1 [align=16], %3: i32, %4: i32, %5: i64) [denormal=ieee, round=nearest, exported] {
  %6: i32x3 = vector 0, 0, 0
  %7: i32 = workitem_id.x
  %8: i32 = mul %7, 80
  %9: i64 = zext %8
  %10: p1 = ptr_add %0, %9
  %11: i32 = mul %7, 80
  %12: p3 = ptr_add @rows, %11
  %13: i8 = trunc %3
  memset %12, %13, 64 [align=16]
  fence [release, scope=workgroup]
  barrier
  fence [acquire, scope=workgroup]
  %14: i32 = add %7, 28
  %15: i32 = urem %14, 67
  %16: i32 = mul %15, 80
  %17: p3 = ptr_add @rows, %16
  %18: i32 = load %17 [align=16]
  fence [release, scope=workgroup]
  barrier
  fence [acquire, scope=workgroup]
  %19: i32x3 = vector %18, %18, %18
  %20: i32x3 = vector 1, 1, 1
  %21: i32x3 = add %19, %20
  %22: i32x3 = vector 1, 1, 1
  %23: i1x3 = icmp.ugt %21, %22
  %24: i32x3 = vector 1, 1, 1
  %25: i32x3 = select %23, %19, %24
  %26: i32x3 = sdiv %6, %25
  %27: p0 = addrspacecast %10
  %28: i32 = and %18, 28
  %29: i32 = add %28, -2048
  %30: i64 = sext %29
  %31: p0 = ptr_add %27, 2048
  %32: p0 = ptr_add %31, %30
  %33: p0 = ptr_add %32, 12
  %34: i16x2 = load %33 [align=4]
  fence [release, scope=workgroup]
  barrier
  fence [acquire, scope=workgroup]
  fence [release, scope=workgroup]
  barrier
  fence [acquire, scope=workgroup]
  %35: i1 = overflow.uadd 65280, %7
  %36: i32 = zext %35
  %37: i32 = add %36, 4096
  %38: i64 = sext %37
  %39: p1 = ptr_add %2, %38
  %40: p1 = ptr_add %39, -4096
  %41: i8 = load %40 [align=4]
  %42: i64 = zext 0
  %43: p1 = ptr_add %2, %42
  %44: p1 = ptr_add %43, 8
  %45: i32x2 = load %44 [align=8]
  %46: i64 = bitcast %45
  %47: i1 = trunc %46
  %48: i32 = extract %26, 0
  %49: i16 = extract %34, 0
  %50: i32 = zext %49
  %51: i32 = add %48, %50
  %52: i32 = zext %41
  %53: i32 = add %51, %52
  %54: i32 = zext %47
  %55: i32 = add %53, %54
  %56: p1 = ptr_add %10, 64
  store %56, %55 [align=4]
  return
}

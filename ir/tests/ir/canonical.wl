wavelift 1
target "gfx942:xnack-"
features "+cumode"
code_object_version 5

global @table: p4 [size=24, align=8, constant] = "\01\00\ff", @pair [at=8], @table [at=16, plus=-4]
global @shared: p3 [size=0, align=16, external]

function @"a \22näme\22\0a"(%0: i128, %1: p7) -> f16 [denormal=dynamic, round=dynamic, exported]

function @pair(%x: f64) -> f64, i1 [f32.denormal=ieee, round=up, f16_f64.input=positive-zero, f16_f64.output=ieee] {
  %1: f64 = fdiv 1e-320, %x [nnan, ulp=2.5, round=zero]
  %2: i1 = fcmp.ule %1, -inf [f32.denormal=preserve-sign]
  %3: f64 = ldexp 0x7ff8000000000001, -3
  return %3, %2
}

kernel @k(%out: p1 [align=16, noalias], %1: i8 [name="out", inreg]) [denormal=ieee, round=zero, workgroup_size=8x4x1] {
  %2: i32 = workitem_id.y [leading_zeros=30]
  %3: p5 = alloca 64 [align=4]
  %4: bf16x2 = vector 1.5, undef
  store %3, i16 -1 [align=1, volatile]
  %5: f32 = atomic.fadd %out, 0.1 [align=4, acq_rel, scope=agent, no_remote, f32.output=preserve-sign]
  fence [release, scope=workgroup]
  %6: f64 = call @pair(-0.0)
  %7: i1 = result.1 %6
  %8: f64 = call_indirect @pair(f64 2.0)
  %9: i32 = asm "v_mov_b32 $0, $1", "=v,v"(%2) -> i32
  %10: f32x4 = mfma.16x16x4.f32.f32.f32 1.0, %5, f32x4 undef, 0, 0, 0
  switch %1, -128: block1(0), 7: block2, default: block1(1)
block1(%11: i64):
  %12: i64 = add %11, 1 [nuw, nsw]
  %13: i1 = icmp.slt 5, %12
  branch %13, block2, block1(%12)
block2:
  return
}

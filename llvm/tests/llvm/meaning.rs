use wavelift_ir::interp::Argument;
use wavelift_ir::{Function, Op};

use crate::{SAMPLE, kernel, read, run, value};

#[test]
fn the_sample_computes_what_it_says() {
    let words = [21, 22, 4, 0x4000_3c00, 5.5f32.to_bits(), 9, 30, u32::from_le_bytes(*b"a\"\\\0")];
    assert_eq!(run(&read(SAMPLE), &[])[..32], words.map(u32::to_le_bytes).concat());
}

#[test]
fn literals_of_every_spelling() {
    for (ty, literal, bits) in [
        ("i8", "255", 0xff),
        ("i8", "-128", 0x80),
        ("i16", "u0xBEEF", 0xbeef),
        ("i16", "s0x7", 0xffff),
        ("i128", "-170141183460469231731687303715884105728", 1 << 127),
        ("half", "0xH7BFF", 0x7bff),
        ("half", "0xFFF0000000000000", 0xfc00),
        ("half", "-1.0", 0xbc00),
        ("half", "0.1", 0x2e66),
        ("bfloat", "0xR3F80", 0x3f80),
        ("bfloat", "+nan(0x3F)", 0x7fff),
        ("float", "0x36A0000000000000", 1),
        ("float", "0x7FF4000000000000", 0x7fa0_0000),
        ("float", "f0x3F228AFD", 0x3f22_8afd),
        ("float", "1.500000e+00", 0x3fc0_0000),
        ("float", "+0x1.8p+1", 0x4040_0000),
        ("float", "-inf", 0xff80_0000),
        ("float", "+qnan", 0x7fc0_0000),
        ("float", "-snan(0x1)", 0xff80_0001),
        ("double", "-0.0", 1 << 63),
        ("double", "4.940660e-324", 1),
        ("<2 x i8>", "splat (i8 3)", 0x0303),
        ("<1 x i16>", "<i16 9>", 9),
    ] {
        assert_eq!(value("", ty, &format!("%r = freeze {ty} {literal}")), bits, "{ty} {literal}");
    }
}

#[test]
fn offsets_follow_the_data_layout() {
    let types = "%s = type { i8, <3 x i32>, i128, i24 }\n%p = type <{ i8, i64 }>";
    for (ty, indices, offset) in [
        ("%s", "i32 0, i32 1", 16),
        ("%s", "i32 0, i32 1, i32 2", 24),
        ("%s", "i32 0, i32 3", 48),
        ("%s", "i32 1", 64),
        ("%p", "i64 2, i32 1", 19),
        ("{ i8, i128 }", "i32 0, i32 1", 8),
        ("[5 x { i1, ptr addrspace(3) }]", "i8 -1, i16 %two, i32 1", -20),
        ("[3 x i24]", "i16 %two, i16 %two", 32),
        ("ptr addrspace(7)", "i32 1", 32),
    ] {
        let body =
            format!("%two = add i16 1, 1|%p = getelementptr {ty}, ptr null, {indices}|%r = ptrtoint ptr %p to i32");
        assert_eq!(value(types, "i32", &body) as i32, offset, "{ty}, {indices}");
    }
}

#[test]
fn intrinsics_that_become_several_operations() {
    let f32_bits = |value: f32| u128::from(value.to_bits());
    for (ty, call, bits) in [
        ("{ i8, i1 }", "uadd.with.overflow.i8(i8 200, i8 100)", 0x12c),
        ("{ i8, i1 }", "smul.with.overflow.i8(i8 -8, i8 16)", 0x80),
        ("{ float, i16 }", "frexp.f32.i16(float 0.125)", 0xfffe << 32 | f32_bits(0.5)),
        ("i8", "scmp.i8.i32(i32 -1, i32 1)", 0xff),
        ("i8", "ucmp.i8.i32(i32 -1, i32 1)", 1),
        ("i8", "sshl.sat.i8(i8 -65, i8 1)", 0x80),
        ("i8", "ushl.sat.i8(i8 65, i8 2)", 0xff),
        ("i16", "ctlz.i16(i16 0, i1 false)", 16),
        ("i32", "vector.reduce.smax.v3i32(<3 x i32> <i32 -5, i32 2, i32 7>)", 7),
        (
            "float",
            "vector.reduce.fadd.v2f32(float 0x4170000000000000, <2 x float> splat (float 1.0))",
            f32_bits(16777216.0),
        ),
        ("float", "powi.f32.i32(float 2.0, i32 -5)", f32_bits(0.03125)),
        ("half", "powi.f16.i32(half 3.0, i32 0)", 0x3c00),
        ("float", "ldexp.f32.i64(float 1.0, i64 4294967296)", f32_bits(f32::INFINITY)),
        ("i32", "lround.i32.f32(float -2.5)", -3i32 as u32 as u128),
        ("i8", "fptosi.sat.i8.f32(float 1000.0)", 127),
        ("<2 x i8>", "vector.extract.v2i8.v4i8(<4 x i8> <i8 1, i8 2, i8 3, i8 4>, i64 2)", 0x0403),
        ("<3 x i8>", "vector.reverse.v3i8(<3 x i8> <i8 1, i8 2, i8 3>)", 0x010203),
        ("<3 x i8>", "stepvector.v3i8()", 0x020100),
        ("float", "sqrt.float(float 9.0)", f32_bits(3.0)),
        ("i32", "amdgcn.sffbh.i32(i32 -256)", 24),
        ("i32", "amdgcn.sffbh.i32(i32 -1)", 0xffff_ffff),
        ("i32", "amdgcn.mulhi.u24(i32 -1, i32 -1)", 0xffff),
        ("i32", "amdgcn.mulhi.i24(i32 u0x800000, i32 u0x7f400000)", -0x2000i32 as u32 as u128),
        ("i32", "read_register.i32(metadata !{!\"exec_lo\"})", 1),
        ("i32", "expect.i32(i32 5, i32 0)", 5),
    ] {
        assert_eq!(value("", ty, &format!("%r = call {ty} @llvm.{call}")), bits, "{call}");
    }
    let class = |mask| {
        value("", "i1", &format!("%m = add i32 {mask}, 0|%r = call i1 @llvm.amdgcn.class.f32(float -0.0, i32 %m)"))
    };
    assert_eq!([class(32), class(1023 - 32)], [1, 0]);
}

#[test]
fn a_masked_access_touches_only_its_lanes() {
    let table = "@t = addrspace(1) global [2 x i32] [i32 5, i32 6]";
    let mask = "<4 x i1> <i1 0, i1 1, i1 0, i1 0>";
    for pointer in ["ptr addrspace(1) @t, i32 4", "ptr addrspace(1) align 4 @t"] {
        let body = format!(
            "a:|call void @llvm.masked.store(<4 x i32> splat (i32 8), {pointer}, {mask})
            %v = call <4 x i32> @llvm.masked.load({pointer}, {mask}, <4 x i32> splat (i32 1))|br label %b
            b:|%r = phi <4 x i32> [%v, %a]"
        );
        assert_eq!(value(table, "<4 x i32>", &body), 1 << 96 | 1 << 64 | 8 << 32 | 1);
    }
}

#[test]
fn an_alloca_after_a_masked_access_is_still_fixed() {
    let body = "call void @llvm.masked.store(<2 x i8> zeroinitializer, ptr addrspace(1) %out, <2 x i1> splat (i1 1))
        %r = alloca i32, addrspace(5)";
    let module = read(&kernel("", "ptr addrspace(5)", body));
    let func = module.functions.values().next().unwrap();
    assert!(func.blocks[Function::ENTRY].insts.iter().any(|&value| matches!(func.op(value), Op::Alloca { .. })));
}

#[test]
fn a_rounded_integer_that_does_not_fit_is_not_poison() {
    assert_eq!(value("", "i32", "%n = call i32 @llvm.lround.i32.f32(float 1.0e20)|%r = or i32 %n, -1"), 0xffff_ffff);
}

#[test]
fn phis_are_simultaneous_and_values_may_be_used_above_their_definition() {
    let body = "start:|br label %loop|end:|%r = sub i32 %a, %b|br label %out.|loop:
        %a = phi i32 [1, %start], [%b, %loop]|%b = phi i32 [9, %start], [%a, %loop]
        %again = phi i1 [true, %start], [false, %loop]|br i1 %again, label %loop, label %end|out.:";
    assert_eq!(value("", "i32", body), 8);
}

#[test]
fn typed_pointers_and_allocas_without_an_address_space() {
    let rest = "%node = type { %node*, i32 }\n@g = global i32 4\n@other = alias i32, i32* @g";
    let body = "%n = alloca %node|%f = getelementptr %node, %node* %n, i32 0, i32 1|%v = load i32, i32* @other
        store i32 %v, i32* %f|%b = bitcast i32* %f to i8*|%r = load i8, i8* %b";
    assert_eq!(value(rest, "i8", body), 4);
}

#[test]
fn a_vector_of_addresses() {
    let body = "%p = getelementptr {i8, i32}, ptr addrspace(3) null, <2 x i64> <i64 1, i64 3>, <2 x i32> splat (i32 1)
        %r = ptrtoint <2 x ptr addrspace(3)> %p to <2 x i16>";
    assert_eq!(value("", "<2 x i16>", body), 28 << 16 | 12);
}

#[test]
fn a_kernel_takes_an_aggregate_in_its_memory_layout() {
    let module = read(
        "define amdgpu_kernel void @test(ptr addrspace(1) %out, {i8, [2 x i32]} %s) {
          %r = extractvalue {i8, [2 x i32]} %s, 1, 1
          store i32 %r, ptr addrspace(1) %out
          ret void }",
    );
    let param = &module.functions.values().next().unwrap().params[1];
    assert_eq!((param.byref, param.align), (Some(12), 4));
    assert_eq!(run(&module, &[Argument::Value(&[1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12])])[..4], [9, 10, 11, 12]);
}

#[test]
fn initializers_become_bytes() {
    let module = read(
        "@g = addrspace(1) global { i1, <4 x i1>, i16, ptr addrspace(3), [9 x i64] } { i1 true,
          <4 x i1> <i1 0, i1 1, i1 0, i1 1>, i16 258, ptr addrspace(3) addrspacecast (ptr null to ptr addrspace(3)),
          [9 x i64] zeroinitializer }",
    );
    let global = module.globals.values().next().unwrap();
    assert_eq!((global.size, &global.bytes[..]), (80, &[1, 10, 2, 1, 255, 255, 255, 255][..]));
}

#[test]
fn an_undefined_callee_stays_a_declaration_and_an_unused_one_is_not_read() {
    let module =
        read("declare fp128 @unused()\ndeclare float @f(i32)\ndefine void @g() {\ncall float @f(i32 1)\nret void\n}");
    let functions: Vec<_> = module.functions.values().map(|func| (&func.name[..], func.is_declaration())).collect();
    assert_eq!(functions, [("g", false), ("f", true)]);
}

//! The opcode table's families, constants and packed controls.

use std::cmp::Ordering;

use wavelift_isa::*;

#[test]
fn the_hottest_types_stay_small() {
    assert_eq!((size_of::<Inst>(), size_of::<Operand>(), size_of::<Option<Op>>()), (92, 8, 2));
}

#[test]
fn a_family_member_is_found_from_its_parts() {
    for &op in Op::ALL {
        let found = match (op.kind(), op.space()) {
            (Kind::Compare(condition, data), _) => Op::compare(op.comparer().unwrap(), condition, data),
            (Kind::Load { bytes, part }, Some(space)) => Op::load(space, bytes.into(), part),
            (Kind::Store { bytes, part }, Some(space)) => Op::store(space, bytes.into(), part),
            (Kind::LoadToLds { bytes, part }, Some(space)) => Op::load_to_lds(space, bytes.into(), part),
            (Kind::Atomic(atomic, data), Some(space)) => {
                Op::atomic(space, atomic, data, op.info().defs[0].is_present())
            }
            _ => continue,
        };
        assert_eq!(found, Some(op));
    }
    assert_eq!(Op::load(Space::Global, 2, Part::HighSigned), None);
    assert_eq!(Op::load(Space::Global, 1, Part::HighSigned), Some(Op::GlobalLoadD16HiI8));
    assert_eq!(Op::atomic(Space::Lds, Atomic::Swap, Data::U32, false), Some(Op::DsStorexchgRtnB32));
}

#[test]
fn swapping_and_inverting_keep_their_meaning() {
    let orders = [Some(Ordering::Less), Some(Ordering::Equal), Some(Ordering::Greater), None];
    for condition in (0..16).map(Condition::from_bits) {
        for order in orders {
            assert_eq!(condition.swapped().holds(order.map(Ordering::reverse)), condition.holds(order));
            assert_ne!(condition.inverted(Data::F32).holds(order), condition.holds(order));
        }
    }
    assert_eq!(orders.map(|order| Condition::Nge.holds(order)), [true, false, false, true]);
    assert_eq!((Op::VCmpLtF32.inverted(), Op::VCmpLtI32.inverted()), (Some(Op::VCmpNltF32), Some(Op::VCmpGeI32)));
    assert_eq!((Op::VSubF32.swapped(), Op::VLshlrevB32.swapped()), (Some(Op::VSubrevF32), None));
    for &op in Op::ALL {
        if let Some(twin) = op.swapped() {
            assert_eq!(twin.swapped(), Some(op));
            assert_eq!(op.info().srcs[0], twin.info().srcs[1], "{op:?}");
        }
    }
}

#[test]
fn a_constant_reads_back_as_its_bits() {
    use Data::*;
    let mut rng = fastrand::Rng::with_seed(5);
    for data in [I16, U16, I32, U32, I64, U64, F16, Bf16, F32, F64, PkI16, PkF16, PkBf16] {
        let inline = (128..=248).filter_map(|code| Operand::Inline(code).value(data));
        for bits in inline.chain((0..500).map(|_| rng.u64(..) >> rng.u32(..64) << rng.u32(..64))) {
            let bits = bits & u64::MAX >> (64 - data.bits());
            match Operand::constant(bits, data) {
                Some(operand) => assert_eq!(operand.value(data), Some(bits), "{data:?}"),
                None => assert_eq!(data.bits(), 64),
            }
        }
    }
    for (bits, data, operand) in [
        (0x3c00, F16, Some(Operand::Inline(242))),
        (0x3c00, U16, Some(Operand::Literal(0x3c00))),
        (0x3c00_3c00, PkF16, Some(Operand::Literal(0x3c00_3c00))),
        (0xfff0, I16, Some(Operand::Inline(208))),
        (3f64.to_bits(), F64, Some(Operand::Literal(0x4008_0000))),
        (0.1f64.to_bits(), F64, None),
        (0xffff_ffff, I64, None),
    ] {
        assert_eq!(Operand::constant(bits, data), operand, "{bits:#x} as {data:?}");
    }
}

#[test]
fn wait_counts_have_each_generations_layout() {
    for (id, imm, most) in [("gfx942", 0x4f75, 15), ("gfx1030", 0x7f75, 63), ("gfx1100", 0x57f7, 63)] {
        let target = id.parse().unwrap();
        assert_eq!(WaitCounts { vm: 21, ..WaitCounts::NONE }.pack(&target), imm);
        assert_eq!(WaitCounts::unpack(&target, imm), WaitCounts { vm: 21, exp: 7, lgkm: most });
    }
    assert_eq!(DepCtr::VaVdst.set(DepCtr::NONE, 0), 0x0f9f);
}

#[test]
fn mode_fields_follow_the_opcode_and_the_target() {
    let [gfx90a, gfx1100] = ["gfx90a", "gfx1100"].map(|id| id.parse::<Target>().unwrap());
    assert_eq!(gfx1100.mode_fields(Op::VAddF32), ModeNeed::ROUND_F32 | ModeNeed::DENORM_F32);
    assert_eq!(gfx1100.mode_fields(Op::VMaxF64), ModeNeed::DENORM_F16_F64);
    assert_eq!(gfx1100.mode_fields(Op::VCvtF32F64), u8::MAX);
    assert_eq!([Op::VCndmaskB32, Op::VDot2F32F16].map(|op| gfx1100.mode_fields(op)), [0, 0]);
    assert_eq!([Op::VMadF32, Op::VDot2F32F16].map(|op| gfx90a.mode_fields(op)), [ModeNeed::ROUND_F32; 2]);
}

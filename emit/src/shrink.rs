//! Gives each instruction its shortest encoding.

use wavelift_isa::{Comparer, Condition, Data, Features, Form, Inst, Op, Operand, Reg, RegFile, Target};

use crate::code::Code;
use crate::slot::{Distance, Kind};

/// Multiply-adds, and their short forms: adding to the result, with a literal factor, and with a literal addend.
const MULTIPLY_ADDS: [(Op, Op, Option<[Op; 2]>); 4] = [
    (Op::VFmaF32, Op::VFmacF32, Some([Op::VFmamkF32, Op::VFmaakF32])),
    (Op::VFmaF16, Op::VFmacF16, Some([Op::VFmamkF16, Op::VFmaakF16])),
    (Op::VMadF32, Op::VMacF32, Some([Op::VMadmkF32, Op::VMadakF32])),
    (Op::VFmaF64, Op::VFmacF64, None),
];

pub(crate) fn choose_encodings(code: &mut Code, target: &Target) {
    for slot in &mut code.slots {
        if slot.is(Kind::VALU) {
            shrink_vector(&mut slot.inst, target);
        } else if slot.is(Kind::SALU) && slot.distance == Distance::None {
            shrink_scalar(&mut slot.inst, target);
        }
    }
}

pub(crate) fn is_vgpr(operand: Operand) -> bool {
    matches!(operand, Operand::Reg { first, .. } if first.file() == RegFile::Vgpr)
}

fn is_literal(operand: Operand) -> bool {
    matches!(operand, Operand::Literal(_))
}

fn shrink_vector(inst: &mut Inst, target: &Target) {
    let mods = &inst.mods;
    if mods.neg | mods.abs | mods.op_sel | mods.omod != 0 || mods.clamp {
        return;
    }
    let short = match mods.form {
        Form::Full => Form::Short,
        Form::FullDpp16 if target.has_form(inst.op, Form::Dpp16) => Form::Dpp16,
        Form::FullDpp8 if target.has_form(inst.op, Form::Dpp8) => Form::Dpp8,
        _ => return,
    };
    if target.supports(Features::TRUE16) && has_distant_half(inst) {
        return;
    }
    if !target.has_form(inst.op, Form::Short) {
        return shrink_multiply_add(inst, target);
    }
    let info = inst.op.info();
    let is_vcc = |operand| operand == Operand::None || operand == target.vcc();
    let masks = [(info.defs[0], inst.defs[0]), (info.defs[1], inst.defs[1]), (info.srcs[2], inst.srcs[2])];
    if masks.into_iter().any(|(ty, operand)| ty.data == Data::Mask && !is_vcc(operand)) {
        return;
    }
    if target.has_vop3(inst.op) && inst.srcs[1] != Operand::None && !is_vgpr(inst.srcs[1]) {
        match inst.op.swapped() {
            Some(op) if short == Form::Short && is_vgpr(inst.srcs[0]) && target.has_form(op, short) => {
                inst.op = op;
                inst.srcs.swap(0, 1);
            }
            _ => return,
        }
    }
    inst.mods.form = short;
}

/// Whether a 16-bit operand is past `v127`. The short encodings spend that bit on choosing a half.
fn has_distant_half(inst: &Inst) -> bool {
    let info = inst.op.info();
    let is_distant = |operand: &Operand| matches!(operand, Operand::Reg { first, .. } if *first >= Reg::vgpr(128));
    let is_half = |ty: &wavelift_isa::Type| ty.data.bits() == 16;
    info.defs.iter().chain(&info.srcs).any(is_half) && inst.defs.iter().chain(&inst.srcs).any(is_distant)
}

fn shrink_multiply_add(inst: &mut Inst, target: &Target) {
    let Some(&(_, accumulate, with_literal)) = MULTIPLY_ADDS.iter().find(|row| row.0 == inst.op) else { return };
    let [mut a, mut b, c, _] = inst.srcs;
    if !is_vgpr(b) {
        (a, b) = (b, a);
    }
    let (op, srcs) = match with_literal {
        _ if c == inst.defs[0] && is_vgpr(b) => (accumulate, [a, b, Operand::None]),
        Some([_, add_literal]) if is_literal(c) && is_vgpr(b) && !is_literal(a) => (add_literal, [a, b, c]),
        Some([times_literal, _]) if is_vgpr(c) && is_literal(a) != is_literal(b) => {
            (times_literal, if is_literal(a) { [b, a, c] } else { [a, b, c] })
        }
        _ => return,
    };
    if inst.mods.form == Form::Full && target.has_form(op, Form::Short) {
        inst.op = op;
        inst.srcs[..3].copy_from_slice(&srcs);
        inst.mods.form = Form::Short;
        if op == accumulate {
            inst.old = c;
        }
    }
}

/// Moves a literal of 16 bits into the instruction.
fn shrink_scalar(inst: &mut Inst, target: &Target) {
    let (op, other, literal) = match inst.srcs {
        [Operand::Literal(literal), Operand::None, ..] => (Some(inst.op), Operand::None, literal),
        [Operand::Literal(literal), other @ Operand::Reg { .. }, ..] => (inst.op.swapped(), other, literal),
        [other @ Operand::Reg { .. }, Operand::Literal(literal), ..] => (Some(inst.op), other, literal),
        _ => return,
    };
    let (signed, unsigned) = (i16::try_from(literal as i32).is_ok(), u16::try_from(literal).is_ok());
    let in_place = signed && other == inst.defs[0];
    let short = match op {
        Some(Op::SMovB32) if signed => Some(Op::SMovkI32),
        Some(Op::SAddI32) if in_place => Some(Op::SAddkI32),
        Some(Op::SMulI32) if in_place => Some(Op::SMulkI32),
        Some(op) if matches!(other, Operand::Reg { first, .. } if first <= Reg::EXEC) => {
            immediate_compare(op, signed, unsigned)
        }
        _ => None,
    };
    let Some(short) = short.filter(|&short| target.has(short)) else { return };
    (inst.op, inst.mods.imm) = (short, literal as i32);
    (inst.srcs, inst.old) = if other == inst.defs[0] {
        ([Operand::None; 4], other)
    } else {
        ([other, Operand::None, Operand::None, Operand::None], Operand::None)
    };
}

/// The `s_cmpk` that stands for `op`, given which kinds of 16-bit number its literal is.
fn immediate_compare(op: Op, signed: bool, unsigned: bool) -> Option<Op> {
    let wavelift_isa::Kind::Compare(condition, data @ (Data::I32 | Data::U32)) = op.kind() else { return None };
    let either = matches!(condition, Condition::Eq | Condition::Lg);
    let data = if signed && (either || data == Data::I32) {
        Data::I32
    } else if unsigned && (either || data == Data::U32) {
        Data::U32
    } else {
        return None;
    };
    Op::compare(Comparer::ScalarImmediate, condition, data)
}

//! Immediates that are spelled as named fields: `vmcnt(0)`, `hwreg(HW_REG_MODE, 0, 4)`.

use std::fmt::{self, Formatter};

use smallvec::SmallVec;

use super::lexer::{Lexer, ParseError};
use super::names;
use crate::{DepCtr, HardwareRegister, Immediate, Op, Target, WaitCounts};

pub(super) fn print(f: &mut Formatter<'_>, target: &Target, op: Op, imm: i32) -> fmt::Result {
    let (counts, most) = (WaitCounts::unpack(target, imm), WaitCounts::unpack(target, -1));
    let counts = [("vmcnt", counts.vm, most.vm), ("expcnt", counts.exp, most.exp), ("lgkmcnt", counts.lgkm, most.lgkm)];
    let depctr = names::DEPCTR_FIELDS.map(|(name, field)| (name, field.get(imm), field.get(-1)));
    let delays = names::DELAY_FIELDS.map(|(_, shift, mask, values)| values.get((imm >> shift & mask) as usize));
    // Fields are named only if they account for every bit.
    let waits: &[_] = match op {
        Op::SWaitcnt if WaitCounts::unpack(target, imm).pack(target) == imm => &counts,
        Op::SWaitcntDepctr if imm & !DepCtr::NONE == 0 => &depctr,
        _ => &[],
    };
    let mut fields: SmallVec<[(&str, &dyn fmt::Display); 7]> = SmallVec::new();
    for (name, count, _) in waits.iter().filter(|(_, count, most)| count < most) {
        fields.push((name, count));
    }
    if let (Op::SDelayAlu, 0..0x800, [Some(first), Some(skip), Some(second)]) = (op, imm, delays) {
        for ((name, .., values), value) in names::DELAY_FIELDS.into_iter().zip([first, skip, second]) {
            if *value != values[0] {
                fields.push((name, value));
            }
        }
    }
    for (i, (name, value)) in fields.iter().enumerate() {
        let separator = if op == Op::SDelayAlu { " | " } else { " " };
        write!(f, "{}{name}({value})", if i == 0 { "" } else { separator })?;
    }
    match op.info().immediate {
        _ if !fields.is_empty() => Ok(()),
        Immediate::HardwareRegister => match HardwareRegister::unpack(imm) {
            HardwareRegister { id: HardwareRegister::MODE, offset, size } => {
                write!(f, "hwreg(HW_REG_MODE, {offset}, {size})")
            }
            HardwareRegister { id, offset, size } => write!(f, "hwreg({id}, {offset}, {size})"),
        },
        Immediate::Unsigned if imm > 64 => write!(f, "{imm:#x}"),
        _ => write!(f, "{imm}"),
    }
}

pub(super) fn parse(lexer: &mut Lexer, target: &Target, op: Op) -> Result<i32, ParseError> {
    if lexer.peek_word().is_none() {
        // Sixteen bits may be written with either sign.
        let value = lexer.integer(-0x8000..=0xffff)?;
        let is_signed = matches!(op.info().immediate, Immediate::Signed | Immediate::Branch);
        return Ok(if is_signed { (value as i16).into() } else { (value as u16).into() });
    }
    match op {
        Op::SWaitcnt => wait_counts(lexer, target),
        Op::SWaitcntDepctr => fields(lexer, DepCtr::NONE, |lexer, imm| {
            let field = lexer.keyword(&names::DEPCTR_FIELDS)?;
            Ok(field.set(imm, lexer.in_parentheses(|lexer| lexer.integer(0..=field.get(-1).into()))? as u8))
        }),
        Op::SDelayAlu => fields(lexer, 0, |lexer, imm| {
            let (shift, values) =
                lexer.keyword(&names::DELAY_FIELDS.map(|(name, shift, _, values)| (name, (shift, values))))?;
            Ok(imm | (lexer.in_parentheses(|lexer| lexer.one_of(values))? as i32) << shift)
        }),
        _ if op.info().immediate == Immediate::HardwareRegister && lexer.eat_word("hwreg") => {
            lexer.in_parentheses(hardware_register)
        }
        Op::SSendmsg | Op::SSendmsghalt | Op::SSendmsgRtnB32 | Op::SSendmsgRtnB64 if lexer.eat_word("sendmsg") => {
            lexer.in_parentheses(message)
        }
        _ => Err(lexer.expected("a number")),
    }
}

/// Folds `field` over the rest of the line.
fn fields<T>(
    lexer: &mut Lexer,
    mut value: T,
    field: impl Fn(&mut Lexer, T) -> Result<T, ParseError>,
) -> Result<T, ParseError> {
    loop {
        value = field(lexer, value)?;
        if !["&", ",", "|"].into_iter().any(|separator| lexer.eat(separator)) && lexer.at_end() {
            return Ok(value);
        }
    }
}

fn wait_counts(lexer: &mut Lexer, target: &Target) -> Result<i32, ParseError> {
    let most = WaitCounts::unpack(target, -1);
    let most = [most.vm, most.exp, most.lgkm];
    let [vm, exp, lgkm] = fields(lexer, most, |lexer, mut counts| {
        let i = lexer.one_of(&["vmcnt", "expcnt", "lgkmcnt"])?;
        counts[i] = lexer.in_parentheses(|lexer| lexer.integer(0..=most[i].into()))? as u8;
        Ok(counts)
    })?;
    Ok(WaitCounts { vm, exp, lgkm }.pack(target))
}

fn message(lexer: &mut Lexer) -> Result<i32, ParseError> {
    let mut imm = if lexer.at_number() { lexer.integer(0..=255)? as i32 } else { lexer.keyword(&names::MESSAGES)? };
    // The operation, then the stream.
    for (max, shift) in [(7, 4), (3, 8)] {
        if lexer.eat(",") {
            imm |= (lexer.integer(0..=max)? as i32) << shift;
        }
    }
    Ok(imm)
}

fn hardware_register(lexer: &mut Lexer) -> Result<i32, ParseError> {
    let id =
        if lexer.eat("HW_REG_") { lexer.keyword(&names::HARDWARE_REGISTERS)? } else { lexer.integer(0..=63)? as u8 };
    let mut register = HardwareRegister { id, offset: 0, size: 32 };
    if lexer.eat(",") {
        register.offset = lexer.integer(0..=31)? as u8;
        lexer.expect(",")?;
        register.size = lexer.integer(1..=32)? as u8;
    }
    Ok(register.pack())
}

/// Reads what stands in the parentheses of `swizzle(...)`, and returns the offset of `ds_swizzle_b32`.
pub(super) fn swizzle(lexer: &mut Lexer) -> Result<i64, ParseError> {
    let argument = |lexer: &mut Lexer, range| lexer.expect(",").and_then(|()| lexer.integer(range));
    let group = |lexer: &mut Lexer, range| match argument(lexer, range)? {
        size if size & (size - 1) == 0 => Ok(size),
        _ => Err(lexer.error("the group size is not a power of two".into())),
    };
    let masks = |and: i64, or: i64, xor: i64| and | or << 5 | xor << 10;
    match lexer.one_of(&["QUAD_PERM", "SWAP", "REVERSE", "BROADCAST", "BITMASK_PERM"])? {
        0 => (0..4).try_fold(0x8000, |offset, lane| Ok(offset | argument(lexer, 0..=3)? << (2 * lane))),
        1 => Ok(masks(31, 0, group(lexer, 1..=16)?)),
        2 => Ok(masks(31, 0, group(lexer, 2..=32)? - 1)),
        3 => {
            let size = group(lexer, 2..=32)?;
            Ok(masks(32 - size, argument(lexer, 0..=size - 1)?, 0))
        }
        _ => {
            lexer.expect(",")?;
            lexer.expect("\"")?;
            let bits = [("0", masks(0, 0, 0)), ("1", masks(0, 1, 0)), ("p", masks(1, 0, 0)), ("i", masks(1, 0, 1))];
            let offset = (0..5).try_fold(0, |offset, _| {
                let bit = bits.into_iter().find(|(letter, _)| lexer.eat(letter));
                bit.map(|(_, bit)| offset << 1 | bit).ok_or_else(|| lexer.expected("0, 1, p or i"))
            })?;
            lexer.expect("\"").map(|()| offset)
        }
    }
}

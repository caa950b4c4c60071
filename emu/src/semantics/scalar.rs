//! The scalar unit's integer instructions.

use super::alu::{IntegerFn, bit_field, condition_mask, integer_function};
use super::types::{Name, Type};

/// What an instruction leaves in SCC.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flag {
    Unchanged,
    NonZero,
    /// The exact value does not fit the result's type: a carry, a borrow or an overflow.
    Overflow,
    /// The outcome of comparing the sources is in this mask: less 1, equal 2, greater 4.
    Compare(u8),
}

/// Where an instruction's two values come from and where its result goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wiring {
    Plain,
    /// The 16-bit immediate is the last value.
    Immediate,
    /// The result's old value, and then the source.
    Update,
    /// The result's old value, and then the immediate.
    UpdateImmediate,
    /// The source and exec give the new exec; the result is the old exec.
    SaveExec,
    /// The same, but the result is the new exec.
    WriteExec,
}

#[derive(Clone, Copy)]
pub struct Scalar {
    /// Its third value is SCC.
    pub function: IntegerFn,
    pub result: Type,
    pub source: Type,
    pub flag: Flag,
    pub wiring: Wiring,
}

impl Scalar {
    /// The instruction whose mnemonic is `s_` and then `text`.
    pub fn named(text: &str) -> Option<Scalar> {
        let Name { stem, result, source } = Name::parse(text)?;
        if matches!(result, Type::Float(_)) || matches!(source, Type::Float(_)) {
            return None;
        }
        let (stem, wiring) = match (stem, stem.rsplit_once('_')) {
            (_, Some((logic, "saveexec"))) => (logic, Wiring::SaveExec),
            (_, Some((logic, "wrexec"))) => (logic, Wiring::WriteExec),
            (_, Some(("cmpk", _))) => (stem, Wiring::Immediate),
            ("movk", _) => ("mov", Wiring::Immediate),
            ("movrels" | "movreld", _) => ("mov", Wiring::Plain),
            ("addk", _) => ("add", Wiring::UpdateImmediate),
            ("mulk", _) => ("mul", Wiring::UpdateImmediate),
            ("cmovk", _) => ("cmov", Wiring::UpdateImmediate),
            ("cmov" | "bitset0" | "bitset1", _) => (stem, Wiring::Update),
            _ => (stem, Wiring::Plain),
        };
        let flag = match (stem, stem.split_once('_')) {
            (_, Some(("cmp" | "cmpk", condition))) => Flag::Compare(condition_mask(condition)?),
            ("min", _) => Flag::Compare(condition_mask("lt")?),
            ("max", _) => Flag::Compare(condition_mask("gt")?),
            ("add" | "sub" | "addc" | "subb" | "lshl1_add" | "lshl2_add" | "lshl3_add" | "lshl4_add", _) => {
                Flag::Overflow
            }
            ("mov" | "cmov" | "cselect" | "mul" | "mul_hi" | "add_nc" | "sub_nc" | "sext" | "brev" | "bfm", _)
            | ("ctz" | "ff0" | "clz" | "cls" | "bitset0" | "bitset1" | "bitreplicate", _)
            | (_, Some(("pack", _))) => Flag::Unchanged,
            _ => Flag::NonZero,
        };
        let function: IntegerFn = match stem {
            "ff0" => |a, _, _, bits| if a.trailing_ones() == bits { -1 } else { a.trailing_ones().into() },
            "bfe" if matches!(source, Type::Signed(_)) => |a, b, _, bits| packed_bit_field(a, b, bits, true),
            _ if stem.starts_with("cmp") => integer_function("mov")?,
            _ => function(stem).or_else(|| integer_function(stem))?,
        };
        // `s_pack_*` names the type of its halves.
        let source = if stem.starts_with("pack") { Type::U32 } else { source };
        Some(Scalar { function, result, source, flag, wiring })
    }
}

fn packed_bit_field(value: i128, control: i128, bits: u32, signed: bool) -> i128 {
    bit_field(value, control as u32 & (bits - 1), (control as u32 >> 16 & 127).min(bits), signed)
}

/// For each group of four bits that is not 0, `pattern` at the group's number times `stride`.
fn by_quads(value: i128, pattern: i128, stride: u32) -> i128 {
    (0..16).filter(|quad| value >> (4 * quad) & 15 != 0).map(|quad| pattern << (stride * quad)).sum()
}

fn function(stem: &str) -> Option<IntegerFn> {
    Some(match stem {
        "sext" => |a, _, _, _| a,
        "cmov" => |old, a, scc, _| if scc != 0 { a } else { old },
        "cselect" => |a, b, scc, _| if scc != 0 { a } else { b },
        "addc" => |a, b, scc, _| a + b + scc,
        "subb" => |a, b, scc, _| a - b - scc,
        "lshl1_add" => |a, b, _, _| (a << 1) + b,
        "lshl2_add" => |a, b, _, _| (a << 2) + b,
        "lshl3_add" => |a, b, _, _| (a << 3) + b,
        "lshl4_add" => |a, b, _, _| (a << 4) + b,
        "abs" => |a, _, _, _| a.abs(),
        "absdiff" => |a, b, _, _| i128::from((a - b) as i32).abs(),
        "bfe" => |a, b, _, bits| packed_bit_field(a, b, bits, false),
        "bcnt0" => |a, _, _, bits| (bits - a.count_ones()).into(),
        "bcnt1" => |a, _, _, _| a.count_ones().into(),
        "bitcmp0" => |a, b, _, bits| !a >> (b as u32 & (bits - 1)) & 1,
        "bitcmp1" => |a, b, _, bits| a >> (b as u32 & (bits - 1)) & 1,
        "bitset0" => |old, a, _, bits| old & !(1 << (a as u32 & (bits - 1))),
        "bitset1" => |old, a, _, bits| old | 1 << (a as u32 & (bits - 1)),
        "bitreplicate" => |a, _, _, _| (0..32).map(|bit| (3 * (a >> bit & 1)) << (2 * bit)).sum(),
        "wqm" => |a, _, _, _| by_quads(a, 15, 4),
        "quadmask" => |a, _, _, _| by_quads(a, 1, 1),
        "pack_ll" => |a, b, _, _| a & 0xffff | b << 16,
        "pack_lh" => |a, b, _, _| a & 0xffff | b & !0xffff,
        "pack_hl" => |a, b, _, _| a >> 16 | b << 16,
        "pack_hh" => |a, b, _, _| a >> 16 | b & !0xffff,
        _ => return None,
    })
}

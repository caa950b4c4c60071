//! Integer operations on 1 to 128 bits. `None` is poison.

use crate::{BinaryOp, Flags, IntCond, Overflow, Type, UnaryOp};

fn least(ty: Type) -> i128 {
    !((ty.element_mask() >> 1) as i128)
}

pub(super) fn unary(op: UnaryOp, ty: Type, flags: Flags, a: u128) -> Option<u128> {
    let unused = 128 - ty.element_bits();
    Some(match op {
        UnaryOp::Abs if flags.contains(Flags::NSW) && ty.sign_extend(a) == least(ty) => return None,
        UnaryOp::LeadingZeros | UnaryOp::TrailingZeros if flags.contains(Flags::NNEG) && a == 0 => return None,
        UnaryOp::Abs => ty.sign_extend(a).unsigned_abs(),
        UnaryOp::CountOnes => a.count_ones().into(),
        UnaryOp::LeadingZeros => (a.leading_zeros() - unused).into(),
        UnaryOp::TrailingZeros => a.trailing_zeros().min(ty.element_bits()).into(),
        UnaryOp::ByteSwap => a.swap_bytes() >> unused,
        UnaryOp::BitReverse => a.reverse_bits() >> unused,
    })
}

#[inline]
pub(super) fn binary(op: BinaryOp, ty: Type, flags: Flags, a: u128, b: u128) -> Option<u128> {
    use BinaryOp::*;
    let (mask, width) = (ty.element_mask(), ty.element_bits());
    let signed = |bits: u128| ty.sign_extend(bits);
    let wraps = |unsigned: Overflow, signed: Overflow| {
        flags.contains(Flags::NUW) && overflows(unsigned, ty, a, b)
            || flags.contains(Flags::NSW) && overflows(signed, ty, a, b)
    };
    let saturate = |value: i128| value.clamp(least(ty), !least(ty)) as u128;
    let exact = flags.contains(Flags::EXACT);
    let bits = match op {
        Add if wraps(Overflow::UAdd, Overflow::SAdd) => return None,
        Sub if wraps(Overflow::USub, Overflow::SSub) => return None,
        Mul if wraps(Overflow::UMul, Overflow::SMul) => return None,
        Add => a.wrapping_add(b),
        Sub => a.wrapping_sub(b),
        Mul => a.wrapping_mul(b),
        UMulHigh => high_product(width, a, b),
        SMulHigh => {
            let excess = |of: u128, other: u128| if signed(of) < 0 { other } else { 0 };
            high_product(width, a, b).wrapping_sub(excess(a, b)).wrapping_sub(excess(b, a))
        }
        UDiv | URem | SDiv | SRem if b == 0 => return None,
        SDiv | SRem if signed(a) == least(ty) && b == mask => return None,
        UDiv if exact && !a.is_multiple_of(b) => return None,
        SDiv if exact && signed(a) % signed(b) != 0 => return None,
        UDiv => a / b,
        URem => a % b,
        SDiv => (signed(a) / signed(b)) as u128,
        SRem => (signed(a) % signed(b)) as u128,
        Or if flags.contains(Flags::DISJOINT) && a & b != 0 => return None,
        And => a & b,
        Or => a | b,
        Xor => a ^ b,
        Shl | LShr | AShr if b >= width.into() => return None,
        Shl if flags.contains(Flags::NUW) && (a << b & mask) >> b != a => return None,
        Shl if flags.contains(Flags::NSW) && signed(a << b & mask) >> b != signed(a) => return None,
        LShr | AShr if exact && a >> b << b != a => return None,
        Shl => a << b,
        LShr => a >> b,
        AShr => (signed(a) >> b) as u128,
        SMin => signed(a).min(signed(b)) as u128,
        SMax => signed(a).max(signed(b)) as u128,
        UMin => a.min(b),
        UMax => a.max(b),
        UAddSat => a.saturating_add(b).min(mask),
        USubSat => a.saturating_sub(b),
        SAddSat => saturate(signed(a).saturating_add(signed(b))),
        SSubSat => saturate(signed(a).saturating_sub(signed(b))),
    };
    Some(bits & mask)
}

fn high_product(width: u32, a: u128, b: u128) -> u128 {
    let (low, high) = a.carrying_mul(b, 0);
    low.unbounded_shr(width) | high << (128 - width)
}

#[inline]
pub(super) fn overflows(op: Overflow, ty: Type, a: u128, b: u128) -> bool {
    let (x, y) = (ty.sign_extend(a), ty.sign_extend(b));
    let unsigned = |result: Option<u128>| result.is_none_or(|result| result > ty.element_mask());
    let signed = |result: Option<i128>| result.is_none_or(|result| ty.sign_extend(result as u128) != result);
    match op {
        Overflow::UAdd => unsigned(a.checked_add(b)),
        Overflow::USub => a < b,
        Overflow::UMul => unsigned(a.checked_mul(b)),
        Overflow::SAdd => signed(x.checked_add(y)),
        Overflow::SSub => signed(x.checked_sub(y)),
        Overflow::SMul => signed(x.checked_mul(y)),
    }
}

pub(super) fn funnel(left: bool, ty: Type, high: u128, low: u128, amount: u128) -> u128 {
    let width = ty.element_bits();
    let amount = (amount % u128::from(width)) as u32;
    let right = if left { width - amount } else { amount };
    (high.unbounded_shl(width - right) | low.unbounded_shr(right)) & ty.element_mask()
}

#[inline]
pub(crate) fn compare(cond: IntCond, ty: Type, a: u128, b: u128) -> bool {
    let order = if cond.is_signed() { ty.sign_extend(a).cmp(&ty.sign_extend(b)) } else { a.cmp(&b) };
    match cond {
        IntCond::Eq => order.is_eq(),
        IntCond::Ne => order.is_ne(),
        IntCond::Ult | IntCond::Slt => order.is_lt(),
        IntCond::Ule | IntCond::Sle => order.is_le(),
        IntCond::Ugt | IntCond::Sgt => order.is_gt(),
        IntCond::Uge | IntCond::Sge => order.is_ge(),
    }
}

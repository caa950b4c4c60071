//! Addressing modes.

use std::ops::RangeInclusive;

use wavelift_ir::{self as ir, BinaryOp, CastOp, Flags, Intrinsic, Value};
use wavelift_isa::{Features, Space};

use super::{Rules, Selector, Src};

/// The parts of an address that an instruction adds up.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Address {
    /// In VGPRs; for a scalar load, the offset register.
    pub vector: Src,
    pub scalar: Src,
    pub offset: i32,
}

impl Address {
    pub fn scalar(base: Src, offset: i32) -> Address {
        Address { vector: Src::None, scalar: base, offset }
    }

    fn vector(base: Src, offset: i32) -> Address {
        Address { vector: base, scalar: Src::None, offset }
    }
}

impl Selector<'_> {
    /// The address `extra` bytes after `pointer`, for an instruction of `space`.
    pub(super) fn address(&mut self, space: Space, pointer: Value, extra: u32) -> Address {
        let extra = i64::from(extra);
        match space {
            Space::Lds => {
                let (base, offset) = self.split_constant32(pointer, false);
                let (base, offset) = self.fit_offset(base, offset + extra, self.target.offset_range(space));
                Address::vector(base, offset)
            }
            Space::Scratch => {
                let checked = !self.target.supports(Features::SIGNED_SCRATCH_BASE);
                let (base, offset) = self.split_constant32(pointer, checked);
                self.scratch_address(base, offset + extra)
            }
            Space::Flat => {
                // The register alone decides which memory is meant, so it must point into the object too.
                let range = self.target.offset_range(space);
                let (base, offset) = self.split_constant64(pointer, Flags::INBOUNDS);
                let fits = i32::try_from(offset).is_ok_and(|offset| range.contains(&offset));
                let (base, offset) = if fits { (self.src(base), offset) } else { (self.src(pointer), 0) };
                let (base, offset) = self.fit_offset(base, offset + extra, offset.min(0) as i32..=*range.end());
                Address::vector(base, offset)
            }
            _ => self.global_address(space, pointer, extra),
        }
    }

    /// Takes the constants off the outermost additions that have `flags`.
    pub(super) fn split_constant64(&self, mut pointer: Value, flags: Flags) -> (Value, i64) {
        let mut total = 0i64;
        while let (ir::Op::PtrAdd, &[base, offset]) = (self.func.op(pointer), self.args(pointer))
            && let Some(offset) = self.constant(offset).filter(|_| self.func.values[pointer].flags.contains(flags))
        {
            (pointer, total) = (base, total.wrapping_add(offset as i64));
        }
        (pointer, total)
    }

    /// A 32-bit value as a base and a constant that is not negative. If `checked`, the base is not negative either.
    pub(super) fn split_constant32(&mut self, mut value: Value, checked: bool) -> (Src, i64) {
        let mut total = 0;
        loop {
            let (inst, src) = (self.func.values[value], self.src(value));
            if let Some(bits) = src.constant() {
                return (Src::ZERO, i64::from((total + bits as i64) as u32));
            }
            let adds = match inst.op {
                ir::Op::Cast(CastOp::Bitcast) if !self.func.ty(self.args(value)[0]).is_vector() => {
                    value = self.args(value)[0];
                    continue;
                }
                ir::Op::Binary(BinaryOp::Or) => inst.flags.contains(Flags::DISJOINT),
                op => matches!(op, ir::Op::PtrAdd | ir::Op::Binary(BinaryOp::Add)),
            };
            let step = (0..2).filter(|_| adds).find_map(|side| {
                let (constant, rest) = (self.args(value)[1 - side], self.args(value)[side]);
                let offset = self.src(constant).constant().filter(|&offset| offset < 1 << 31)?;
                let stays_in_object = inst.flags.contains(Flags::INBOUNDS)
                    && (side == 0 || matches!(self.func.op(constant), ir::Op::Alloca { .. }));
                let is_safe = stays_in_object || inst.flags.contains(Flags::NUW) || self.bits.leading_zeros(rest) > 0;
                (is_safe || !checked).then_some((rest, offset as i64))
            });
            match step {
                Some((rest, offset)) => (value, total) = (rest, total + offset),
                None => return (src, total),
            }
        }
    }

    /// Adds to `base` what the offset field cannot hold, in steps so large that nearby accesses share the sum.
    pub(super) fn fit_offset(&mut self, base: Src, offset: i64, range: RangeInclusive<i32>) -> (Src, i32) {
        if let Some(offset) = i32::try_from(offset).ok().filter(|offset| range.contains(offset)) {
            return (base, offset);
        }
        let (start, end) = (i64::from(*range.start()), i64::from(*range.end()));
        let near = offset.wrapping_sub(start).rem_euclid(end - start + 1) + start;
        let far = offset.wrapping_sub(near);
        if let Some(&sum) = self.buffers.far_bases.get(&(base, far)) {
            self.note(Rules::SHARED_FAR_OFFSET);
            return (sum, near as i32);
        }
        let sum = match base {
            Src::Two(..) => self.add64(base, Src::imm64(far as u64)),
            _ => self.add32(base, Src::imm(far as u32)),
        };
        self.note(Rules::FAR_OFFSET);
        self.buffers.far_bases.insert((base, far), sum);
        (sum, near as i32)
    }

    /// `offset` is not negative.
    pub(super) fn scratch_address(&mut self, base: Src, offset: i64) -> Address {
        let (base, offset) = self.fit_offset(base, offset, 0..=*self.target.offset_range(Space::Scratch).end());
        match base {
            Src::ZERO if self.target.supports(Features::SCRATCH_ST) => Address::scalar(Src::None, offset),
            _ if base.is_vector() => Address::vector(base, offset),
            _ => Address::scalar(base, offset),
        }
    }

    /// The kernarg segment's pointer and an offset from it, if that is what `pointer` is.
    pub(super) fn within_arguments(&self, pointer: Value) -> Option<(Src, i64)> {
        match self.func.op(pointer) {
            ir::Op::Intrinsic(Intrinsic::ImplicitArgPtr) => Some(self.inputs.hidden_arguments),
            ir::Op::Intrinsic(Intrinsic::KernargSegmentPtr) => Some((self.inputs.kernarg_ptr, 0)),
            ir::Op::Param => {
                let index = self.byref_offsets.binary_search_by_key(&pointer, |&(param, _)| param).ok()?;
                Some((self.inputs.kernarg_ptr, self.byref_offsets[index].1.into()))
            }
            _ => None,
        }
    }

    /// A scalar base, a 32-bit offset register and a constant where that is exact; or else one 64-bit vector.
    fn global_address(&mut self, space: Space, pointer: Value, extra: i64) -> Address {
        let (whole, mut offset) = self.split_constant64(pointer, Flags::empty());
        let (mut base, mut register) = (whole, Src::None);
        if let (ir::Op::PtrAdd, &[inner, added]) = (self.func.op(whole), self.args(whole))
            && self.is_uniform(inner)
            && self.fits_u32(added)
            && (self.src(added).is_vector() || self.can_fold(whole))
        {
            let (inner, more) = self.split_constant64(inner, Flags::empty());
            self.note(Rules::OFFSET_REGISTER);
            (base, register, offset) = (inner, self.src(added).low(), offset.wrapping_add(more));
        }
        let (mut src, start) = self.within_arguments(base).unwrap_or_else(|| (self.src(base), 0));
        // A scalar load must not subtract from its base.
        let range = self.target.offset_range(space);
        let range = if space == Space::Scalar { 0..=*range.end() } else { range };
        let is_scalar = self.is_uniform(base) && (space == Space::Scalar || register != Src::None || !src.is_vector());
        if is_scalar {
            src = self.in_sgprs(src);
        }
        let (src, offset) = self.fit_offset(src, offset.wrapping_add(start).wrapping_add(extra), range);
        match register {
            _ if !is_scalar => Address::vector(src, offset),
            Src::None if space != Space::Scalar => Address { vector: Src::ZERO, scalar: src, offset },
            _ => Address { vector: register, scalar: src, offset },
        }
    }
}

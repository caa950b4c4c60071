//! Intrinsics that our IR has no single operation for.

use wavelift_ir::{
    AtomicOp, BinaryOp, CastOp, Edge, Flags, FloatCond, FloatOp, IntCond, Intrinsic, MemFlags, Memory, Op, Ordering,
    Overflow, Scope, Type, UnaryOp, Value,
};

use super::call::Site;
use super::instruction::float_cond;
use super::{Reader, Result, Values};

#[derive(Clone, Copy)]
pub(super) enum Expansion {
    FirstArgument,
    IsConstant,
    ObjectSize,
    /// The flag holds if the second argument is true.
    Promising(UnaryOp, Flags),
    WithOverflow(BinaryOp, Overflow),
    ThreeWay {
        signed: bool,
    },
    SaturatingShift {
        signed: bool,
    },
    PointerMask,
    Compare,
    Class,
    Ldexp,
    Frexp,
    SinCos,
    IntegerPower,
    ToInteger(FloatOp),
    HalfBits,
    Reduce(Op),
    Subvector,
    InsertSubvector,
    Reverse,
    Steps,
    Block(fn(Memory) -> Op),
    MaskedLoad,
    MaskedStore,
    OldAtomic(AtomicOp),
    WaveCompare,
    MoveDpp,
    ActiveLanes,
    LeadingSigns,
    MulHigh24 {
        signed: bool,
    },
    FastDivide,
}

impl Reader<'_> {
    /// The call has passed the check of its signature.
    pub(super) fn expand(&mut self, expansion: Expansion, site: &mut Site, results: &mut Values) -> Result<()> {
        let ty = site.results.first().copied().unwrap_or(Type::VOID);
        let args = &site.args[..];
        let constant = |position: usize| args.get(position).and_then(|&arg| self.func.as_constant(arg));
        let like_first = |element: Type| element.with_lanes(self.func.ty(args[0]).lanes);
        let result = match expansion {
            Expansion::FirstArgument => args[0],
            Expansion::IsConstant => self.func.constant(ty, constant(0).is_some().into()),
            // The answer for an unknown size.
            Expansion::ObjectSize => self.func.constant(ty, if constant(1) == Some(1) { 0 } else { u128::MAX }),
            Expansion::Promising(op, flag) => {
                self.flags.set(flag, constant(1) == Some(1));
                self.build().push(Op::Unary(op), ty, &args[..1])
            }
            Expansion::WithOverflow(op, overflow) => {
                self.check_call(site.results[1] == like_first(Type::I1), site)?;
                results.push(self.build().binary(op, args[0], args[1]));
                self.build().push(Op::Overflow(overflow), site.results[1], args)
            }
            Expansion::ThreeWay { signed } => {
                self.check_call(ty.is_int() && ty.element_bits() > 1 && ty == like_first(ty), site)?;
                self.three_way(signed, ty, args[0], args[1])
            }
            Expansion::SaturatingShift { signed } => self.saturating_shift(signed, args[0], args[1]),
            Expansion::PointerMask => self.pointer_mask(site)?,
            Expansion::Compare => {
                let cond = site.words.first().and_then(|word| float_cond(word)).filter(|_| ty == like_first(Type::I1));
                let cond = cond.ok_or_else(|| self.wrong_types(site))?;
                self.build().fcmp(cond, args[0], args[1])
            }
            Expansion::Class => {
                self.check_call(ty == like_first(Type::I1), site)?;
                self.class(ty, args[0], args[1])
            }
            Expansion::Ldexp => {
                let exponent = self.func.ty(args[1]);
                self.check_call(exponent.is_int() && exponent.lanes == ty.lanes, site)?;
                let exponent = self.clamp_to_i32(args[1]);
                self.build().float(FloatOp::Ldexp, &[args[0], exponent])
            }
            Expansion::Frexp => {
                let (wanted, native) = (site.results[1], like_first(Type::I32));
                self.check_call(wanted.is_int() && wanted.lanes == ty.lanes, site)?;
                results.push(self.build().float(FloatOp::FrexpMantissa, args));
                self.flags = Flags::empty();
                let exponent = self.build().push(Op::Float(FloatOp::FrexpExponent), native, args);
                self.build().resize(wanted, exponent, true)
            }
            Expansion::SinCos => {
                results.push(self.build().float(FloatOp::Sin, args));
                self.build().float(FloatOp::Cos, args)
            }
            Expansion::IntegerPower => self.integer_power(args[0], args[1])?,
            Expansion::ToInteger(op) => {
                let rounded = self.build().float(op, args);
                // A result that does not fit is arbitrary, but not poison.
                let integer = self.build().cast(CastOp::FpToSi, ty, rounded);
                self.build().push(Op::Freeze, ty, &[integer])
            }
            Expansion::HalfBits => self.half_bits(site)?,
            Expansion::Reduce(op) => self.reduce(op, site)?,
            Expansion::Subvector | Expansion::InsertSubvector => self.subvector(site)?,
            Expansion::Reverse => {
                let mut lanes = self.lanes(args[0]);
                lanes.reverse();
                self.build().build_vector(&lanes)
            }
            Expansion::Steps => {
                self.check_call(ty.is_vector(), site)?;
                let lanes: Vec<_> = (0..ty.lanes).map(|lane| self.func.constant(ty.element(), lane.into())).collect();
                self.build().build_vector(&lanes)
            }
            Expansion::Block(op) => {
                self.block_operation(op, site);
                return Ok(());
            }
            Expansion::MaskedLoad => return self.masked_access(true, site, results),
            Expansion::MaskedStore => return self.masked_access(false, site, results),
            Expansion::OldAtomic(op) => self.old_atomic(op, site)?,
            Expansion::WaveCompare => self.wave_compare(site)?,
            Expansion::LeadingSigns => self.leading_signs(args[0]),
            Expansion::MulHigh24 { signed } => {
                let (mut build, shift) = (self.build(), if signed { BinaryOp::AShr } else { BinaryOp::LShr });
                let [a, b] = [args[0], args[1]].map(|factor| {
                    let at_top = build.binary_imm(BinaryOp::Shl, factor, 8);
                    build.binary_imm(shift, at_top, 8)
                });
                build.binary(if signed { BinaryOp::SMulHigh } else { BinaryOp::UMulHigh }, a, b)
            }
            Expansion::FastDivide => {
                self.flags |= Flags::ULP_1 | Flags::ULP_2 | Flags::ULP_2_5;
                self.build().float(FloatOp::Div, args)
            }
            Expansion::ActiveLanes => self.active_lanes(site)?,
            Expansion::MoveDpp => {
                site.args.insert(0, self.func.undef(ty));
                self.build().intrinsic(Intrinsic::UpdateDpp, ty, &site.args)
            }
        };
        results.push(result);
        Ok(())
    }

    /// `llvm.read_register`, of the one register that means something to a program.
    fn active_lanes(&mut self, site: &Site) -> Result<Value> {
        let shift = match (&site.words[..], site.results[0]) {
            (["exec"], Type::I64) | (["exec_lo"], Type::I32) => 0,
            (["exec_hi"], Type::I32) => 32,
            _ => return Err(self.unsupported("reading a register other than exec, exec_lo and exec_hi")),
        };
        let mut build = self.build();
        let always = build.int(Type::I1, 1);
        let lanes = build.intrinsic(Intrinsic::Ballot, Type::I64, &[always]);
        let lanes = build.binary_imm(BinaryOp::LShr, lanes, shift);
        Ok(build.resize(site.results[0], lanes, false))
    }

    /// How many high bits equal the sign, or -1 if all do.
    fn leading_signs(&mut self, value: Value) -> Value {
        let mut build = self.build();
        let sign = build.binary_imm(BinaryOp::AShr, value, 31);
        let differing = build.binary(BinaryOp::Xor, value, sign);
        let count = build.push(Op::Unary(UnaryOp::LeadingZeros), Type::I32, &[differing]);
        let (none, all_ones) = (build.icmp_imm(IntCond::Eq, differing, 0), build.i32(-1));
        build.select(none, all_ones, count)
    }

    fn three_way(&mut self, signed: bool, ty: Type, a: Value, b: Value) -> Value {
        let (mut build, less) = (self.build(), if signed { IntCond::Slt } else { IntCond::Ult });
        let [above, below] = [(b, a), (a, b)].map(|(a, b)| {
            let holds = build.icmp(less, a, b);
            build.cast(CastOp::ZExt, ty, holds)
        });
        build.binary(BinaryOp::Sub, above, below)
    }

    fn saturating_shift(&mut self, signed: bool, value: Value, amount: Value) -> Value {
        let ty = self.func.ty(value);
        let mut bound = self.splat_bits(ty, ty.element_mask() >> u32::from(signed));
        if signed {
            let top = self.splat_bits(ty, (ty.element_bits() - 1).into());
            let sign = self.build().binary(BinaryOp::AShr, value, top);
            bound = self.build().binary(BinaryOp::Xor, bound, sign);
        }
        let mut build = self.build();
        let shifted = build.binary(BinaryOp::Shl, value, amount);
        let back = build.binary(if signed { BinaryOp::AShr } else { BinaryOp::LShr }, shifted, amount);
        let exact = build.icmp(IntCond::Eq, back, value);
        build.select(exact, shifted, bound)
    }

    /// Subtracts the bits that the mask clears, so that the result is still derived from the pointer.
    fn pointer_mask(&mut self, site: &Site) -> Result<Value> {
        let (pointer, ty) = (site.args[0], site.results[0]);
        let integer = ty.addr_space().map(|space| space.offset_type().with_lanes(ty.lanes));
        let integer = integer.filter(|&integer| integer == self.func.ty(site.args[1]) && integer.bits() == ty.bits());
        let integer = integer.ok_or_else(|| self.wrong_types(site))?;
        let mut build = self.build();
        let address = build.bitcast(integer, pointer);
        let masked = build.binary(BinaryOp::And, address, site.args[1]);
        let difference = build.binary(BinaryOp::Sub, masked, address);
        Ok(build.ptr_add(pointer, difference))
    }

    fn class(&mut self, ty: Type, value: Value, mask: Value) -> Value {
        const CLASSES: u16 = 10;
        let mut build = self.build();
        build.flags = Flags::empty();
        if let Some(mask) = build.func.as_constant(mask) {
            return build.push(Op::FClass(mask as u16 & ((1 << CLASSES) - 1)), ty, &[value]);
        }
        let mut own_bit = build.i32(1);
        for class in 1..CLASSES {
            let (is, bit) = (build.push(Op::FClass(1 << class), ty, &[value]), build.i32(1 << class));
            own_bit = build.select(is, bit, own_bit);
        }
        let asked = build.binary(BinaryOp::And, own_bit, mask);
        build.icmp_imm(IntCond::Ne, asked, 0)
    }

    fn clamp_to_i32(&mut self, mut value: Value) -> Value {
        let (ty, flags) = (self.func.ty(value), std::mem::take(&mut self.flags));
        if ty.element_bits() > 32 {
            for (op, bound) in [(BinaryOp::SMin, i32::MAX), (BinaryOp::SMax, i32::MIN)] {
                let bound = self.splat_bits(ty, bound as u128);
                value = self.build().binary(op, value, bound);
            }
        }
        let value = self.build().resize(Type::I32.with_lanes(ty.lanes), value, true);
        self.flags = flags;
        value
    }

    /// By squaring. LLVM leaves the order of the multiplications open.
    fn integer_power(&mut self, mut base: Value, exponent: Value) -> Result<Value> {
        let (ty, exponent_type) = (self.func.ty(base), self.func.ty(exponent));
        let Some(bits) = self.func.as_constant(exponent) else {
            return Err(self.unsupported("@llvm.powi with an exponent that is not a constant"));
        };
        let (exponent, mut product) = (exponent_type.sign_extend(bits), None);
        let mut left = exponent.unsigned_abs();
        if exponent < -1 {
            // The product may overflow where its reciprocal is just zero.
            self.flags -= Flags::NINF;
        }
        while left != 0 {
            if left & 1 == 1 {
                product = Some(product.map_or(base, |product| self.build().float(FloatOp::Mul, &[product, base])));
            }
            left >>= 1;
            if left != 0 {
                base = self.build().float(FloatOp::Mul, &[base, base]);
            }
        }
        let one = self.splat_bits(ty, ty.float_one());
        Ok(match product {
            Some(product) if exponent < 0 => self.build().float(FloatOp::Div, &[one, product]),
            _ => product.unwrap_or(one),
        })
    }

    fn half_bits(&mut self, site: &Site) -> Result<Value> {
        let (value, ty) = (site.args[0], site.results[0]);
        let float = if ty.is_float() { ty } else { self.func.ty(value) };
        self.check_call(matches!(float, Type::F32 | Type::F64), site)?;
        let mut build = self.build();
        Ok(if ty.is_float() {
            let half = build.bitcast(Type::F16, value);
            build.cast(CastOp::FpExt, ty, half)
        } else {
            let half = build.cast(CastOp::FpTrunc, Type::F16, value);
            build.bitcast(ty, half)
        })
    }

    /// In order where the order matters, and otherwise as a tree.
    fn reduce(&mut self, op: Op, site: &Site) -> Result<Value> {
        let (ty, (start, vector)) = (site.results[0], site.args.split_at(site.args.len() - 1));
        self.check_call(self.func.ty(vector[0]).element() == ty, site)?;
        let flags = std::mem::take(&mut self.flags);
        let mut lanes = self.lanes(vector[0]);
        self.flags = flags;
        let mut build = self.build();
        while lanes.len() > 1 && (start.is_empty() || flags.contains(Flags::REASSOC)) {
            lanes =
                lanes.chunks(2).map(|pair| if pair.len() == 2 { build.push(op, ty, pair) } else { pair[0] }).collect();
        }
        Ok(start
            .first()
            .map_or(lanes[0], |&start| lanes.iter().fold(start, |sum, &lane| build.push(op, ty, &[sum, lane]))))
    }

    fn subvector(&mut self, site: &Site) -> Result<Value> {
        let (whole, inserted) = (site.args[0], site.args.get(2).map(|_| site.args[1]));
        let (whole_type, part) = (self.func.ty(whole), inserted.map_or(site.results[0], |part| self.func.ty(part)));
        let first = site.args.last().and_then(|&first| self.func.as_constant(first)).unwrap_or(0);
        self.check_call(
            part.scalar == whole_type.scalar && first + u128::from(part.lanes) <= whole_type.lanes.into(),
            site,
        )?;
        let (mut lanes, range) = (self.lanes(whole), first as usize..first as usize + usize::from(part.lanes));
        match inserted {
            Some(part) => lanes[range].copy_from_slice(&self.lanes(part)),
            None => lanes = lanes[range].into(),
        }
        Ok(self.build().build_vector(&lanes))
    }

    fn block_operation(&mut self, op: fn(Memory) -> Op, site: &Site) {
        let pointers = if self.func.ty(site.args[1]).is_int() { 1 } else { 2 };
        let mut memory = Memory::aligned(site.aligns[..pointers].iter().min().copied().flatten().unwrap_or(1));
        memory.flags.set(MemFlags::VOLATILE, self.func.as_constant(site.args[3]) == Some(1));
        self.build().push(op(memory), Type::VOID, &site.args[..3]);
    }

    /// Branches around the access of each lane.
    fn masked_access(&mut self, loads: bool, site: &mut Site, results: &mut Values) -> Result<()> {
        let pointer_position = usize::from(!loads);
        let mut align = site.aligns[pointer_position];
        // Before LLVM 22 the alignment is an argument.
        if site.args.len() == 4 {
            align = self.func.as_constant(site.args.remove(pointer_position + 1)).map(|align| (align as u64).max(1));
        }
        let (pointer, mask, data) = match (&site.args[..], &site.results[..]) {
            (&[pointer, mask, data], &[ty]) if loads && ty == self.func.ty(data) => (pointer, mask, data),
            (&[data, pointer, mask], []) if !loads => (pointer, mask, data),
            _ => return Err(self.wrong_types(site)),
        };
        let (ty, pointer_type) = (self.func.ty(data), self.func.ty(pointer));
        let fits = pointer_type.addr_space().is_some() && [1, ty.lanes].contains(&pointer_type.lanes);
        let whole_bytes = ty.element_bits().is_multiple_of(8);
        self.check_call(fits && whole_bytes && self.func.ty(mask) == Type::I1.with_lanes(ty.lanes), site)?;
        self.flags = Flags::empty();
        let (memory, mut lanes) = (Memory::aligned(align.unwrap_or(1)), self.lanes(data));
        for (lane, value) in (0..).zip(&mut lanes) {
            let offset = if pointer_type.is_vector() { 0 } else { u32::from(lane) * ty.element().bytes() };
            let (enabled, base) = (self.lane(mask, lane), self.lane(pointer, lane));
            let (access, after) = (self.func.add_block(), self.func.add_block());
            let mut build = self.build();
            let skipped = if loads { std::slice::from_ref(value) } else { &[] };
            build.branch(enabled, Edge::new(access, &[]), Edge::new(after, skipped));
            build.block = access;
            let (address, memory) = (build.ptr_add_imm(base, offset.into()), memory.at_offset(offset.into()));
            if loads {
                let loaded = build.load(ty.element(), address, memory);
                build.jump(after, &[loaded]);
                *value = self.func.add_param(after, ty.element());
            } else {
                build.store(address, *value, memory);
                build.jump(after, &[]);
            }
            self.block = after;
        }
        if loads {
            results.push(self.build().build_vector(&lanes));
        }
        Ok(())
    }

    /// The intrinsics that `atomicrmw` replaced. Each stood for the native instruction.
    fn old_atomic(&mut self, op: AtomicOp, site: &Site) -> Result<Value> {
        let ordering = match site.args.get(2).and_then(|&ordering| self.func.as_constant(ordering)) {
            Some(2) => Ordering::Relaxed,
            Some(4) => Ordering::Acquire,
            Some(5) => Ordering::Release,
            Some(6) => Ordering::AcqRel,
            _ => Ordering::SeqCst,
        };
        let flags = MemFlags::NO_FINE_GRAINED | MemFlags::IGNORE_DENORMAL_MODE | MemFlags::NOT_PRIVATE;
        let aligned = Memory::aligned(site.results[0].bytes().next_power_of_two().into());
        self.atomic(op, site.args[0], site.args[1], Memory { ordering, scope: Scope::Agent, flags, ..aligned })
    }

    /// `llvm.amdgcn.icmp` and `fcmp`, whose last argument is LLVM's number for the predicate.
    fn wave_compare(&mut self, site: &Site) -> Result<Value> {
        use IntCond::*;
        let ty = self.func.ty(site.args[0]);
        let op = match self.func.as_constant(site.args[2]) {
            _ if ty.is_vector() => return Err(self.wrong_types(site)),
            Some(bits @ 0..16) if ty.is_float() => Op::FCmp(FloatCond::from_bits_retain(bits as u8)),
            Some(number @ 32..42) if ty.is_int() => {
                Op::ICmp([Eq, Ne, Ugt, Uge, Ult, Ule, Sgt, Sge, Slt, Sle][number as usize - 32])
            }
            _ => return Err(self.invalid("the last argument is not a predicate")),
        };
        let mut build = self.build();
        let holds = build.push(op, Type::I1, &site.args[..2]);
        Ok(build.intrinsic(Intrinsic::Ballot, site.results[0], &[holds]))
    }
}

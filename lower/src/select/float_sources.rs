//! Emits a float [`Plan`], with signs and halves of its operands as source modifiers.

use wavelift_ir::{self as ir, FloatOp, Type, Value};
use wavelift_isa::{Data, Errata, Features, Flags, Form, Inst, Mods, Op, Operand, RESULT_HALF, Sdwa, Select, Unused};

use super::float::{Input, Plan};
use super::{Rules, Selector, Src, Word};

/// A plan's sources as far as the opcode can take them in.
struct Sources {
    srcs: [Src; 3],
    count: usize,
    mods: Mods,
}

/// The scalar unit's opcode for the same work.
fn scalar_twin(op: Op) -> Option<Op> {
    Some(match op {
        Op::VAddF32 => Op::SAddF32,
        Op::VSubF32 => Op::SSubF32,
        Op::VMulF32 => Op::SMulF32,
        Op::VMinF32 => Op::SMinF32,
        Op::VMaxF32 => Op::SMaxF32,
        Op::VMinimumF32 => Op::SMinimumF32,
        Op::VMaximumF32 => Op::SMaximumF32,
        Op::VFloorF32 => Op::SFloorF32,
        Op::VCeilF32 => Op::SCeilF32,
        Op::VTruncF32 => Op::STruncF32,
        Op::VRndneF32 => Op::SRndneF32,
        Op::VCvtF32I32 => Op::SCvtF32I32,
        Op::VCvtF32U32 => Op::SCvtF32U32,
        Op::VCvtI32F32 => Op::SCvtI32F32,
        Op::VCvtU32F32 => Op::SCvtU32F32,
        Op::VCvtF16F32 => Op::SCvtF16F32,
        Op::VCvtF32F16 => Op::SCvtF32F16,
        Op::VAddF16 => Op::SAddF16,
        Op::VSubF16 => Op::SSubF16,
        Op::VMulF16 => Op::SMulF16,
        _ => return None,
    })
}

fn is_literal(src: Src, data: Data) -> bool {
    src.constant().is_some_and(|bits| Operand::inline(bits, data).is_none())
}

impl Selector<'_> {
    /// What is under any negations and absolute values, whether it is negated, and whether its sign is cleared first.
    pub(super) fn strip_signs(&self, mut value: Value, takes_abs: bool) -> (Value, bool, bool) {
        let (mut neg, mut abs) = (false, false);
        loop {
            match self.func.op(value) {
                ir::Op::Float(FloatOp::Neg) => neg ^= !abs,
                ir::Op::Float(FloatOp::Abs) if takes_abs => abs = true,
                _ => return (value, neg, abs),
            }
            value = self.args(value)[0];
        }
    }

    pub(super) fn emit_plan(&mut self, plan: &Plan) -> [Src; 2] {
        let mut sources = self.sources(plan);
        if !self.takes_halves(plan.op, sources.mods) && !self.select_by_sdwa(plan.op, &mut sources) {
            for index in (0..sources.count).filter(|index| sources.mods.op_sel >> index & 1 == 1) {
                sources.srcs[index] = self.shift32(ir::BinaryOp::LShr, sources.srcs[index], Src::imm(16));
            }
            sources.mods.op_sel = 0;
        }
        self.share_double(plan.op, &mut sources);
        let op = self.cheapest_opcode(plan.op, &mut sources);
        let results = match op {
            Op::VFmaakF32 | Op::VFmamkF32 => [self.fma_with_literal(op, sources.srcs), Src::None],
            _ => self.alu_with(op, &sources.srcs[..sources.count], sources.mods),
        };
        self.set_mode(plan.value);
        results
    }

    /// Emits a plan with a 16-bit result so that it lands beside the low half of `low`, if the opcode can do that.
    pub(super) fn emit_into_high_half(&mut self, plan: &Plan, low: Word) -> Option<Word> {
        if plan.op.info().defs[0].data != Data::F16 {
            return None;
        }
        let mut sources = self.sources(plan);
        sources.mods.op_sel |= RESULT_HALF;
        if !self.takes_halves(plan.op, sources.mods) && !self.select_by_sdwa(plan.op, &mut sources) {
            return None;
        }
        self.note(Rules::HIGH_HALF_RESULT);
        let old = self.vgprs(low.into());
        let result = self.alu_with(plan.op, &sources.srcs[..sources.count], sources.mods)[0];
        self.last().old = old;
        self.set_mode(plan.value);
        Some(result.word())
    }

    /// Lets the uses of an f64 constant share one SGPR pair. In a loop each has its own, set before the loop.
    fn share_double(&mut self, op: Op, sources: &mut Sources) {
        let needs_registers = |index: usize| {
            let bits = sources.srcs[index].constant().filter(|_| op.info().srcs[index].data == Data::F64)?;
            self.target.constant(op, index, bits).is_none().then_some((index, bits))
        };
        let Some((index, bits)) = (0..sources.count).find_map(needs_registers) else { return };
        if let Some(&shared) = self.buffers.doubles.get(&bits) {
            self.note(Rules::SHARED_DOUBLE);
            sources.srcs[index] = shared;
        } else if self.open_loops.is_empty() {
            let [low, high] =
                [bits, bits >> 32].map(|half| Word::Reg(self.own_register(Word::Const(half as u32), false)));
            sources.srcs[index] = Src::Two(low, high);
            self.buffers.doubles.insert(bits, sources.srcs[index]);
        }
    }

    fn takes_halves(&self, op: Op, mods: Mods) -> bool {
        mods.op_sel == 0 || mods.op_sel & !self.target.modifiers(op, Form::Full).op_sel == 0
    }

    /// Moves the choice of halves from `op_sel` to SDWA, if the operands allow that form.
    fn select_by_sdwa(&self, op: Op, sources: &mut Sources) -> bool {
        let (info, mods) = (op.info(), &mut sources.mods);
        let fits = |(&src, ty): (&Src, &wavelift_isa::Type)| !is_literal(src, ty.data);
        let fits = sources.srcs[..sources.count].iter().zip(&info.srcs).all(fits);
        if !fits || info.defs[0].data == Data::Mask || !self.target.has_form(op, Form::Sdwa) {
            return false;
        }
        let part = |bit: u8| if mods.op_sel & bit != 0 { Select::Word1 } else { Select::Dword };
        let unused = if mods.op_sel & RESULT_HALF != 0 { Unused::Preserve } else { Unused::Pad };
        let sdwa = Sdwa { dst: part(RESULT_HALF), unused, srcs: [part(1), part(2)], sign_extend: [false; 2] };
        self.note(Rules::SDWA_HALVES);
        (mods.form, mods.control, mods.op_sel) = (Form::Sdwa, sdwa.pack(), 0);
        true
    }

    fn sources(&mut self, plan: &Plan) -> Sources {
        let (info, accepted) = (plan.op.info(), self.target.modifiers(plan.op, Form::Full));
        let mods = Mods { clamp: plan.clamp, omod: plan.omod, ..Mods::default() };
        let mut sources = Sources { srcs: [Src::None; 3], count: plan.inputs.len(), mods };
        let is_mixed = plan.op == Op::VFmaMixF32;
        if !is_mixed {
            sources.mods.op_sel_hi = accepted.op_sel_hi;
        }
        for (index, &input) in plan.inputs.iter().enumerate() {
            let bit = 1 << index;
            let (arg, negated) = match input {
                // -0 is no inline constant, but 0 is.
                Input::Bits(0x8000_0000) => {
                    (sources.srcs[index], sources.mods.neg) = (Src::ZERO, sources.mods.neg | bit);
                    continue;
                }
                Input::Bits(bits) => {
                    sources.srcs[index] = Src::imm(bits);
                    continue;
                }
                Input::Value(arg) => (arg, false),
                Input::Negated(arg) => (arg, true),
            };
            if accepted.neg & bit == 0 || plan.op.is(Flags::DOT) {
                sources.srcs[index] = self.src(arg);
            } else if info.srcs[index].data.is_packed() {
                self.packed_source(arg, negated, index, &mut sources);
            } else {
                let (mut arg, mut neg, mut abs) = self.strip_signs(arg, accepted.abs & bit != 0);
                if let Some(half) = self.widened_half(plan.value, arg).filter(|_| is_mixed) {
                    let inner = self.strip_signs(half, true);
                    (arg, neg, abs) = (inner.0, neg ^ (inner.1 && !abs), abs || inner.2);
                    sources.mods.op_sel_hi |= bit;
                }
                let (src, is_high) = self.scalar_source(arg, is_mixed);
                sources.srcs[index] = src;
                sources.mods.neg |= u8::from(neg != negated) << index;
                sources.mods.abs |= u8::from(abs) << index;
                sources.mods.op_sel |= u8::from(is_high) << index;
            }
        }
        sources
    }

    /// Where `value` is, and whether in the high half there.
    fn scalar_source(&mut self, value: Value, is_mixed: bool) -> (Src, bool) {
        if self.func.ty(value) != Type::F16 {
            return (self.src(value), false);
        }
        match self.origin(value) {
            (word @ Word::Reg(_), offset) => (word.into(), offset == 16),
            // The opcode table knows the sources of a mixed FMA as f32, and would misread a constant.
            _ if is_mixed => {
                let word = self.word_of(value, 0);
                (Word::Reg(self.own_register(word, false)).into(), false)
            }
            _ => (self.src(value), false),
        }
    }

    /// For packed math `abs` negates the high element, and the two selections say where each element is.
    fn packed_source(&mut self, value: Value, negated: bool, index: usize, sources: &mut Sources) {
        let (value, neg, _) = self.strip_signs(value, false);
        let (mut signs, mut places, mut src) = ([neg != negated; 2], [false, true], self.src(value));
        let is_half = self.func.ty(value).element_bits() == 16;
        if let (ir::Op::BuildVector, &[low, high]) = (self.func.op(value), self.args(value)) {
            let [low, high] = [low, high].map(|element| self.strip_signs(element, false));
            let [first, second] = [low.0, high.0].map(|element| self.scalar_source(element, false));
            if first.0 == second.0 {
                signs = [signs[0] != low.1, signs[1] != high.1];
                (src, places) = match first.0 {
                    word if is_half => (word, [first.1, second.1]),
                    // Pairs start at even registers, so an odd lane can stay where it is only as a high element.
                    word if word.is_vector() && self.is_read_as_high(low.0) => {
                        (Src::Two(Word::Undef, word.word()), [true; 2])
                    }
                    word => (Src::Two(word.word(), Word::Undef), [false; 2]),
                };
            }
        }
        if let (Src::Two(low, high), Some(_), true) = (src, src.constant(), places[1]) {
            // An inline constant would stand for the low element alone.
            src = Src::Two(Word::Reg(self.own_register(low, false)), high);
        }
        let mods = &mut sources.mods;
        sources.srcs[index] = src;
        mods.neg |= u8::from(signs[0]) << index;
        mods.abs |= u8::from(signs[1]) << index;
        mods.op_sel |= u8::from(places[0]) << index;
        mods.op_sel_hi &= !(u8::from(!places[1]) << index);
    }

    fn is_read_as_high(&self, mut value: Value) -> bool {
        if self.target.has_erratum(Errata::PACKED_HIGH_TO_LOW) {
            return false;
        }
        while self.func.op(value) == ir::Op::Cast(ir::CastOp::Bitcast) {
            value = self.args(value)[0];
        }
        self.func.op(value) == ir::Op::Extract && self.constant(self.args(value)[1]).is_some_and(|lane| lane % 2 == 1)
    }

    /// Sheds the modifiers that another opcode or constant can stand for, since they rule out the short encodings.
    fn cheapest_opcode(&self, mut op: Op, sources: &mut Sources) -> Op {
        let Sources { srcs, mods, .. } = sources;
        match (op, mods.neg & 3, mods.abs | mods.op_sel) {
            (Op::VAddF32, 2, 0) => (op, mods.neg) = (Op::VSubF32, 0),
            (Op::VAddF32, 1, 0) => (op, mods.neg, *srcs) = (Op::VSubF32, 0, [srcs[1], srcs[0], Src::None]),
            (Op::VSubF32, 2, 0) => (op, mods.neg) = (Op::VAddF32, 0),
            (Op::VMulF32 | Op::VFmaF32, 3, _) => mods.neg &= !3,
            (Op::VMulF32 | Op::VFmaF32, 1 | 2, 0) => {
                if let Some((index, bits)) = (0..2).find_map(|index| Some((index, srcs[index].constant()? as u32))) {
                    (srcs[index], mods.neg) = (Src::imm(bits ^ 1 << 31), mods.neg & !3);
                }
            }
            _ => {}
        }
        if *mods != Mods::default() {
            return op;
        }
        if self.target.supports(Features::SCALAR_FLOAT) && !srcs.iter().any(|src| src.is_vector()) {
            return scalar_twin(op).unwrap_or(op);
        }
        if op != Op::VFmaF32 || self.target.supports(Features::VOP3_LITERAL) || !self.target.has(Op::VFmaakF32) {
            return op;
        }
        if !srcs[0].is_vector() {
            srcs.swap(0, 1);
        }
        match srcs.map(|src| (src.is_vector(), is_literal(src, Data::F32))) {
            [(true, _), (true, _), (_, true)] => Op::VFmaakF32,
            [(true, _), (_, true), (true, _)] => Op::VFmamkF32,
            _ => op,
        }
    }

    /// Two VGPRs and a literal, where VOP3 could not hold that.
    fn fma_with_literal(&mut self, op: Op, srcs: [Src; 3]) -> Src {
        self.note(Rules::LITERAL_FMA);
        let srcs = srcs.map(|src| src.constant().map_or_else(|| self.vgprs(src), |bits| Operand::Literal(bits as u32)));
        let result = self.new_vreg(true);
        self.push(Inst::new(op, &[Operand::Virt(result)], &srcs)).mods.form = Form::Short;
        Word::Reg(result).into()
    }
}

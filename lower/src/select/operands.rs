//! Emits instructions, copying each source to where its opcode can read it.

use smallvec::SmallVec;
use wavelift_isa::machine::{BlockId, vregs};
use wavelift_isa::{Class, Data, Flags, Form, Inst, Mods, Op, Operand, Target, Unit, VReg};

use super::{Selector, Src, Word, Words};
use crate::flow::Position;

/// A register with the bits of some word, good to the end of the block at `until`.
#[derive(Clone, Copy)]
pub(super) struct Copy {
    reg: VReg,
    until: Position,
}

pub(super) struct OpenLoop {
    pub preheader: BlockId,
    pub latch: Position,
    /// Registers with lower numbers were defined before the loop.
    pub first_vreg: u32,
}

/// What one instruction has read over the constant bus.
struct Bus {
    limit: usize,
    reads: SmallVec<[Src; 4]>,
    literal: Option<Operand>,
}

impl Bus {
    fn admit(&mut self, src: Src) -> bool {
        let fits = self.reads.len() < self.limit && !self.reads.contains(&src);
        if fits {
            self.reads.push(src);
        }
        fits || self.reads.contains(&src)
    }

    fn admit_constant(&mut self, constant: Operand) -> bool {
        let Operand::Literal(_) = constant else { return true };
        let fits = self.literal.is_none_or(|literal| literal == constant) && self.admit(Src::Fixed(constant));
        if fits {
            self.literal = Some(constant);
        }
        fits
    }
}

impl Selector<'_> {
    /// Appends an instruction whose operands are final.
    pub(super) fn push(&mut self, mut inst: Inst) -> &mut Inst {
        if !inst.op.is_pseudo() && !self.target.has(inst.op) {
            self.lacks(inst.op);
        }
        inst.loc = self.loc.0;
        self.insts.push_mut(inst)
    }

    #[cold]
    fn lacks(&mut self, op: Op) {
        let others: Vec<&str> =
            Target::all().filter(|target| target.has(op)).map(|target| target.processor.name).collect();
        let message = format!("{} has no {}; these have: {}", self.target.name, op.info().mnemonic, others.join(", "));
        let error = self.unsupported(message);
        self.error.get_or_insert(error);
    }

    /// Refuses `inst` if it has no encoding. For those whose fields an intrinsic's immediates fill.
    pub(super) fn require_encoding(&mut self, inst: &Inst) {
        if let Err(error) = wavelift_isa::verify(self.target, inst) {
            let error = self.unsupported(format!("{} cannot encode {error}", self.target.name));
            self.error.get_or_insert(error);
        }
    }

    /// The instruction emitted last.
    pub(super) fn last(&mut self) -> &mut Inst {
        self.insts.last_mut().expect("every block begins with a marker")
    }

    /// Runs `emit`, and keeps all that it emits right behind the last instruction, which has set SCC, VCC or M0.
    pub(super) fn glued<T>(&mut self, emit: impl FnOnce(&mut Self) -> T) -> T {
        let start = self.insts.len();
        let result = emit(self);
        self.insts[start..].iter_mut().for_each(|inst| inst.glued = true);
        result
    }

    /// Emits an ALU instruction and gives its result.
    pub(super) fn alu(&mut self, op: Op, srcs: &[Src]) -> Src {
        self.alu_with(op, srcs, Mods::default())[0]
    }

    /// Emits an ALU instruction and gives both results. [`Selector::last`] is then that instruction.
    pub(super) fn alu_with(&mut self, op: Op, srcs: &[Src], mods: Mods) -> [Src; 2] {
        let mut inst = Inst::new(op, &[], &[]);
        inst.mods = mods;
        let is_dpp = !self.buffers.dpp_moves.is_empty() && self.fit_dpp_move(&mut inst, srcs);
        if !is_dpp && !self.fit_short_literal(&mut inst, srcs) {
            self.fit_sources(&mut inst, srcs);
        }
        let results = std::array::from_fn(|index| {
            let ty = self.target.def_type(inst.op, index);
            if !ty.is_present() {
                return Src::None;
            }
            let is_vector =
                op.unit() == Unit::Valu && ty.data != Data::Mask && !matches!(ty.class, Class::Sgpr | Class::Scalar);
            let low = self.new_vreg(is_vector);
            if ty.dwords == 1 {
                inst.defs[index] = Operand::Virt(low);
                return Src::One(Word::Reg(low));
            }
            let high = self.new_vreg(is_vector);
            inst.defs[index] = self.out.tuple(&[low, high], is_vector);
            Src::Two(Word::Reg(low), Word::Reg(high))
        });
        self.push(inst);
        results
    }

    /// Emits `scalar` if no source is in a VGPR, or else `vector`.
    pub(super) fn either(&mut self, scalar: Op, vector: Op, srcs: &[Src]) -> Src {
        self.alu(if srcs.iter().any(|src| src.is_vector()) { vector } else { scalar }, srcs)
    }

    /// Where VOP3 has no literal, the short form of an operation on a literal and a VGPR saves a move.
    fn fit_short_literal(&mut self, inst: &mut Inst, srcs: &[Src]) -> bool {
        let (target, op) = (self.target, inst.op);
        if op.unit() != Unit::Valu || target.takes_literal(op, 0, Form::Full) || inst.mods != Mods::default() {
            return false;
        }
        let (op, bits, reg) = match *srcs {
            [Src::One(Word::Const(bits)), Src::One(Word::Reg(reg))] => (Some(op), bits, reg),
            [Src::One(Word::Reg(reg)), Src::One(Word::Const(bits))] => (op.swapped(), bits, reg),
            _ => return false,
        };
        let writes_mask = |op: Op| op.info().defs.iter().any(|ty| ty.is_present() && ty.data == Data::Mask);
        let Some(op) = op.filter(|&op| reg.is_vector() && target.has_form(op, Form::Short) && !writes_mask(op)) else {
            return false;
        };
        let Some(literal @ Operand::Literal(_)) = Operand::constant(bits.into(), op.info().srcs[0].data) else {
            return false;
        };
        (inst.op, inst.mods.form, inst.srcs[0], inst.srcs[1]) = (op, Form::Short, literal, Operand::Virt(reg));
        true
    }

    fn fit_sources(&mut self, inst: &mut Inst, srcs: &[Src]) {
        let op = inst.op;
        let limit = match op.unit() {
            Unit::Valu => self.target.constant_bus_limit(op) as usize - usize::from(op.is(Flags::READS_VCC)),
            _ => usize::MAX,
        };
        let mut bus = Bus { limit, reads: SmallVec::new(), literal: None };
        let only_vgprs = |index: usize| index > 0 && op.unit() == Unit::Valu && !self.target.has_vop3(op);
        let class_of = |index: usize| match op.info().srcs[index].class {
            Class::Any if only_vgprs(index) => Class::Vgpr,
            class => class,
        };
        let classes: [Class; 4] = std::array::from_fn(class_of);
        // Those that have no other way go first over the bus.
        for scalar_only in [true, false] {
            for (index, &src) in srcs.iter().enumerate() {
                if matches!(classes[index], Class::Sgpr | Class::Scalar | Class::Literal) == scalar_only {
                    // The bus counts a source once, so a pair must not be copied to two places.
                    let is_twin = |&earlier: &usize| {
                        srcs[earlier] == src && classes[earlier] == classes[index] && !inst.srcs[earlier].is_constant()
                    };
                    inst.srcs[index] = match (0..index).find(is_twin).filter(|_| matches!(src, Src::Two(..))) {
                        Some(earlier) => inst.srcs[earlier],
                        None => self.fit_source(op, index, classes[index], src, &mut bus),
                    };
                }
            }
        }
    }

    fn fit_source(&mut self, op: Op, index: usize, class: Class, src: Src, bus: &mut Bus) -> Operand {
        match src {
            Src::None => return Operand::None,
            Src::Fixed(operand) => {
                if !operand.is_vector() {
                    bus.admit(src);
                }
                return operand;
            }
            Src::One(Word::Reg(reg)) if reg.is_vector() && class == Class::Any => return Operand::Virt(reg),
            _ => {}
        }
        let constant = src.constant().and_then(|bits| self.target.constant(op, index, bits));
        if let Some(constant) = constant.filter(|&constant| class != Class::Vgpr && bus.admit_constant(constant)) {
            return constant;
        }
        let is_vector = match class {
            Class::Sgpr | Class::Scalar => {
                bus.admit(src);
                false
            }
            Class::Any => src.is_vector() || !bus.admit(src),
            _ => true,
        };
        self.registers(&src.words(), is_vector)
    }

    /// The operand that names `words` as consecutive registers of one file. Words that move to SGPRs must be uniform.
    pub(super) fn registers(&mut self, words: &[Word], is_vector: bool) -> Operand {
        if let [only] = *words {
            return Operand::Virt(self.shared_register(only, is_vector));
        }
        let regs: SmallVec<[VReg; 16]> = words
            .iter()
            .map(|&word| match word {
                Word::Undef => VReg::UNDEF,
                // A register can be in only one place of one tuple for free, so a shared one would be copied again.
                _ if self.open_loops.is_empty() || words.len() > 4 => self.own_register(word, is_vector),
                _ => self.hoisted_register(word, is_vector).reg,
            })
            .collect();
        self.out.tuple(&regs, is_vector)
    }

    pub(super) fn vgprs(&mut self, src: Src) -> Operand {
        self.registers(&src.words(), true)
    }

    pub(super) fn sgprs(&mut self, src: Src) -> Operand {
        self.registers(&src.words(), false)
    }

    /// A uniform value, moved out of any VGPRs.
    pub(super) fn in_sgprs(&mut self, src: Src) -> Src {
        let mut words = src.words();
        for word in words.iter_mut().filter(|word| word.is_vector()) {
            *word = Word::Reg(self.shared_register(*word, false));
        }
        Src::of(&words)
    }

    pub(super) fn own_vgpr(&mut self, word: Word) -> Word {
        Word::Reg(self.own_register(word, true))
    }

    /// `word` itself if it is in the right file, or else a new copy made here.
    pub(super) fn own_register(&mut self, word: Word, is_vector: bool) -> VReg {
        match word {
            Word::Reg(reg) if reg.is_vector() == is_vector => reg,
            _ => {
                let (inst, reg) = self.copy_of(word, is_vector);
                self.push(inst);
                reg
            }
        }
    }

    fn copy_of(&mut self, word: Word, is_vector: bool) -> (Inst, VReg) {
        let source = match word {
            Word::Reg(reg) => Operand::Virt(reg),
            _ => Operand::constant32(word.constant().unwrap_or_default()),
        };
        let reg = self.new_vreg(is_vector);
        let op = if source.is_vector() { Op::VReadfirstlaneB32 } else { Op::Copy };
        (Inst::new(op, &[Operand::Virt(reg)], &[source]), reg)
    }

    /// Like [`Selector::own_register`], but makes the copy before every loop in which `word` does not change.
    fn hoisted_register(&mut self, word: Word, is_vector: bool) -> Copy {
        let outside = |open: &OpenLoop| match word {
            // A VGPR need be uniform only among the lanes that are here, so it is read here.
            Word::Reg(reg) => is_vector && !reg.is_vector() && reg.index() < open.first_vreg as usize,
            _ => true,
        };
        let outermost = self.open_loops.partition_point(|open| !outside(open));
        let Some(&OpenLoop { preheader, latch, .. }) = self.open_loops.get(outermost) else {
            return Copy { reg: self.own_register(word, is_vector), until: self.at };
        };
        let (mut inst, reg) = self.copy_of(word, is_vector);
        inst.loc = self.loc.0;
        let insts = &mut self.out.blocks[preheader as usize].insts;
        insts.insert(insts.iter().rposition(|inst| inst.op == Op::LanesEnd).unwrap_or_default(), inst);
        Copy { reg, until: latch }
    }

    fn shared_register(&mut self, word: Word, is_vector: bool) -> VReg {
        if let Word::Reg(reg) = word
            && reg.is_vector() == is_vector
        {
            return reg;
        }
        if let Some(copy) = self.buffers.copies.get(&(word, is_vector)).filter(|copy| self.at <= copy.until) {
            return copy.reg;
        }
        let copy = self.hoisted_register(word, is_vector);
        self.buffers.copies.insert((word, is_vector), copy);
        copy.reg
    }

    /// New registers for a result of `count` words.
    pub(super) fn new_registers(&mut self, count: usize, is_vector: bool) -> (Operand, Words) {
        let regs: SmallVec<[VReg; 16]> = (0..count).map(|_| self.new_vreg(is_vector)).collect();
        let operand = self.out.tuple(&regs, is_vector);
        (operand, vregs(&operand, &self.out.tuples).iter().map(|&reg| Word::Reg(reg)).collect())
    }

    /// Reads special registers into new SGPRs.
    pub(super) fn read_special(&mut self, special: Operand) -> Src {
        let (def, words) = self.new_registers(special.width(), false);
        self.push(Inst::new(Op::Copy, &[def], &[special]));
        Src::of(&words)
    }

    /// Writes a uniform value to special registers.
    pub(super) fn write_special(&mut self, special: Operand, src: Src) {
        let op = if special.width() == 1 { Op::SMovB32 } else { Op::SMovB64 };
        self.alu(op, &[src]);
        self.last().defs[0] = special;
    }
}

//! Inline assembly: straight-line code whose registers are all named by operands.
//!
//! Each line becomes an ordinary instruction, so that waits and hazards are seen to like any others. An operand that
//! is written gets new registers at each write, which keeps the function in SSA form.

use wavelift_ir::{InlineAsm, Type, Value};
use wavelift_isa::machine::vregs;
use wavelift_isa::{Access, Counters, Flags, Inst, Operand, Reg};

use super::words::word_count;
use super::{Content, Result, Selector, Src, Word, Words};

/// What a `$n` stands for.
#[derive(Clone, Copy)]
enum Binding {
    Registers(Operand),
    Immediate(i128),
    /// An input that shares the registers of this output.
    Tied(usize),
}

/// The allocator decides what lives in AGPRs, so an `a` operand is a VGPR here, and these are plain moves.
const AGPR_MOVES: [&str; 5] =
    ["v_accvgpr_read_b32", "v_accvgpr_write_b32", "v_accvgpr_mov_b32", "v_accvgpr_read", "v_accvgpr_write"];

/// The clobbers that need no more than keeping the text's instructions together and in place.
const HARMLESS_CLOBBERS: [&str; 9] = ["memory", "scc", "vcc", "vcc_lo", "vcc_hi", "m0", "dirflag", "fpsr", "flags"];

impl Selector<'_> {
    pub(super) fn inline_asm(&mut self, value: Value, asm: &InlineAsm) -> Result {
        let mut bindings = self.bind_operands(value, asm)?;
        let text = AGPR_MOVES.iter().fold(asm.text.clone(), |text, name| text.replace(name, "v_mov_b32"));
        let orders_memory = asm.constraints.contains("~{memory}");
        if orders_memory {
            self.wait(Counters::empty());
        }
        self.protect_scalar_loads(0);
        let first = self.insts.len();
        for line in fill_in_immediates(&text, &bindings).lines() {
            let mut operand = |number: usize, _, _| match *bindings.get(number)? {
                Binding::Tied(output) => bindings[output].registers(),
                binding => binding.registers(),
            };
            let parsed = wavelift_isa::parse(self.target, line, &mut operand);
            let refuse =
                |s: &Self, why: String| s.unsupported(format!("in the inline assembly {:?}: {why}", line.trim()));
            for mut inst in parsed.map_err(|error| refuse(self, error.to_string()))? {
                check(&inst).map_err(|why| refuse(self, why.to_owned()))?;
                self.rename_results(&mut inst, &mut bindings);
                let glued = self.insts.len() > first;
                self.push(Inst { glued, access: Access::ORDERED, ..inst });
                self.set_mode(value);
            }
        }
        if orders_memory {
            self.wait(Counters::empty());
        }
        for ((number, &ty), binding) in (0..).zip(&asm.results).zip(bindings) {
            let operand = binding.registers().unwrap_or_default();
            let words: Words = vregs(&operand, &self.out.tuples).iter().map(|&reg| Word::Reg(reg)).collect();
            self.define_result(value, number, &words, if ty == Type::I1 { Content::Mask } else { Content::Bits });
        }
        Ok(())
    }

    fn bind_operands(&mut self, value: Value, asm: &InlineAsm) -> Result<Vec<Binding>> {
        let (mut results, mut inputs) = (asm.results.iter(), self.args(value).iter());
        let mut bindings = Vec::new();
        for constraint in asm.constraints.split(',').map(str::trim).filter(|constraint| !constraint.is_empty()) {
            let refuse =
                |s: &Self, why: &str| s.unsupported(format!("the inline assembly constraint {constraint:?} {why}"));
            let unknown = |s: &Self| refuse(s, "is not supported; v, s, a, an output's number and immediates are");
            if let Some(clobber) = constraint.strip_prefix('~') {
                if !HARMLESS_CLOBBERS.contains(&clobber.trim_matches(['{', '}'])) {
                    return Err(unknown(self));
                }
                continue;
            }
            if let Some(output) = constraint.strip_prefix('=') {
                let &ty = results.next().ok_or_else(|| refuse(self, "has no result"))?;
                let is_vector = file_of(output.trim_start_matches('&')).ok_or_else(|| unknown(self))?;
                let count = self.register_count(ty, is_vector).ok_or_else(|| refuse(self, "does not fit its type"))?;
                bindings.push(Binding::Registers(self.new_registers(count, is_vector).0));
                continue;
            }
            if results.len() > 0 {
                return Err(refuse(self, "comes before those of the outputs"));
            }
            let &input = inputs.next().ok_or_else(|| refuse(self, "has no operand"))?;
            let tie = constraint.parse::<usize>().ok().filter(|&output| output < asm.results.len());
            let tied = tie.and_then(|output| bindings[output].registers());
            let Some(is_vector) = tied.map(Operand::is_vector).or_else(|| file_of(constraint)) else {
                let bits =
                    self.func.as_constant(input).filter(|_| is_immediate(constraint)).ok_or_else(|| unknown(self))?;
                bindings.push(Binding::Immediate(self.func.ty(input).sign_extend(bits)));
                continue;
            };
            let count = self.register_count(self.func.ty(input), is_vector);
            if count.is_none_or(|count| tied.is_some_and(|tied| tied.width() != count)) {
                return Err(refuse(self, "does not fit its type"));
            }
            let registers = self.input_registers(input, is_vector);
            match tie {
                Some(output) => {
                    bindings[output] = Binding::Registers(registers);
                    bindings.push(Binding::Tied(output));
                }
                None => bindings.push(Binding::Registers(registers)),
            }
        }
        if results.next().is_some() || inputs.next().is_some() {
            return Err(self.unsupported("the inline assembly has more operands than constraints"));
        }
        Ok(bindings)
    }

    /// An `i1` is a lane mask, which only SGPRs hold.
    fn register_count(&self, ty: Type, is_vector: bool) -> Option<usize> {
        match ty {
            Type::I1 => (!is_vector).then_some(self.target.mask_dwords().into()),
            _ => Some(word_count(ty)).filter(|count| (1..=32).contains(count)),
        }
    }

    /// Registers that no other operand names, so that a write to them can be told from a write to another.
    fn input_registers(&mut self, input: Value, is_vector: bool) -> Operand {
        let words = match self.func.ty(input) {
            Type::I1 => Words::from_slice(&Src::words(self.mask(input))),
            _ => self.words(input),
        };
        let words: Words = words.iter().map(|&word| Word::Reg(self.own_register(word, is_vector))).collect();
        let (source, (own, _)) = (self.registers(&words, is_vector), self.new_registers(words.len(), is_vector));
        self.push(Inst::new(wavelift_isa::Op::Copy, &[own], &[source]));
        own
    }

    fn rename_results(&mut self, inst: &mut Inst, bindings: &mut [Binding]) {
        // A 16-bit result may leave the other half of its register as it was.
        if inst.defs[0].is_vector() && inst.op.info().defs[0].data.bits() == 16 {
            inst.old = inst.defs[0];
        }
        for def in &mut inst.defs {
            if let Some(binding) = bindings.iter_mut().find(|binding| binding.registers() == Some(*def)) {
                *def = self.new_registers(def.width(), def.is_vector()).0;
                *binding = Binding::Registers(*def);
            }
        }
    }
}

impl Binding {
    fn registers(self) -> Option<Operand> {
        if let Binding::Registers(operand) = self { Some(operand) } else { None }
    }
}

/// Whether a register constraint names vector registers.
fn file_of(constraint: &str) -> Option<bool> {
    match constraint {
        "v" | "a" | "^VA" => Some(true),
        "s" | "r" => Some(false),
        _ => None,
    }
}

fn is_immediate(constraint: &str) -> bool {
    matches!(constraint, "i" | "n" | "I" | "J" | "A" | "B" | "C" | "^DA" | "^DB")
}

/// An immediate may stand anywhere in a line, as in `offset:$1`, so it is put in as text.
fn fill_in_immediates(text: &str, bindings: &[Binding]) -> String {
    let mut parts = text.split('$');
    let mut filled = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let (number, rest) = match part.strip_prefix('{').and_then(|braced| braced.split_once('}')) {
            Some((inside, rest)) => (inside.split(':').next().unwrap_or_default(), rest),
            None => part.split_at(part.find(|c: char| !c.is_ascii_digit()).unwrap_or(part.len())),
        };
        match number.parse().ok().and_then(|number: usize| bindings.get(number)) {
            Some(Binding::Immediate(value)) => filled.extend([&value.to_string(), rest]),
            _ => filled.extend(["$", part]),
        }
    }
    filled
}

/// Refuses what would act behind the compiler's back.
fn check(inst: &Inst) -> std::result::Result<(), &'static str> {
    use wavelift_isa::Op;
    let is_numbered =
        |operand: &Operand| matches!(operand, Operand::Reg { first, .. } if operand.is_vector() || *first < Reg::VCC);
    let writes_exec = |def: &Operand| matches!(def, Operand::Reg { first, .. } if first.0 & !1 == Reg::EXEC.0);
    match inst.op {
        op if op.is(Flags::BRANCH) => Err("it may not branch"),
        op if op.is(Flags::WRITES_EXEC) || inst.defs.iter().any(writes_exec) => Err("it may not change exec"),
        Op::SSetregB32 | Op::SSetregImm32B32 | Op::SDenormMode | Op::SRoundMode => {
            Err("it may not change a hardware register; give the function a floating-point mode instead")
        }
        Op::VMovrelsB32
        | Op::VMovreldB32
        | Op::VMovrelsdB32
        | Op::SMovrelsB32
        | Op::SMovrelsB64
        | Op::SMovreldB32
        | Op::SMovreldB64
        | Op::SSetGprIdxOn => Err("it may not index registers"),
        _ if matches!(inst.mods.form, wavelift_isa::Form::DualX) => Err("write the halves of a dual-issue pair apart"),
        _ if inst.defs.iter().chain(&inst.srcs).any(is_numbered) => {
            Err("it names a register by number; use an operand")
        }
        _ => Ok(()),
    }
}

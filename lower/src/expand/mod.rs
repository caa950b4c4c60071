//! Rewrites the operations that the target lacks as sequences of those that it has.
//!
//! One sweep visits each instruction and either keeps it or appends its expansion. Replacements take effect only at the
//! end, so patterns and facts always see the function as it came in. An expansion is final: it calls the methods that
//! expand its parts, and nothing is visited twice.
//!
//! Afterwards there is no integer division, no `MulAdd`, no bf16 arithmetic and no `positive-zero`; i64 has only
//! add, subtract, multiply, logic, shifts, compares and carries; and every float operation, conversion and atomic has
//! an instruction. A new instruction has the mode of the one it stands for, except in fields that it needs otherwise.

mod atomic;
mod bfloat;
mod build;
mod convert;
mod division;
mod dot;
mod elementary;
mod facts;
mod float;
mod fuse;
mod int_division;
mod integer;
mod root;
mod wave;

use cranelift_entity::EntityRef;
use wavelift_ir::analysis::{Cfg, KnownBits};
use wavelift_ir::{BinaryOp, Block, Builder, CastOp, Error, Flags, FloatOp, FpMode, Function, Op, Type, Value};
use wavelift_isa::Target;

use self::facts::Usage;
use self::int_division::WideDivision;
use crate::policy::{Case, Decision, FpOptions, Verdict, hardware_mode};

/// Keeps its buffers from one function to the next.
#[derive(Default)]
pub struct Expander {
    cfg: Cfg,
    /// Current only in a function with an instruction that asks for it.
    known: KnownBits,
    usage: Vec<Usage>,
    /// For each original block, the block that now ends in its terminator.
    tails: Vec<Block>,
    replacements: Vec<(Value, Value)>,
    /// The last few 64-bit divisions of the current block.
    wide_divisions: Vec<WideDivision>,
    spare_list: Vec<Value>,
}

struct Sweep<'a> {
    state: &'a mut Expander,
    /// Its mode is that of the operation being expanded; its flags stay empty.
    b: Builder<'a>,
    target: &'a Target,
    options: &'a FpOptions,
    origin: Block,
    /// The flags of the operation being expanded.
    flags: Flags,
    /// Whether a product of two bytes or halves has been seen; without one there is no integer dot product.
    has_lane_products: bool,
    /// Each with the instruction that it is about.
    decisions: Option<Vec<(Value, Decision)>>,
    current: Value,
}

impl Expander {
    /// Appends to `decisions`, if given, every floating-point choice that it makes.
    pub fn run(
        &mut self,
        func: &mut Function,
        target: &Target,
        options: &FpOptions,
        decisions: Option<&mut Vec<Decision>>,
    ) -> Result<(), Error> {
        self.cfg.compute(func);
        if self.count_uses(func) {
            self.known.compute(func, &self.cfg);
        }
        self.tails.clear();
        self.tails.extend(func.blocks.keys());
        self.replacements.clear();
        let mut sweep = Sweep {
            state: self,
            b: Builder::new(func, Function::ENTRY),
            target,
            options,
            origin: Function::ENTRY,
            flags: Flags::empty(),
            has_lane_products: false,
            decisions: decisions.is_some().then(Vec::new),
            current: Value::default(),
        };
        for position in 0..sweep.state.cfg.order().len() {
            let block = sweep.state.cfg.order()[position];
            sweep.block(block).map_err(|error| error.in_function(&sweep.b.func.name))?;
        }
        if let (Some(all), Some(made)) = (decisions, sweep.decisions) {
            let stands = |value: Value| !self.usage[value.index()].is_absorbed();
            all.extend(made.into_iter().filter(|(value, _)| stands(*value)).map(|(_, decision)| decision));
        }
        for &(old, new) in &self.replacements {
            func.replace(old, new);
        }
        if !self.replacements.is_empty() {
            func.resolve_aliases();
        }
        func.mode = hardware_mode(func.mode);
        Ok(())
    }
}

impl<'a> Sweep<'a> {
    fn block(&mut self, block: Block) -> Result<(), Error> {
        (self.origin, self.b.block) = (block, block);
        self.state.wide_divisions.clear();
        let spare = std::mem::take(&mut self.state.spare_list);
        let mut list = std::mem::replace(&mut self.b.func.blocks[block].insts, spare);
        for value in list.drain(..) {
            let inst = self.b.func.values[value];
            (self.current, self.flags, self.b.loc) = (value, inst.flags, inst.loc);
            self.b.mode = if inst.op.has_mode() { inst.mode } else { hardware_mode(self.b.func.mode) };
            let first_new = self.b.func.values.len();
            match self.instruction(value)? {
                Some(new) => self.state.replacements.push((value, new)),
                None => {
                    self.b.func.values[value].mode = hardware_mode(inst.mode);
                    self.b.keep(value);
                }
            }
            self.fill_in_costs(first_new, hardware_mode(inst.mode));
        }
        self.state.spare_list = list;
        Ok(())
    }

    /// What stands for `value`, or none if it stays.
    fn instruction(&mut self, value: Value) -> Result<Option<Value>, Error> {
        use BinaryOp::{Add, Mul, SDiv, SRem, UDiv, URem};
        let ty = self.ty(value);
        Ok(match self.b.func.op(value) {
            Op::Binary(op @ (UDiv | SDiv | URem | SRem)) => Some(self.int_division(op, self.args(value))),
            Op::Binary(Mul) => {
                self.has_lane_products = self.has_lane_products || self.lane_product(value).is_some();
                None
            }
            Op::Binary(Add) if self.has_lane_products && ty == Type::I32 => self.integer_dot(value),
            Op::Binary(op) if ty == Type::I64 => self.wide_binary(op, self.args(value)),
            Op::Unary(op) if ty == Type::I64 => Some(self.wide_unary(op, self.args::<1>(value)[0])),
            op @ (Op::FunnelLeft | Op::FunnelRight) if ty == Type::I64 => Some(self.wide_funnel(op, self.args(value))),
            Op::Overflow(op) => self.overflow(op, self.args(value)),
            Op::Atomic(op, memory) => self.atomic(op, memory, self.args(value))?,
            Op::Intrinsic(wavelift_ir::Intrinsic::WaveReduce(op)) => {
                Some(self.wave_reduce(op, self.b.func.args(value)[0]))
            }
            Op::CmpXchg(memory) => self.compare_exchange(memory, self.args(value)),
            Op::FClass(mask) if self.ty(self.args::<1>(value)[0]) == Type::BF16 => {
                let single = self.bfloat_bits_as_f32(self.args::<1>(value)[0]);
                Some(self.is_class(single, mask))
            }
            op @ (Op::Float(_) | Op::FCmp(_) | Op::Cast(_)) if op.has_mode() => self.float_instruction(value)?,
            _ => None,
        })
    }

    fn case(&self, ty: Type) -> Case<'a> {
        Case { target: self.target, ty, flags: self.flags, mode: self.b.mode }
    }

    /// Takes the verdict's choice, and records it if an explanation is wanted.
    fn decide<T: Copy>(&mut self, topic: &'static str, ty: Type, verdict: Verdict<T>) -> T {
        if let Some(decisions) = &mut self.decisions {
            decisions.push((self.current, verdict.decision(topic, ty, self.b.loc)));
        }
        verdict.choice
    }

    /// Gives the current instruction's decisions the cost of the values from number `first_new` on.
    fn fill_in_costs(&mut self, first_new: usize, around: FpMode) {
        let Some(decisions) = &mut self.decisions else { return };
        let values = &self.b.func.values;
        if first_new == values.len() && self.state.replacements.last().is_none_or(|last| last.0 != self.current) {
            return;
        }
        let (mut instructions, mut switches, mut mode) = (0, 0, around);
        for inst in (first_new..values.len()).map(|index| &values[Value::new(index)]) {
            let is_free = inst.op.is_constant()
                || matches!(inst.op, Op::Param | Op::Result(_) | Op::Extract | Op::BuildVector)
                || matches!(
                    inst.op,
                    Op::Float(FloatOp::Neg | FloatOp::Abs) | Op::Cast(CastOp::Bitcast | CastOp::Trunc)
                );
            instructions += u32::from(!is_free);
            if inst.op.has_mode() {
                switches += u32::from(std::mem::replace(&mut mode, inst.mode) != inst.mode);
            }
        }
        switches += u32::from(mode != around);
        for (_, decision) in decisions.iter_mut().rev().take_while(|(value, _)| *value == self.current) {
            (decision.instructions, decision.switches) = (instructions, switches);
        }
    }
}

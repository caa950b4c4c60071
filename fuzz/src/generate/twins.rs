//! An operation twice: the *original*, and a *twin* with other promises or another mode. The twin's promises may be
//! broken, so it is only stored as a result. An optimizer that merges the two must not believe them of the original,
//! which goes through a *probe*: an operation that such a belief would fold.

use wavelift_ir::{BinaryOp, CastOp, Effect, Flags, FloatCond, FloatOp, Memory, Op, Type, UnaryOp, Value};

use super::integers::CONDITIONS;
use super::values::edge_integer;
use super::{Writer, pick};
use BinaryOp::*;

const WRAPPING: Flags = Flags::NUW.union(Flags::NSW);
const INTEGER_PROMISES: Flags = WRAPPING.union(Flags::EXACT).union(Flags::DISJOINT).union(Flags::NNEG);

/// An operation, its type, and its operand after the first.
type Probe = (Op, Type, Option<Value>);

impl Writer<'_> {
    /// Gives a twin to one of these instructions of the current block.
    pub fn twin_of_any(&mut self, written: &[Value]) {
        let fit: Vec<Value> = written.iter().copied().filter(|&value| self.may_have_twin(value)).collect();
        if !fit.is_empty() {
            let original = pick(self.rng, &fit);
            self.add_twin(original, false);
        }
    }

    fn may_have_twin(&self, value: Value) -> bool {
        let (op, ty) = (self.b.func.op(value), self.ty(value));
        // The bits of an address differ between the interpreter and the emulator.
        let reads_address = self.b.func.args(value).iter().any(|&arg| self.ty(arg).addr_space().is_some());
        match op {
            _ if ty.bytes() > 16 || ty.lanes > 4 => false,
            Op::PtrAdd => true,
            Op::Result(_) | Op::BuildVector | Op::Cast(CastOp::Bitcast) => false,
            Op::Float(_) | Op::Select | Op::Cast(_) if ty.is_float() => true,
            _ => ty.is_int() && (op.effect() == Effect::Reads || op.effect() == Effect::None && !reads_address),
        }
    }

    /// Writes an original too, of whose operands enough is known for a promise to prove something.
    pub fn new_twins(&mut self) {
        let ty = Type::int(pick(self.rng, &[8, 16, 32, 32, 32, 32, 64]));
        let original = match self.rng.u8(..100) {
            0..25 if self.recipe.floats => {
                use FloatOp::*;
                let ty = self.recipe.float_type(self.rng);
                let args = [self.read_float(ty), self.float_leaf(ty)];
                self.b.float(pick(self.rng, &[Add, Sub, Mul, Mul, Div, Min, Max, Minimum, Maximum]), &args)
            }
            25..35 => {
                let index = self.variable(Type::I32);
                self.read_input(ty, index)
            }
            35..45 => {
                let from = Type::int(pick(self.rng, &[ty.bits() / 2, ty.bits() * 2]));
                let value = self.partly_known(from);
                self.b.resize(ty, value, self.rng.bool())
            }
            _ => {
                let op = pick(self.rng, &[Add, Add, Sub, Sub, Mul, Shl, LShr, AShr, Or, Xor, UDiv, SDiv, URem, SRem]);
                let a = self.partly_known(ty);
                let b = match op {
                    Add | Sub | Mul | Or | Xor if self.chance(60) => self.partly_known(ty),
                    _ => self.right_constant(op, ty),
                };
                self.b.binary(op, a, b)
            }
        };
        self.add_twin(original, true);
    }

    /// A constant with which `op` is defined, whatever its other operand.
    fn right_constant(&mut self, op: BinaryOp, ty: Type) -> Value {
        let width = ty.element_bits();
        let any = self.rng.u32(..width);
        let place = pick(self.rng, &[1, 1, 2, 3, width - 1, any]).min(width - 1);
        let bits = match op {
            Shl | LShr | AShr => place.into(),
            _ if self.rng.bool() => 1 << place,
            _ => edge_integer(self.rng, ty.element()),
        };
        let is_unsafe = matches!(op, UDiv | SDiv | URem | SRem) && (bits == 0 || bits == ty.element_mask());
        self.splat(ty, if is_unsafe { 1 } else { bits })
    }

    /// A value with some known bits, or a known range.
    fn partly_known(&mut self, ty: Type) -> Value {
        let op = pick(self.rng, &[LShr, LShr, LShr, AShr, Shl, And, Or, URem, SRem, UMin, SMax, SMin]);
        let (value, constant) = (self.variable(ty), self.right_constant(op, ty));
        self.b.binary(op, value, constant)
    }

    /// Another operation that an optimizer may turn into this one, or build this one from.
    fn relative(&mut self, op: Op, args: &mut [Value]) -> Op {
        let op = match op {
            Op::Binary(op) if self.ty(args[0]).bits() >= 8 => op,
            Op::Cast(CastOp::SExt) => return Op::Cast(CastOp::ZExt),
            _ => return op,
        };
        let ty = self.ty(args[1]);
        let (other, bits) = match (op, self.b.func.as_constant(args[1])) {
            (Shl, Some(amount)) => (Mul, 1 << amount),
            (LShr, Some(amount)) => (UDiv, 1 << amount),
            (AShr, Some(amount)) => (SDiv, 1 << amount),
            (Mul, Some(factor)) if factor.is_power_of_two() => (Shl, factor.ilog2().into()),
            (And, Some(mask)) if mask < ty.element_mask() => (URem, mask + 1),
            (Add, Some(term)) => (Sub, term.wrapping_neg()),
            (Sub, Some(term)) => (Add, term.wrapping_neg()),
            (Add | Or | Xor | Mul, _) => {
                args.swap(0, 1);
                return Op::Binary(if op == Mul { Mul } else { pick(self.rng, &[Add, Or]) });
            }
            (UDiv | URem, _) => return Op::Binary(if op == UDiv { URem } else { UDiv }),
            (SDiv | SRem, _) => return Op::Binary(if op == SDiv { SRem } else { SDiv }),
            _ => return Op::Binary(op),
        };
        args[1] = self.b.func.constant(ty, bits);
        Op::Binary(other)
    }

    /// The twin, which stands in no block yet.
    fn create_twin(&mut self, original: Value) -> Value {
        let (mut twin, mut args) = (self.b.func.values[original], self.b.func.args(original).to_vec());
        if self.chance(30) {
            twin.op = self.relative(twin.op, &mut args);
        }
        let often = Flags::from_bits_retain(self.rng.u16(..) | self.rng.u16(..));
        twin.flags = match twin.op {
            Op::PtrAdd => {
                Flags::NUW & often | pick(self.rng, &[Flags::empty(), Flags::NSW, Flags::NSW | Flags::INBOUNDS])
            }
            op if twin.ty.is_float() || matches!(op, Op::FCmp(_)) => {
                often & (Flags::NNAN | Flags::NINF | Flags::NSZ | Flags::CONTRACT)
            }
            // A flag means nothing on an operation that does not take it.
            Op::Binary(_) | Op::Unary(_) | Op::Cast(CastOp::Trunc | CastOp::ZExt | CastOp::SExt) => {
                often & INTEGER_PROMISES
            }
            _ => twin.flags,
        };
        let range_odds = match twin.op {
            Op::Binary(Add | Sub | Mul | Shl | LShr | AShr | Or | UDiv | SDiv) | Op::Cast(_) => 20,
            Op::Binary(_) | Op::Unary(_) => 70,
            _ => 100,
        };
        if twin.ty.is_int() && self.chance(range_odds) {
            let width = twin.ty.element_bits();
            let any = self.rng.u32(1..=width);
            twin.leading_zeros = pick(self.rng, &[1, any, any]) as u8;
        }
        if twin.op.has_mode() && !matches!(twin.op, Op::Intrinsic(_)) && self.recipe.modes && self.chance(30) {
            twin.mode = self.recipe.instruction_mode(self.rng, self.b.mode);
        }
        self.b.func.create_like(twin, &args)
    }

    /// An original that `is_last`, and that nothing uses, may be moved behind its twin's path.
    fn add_twin(&mut self, original: Value, is_last: bool) {
        let (ty, twin) = (self.ty(original), self.create_twin(original));
        let (is_pointer, is_on_path, is_after) = (ty.addr_space().is_some(), self.chance(15), self.rng.bool());
        let probe = (!is_pointer).then(|| self.probe(ty));
        let moves = is_on_path && is_last && !is_after;
        if moves {
            self.b.func.blocks[self.b.block].insts.pop();
        }
        if !is_on_path {
            self.place_beside(original, twin, is_after);
        }
        // The interpreter does not know when `inbounds` is broken, so no lane may use such a pointer. Other twins are
        // often poison, which is not worth storing every time.
        let after = (is_on_path || is_pointer || self.chance(50)).then(|| {
            let tested = self.variable(Type::I32);
            self.enter_cold_path(tested)
        });
        if is_on_path {
            self.b.keep(twin);
        }
        let kept = if is_pointer { self.b.load(Type::I8, twin, Memory::aligned(1)) } else { twin };
        let twin_probe = probe.filter(|_| self.chance(25));
        self.store_probed(kept, twin_probe);
        if let Some(after) = after {
            self.b.jump(after, &[]);
            self.b.block = after;
        }
        if moves {
            self.b.keep(original);
        }
        if !is_pointer {
            self.store_probed(original, probe);
        }
    }

    fn probe(&mut self, ty: Type) -> Probe {
        let (truth, choice) = (Type::I1.with_lanes(ty.lanes), self.rng.u8(..100));
        if ty.is_float() {
            use FloatOp::*;
            return match choice {
                0..20 => (Op::FClass(self.rng.u16(..1 << 10)), truth, None),
                20..45 => (Op::FCmp(FloatCond::from_bits_truncate(self.rng.u8(..))), truth, Some(self.constant(ty))),
                45..55 => (Op::Float(pick(self.rng, &[Canonicalize, Neg, Abs])), ty, None),
                _ => (Op::Float(pick(self.rng, &[Add, Mul, Min, Max, Minimum])), ty, Some(self.round_number(ty))),
            };
        }
        let width = ty.element_bits();
        match choice {
            0..25 => {
                let (small, edge) = (self.rng.i128(-4..=4) as u128, edge_integer(self.rng, ty.element()));
                let bits = pick(self.rng, &[0, small, small, edge]);
                let bound = self.splat(ty, bits);
                (Op::ICmp(pick(self.rng, &CONDITIONS)), truth, Some(bound))
            }
            25..40 if width <= 64 => {
                let wider = Type::int((2 * width).next_power_of_two().max(32)).with_lanes(ty.lanes);
                (Op::Cast(pick(self.rng, &[CastOp::SExt, CastOp::SExt, CastOp::ZExt])), wider, None)
            }
            _ if choice < 45 || width < 3 => {
                (Op::Unary(pick(self.rng, &[UnaryOp::Abs, UnaryOp::LeadingZeros])), ty, None)
            }
            _ => {
                let op = pick(self.rng, &[LShr, LShr, AShr, AShr, And, UDiv, SDiv, URem, SRem, SMax, UMin]);
                (Op::Binary(op), ty, Some(self.right_constant(op, ty)))
            }
        }
    }

    fn store_probed(&mut self, mut value: Value, probe: Option<Probe>) {
        if let Some((op, ty, operand)) = probe {
            value = self.b.push(op, ty, &[value].into_iter().chain(operand).collect::<Vec<_>>());
        }
        let ty = self.ty(value);
        if ty.is_int() {
            value = self.b.resize(Type::int(ty.element_bits().next_multiple_of(8)).with_lanes(ty.lanes), value, false);
        }
        self.store_result(value);
    }
}

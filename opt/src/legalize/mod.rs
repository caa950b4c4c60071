//! Leaves only the types and operations that selection knows.
//!
//! Afterwards integer arithmetic is on scalar `i32` and `i64`, float arithmetic is on scalars and on the pairs that the
//! target has, and an access is 1, 2 or a multiple of 4 bytes. `i1`, `i8`, `i16` and vectors of whole bytes only move.
//!
//! Any other type is *split*: a value of it becomes one [`Piece`] for each lane, and crosses calls as 32-bit words.
//! Only a kernel's parameters keep such a type.

mod integers;
mod memory;
mod wide;
mod words;

use cranelift_entity::EntityRef;
use smallvec::SmallVec;
use wavelift_ir::{
    AddrSpace, BinaryOp, Block, Builder, CastOp, Exit, Flags, FloatOp, Function, Inst, IntCond, Intrinsic, Op, Scalar,
    Terminator, Type, Value,
};

use self::integers::Extend;
use crate::Limits;
use crate::graph::Graph;
use crate::objects::is_fixed_alloca;

const FAT: Type = Type::ptr(AddrSpace::BufferFat);
const RESOURCE: Type = Type::ptr(AddrSpace::BufferResource);

/// One lane in legal values. An odd integer lies in the next of `i32`, `i64` or two `i64`, with anything above it.
/// A fat pointer is its offset, then its resource. Other lanes have one part, which stands in both fields.
#[derive(Clone, Copy)]
struct Piece {
    low: Value,
    high: Value,
}

impl From<Value> for Piece {
    fn from(value: Value) -> Piece {
        Piece { low: value, high: value }
    }
}

type Pieces = SmallVec<[Piece; 8]>;

pub(crate) fn is_split(ty: Type) -> bool {
    match ty.scalar {
        Scalar::Int(8 | 16 | 32 | 64) => false,
        Scalar::Int(1) | Scalar::Ptr(AddrSpace::BufferResource) => ty.is_vector(),
        Scalar::Int(_) | Scalar::Ptr(AddrSpace::BufferFat) => true,
        _ => false,
    }
}

/// The types of the low and the high part of a lane.
fn part_types(element: Type) -> (Type, Option<Type>) {
    match element.bits() {
        _ if !is_split(element) => (element, None),
        _ if element == FAT => (Type::I32, Some(RESOURCE)),
        ..32 => (Type::I32, None),
        32..64 => (Type::I64, None),
        _ => (Type::I64, Some(Type::I64)),
    }
}

/// The type in which a value crosses a call.
fn carrier(ty: Type) -> Type {
    if is_split(ty) { words::words_type(ty.bits()) } else { ty }
}

fn is_native(ty: Type) -> bool {
    ty == Type::I32 || ty == Type::I64
}

pub(crate) fn has_packed_form(op: FloatOp, element: Type, limits: &Limits) -> bool {
    use FloatOp::*;
    match op {
        Add | Sub | Mul | Fma | MulAdd | Neg => element == Type::F16 || element == Type::F32 && limits.packed_f32,
        Min | Max | Abs | Canonicalize => element == Type::F16,
        _ => false,
    }
}

#[derive(Default)]
pub(crate) struct Legalize {
    /// Where in `pieces` the lanes of each split value begin.
    starts: Vec<u32>,
    pieces: Vec<Piece>,
    insts: Vec<Value>,
}

impl Legalize {
    pub fn run(&mut self, func: &mut Function, graph: &mut Graph, limits: &Limits) {
        let results = func.results.iter_mut().chain(func.inline_asms.iter_mut().flat_map(|asm| &mut asm.results));
        results.for_each(|ty| *ty = carrier(*ty));
        if !func.attributes.kernel {
            func.params.iter_mut().for_each(|param| param.ty = carrier(param.ty));
        }
        if func.is_declaration() {
            return;
        }
        graph.update_cfg(func);
        let has_splits = func.values.values().any(|inst| is_split(inst.ty));
        self.pieces.clear();
        self.starts.resize(if has_splits { func.values.len() } else { 0 }, 0);
        let block_count = func.blocks.len();
        let b = Builder::new(func, Function::ENTRY);
        let mut sweep = Sweep { b, starts: &mut self.starts, pieces: &mut self.pieces, limits, has_splits };
        for &block in graph.cfg.order() {
            sweep.block(block, &mut self.insts);
        }
        if func.blocks.len() != block_count {
            graph.invalidate();
        }
    }
}

struct Sweep<'a> {
    b: Builder<'a>,
    starts: &'a mut Vec<u32>,
    pieces: &'a mut Vec<Piece>,
    limits: &'a Limits,
    has_splits: bool,
}

impl Sweep<'_> {
    fn block(&mut self, block: Block, insts: &mut Vec<Value>) {
        self.b.block = block;
        insts.clear();
        insts.append(&mut self.b.func.blocks[block].insts);
        let mut terminator = std::mem::take(&mut self.b.func.blocks[block].terminator);
        if self.has_splits {
            self.params(block);
        }
        for &value in insts.iter() {
            if self.b.block != block && is_fixed_alloca(self.b.func, block, value) {
                self.b.func.blocks[block].insts.push(value);
            } else if self.is_legal(value) {
                self.b.keep(value);
            } else {
                self.b.func.resolve_args(value);
                let inst = self.b.func.values[value];
                (self.b.loc, self.b.mode) = (inst.loc, inst.mode);
                let args = SmallVec::<[Value; 8]>::from_slice(self.b.func.args(value));
                self.instruction(value, inst, &args);
            }
        }
        self.terminator(&mut terminator);
        self.b.func.blocks[self.b.block].terminator = terminator;
    }

    fn ty(&self, value: Value) -> Type {
        self.b.func.ty(value)
    }

    #[inline]
    fn is_legal(&self, value: Value) -> bool {
        let Inst { op, ty, .. } = self.b.func.values[value];
        let args = self.b.func.args(value);
        if self.has_splits && op != Op::Alias && (is_split(ty) || args.iter().any(|&arg| is_split(self.ty(arg)))) {
            return false;
        }
        match op {
            Op::Binary(BinaryOp::And | BinaryOp::Or | BinaryOp::Xor) if ty == Type::I1 => true,
            Op::Unary(_) | Op::Binary(_) | Op::FunnelLeft | Op::FunnelRight => is_native(ty),
            Op::Overflow(_) => is_native(self.ty(args[0])),
            Op::ICmp(_) => is_native(self.ty(args[0])) || !self.ty(args[0]).is_int() && self.ty(args[0]) != RESOURCE,
            Op::Float(op) => ty.lanes == 1 || ty.lanes == 2 && has_packed_form(op, ty.element(), self.limits),
            Op::Cast(CastOp::Bitcast) => true,
            Op::Cast(CastOp::UiToFp | CastOp::SiToFp) => is_native(self.ty(args[0])),
            Op::Cast(op) if op.is_float_conversion() && ty.is_int() => is_native(ty),
            Op::Cast(_) | Op::PtrAdd => !ty.is_vector(),
            Op::Load(_) => memory::is_whole_access(ty),
            Op::Store(_) => memory::is_whole_access(self.ty(args[1])),
            _ => true,
        }
    }

    fn params(&mut self, block: Block) {
        self.b.loc = self.b.func.loc;
        for param in std::mem::take(&mut self.b.func.blocks[block].params) {
            let ty = self.ty(param);
            let pieces = if !is_split(ty) {
                self.b.func.blocks[block].params.push(param);
                continue;
            } else if block != Function::ENTRY {
                let (low, high) = part_types(ty.element());
                let lane = |_| {
                    let low = self.b.func.add_param(block, low);
                    Piece { low, high: high.map_or(low, |high| self.b.func.add_param(block, high)) }
                };
                (0..ty.lanes).map(lane).collect()
            } else if self.b.func.attributes.kernel {
                self.b.func.blocks[block].params.push(param);
                self.take_apart(param)
            } else {
                let words = self.b.func.add_param(block, carrier(ty));
                self.unpack(ty, words)
            };
            self.define(param, &pieces);
        }
    }

    fn terminator(&mut self, terminator: &mut Terminator) {
        self.b.loc = terminator.loc;
        terminator.uses_mut().for_each(|value| *value = self.b.func.resolve(*value));
        match &mut terminator.exit {
            Exit::Return(values) => values.iter_mut().for_each(|value| *value = self.pack(*value)),
            Exit::Switch(value, cases) if !is_native(self.ty(*value)) => {
                let (ty, piece) = (self.ty(*value), self.lane(*value, 0));
                let piece = self.widen(ty, piece, Extend::Zero);
                *value = if ty.bits() <= 64 { piece.low } else { self.case_number(piece, cases) };
            }
            _ => {}
        }
        if !self.has_splits {
            return;
        }
        for edge in &mut terminator.edges {
            for arg in std::mem::take(&mut edge.args) {
                let ty = self.ty(arg);
                if !is_split(ty) {
                    edge.args.push(arg);
                    continue;
                }
                for piece in self.lanes(arg) {
                    edge.args.push(piece.low);
                    edge.args.extend(part_types(ty.element()).1.map(|_| piece.high));
                }
            }
        }
    }

    /// Turns a switch on a wide integer into one on the number of its case.
    fn case_number(&mut self, value: Piece, cases: &mut [u128]) -> Value {
        let mut number = self.b.i32(-1);
        for (index, case) in cases.iter_mut().enumerate() {
            let wanted = self.number(Type::I128, std::mem::replace(case, index as u128));
            let (equal, index) = (self.compare(Type::I128, IntCond::Eq, value, wanted), self.b.i32(index as i32));
            number = self.b.select(equal, index, number);
        }
        number
    }

    /// One lane of any value. A scalar stands for all lanes.
    fn lane(&mut self, value: Value, lane: u16) -> Piece {
        let Inst { op, ty, .. } = self.b.func.values[value];
        if !is_split(ty) {
            return match op {
                Op::BuildVector => self.b.func.resolve(self.b.func.args(value)[usize::from(lane)]),
                _ => self.b.extract(value, lane),
            }
            .into();
        }
        if !op.is_constant() {
            return self.pieces[self.starts[value.index()] as usize + usize::from(lane.min(ty.lanes - 1))];
        }
        let bits = self.b.func.as_constant(value).unwrap_or(0);
        let (low_ty, high_ty) = part_types(ty.element());
        let low = self.b.func.constant(low_ty, bits);
        Piece { low, high: high_ty.map_or(low, |ty| self.b.func.constant(ty, bits >> low_ty.bits())) }
    }

    fn lanes(&mut self, value: Value) -> Pieces {
        (0..self.ty(value).lanes).map(|lane| self.lane(value, lane)).collect()
    }

    /// Makes `pieces` the meaning of `value`.
    fn define(&mut self, value: Value, pieces: &[Piece]) {
        if is_split(self.ty(value)) {
            self.starts[value.index()] = self.pieces.len() as u32;
            self.pieces.extend_from_slice(pieces);
        } else {
            let vector = self.b.build_vector(&pieces.iter().map(|piece| piece.low).collect::<SmallVec<[_; 16]>>());
            self.b.func.replace(value, vector);
        }
    }

    /// Appends an instruction with the flags and mode of `model`.
    fn like(&mut self, model: Inst, ty: Type, args: &[Value]) -> Value {
        let value = self.b.func.create_like(model, args);
        self.b.func.values[value].ty = ty;
        self.b.func.values[value].leading_zeros = 0;
        self.b.keep(value);
        value
    }

    /// Applies `each` to the parts of a lane, and only once if they are one value.
    fn map_parts(&mut self, a: Piece, b: Piece, mut each: impl FnMut(&mut Self, Value, Value) -> Value) -> Piece {
        let low = each(self, a.low, b.low);
        Piece { low, high: if (a.low, b.low) == (a.high, b.high) { low } else { each(self, a.high, b.high) } }
    }

    fn choose(&mut self, condition: Value, if_true: Piece, if_false: Piece) -> Piece {
        self.map_parts(if_true, if_false, |this, a, b| this.b.select(condition, a, b))
    }

    fn instruction(&mut self, value: Value, inst: Inst, args: &[Value]) {
        let ty = inst.ty;
        let pieces: Pieces = match inst.op {
            Op::Load(memory) => return self.load(value, args[0], memory),
            Op::Store(memory) => return self.store(args[0], args[1], memory),
            Op::Atomic(_, memory) | Op::CmpXchg(memory) => return self.atomic(value, inst, args, memory),
            Op::Cast(_) if ty == self.ty(args[0]) => self.lanes(args[0]),
            Op::Cast(CastOp::Bitcast) => {
                let words = self.words_of(args[0]);
                return self.define_from_words(value, &words);
            }
            Op::BuildVector => args.iter().map(|&arg| self.lane(arg, 0)).collect(),
            Op::Extract => [self.extract(args[0], args[1])].into_iter().collect(),
            Op::Insert => self.insert(args[0], args[1], args[2]),
            Op::Intrinsic(Intrinsic::GlobalLoadLds(is_async)) if self.ty(args[0]) == FAT => {
                let Piece { low: offset, high: resource } = self.lane(args[0], 0);
                let args = [resource, args[1], args[2], offset, self.b.i32(0), args[3], args[4]];
                self.b.intrinsic(Intrinsic::BufferLoadLds(is_async), ty, &args);
                return;
            }
            Op::Intrinsic(Intrinsic::BufferLoad) if !ty.bytes().is_multiple_of(4) => {
                return self.load_bytes_from_buffer(value, inst, args);
            }
            Op::Intrinsic(Intrinsic::BufferStore) if !self.ty(args[0]).bytes().is_multiple_of(4) => {
                return self.store_bytes_to_buffer(inst, args);
            }
            Op::Intrinsic(Intrinsic::MakeBufferRsrc) if ty == FAT => {
                [Piece { low: self.b.i32(0), high: self.like(inst, RESOURCE, args) }].into_iter().collect()
            }
            Op::Call(_) | Op::CallIndirect | Op::Result(_) | Op::InlineAsm(_) | Op::Intrinsic(_) | Op::Matrix(_) => {
                return self.call(value, inst, args);
            }
            Op::Float(op) if has_packed_form(op, ty.element(), self.limits) => self.pair_up(inst, args),
            _ => (0..ty.lanes).map(|lane| self.scalar(inst, args, lane)).collect(),
        };
        self.define(value, &pieces);
    }

    fn extract(&mut self, vector: Value, index: Value) -> Piece {
        let lanes = self.ty(vector).lanes;
        if let Some(lane) = self.b.func.as_constant(index) {
            return self.lane(vector, lane.min(u128::from(lanes - 1)) as u16);
        }
        let first = self.lane(vector, 0);
        (1..lanes).fold(first, |others, lane| {
            let (is_it, piece) = (self.b.icmp_imm(IntCond::Eq, index, lane.into()), self.lane(vector, lane));
            self.choose(is_it, piece, others)
        })
    }

    fn insert(&mut self, vector: Value, element: Value, index: Value) -> Pieces {
        let (mut pieces, element) = (self.lanes(vector), self.lane(element, 0));
        for (lane, piece) in pieces.iter_mut().enumerate() {
            match self.b.func.as_constant(index) {
                Some(index) if index == lane as u128 => *piece = element,
                Some(_) => {}
                None => {
                    let is_it = self.b.icmp_imm(IntCond::Eq, index, lane as i128);
                    *piece = self.choose(is_it, element, *piece);
                }
            }
        }
        pieces
    }

    /// Passes split values as words. After the lanes of a split result comes the instruction that now makes it.
    fn call(&mut self, value: Value, inst: Inst, args: &[Value]) {
        let operand = |&arg: &Value| match inst.op {
            Op::Result(_) if is_split(self.ty(arg)) => {
                self.pieces[self.starts[arg.index()] as usize + usize::from(self.ty(arg).lanes)].low
            }
            _ => self.pack(arg),
        };
        let args: SmallVec<[Value; 8]> = args.iter().map(operand).collect();
        let result = self.like(inst, carrier(inst.ty), &args);
        if is_split(inst.ty) {
            let mut pieces = self.unpack(inst.ty, result);
            pieces.push(result.into());
            self.define(value, &pieces);
        } else {
            self.b.func.replace(value, result);
        }
    }

    fn pair_up(&mut self, inst: Inst, args: &[Value]) -> Pieces {
        let mut pieces = Pieces::new();
        for first in (0..inst.ty.lanes).step_by(2) {
            let count = (inst.ty.lanes - first).min(2);
            let pair = |&arg: &Value| {
                let lanes: SmallVec<[Value; 2]> = (first..first + count).map(|lane| self.lane(arg, lane).low).collect();
                self.b.build_vector(&lanes)
            };
            let pairs: SmallVec<[Value; 3]> = args.iter().map(pair).collect();
            let result = self.like(inst, inst.ty.with_lanes(count), &pairs);
            pieces.extend((0..count).map(|lane| self.lane(result, lane)));
        }
        pieces
    }

    /// One lane of an operation that works lane by lane.
    fn scalar(&mut self, inst: Inst, args: &[Value], lane: u16) -> Piece {
        let (ty, from) = (inst.ty.element(), self.ty(args[0]).element());
        let p: SmallVec<[Piece; 3]> = args.iter().map(|&arg| self.lane(arg, lane)).collect();
        match inst.op {
            Op::Select if is_split(ty) => self.choose(p[0].low, p[1], p[2]),
            Op::Freeze => self.map_parts(p[0], p[0], |this, part, _| this.b.push(Op::Freeze, this.ty(part), &[part])),
            Op::PtrAdd if ty == FAT => {
                let low = self.b.binary(BinaryOp::Add, p[0].low, p[1].low);
                self.b.func.values[low].flags = inst.flags & Flags::NUW;
                Piece { low, ..p[0] }
            }
            Op::Cast(CastOp::AddrSpace) if ty == FAT => {
                Piece { low: self.b.i32(0), high: self.b.cast(CastOp::AddrSpace, RESOURCE, p[0].low) }
            }
            Op::Cast(CastOp::AddrSpace) if from == FAT => self.b.cast(CastOp::AddrSpace, ty, p[0].high).into(),
            Op::ICmp(cond) if from == FAT || from == RESOURCE => self.compare_buffers(from, cond, p[0], p[1]).into(),
            Op::Binary(op @ (BinaryOp::And | BinaryOp::Or | BinaryOp::Xor)) if ty == Type::I1 => {
                self.b.binary(op, p[0].low, p[1].low).into()
            }
            Op::Unary(op) if !is_native(ty) => self.narrow_unary(ty, op, p[0]),
            Op::Binary(op) if !is_native(ty) => self.narrow_binary(ty, op, p[0], p[1]),
            Op::FunnelLeft | Op::FunnelRight if !is_native(ty) => self.funnel(ty, inst.op == Op::FunnelLeft, &p),
            Op::Overflow(op) if !is_native(from) => self.narrow_overflow(from, op, p[0], p[1]).into(),
            Op::ICmp(cond) if from.is_int() && !is_native(from) => self.narrow_compare(from, cond, p[0], p[1]).into(),
            Op::Cast(op @ (CastOp::Trunc | CastOp::ZExt | CastOp::SExt)) if is_split(ty) || is_split(from) => {
                self.resize(from, ty, op, p[0])
            }
            Op::Cast(op @ (CastOp::UiToFp | CastOp::SiToFp)) if !is_native(from) => {
                self.int_to_float(from, ty, op == CastOp::SiToFp, p[0]).into()
            }
            Op::Cast(op) if op.is_float_conversion() && ty.is_int() && !is_native(ty) => {
                self.float_to_int(ty, op, p[0].low)
            }
            _ => self.like(inst, ty, &p.iter().map(|piece| piece.low).collect::<SmallVec<[Value; 3]>>()).into(),
        }
    }
}

//! Appends instructions to a block.

use crate::{
    BinaryOp, Block, CastOp, Edge, Exit, Flags, FloatCond, FloatOp, FpMode, Function, IntCond, Intrinsic, Loc, Memory,
    Op, Terminator, Type, Value,
};

/// Appends to `block`, giving each instruction the current place, flags and mode. It checks and folds nothing.
pub struct Builder<'f> {
    pub func: &'f mut Function,
    pub block: Block,
    pub loc: Loc,
    pub flags: Flags,
    pub mode: FpMode,
}

impl<'f> Builder<'f> {
    pub fn new(func: &'f mut Function, block: Block) -> Builder<'f> {
        Builder { block, loc: Loc::default(), flags: Flags::empty(), mode: func.mode, func }
    }

    #[inline]
    pub fn push(&mut self, op: Op, ty: Type, args: &[Value]) -> Value {
        let value = self.func.create(op, ty, args);
        let inst = &mut self.func.values[value];
        (inst.loc, inst.flags) = (self.loc, self.flags);
        if op.has_mode() {
            inst.mode = self.mode;
        }
        self.keep(value);
        value
    }

    /// Appends an instruction that exists already.
    #[inline]
    pub fn keep(&mut self, value: Value) {
        self.func.blocks[self.block].insts.push(value);
    }

    /// An integer constant, cut to the width of the scalar type `ty`.
    pub fn int(&mut self, ty: Type, value: i128) -> Value {
        self.func.constant(ty, value as u128)
    }

    pub fn i32(&mut self, value: i32) -> Value {
        self.int(Type::I32, value.into())
    }

    pub fn f32(&mut self, value: f32) -> Value {
        self.func.constant(Type::F32, value.to_bits().into())
    }

    pub fn f64(&mut self, value: f64) -> Value {
        self.func.constant(Type::F64, value.to_bits().into())
    }

    pub fn binary(&mut self, op: BinaryOp, a: Value, b: Value) -> Value {
        self.push(Op::Binary(op), self.func.ty(a), &[a, b])
    }

    /// `a`, a scalar, with a constant of its type.
    pub fn binary_imm(&mut self, op: BinaryOp, a: Value, b: i128) -> Value {
        let b = self.int(self.func.ty(a), b);
        self.binary(op, a, b)
    }

    pub fn icmp(&mut self, cond: IntCond, a: Value, b: Value) -> Value {
        self.push(Op::ICmp(cond), Type::I1.with_lanes(self.func.ty(a).lanes), &[a, b])
    }

    pub fn icmp_imm(&mut self, cond: IntCond, a: Value, b: i128) -> Value {
        let b = self.int(self.func.ty(a), b);
        self.icmp(cond, a, b)
    }

    /// A float operation whose result has the type of its first argument.
    pub fn float(&mut self, op: FloatOp, args: &[Value]) -> Value {
        self.push(Op::Float(op), self.func.ty(args[0]), args)
    }

    pub fn fcmp(&mut self, cond: FloatCond, a: Value, b: Value) -> Value {
        self.push(Op::FCmp(cond), Type::I1.with_lanes(self.func.ty(a).lanes), &[a, b])
    }

    /// Gives `value` itself if it has the type already.
    pub fn cast(&mut self, op: CastOp, ty: Type, value: Value) -> Value {
        if self.func.ty(value) == ty { value } else { self.push(Op::Cast(op), ty, &[value]) }
    }

    pub fn bitcast(&mut self, ty: Type, value: Value) -> Value {
        self.cast(CastOp::Bitcast, ty, value)
    }

    /// Truncates or extends an integer to `ty`.
    pub fn resize(&mut self, ty: Type, value: Value, signed: bool) -> Value {
        let extend = if signed { CastOp::SExt } else { CastOp::ZExt };
        self.cast(if ty.bits() < self.func.ty(value).bits() { CastOp::Trunc } else { extend }, ty, value)
    }

    pub fn select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Value {
        self.push(Op::Select, self.func.ty(if_true), &[condition, if_true, if_false])
    }

    /// Gives a lone element as it is.
    pub fn build_vector(&mut self, elements: &[Value]) -> Value {
        match *elements {
            [only] => only,
            _ => self.push(Op::BuildVector, self.func.ty(elements[0]).with_lanes(elements.len() as u16), elements),
        }
    }

    /// Gives a scalar as it is.
    pub fn extract(&mut self, vector: Value, lane: u16) -> Value {
        let ty = self.func.ty(vector);
        if !ty.is_vector() {
            return vector;
        }
        let lane = self.i32(lane.into());
        self.push(Op::Extract, ty.element(), &[vector, lane])
    }

    pub fn ptr_add(&mut self, pointer: Value, bytes: Value) -> Value {
        self.push(Op::PtrAdd, self.func.ty(pointer), &[pointer, bytes])
    }

    pub fn ptr_add_imm(&mut self, pointer: Value, bytes: i64) -> Value {
        match self.func.ty(pointer).addr_space() {
            Some(space) if bytes != 0 => {
                let bytes = self.int(space.offset_type(), bytes.into());
                self.ptr_add(pointer, bytes)
            }
            _ => pointer,
        }
    }

    pub fn load(&mut self, ty: Type, pointer: Value, memory: Memory) -> Value {
        self.push(Op::Load(memory), ty, &[pointer])
    }

    pub fn store(&mut self, pointer: Value, value: Value, memory: Memory) {
        self.push(Op::Store(memory), Type::VOID, &[pointer, value]);
    }

    pub fn intrinsic(&mut self, intrinsic: Intrinsic, ty: Type, args: &[Value]) -> Value {
        self.push(Op::Intrinsic(intrinsic), ty, args)
    }

    pub fn jump(&mut self, to: Block, args: &[Value]) {
        self.func.blocks[self.block].terminator = Terminator::jump(Edge::new(to, args), self.loc);
    }

    pub fn branch(&mut self, condition: Value, if_true: Edge, if_false: Edge) {
        self.func.blocks[self.block].terminator = Terminator::branch(condition, if_true, if_false, self.loc);
    }

    pub fn ret(&mut self, results: &[Value]) {
        self.func.blocks[self.block].terminator =
            Terminator { exit: Exit::Return(results.to_vec()), edges: Default::default(), loc: self.loc };
    }
}

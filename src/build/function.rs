//! Appending instructions to a function.
//!
//! The verifier checks types and dominance at the end. This module checks only what the verifier takes for granted:
//! that handles are this function's, that sizes are within the IR's limits, and that nothing follows a terminator.
//! After a mistake, methods go on giving handles that are safe to use here, and what is built is thrown away.

use std::fmt;

use wavelift_ir::text::{MAX_LANES, MAX_OPERANDS};
use wavelift_ir::{self as ir, Intrinsic, Loc, Op};

use super::module::Owner;
use super::{FastMath, ModuleBuilder, Type};
use crate::mirror::mirror;
use crate::{Error, ErrorKind, FpMode};

/// Linking adds up the lines of its modules, so they stay far from the end of a `u32`.
const MAX_LINE: u32 = 1 << 24;

/// A constant, a parameter or the result of an instruction. It belongs to the function in which it was made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Value {
    owner: Owner,
    id: ir::Value,
    pub(super) ty: ir::Type,
}

impl Value {
    /// Its type.
    pub const fn ty(self) -> Type {
        Type(self.ty)
    }
}

/// A basic block. It belongs to the function in which it was made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Block {
    owner: Owner,
    id: ir::Block,
}

mirror! {
    /// A dimension of a launch.
    Axis for ir::Axis {
        /// The first, along which neighbouring lanes lie.
        X,
        /// The second.
        Y,
        /// The third.
        Z,
    }
}

/// Writes the body of one function. Each instruction goes at the end of the current block, with the current line,
/// floating-point mode and fast-math flags. Every block must end with a terminator.
///
/// Arithmetic works on vectors element by element. [`op`](Self::op) makes the operations that have no method here.
pub struct FunctionBuilder<'m> {
    pub(super) module: &'m mut ModuleBuilder,
    function: ir::FuncId,
    owner: Owner,
    block: ir::Block,
    pub(super) loc: Loc,
    mode: FpMode,
    fast_math: FastMath,
    operands: Vec<ir::Value>,
}

/// # Blocks and settings
impl<'m> FunctionBuilder<'m> {
    pub(super) fn new(module: &'m mut ModuleBuilder, function: ir::FuncId) -> FunctionBuilder<'m> {
        let func = &mut module.module.functions[function];
        let (block, mode) = (func.add_block(), FpMode(func.mode));
        module.ended.push((function, vec![false]));
        let (loc, fast_math, operands) = Default::default();
        FunctionBuilder { module, function, owner: Owner::new(), block, loc, mode, fast_math, operands }
    }

    /// The function's parameter with this index.
    pub fn param(&mut self, index: usize) -> Value {
        self.block_param(Block { owner: self.owner, id: ir::Function::ENTRY }, index)
    }

    /// Adds an empty block with parameters of these types. The current block stays the same.
    pub fn block(&mut self, params: &[Type]) -> Block {
        let (id, loc) = (self.func().add_block(), self.loc);
        self.ended().push(false);
        self.func().blocks[id].terminator.loc = loc;
        for ty in params {
            self.check_type(ty.0);
            let param = self.func().add_param(id, ty.0);
            self.func().values[param].loc = loc;
        }
        Block { owner: self.owner, id }
    }

    /// The parameter of `block` with this index.
    pub fn block_param(&mut self, block: Block, index: usize) -> Value {
        let block = self.block_id(block);
        match self.func().blocks[block].params.get(index) {
            Some(&param) => self.handle(param),
            None => self.invalid(format!("there is no parameter at index {index}")),
        }
    }

    /// Makes `block` the current one. Blocks may be filled in any order, and by turns.
    pub fn enter(&mut self, block: Block) {
        self.block = self.block_id(block);
    }

    /// Says which line of the source the next instructions come from, for errors, decisions and debug information.
    /// Lines count from 1, and 0 is none.
    pub fn set_line(&mut self, line: u32) {
        if line > MAX_LINE {
            self.refuse(ErrorKind::Limit, format!("line {line} is past the last, {MAX_LINE}"));
            return;
        }
        let lines = &mut self.module.module.places.files[0].1;
        *lines = line.max(*lines);
        self.loc = Loc(line);
        if self.func().loc == Loc::default() {
            self.func().loc = Loc(line);
        }
    }

    /// Sets the mode of the next instructions. At first it is the function's.
    pub fn set_mode(&mut self, mode: FpMode) {
        self.mode = mode;
    }

    /// Sets the fast-math flags of the next floating-point instructions. At first there are none.
    pub fn set_fast_math(&mut self, flags: FastMath) {
        self.fast_math = flags;
    }
}

/// # Constants and intrinsics
impl FunctionBuilder<'_> {
    /// The constant with these bits, cut to the width of `ty`. A vector has them in every element.
    pub fn constant(&mut self, ty: Type, bits: i128) -> Value {
        let scalar = self.func().constant(ty.0.element(), bits as u128);
        let scalar = self.handle(scalar);
        if ty.elements() == 1 { scalar } else { self.vector(&vec![scalar; ty.elements().into()]) }
    }

    /// An `I32` constant.
    pub fn i32(&mut self, value: i32) -> Value {
        self.constant(Type::I32, value.into())
    }

    /// An `I64` constant.
    pub fn i64(&mut self, value: i64) -> Value {
        self.constant(Type::I64, value.into())
    }

    /// An `F32` constant.
    pub fn f32(&mut self, value: f32) -> Value {
        self.constant(Type::F32, value.to_bits().into())
    }

    /// An `F64` constant.
    pub fn f64(&mut self, value: f64) -> Value {
        self.constant(Type::F64, value.to_bits().into())
    }

    /// Any value of this type, and possibly another at each use.
    pub fn undef(&mut self, ty: Type) -> Value {
        self.check_type(ty.0);
        let value = self.func().undef(ty.0);
        self.handle(value)
    }

    /// This work-item's position in its workgroup, as an `I32`.
    pub fn workitem_id(&mut self, axis: Axis) -> Value {
        self.push(Op::Intrinsic(Intrinsic::WorkitemId(axis.inner())), ir::Type::I32, &[])
    }

    /// This workgroup's position in the grid, as an `I32`.
    pub fn workgroup_id(&mut self, axis: Axis) -> Value {
        self.push(Op::Intrinsic(Intrinsic::WorkgroupId(axis.inner())), ir::Type::I32, &[])
    }

    /// Any operation but `call` and `asm`, by its name in the text form, with a result of type `ty`. This reaches the
    /// hardware's own: lane exchanges, buffer accesses, dot and matrix products. The manual lists them all.
    ///
    /// ```
    /// # use wavelift::build::{ModuleBuilder, Signature, Type};
    /// # let mut module = ModuleBuilder::new("");
    /// # let kernel = module.declare(Signature::kernel("k"));
    /// # let mut b = module.define(kernel);
    /// let (ones, zeros) = (b.constant(Type::F16.vector(16), 0x3c00), b.constant(Type::F32.vector(8), 0));
    /// let product = b.op("wmma.16x16x16.f16.f16.f32", zeros.ty(), &[ones, ones, zeros]);
    /// let first = b.op("read_first_lane", product.ty(), &[product]);
    /// b.op("wave_barrier", Type::VOID, &[]);
    /// # b.ret(&[]);
    /// # module.finish()?;
    /// # Ok::<(), wavelift::Error>(())
    /// ```
    pub fn op(&mut self, name: &str, ty: Type, operands: &[Value]) -> Value {
        match ir::text::op_named(name) {
            Some(Op::Call(_) | Op::InlineAsm(_)) => self.invalid(format!("`{name}` cannot be made by its name")),
            Some(op) => self.push(op, ty.0, operands),
            None => self.invalid(format!("there is no operation {name:?}")),
        }
    }
}

impl FunctionBuilder<'_> {
    pub(super) fn func(&mut self) -> &mut ir::Function {
        &mut self.module.module.functions[self.function]
    }

    fn ended(&mut self) -> &mut Vec<bool> {
        &mut self.module.ended.last_mut().expect("`new` added this function's list").1
    }

    pub(super) fn push(&mut self, op: Op, ty: ir::Type, operands: &[Value]) -> Value {
        self.check_open();
        self.push_to(self.block, op, ty, operands)
    }

    /// Appends to any block, ended or not.
    pub(super) fn push_to(&mut self, block: ir::Block, op: Op, ty: ir::Type, operands: &[Value]) -> Value {
        self.check_type(ty);
        if operands.len() > MAX_OPERANDS {
            return self.refuse(ErrorKind::Limit, format!("`{op}` has more than {MAX_OPERANDS} operands"));
        }
        let mut ids = std::mem::take(&mut self.operands);
        ids.clear();
        ids.extend(operands.iter().map(|&operand| self.value_id(operand)));
        let takes_fast_math = matches!(op, Op::Float(_) | Op::FCmp(_)) || ty.is_float() && op.has_mode();
        let flags = if takes_fast_math { self.fast_math.0 } else { ir::Flags::empty() };
        let (loc, mode) = (self.loc, self.mode.0);
        let value = ir::Builder { func: self.func(), block, loc, flags, mode }.push(op, ty, &ids);
        self.operands = ids;
        self.handle(value)
    }

    pub(super) fn end(&mut self, exit: ir::Exit, edges: impl IntoIterator<Item = ir::Edge>) {
        self.check_open();
        let (block, loc) = (self.block, self.loc);
        self.func().blocks[block].terminator = ir::Terminator { exit, edges: edges.into_iter().collect(), loc };
        self.ended()[block.as_u32() as usize] = true;
    }

    pub(super) fn handle(&mut self, id: ir::Value) -> Value {
        Value { owner: self.owner, id, ty: self.func().ty(id) }
    }

    pub(super) fn value_id(&mut self, value: Value) -> ir::Value {
        if value.owner == self.owner { value.id } else { self.invalid("a value belongs to another function").id }
    }

    pub(super) fn block_id(&mut self, block: Block) -> ir::Block {
        if block.owner == self.owner {
            return block.id;
        }
        self.invalid("a block belongs to another function");
        self.block
    }

    fn check_open(&mut self) {
        let number = self.block.as_u32() as usize;
        if self.ended()[number] {
            self.invalid(format!("block {number} has its terminator already"));
        }
    }

    fn check_type(&mut self, ty: ir::Type) {
        if ty.lanes > MAX_LANES {
            self.refuse(ErrorKind::Limit, format!("{ty} has more than {MAX_LANES} elements"));
        }
    }

    pub(super) fn invalid(&mut self, message: impl Into<String>) -> Value {
        self.refuse(ErrorKind::Invalid, message)
    }

    /// Notes a mistake, and gives a value to go on with.
    fn refuse(&mut self, kind: ErrorKind, message: impl Into<String>) -> Value {
        let error = Error::new(kind, self.loc, message).in_function(&self.func().name);
        self.module.mistake.get_or_insert(error);
        self.i32(0)
    }
}

impl fmt::Debug for FunctionBuilder<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = &self.module.module.functions[self.function].name;
        f.debug_struct("FunctionBuilder").field("function", name).field("block", &self.block).finish_non_exhaustive()
    }
}

//! Functions: values in one dense array, and blocks that list them.
//!
//! Constants, parameters and instructions are all [`Value`]s. Blocks take parameters in place of phis. A pass edits a
//! block by taking its list and appending to it anew, and replaces a value by making it an alias. There are no use lists.

use cranelift_entity::{EntityRef, PrimaryMap, entity_impl};
use hashbrown::HashMap;
use smallvec::SmallVec;

use crate::{Attributes, Error, Flags, FpMode, Loc, Op, Param, Type};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Default)]
pub struct Value(u32);
entity_impl!(Value, "v");

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Default)]
pub struct Block(u32);
entity_impl!(Block, "block");

const INLINE_ARGS: usize = 3;

/// The definition of a value. [`Function::args`] gives its arguments.
#[derive(Clone, Copy, Debug)]
pub struct Inst {
    pub op: Op,
    pub ty: Type,
    pub flags: Flags,
    /// The whole mode of an operation that [has one](Op::has_mode); otherwise the default.
    pub mode: FpMode,
    /// A promise that this many high bits of an integer are zero.
    pub leading_zeros: u8,
    pub loc: Loc,
    arg_count: u16,
    /// The arguments, or if there are too many, where in the pool they start.
    args: [Value; INLINE_ARGS],
}

#[derive(Clone, Debug, Default)]
pub struct BlockData {
    pub params: Vec<Value>,
    pub insts: Vec<Value>,
    pub terminator: Terminator,
}

/// A way into a block, with a value for each of its parameters.
#[derive(Clone, Debug)]
pub struct Edge {
    pub to: Block,
    pub args: SmallVec<[Value; 4]>,
}

impl Edge {
    pub fn new(to: Block, args: &[Value]) -> Edge {
        Edge { to, args: args.into() }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Terminator {
    pub exit: Exit,
    /// Several may lead to one block.
    pub edges: SmallVec<[Edge; 2]>,
    pub loc: Loc,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Exit {
    #[default]
    Unreachable,
    Return(Vec<Value>),
    Jump,
    /// Takes the first edge if the `i1` is true, or else the second.
    Branch(Value),
    /// Takes the edge of the case that equals the value, or else the last edge.
    Switch(Value, Vec<u128>),
}

impl Terminator {
    pub fn jump(edge: Edge, loc: Loc) -> Terminator {
        Terminator { exit: Exit::Jump, edges: [edge].into_iter().collect(), loc }
    }

    pub fn branch(condition: Value, if_true: Edge, if_false: Edge, loc: Loc) -> Terminator {
        Terminator { exit: Exit::Branch(condition), edges: [if_true, if_false].into(), loc }
    }

    /// The condition or the results, without the edges' arguments.
    pub fn operands(&self) -> &[Value] {
        match &self.exit {
            Exit::Unreachable | Exit::Jump => &[],
            Exit::Return(values) => values,
            Exit::Branch(value) | Exit::Switch(value, _) => std::slice::from_ref(value),
        }
    }

    /// Every value that it uses.
    pub fn uses(&self) -> impl Iterator<Item = Value> {
        self.operands().iter().chain(self.edges.iter().flat_map(|edge| &edge.args)).copied()
    }

    pub fn uses_mut(&mut self) -> impl Iterator<Item = &mut Value> {
        let operands = match &mut self.exit {
            Exit::Unreachable | Exit::Jump => &mut [],
            Exit::Return(values) => &mut values[..],
            Exit::Branch(value) | Exit::Switch(value, _) => std::slice::from_mut(value),
        };
        operands.iter_mut().chain(self.edges.iter_mut().flat_map(|edge| &mut edge.args))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InlineAsm {
    pub text: String,
    /// As LLVM spells them.
    pub constraints: String,
    pub results: Vec<Type>,
}

/// A function with no blocks is a declaration. Blocks are in no order, and some may be unreachable.
#[derive(Clone, Debug, Default)]
pub struct Function {
    pub name: String,
    pub params: Vec<Param>,
    pub results: Vec<Type>,
    /// The mode that new instructions get, and that a kernel starts in.
    pub mode: FpMode,
    pub attributes: Attributes,
    pub loc: Loc,
    pub values: PrimaryMap<Value, Inst>,
    pub blocks: PrimaryMap<Block, BlockData>,
    pub inline_asms: Vec<InlineAsm>,
    /// Why its body could not be read. That is an error only if a kernel or an export reaches it.
    pub refusal: Option<Error>,
    arg_pool: Vec<Value>,
    constant_pool: Vec<u128>,
    constants: HashMap<(Type, u128), Value>,
}

impl Function {
    /// No edge leads to it. Its parameters are the function's.
    pub const ENTRY: Block = Block(0);

    /// A declaration.
    pub fn new(name: impl Into<String>, params: Vec<Param>, results: Vec<Type>, mode: FpMode) -> Function {
        Function { name: name.into(), params, results, mode, ..Function::default() }
    }

    pub fn is_declaration(&self) -> bool {
        self.blocks.is_empty()
    }

    /// The first block added is the entry, and gets the function's parameters.
    pub fn add_block(&mut self) -> Block {
        let block = self.blocks.push(BlockData::default());
        if block == Function::ENTRY {
            for index in 0..self.params.len() {
                self.add_param(block, self.params[index].ty);
            }
        }
        block
    }

    pub fn add_param(&mut self, block: Block, ty: Type) -> Value {
        let param = self.create(Op::Param, ty, &[]);
        self.blocks[block].params.push(param);
        param
    }

    /// A new value that stands in no block yet, with no flags, place or mode.
    pub fn create(&mut self, op: Op, ty: Type, args: &[Value]) -> Value {
        let (flags, mode, loc) = Default::default();
        let inst = Inst { op, ty, flags, mode, leading_zeros: 0, loc, arg_count: 0, args: Default::default() };
        let value = self.values.push(inst);
        self.set_args(value, args);
        value
    }

    /// A new value like `model`, which may come from another function, but with other arguments.
    pub fn create_like(&mut self, model: Inst, args: &[Value]) -> Value {
        let value = self.values.push(model);
        self.set_args(value, args);
        value
    }

    /// The scalar of this type with these bits, cut to its width. Equal constants are one value.
    pub fn constant(&mut self, ty: Type, bits: u128) -> Value {
        let bits = bits & ty.element_mask();
        if let Some(&value) = self.constants.get(&(ty, bits)) {
            return value;
        }
        let value = self.create(Op::Const(self.constant_pool.len() as u32), ty, &[]);
        self.constant_pool.push(bits);
        self.constants.insert((ty, bits), value);
        value
    }

    pub fn undef(&mut self, ty: Type) -> Value {
        self.create(Op::Undef, ty, &[])
    }

    /// The bits of a scalar constant, zero-extended.
    #[inline]
    pub fn as_constant(&self, value: Value) -> Option<u128> {
        match self.values[value].op {
            Op::Const(index) => Some(self.constant_pool[index as usize]),
            _ => None,
        }
    }

    #[inline]
    pub fn op(&self, value: Value) -> Op {
        self.values[value].op
    }

    #[inline]
    pub fn ty(&self, value: Value) -> Type {
        self.values[value].ty
    }

    #[inline]
    pub fn args(&self, value: Value) -> &[Value] {
        let inst = &self.values[value];
        let count = usize::from(inst.arg_count);
        if count <= INLINE_ARGS { &inst.args[..count] } else { &self.arg_pool[inst.args[0].index()..][..count] }
    }

    #[inline]
    pub fn args_mut(&mut self, value: Value) -> &mut [Value] {
        let inst = &mut self.values[value];
        let count = usize::from(inst.arg_count);
        if count <= INLINE_ARGS { &mut inst.args[..count] } else { &mut self.arg_pool[inst.args[0].index()..][..count] }
    }

    /// Takes at most 65,535 arguments.
    #[inline]
    pub fn set_args(&mut self, value: Value, args: &[Value]) {
        let inst = &mut self.values[value];
        inst.arg_count = u16::try_from(args.len()).expect("readers limit the number of arguments");
        if args.len() <= INLINE_ARGS {
            inst.args = std::array::from_fn(|index| args.get(index).copied().unwrap_or_default());
        } else {
            inst.args[0] = Value::new(self.arg_pool.len());
            self.arg_pool.extend_from_slice(args);
        }
    }

    /// Makes `old` an alias of `new`. The caller takes a replaced parameter out of its block.
    pub fn replace(&mut self, old: Value, new: Value) {
        let new = self.resolve(new);
        if old != new {
            self.values[old].op = Op::Alias;
            self.set_args(old, &[new]);
        }
    }

    /// What `value` stands for, through any aliases.
    #[inline]
    pub fn resolve(&self, mut value: Value) -> Value {
        while let Inst { op: Op::Alias, args, .. } = &self.values[value] {
            value = args[0];
        }
        value
    }

    /// Like [`Function::resolve`], and shortens the chain so that later look-ups are quick.
    #[inline]
    pub fn resolve_mut(&mut self, mut value: Value) -> Value {
        let end = self.resolve(value);
        while value != end {
            value = std::mem::replace(&mut self.values[value].args[0], end);
        }
        end
    }

    /// Points the arguments of `value` past any aliases.
    #[inline]
    pub fn resolve_args(&mut self, value: Value) {
        if self.args(value).iter().any(|&arg| matches!(self.op(arg), Op::Alias)) {
            self.redirect_args(value);
        }
    }

    fn redirect_args(&mut self, value: Value) {
        for index in 0..usize::from(self.values[value].arg_count) {
            self.args_mut(value)[index] = self.resolve_mut(self.args(value)[index]);
        }
    }

    /// Takes aliases out of every block and points every use past them.
    pub fn resolve_aliases(&mut self) {
        for block in self.blocks.keys() {
            let mut data = std::mem::take(&mut self.blocks[block]);
            data.insts.retain(|&value| {
                self.resolve_args(value);
                !matches!(self.op(value), Op::Alias)
            });
            data.terminator.uses_mut().for_each(|value| *value = self.resolve_mut(*value));
            self.blocks[block] = data;
        }
    }

    /// Puts a new block on one edge out of `from`, and moves the edge's arguments to the way out of it.
    pub fn split_edge(&mut self, from: Block, index: usize) -> Block {
        let middle = self.add_block();
        let terminator = &mut self.blocks[from].terminator;
        let edge = std::mem::replace(&mut terminator.edges[index], Edge::new(middle, &[]));
        self.blocks[middle].terminator = Terminator::jump(edge, terminator.loc);
        middle
    }

    /// One more than the highest work-item id that can occur along `axis` (0 to 2).
    pub fn workgroup_extent(&self, axis: usize) -> u32 {
        self.attributes.required_workgroup_size.map_or(self.attributes.max_workgroup_size, |size| size[axis])
    }
}

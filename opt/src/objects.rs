//! Which object each pointer points into, and so which accesses may touch the same bytes.

use cranelift_entity::EntityRef;
use wavelift_ir::analysis::Cfg;
use wavelift_ir::{AddrSpace, Block, CastOp, Effect, Function, GlobalId, Intrinsic, Op, Symbol, Value};

use crate::Globals;

/// The bit of a buffer intrinsic's last argument that makes it volatile.
pub(crate) const VOLATILE_BUFFER: u128 = 1 << 31;

/// How many parameters are told apart.
pub(crate) const MAX_ARGUMENTS: usize = 63;

/// The pointer or resource through which an instruction reaches memory, and whether it writes there.
pub(crate) fn pointer_of(op: Op) -> Option<(usize, bool)> {
    use Intrinsic::*;
    match op {
        Op::Load(_) | Op::Intrinsic(BufferLoad | DsReadTransposed(_)) => Some((0, false)),
        Op::Store(_) | Op::Atomic(..) | Op::CmpXchg(_) => Some((0, true)),
        Op::Intrinsic(BufferStore | BufferAtomic(_)) => Some((1, true)),
        Op::Intrinsic(BufferCmpSwap) => Some((2, true)),
        Op::Intrinsic(BufferLoadLds(_) | GlobalLoadLds(_)) => Some((1, true)),
        _ => None,
    }
}

/// Whether it also reads through its first argument, besides writing to LDS.
pub(crate) fn copies_to_lds(op: Op) -> bool {
    matches!(op, Op::Intrinsic(Intrinsic::BufferLoadLds(_) | Intrinsic::GlobalLoadLds(_)))
}

/// Whether it is a stack object with a place in the frame. A pass that splits the entry block must leave it there.
pub(crate) fn is_fixed_alloca(func: &Function, block: Block, value: Value) -> bool {
    block == Function::ENTRY
        && matches!(func.op(value), Op::Alloca { .. })
        && func.as_constant(func.resolve(func.args(value)[0])).is_some()
}

/// Whether it must happen even if nothing uses its value.
#[inline]
pub(crate) fn must_run(func: &Function, value: Value) -> bool {
    match (func.op(value), func.args(value)) {
        (Op::Intrinsic(Intrinsic::BufferLoad), &[.., policy]) => {
            func.as_constant(policy).is_none_or(|policy| policy & VOLATILE_BUFFER != 0)
        }
        // Only these tell the types of what a call through a pointer returns.
        (Op::Result(_), &[call]) if func.op(call) == Op::CallIndirect => true,
        (op, _) => op.effect() >= Effect::Ordered,
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Object {
    /// Any object, but no argument that is kept track of.
    #[default]
    Unknown,
    /// A `noalias` parameter, by its position.
    Argument(u8),
    Global(GlobalId),
    Stack(Value),
}

#[derive(Default)]
pub(crate) struct Objects {
    objects: Vec<Object>,
    /// The arguments from which pointers may come that are not known to.
    escaped: u64,
}

impl Objects {
    pub fn compute(&mut self, func: &Function, cfg: &Cfg, globals: &Globals) {
        self.objects.clear();
        self.objects.extend(func.values.values().map(|inst| match inst.op {
            // Two declarations may be one object, and all LDS variables of no size are the dynamic LDS.
            Op::Address(Symbol::Global(id)) if globals[id].defined && globals[id].size > 0 => Object::Global(id),
            _ => Object::Unknown,
        }));
        self.escaped = 0;
        let params = func.params.iter().zip(&func.blocks[Function::ENTRY].params).take(MAX_ARGUMENTS);
        for (index, (param, value)) in params.enumerate() {
            if param.noalias && !param.ty.is_vector() {
                self.objects[value.index()] = Object::Argument(index as u8);
            }
        }
        for &block in cfg.order() {
            // A parameter is taken to be what first reaches it. Only an argument can be put right, by escaping.
            for (index, param) in func.blocks[block].params.iter().enumerate() {
                if let Some(pred) = cfg.preds(block).first()
                    && let first = func.blocks[pred.block].terminator.edges[pred.edge].args[index]
                    && let object @ Object::Argument(_) = self.objects[first.index()]
                {
                    self.objects[param.index()] = object;
                }
            }
            func.blocks[block].insts.iter().for_each(|&value| self.follow(func, value));
        }
        for terminator in cfg.order().iter().map(|&block| &func.blocks[block].terminator) {
            for edge in &terminator.edges {
                for (&arg, &param) in edge.args.iter().zip(&func.blocks[edge.to].params) {
                    if self.objects[arg.index()] != self.objects[param.index()] {
                        self.escape(arg);
                        self.escape(param);
                    }
                }
            }
        }
    }

    #[inline]
    fn follow(&mut self, func: &Function, value: Value) {
        let (op, args) = (func.op(value), func.args(value));
        match op {
            Op::PtrAdd | Op::Freeze | Op::Cast(CastOp::AddrSpace) | Op::Intrinsic(Intrinsic::MakeBufferRsrc) => {
                self.objects[value.index()] = self.traced(args[0]);
            }
            Op::Select if self.traced(args[1]) == self.traced(args[2]) => {
                self.objects[value.index()] = self.traced(args[1]);
            }
            Op::Alloca { .. } => self.objects[value.index()] = Object::Stack(value),
            Op::Binary(_) | Op::Float(_) | Op::ICmp(_) => {}
            _ => {
                let pointer = pointer_of(op).map(|(index, _)| index);
                for (index, &arg) in args.iter().enumerate() {
                    if Some(index) != pointer && !(copies_to_lds(op) && index == 0) {
                        self.escape(arg);
                    }
                }
            }
        }
    }

    fn escape(&mut self, value: Value) {
        if let Object::Argument(index) = self.objects[value.index()] {
            self.escaped |= 1 << index;
        }
    }

    fn traced(&self, pointer: Value) -> Object {
        self.objects.get(pointer.index()).copied().unwrap_or_default()
    }

    pub fn of(&self, pointer: Value) -> Object {
        match self.traced(pointer) {
            Object::Argument(index) if self.escaped >> index & 1 != 0 => Object::Unknown,
            object => object,
        }
    }
}

/// Whether accesses to these objects, in these spaces, may touch the same bytes.
pub(crate) fn may_alias(a: (Object, AddrSpace), b: (Object, AddrSpace)) -> bool {
    let is_apart = |space| matches!(space, AddrSpace::Local | AddrSpace::Private);
    if a.1 != b.1 && a.1 != AddrSpace::Flat && b.1 != AddrSpace::Flat && (is_apart(a.1) || is_apart(b.1)) {
        return false;
    }
    match (a.0, b.0) {
        (a, b) if a == b => true,
        (Object::Argument(_), _) | (_, Object::Argument(_)) => false,
        (Object::Unknown, _) | (_, Object::Unknown) => true,

        _ => false,
    }
}

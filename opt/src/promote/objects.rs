//! Finds the stack objects that can live in registers, and every access to them.
//!
//! Allocas whose addresses meet, in a select, a parameter or a comparison, are laid side by side as one object. A
//! pointer to either of two variables is then no different from a run-time index into an array.

use cranelift_entity::EntityRef;
use wavelift_ir::analysis::Cfg;
use wavelift_ir::{AddrSpace, BinaryOp, Block, Builder, CastOp, Function, Intrinsic, Op, Type, Value};

use super::Indexed;

/// The most places that a run-time index may choose among: each costs a compare and a select.
const MAX_CHOICES: i64 = 16;
/// The largest object with run-time indices, since all of it stays in registers.
const MAX_INDEXED_BYTES: i64 = 128;
/// The largest object at all. Lanes of bytes must be able to span it.
const MAX_BYTES: i64 = 1 << 15;

#[derive(Clone, Copy)]
pub(super) enum Place {
    Fixed(i64),
    /// At some multiple of this power of two.
    Indexed {
        granule: i64,
    },
}

#[derive(Clone, Copy)]
pub(super) struct Access {
    pub inst: Value,
    pub block: Block,
    pub object: u32,
    pub place: Place,
}

impl Access {
    pub fn ty(&self, func: &Function) -> Type {
        func.ty(func.args(self.inst).get(1).copied().unwrap_or(self.inst))
    }
}

/// Which alloca a pointer is derived from, and at what offset if that is constant.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Origin {
    alloca: u32,
    offset: Option<i32>,
}

struct Alloca {
    value: Value,
    bytes: i64,
    /// Towards the alloca that stands for its object; the fields after `base` count only there.
    leader: u32,
    /// Where it lies in its object.
    base: i64,
    object_bytes: i64,
    align: i64,
    stays: bool,
    /// It may run many times, and give a new object each time.
    may_repeat: bool,
    /// A pointer to it comes round a loop, and so may be to the object of an earlier iteration.
    comes_round: bool,
}

#[derive(Default)]
pub(super) struct Objects {
    origins: Vec<Option<Origin>>,
    allocas: Vec<Alloca>,
    /// Those of the promotable objects; within a block, in order.
    pub accesses: Vec<Access>,
    pub access_of: Vec<Option<u32>>,
}

impl Objects {
    /// Says whether there are any.
    pub fn find(&mut self, func: &Function, cfg: &Cfg, indexed: Indexed) -> bool {
        self.origins.clear();
        self.origins.resize(func.values.len(), None);
        self.allocas.clear();
        self.accesses.clear();
        for &block in cfg.order() {
            self.trace_parameters(func, cfg, block);
            for &value in &func.blocks[block].insts {
                self.trace(func, block, value);
            }
        }
        for &block in cfg.order() {
            let terminator = &func.blocks[block].terminator;
            terminator.operands().iter().for_each(|&value| self.escape(value));
            for edge in &terminator.edges {
                for (&param, &arg) in func.blocks[edge.to].params.iter().zip(&edge.args) {
                    self.join(func, param, arg);
                    if let Some(origin) = self.origins[arg.index()] {
                        self.allocas[origin.alloca as usize].comes_round |=
                            cfg.position(edge.to) <= cfg.position(block);
                    }
                }
            }
        }
        self.lay_out();
        self.place_accesses(func, indexed);
        self.accesses.retain(|access| !self.allocas[access.object as usize].stays);
        self.access_of.clear();
        self.access_of.resize(func.values.len(), None);
        for (index, access) in (0..).zip(&self.accesses) {
            self.access_of[access.inst.index()] = Some(index);
        }
        self.allocas.iter().any(|alloca| !self.allocas[alloca.leader as usize].stays)
    }

    /// An argument that comes round a loop has no origin yet, so it makes the offset unknown.
    fn trace_parameters(&mut self, func: &Function, cfg: &Cfg, block: Block) {
        for (index, &param) in func.blocks[block].params.iter().enumerate() {
            if func.ty(param).addr_space().is_some() {
                let args =
                    cfg.preds(block).iter().map(|pred| func.blocks[pred.block].terminator.edges[pred.edge].args[index]);
                self.origins[param.index()] = self.common_origin(func, args);
            }
        }
    }

    fn common_origin(&self, func: &Function, values: impl Iterator<Item = Value> + Clone) -> Option<Origin> {
        let mut origins = values.filter(|&value| func.op(value) != Op::Undef).map(|value| self.origins[value.index()]);
        let first = origins.clone().flatten().next()?;
        Some(if origins.all(|origin| origin == Some(first)) { first } else { Origin { offset: None, ..first } })
    }

    #[inline]
    fn trace(&mut self, func: &Function, block: Block, value: Value) {
        let (op, args) = (func.op(value), func.args(value));
        if let Op::Alloca { align_log2 } = op
            && let Some(bytes) = func.as_constant(args[0])
        {
            let (leader, bytes, align) = (self.allocas.len() as u32, bytes as i64, 1 << align_log2.min(4));
            let may_repeat = block != Function::ENTRY;
            self.allocas.push(Alloca {
                value,
                bytes,
                leader,
                base: 0,
                object_bytes: 0,
                align,
                stays: false,
                may_repeat,
                comes_round: false,
            });
            self.origins[value.index()] = Some(Origin { alloca: leader, offset: Some(0) });
        } else if args.iter().any(|arg| self.origins[arg.index()].is_some()) {
            self.origins[value.index()] = self.trace_use(func, block, value);
        }
    }

    fn trace_use(&mut self, func: &Function, block: Block, value: Value) -> Option<Origin> {
        let (ty, args) = (func.ty(value), func.args(value));
        let first = self.origins[args[0].index()];
        match (func.op(value), first) {
            (Op::PtrAdd, Some(origin)) => {
                let step = func.as_constant(args[1]).map(|bits| bits as i32);
                return Some(Origin { offset: origin.offset.zip(step).map(|(a, b)| a.wrapping_add(b)), ..origin });
            }
            (Op::Cast(CastOp::AddrSpace), _)
                if matches!(ty.addr_space(), Some(AddrSpace::Flat | AddrSpace::Private)) =>
            {
                return first;
            }
            (Op::Freeze, _) => return first,
            (Op::Select, _) => {
                self.origins[value.index()] = self.common_origin(func, args[1..].iter().copied());
                args[1..].iter().for_each(|&arg| self.join(func, value, arg));
                return self.origins[value.index()];
            }
            (Op::ICmp(_), _) if args.iter().any(|&arg| is_null(func, arg)) => {}
            (Op::ICmp(_), _) => self.join(func, args[0], args[1]),
            (Op::Intrinsic(Intrinsic::IsShared | Intrinsic::IsPrivate), _) => {}
            (Op::Load(memory) | Op::Store(memory), Some(Origin { alloca, offset })) if memory.is_plain() => {
                args[1..].iter().for_each(|&stored| self.escape(stored));
                let granule = memory.align() as i64;
                let place = offset.map_or(Place::Indexed { granule }, |offset| Place::Fixed(offset.into()));
                self.accesses.push(Access { inst: value, block, object: alloca, place });
            }
            _ => args.iter().for_each(|&arg| self.escape(arg)),
        }
        None
    }

    fn escape(&mut self, value: Value) {
        if let Some(origin) = self.origins[value.index()] {
            self.allocas[origin.alloca as usize].stays = true;
        }
    }

    /// Two pointers must be to one object, or else neither can be promoted.
    fn join(&mut self, func: &Function, a: Value, b: Value) {
        match (self.origins[a.index()], self.origins[b.index()]) {
            (None, None) => {}
            (Some(a), Some(b)) => {
                let (a, b) = (self.leader(a.alloca), self.leader(b.alloca));
                self.allocas[a.max(b) as usize].leader = a.min(b);
            }
            _ if func.op(b) == Op::Undef => {}
            _ => [a, b].into_iter().for_each(|value| self.escape(value)),
        }
    }

    fn leader(&mut self, mut alloca: u32) -> u32 {
        while self.allocas[alloca as usize].leader != alloca {
            let above = self.allocas[self.allocas[alloca as usize].leader as usize].leader;
            self.allocas[alloca as usize].leader = above;
            alloca = above;
        }
        alloca
    }

    fn lay_out(&mut self) {
        for index in 0..self.allocas.len() {
            let leader = self.leader(index as u32);
            let Alloca { align, stays, may_repeat, comes_round, .. } = self.allocas[index];
            self.allocas[index].leader = leader;
            let object = &mut self.allocas[leader as usize];
            object.align = object.align.min(align);
            object.may_repeat |= may_repeat;
            object.comes_round |= comes_round;
            object.stays |= stays || object.may_repeat && object.comes_round;
        }
        for index in 0..self.allocas.len() {
            let Alloca { leader, bytes, .. } = self.allocas[index];
            let object = &mut self.allocas[leader as usize];
            let base = object.object_bytes;
            object.object_bytes += (bytes.max(1) as u64).next_multiple_of(object.align as u64) as i64;
            object.stays |= object.object_bytes > MAX_BYTES;
            self.allocas[index].base = base;
        }
    }

    /// Makes each access relative to its object, and keeps an object in memory if one of them is out of reach.
    fn place_accesses(&mut self, func: &Function, indexed: Indexed) {
        for access in &mut self.accesses {
            let (ty, Alloca { leader, base, .. }) = (access.ty(func), &self.allocas[access.object as usize]);
            let (bytes, base) = (i64::from(ty.bytes()), *base);
            access.object = *leader;
            let object = &mut self.allocas[access.object as usize];
            let possible = match &mut access.place {
                Place::Fixed(offset) => {
                    *offset += base;
                    (-MAX_BYTES / 4..MAX_BYTES + MAX_BYTES / 4 - bytes).contains(offset)
                }
                Place::Indexed { granule } => {
                    *granule = (*granule).min(object.align).min(1 << bytes.trailing_zeros());
                    let size = object.object_bytes;
                    let small = (bytes..=MAX_INDEXED_BYTES).contains(&size) && (size - bytes) / *granule < MAX_CHOICES;
                    small && indexed == Indexed::Promote
                }
            };
            let whole_bytes =
                matches!(ty.element_bits(), 8 | 16 | 32 | 64) || ty == Type::ptr(AddrSpace::BufferResource);
            object.stays |= !(possible && whole_bytes);
        }
    }

    /// The bytes of its object that an access may touch.
    pub fn extent(&self, func: &Function, access: &Access) -> (i64, i64) {
        match access.place {
            Place::Fixed(start) => (start, start + i64::from(access.ty(func).bytes())),
            Place::Indexed { .. } => (0, self.allocas[access.object as usize].object_bytes),
        }
    }

    pub fn replace_allocas(&self, func: &mut Function) {
        for alloca in self.allocas.iter().filter(|alloca| !self.allocas[alloca.leader as usize].stays) {
            let address = func.constant(func.ty(alloca.value), alloca.base as u128);
            func.replace(alloca.value, address);
        }
    }
}

fn is_null(func: &Function, value: Value) -> bool {
    func.ty(value).addr_space().is_some_and(|space| func.as_constant(value) == Some(space.null().into()))
}

/// A pointer into a promoted object as an `i32`, which is its offset once the allocas are constants.
pub(super) fn address_as_integer(build: &mut Builder, mut pointer: Value) -> Value {
    const LONGEST_CHAIN: usize = 8;
    let mut terms = smallvec::SmallVec::<[Value; LONGEST_CHAIN]>::new();
    for _ in 0..LONGEST_CHAIN {
        match (build.func.op(pointer), build.func.args(pointer)) {
            (Op::PtrAdd, &[_, offset]) => terms.push(build.resize(Type::I32, offset, true)),
            (Op::Cast(CastOp::AddrSpace), _) => {}
            _ => break,
        }
        pointer = build.func.args(pointer)[0];
    }
    let private = build.cast(CastOp::AddrSpace, Type::ptr(AddrSpace::Private), pointer);
    let base = build.bitcast(Type::I32, private);
    terms.into_iter().rev().fold(base, |sum, term| build.binary(BinaryOp::Add, sum, term))
}

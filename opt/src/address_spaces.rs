//! Gives a flat pointer the address space that it must be in, since flat accesses are slower and wait on more.
//!
//! The space spreads from casts through additions, selects and parameters. Each such value changes its type in place;
//! a use that needs the flat form gets a cast. The host can only hand over global pointers, so a kernel's flat
//! arguments are global, and so is a flat pointer that is read from constant memory.
//!
//! An addition that is not `inbounds` may leave a 32-bit space, and no cast gives its flat form back. If a use may need
//! that form, all such additions stay flat.

use cranelift_entity::EntityRef;
use wavelift_ir::{AddrSpace, Block, Builder, CastOp, Flags, Function, Intrinsic, Op, Type, Value};

use crate::graph::Graph;

const FLAT: Type = Type::ptr(AddrSpace::Flat);
/// A round carries a space over one more back edge. After this many, parameters are given up on.
const MAX_ROUNDS: usize = 16;

#[derive(Default)]
pub(crate) struct AddressSpaces {
    /// For each flat pointer; `None` while anything would do.
    spaces: Vec<Option<AddrSpace>>,
}

fn meet(a: Option<AddrSpace>, b: Option<AddrSpace>) -> Option<AddrSpace> {
    if a.zip(b).is_some_and(|(a, b)| a != b) { Some(AddrSpace::Flat) } else { a.or(b) }
}

fn is_short(space: Option<AddrSpace>) -> bool {
    matches!(space, Some(AddrSpace::Local | AddrSpace::Private))
}

/// Whether it is an addition that may leave `space`, which has 32 bits.
fn is_stray(func: &Function, value: Value, space: Option<AddrSpace>) -> bool {
    is_short(space) && func.op(value) == Op::PtrAdd && !func.values[value].flags.contains(Flags::INBOUNDS)
}

impl AddressSpaces {
    /// Says whether anything changed. Leaves no alias.
    pub fn run(&mut self, func: &mut Function, graph: &mut Graph) -> bool {
        if !func.values.values().any(|inst| inst.ty == FLAT && !matches!(inst.op, Op::Alias)) {
            return false;
        }
        graph.update_cfg(func);
        func.resolve_aliases();
        self.infer(func, graph, false);
        if self.needs_stray_pointer(func, graph) {
            self.infer(func, graph, true);
        }
        if self.spaces.iter().all(|space| matches!(space, None | Some(AddrSpace::Flat))) {
            return false;
        }
        for (inst, space) in func.values.values_mut().zip(&self.spaces) {
            inst.ty = space.map_or(inst.ty, Type::ptr);
        }
        for (param, &value) in func.params.iter_mut().zip(&func.blocks[Function::ENTRY].params) {
            param.ty = func.values[value].ty;
        }
        for block in func.blocks.keys() {
            match graph.cfg.is_reachable(block) {
                true => self.rewrite(func, block),
                false => func.blocks[block] = Default::default(),
            }
        }
        func.resolve_aliases();
        true
    }

    fn infer(&mut self, func: &Function, graph: &Graph, strays_stay_flat: bool) {
        self.spaces.clear();
        self.spaces.resize(func.values.len(), None);
        for (param, value) in func.params.iter().zip(&func.blocks[Function::ENTRY].params) {
            let from_host = func.attributes.kernel && param.byref.is_none();
            self.spaces[value.index()] =
                (param.ty == FLAT).then_some(if from_host { AddrSpace::Global } else { AddrSpace::Flat });
        }
        let mut round = 0;
        while self.spread(func, graph, round >= MAX_ROUNDS, strays_stay_flat) {
            round += 1;
        }
    }

    /// Whether a use needs the flat form of a pointer that may have left its 32-bit space.
    fn needs_stray_pointer(&self, func: &Function, graph: &Graph) -> bool {
        let blocks = || graph.cfg.order().iter().map(|&block| &func.blocks[block]);
        let insts = || blocks().flat_map(|data| &data.insts).copied();
        if !insts().any(|value| is_stray(func, value, self.spaces[value.index()])) {
            return false;
        }
        // Even an `inbounds` addition may hand one on, by adding zero.
        let may_stray = |value: Value| {
            matches!(func.op(value), Op::Param | Op::Select | Op::Freeze | Op::PtrAdd)
                && is_short(self.spaces[value.index()])
        };
        let takes_short = |user: Value, index: usize| match func.op(user) {
            Op::Load(_) | Op::Store(_) | Op::Atomic(..) | Op::CmpXchg(_) => index == 0,
            Op::PtrAdd | Op::Select | Op::Freeze | Op::Cast(CastOp::AddrSpace) => is_short(self.space(func, user)),
            _ => false,
        };
        let edges = blocks().flat_map(|data| &data.terminator.edges);
        let mut passed = edges.flat_map(|edge| edge.args.iter().zip(&func.blocks[edge.to].params));
        insts().any(|user| (0..).zip(func.args(user)).any(|(index, &arg)| may_stray(arg) && !takes_short(user, index)))
            || blocks().flat_map(|data| data.terminator.operands()).any(|&value| may_stray(value))
            || passed.any(|(&arg, &param)| may_stray(arg) && !self.was_narrowed(param))
    }

    fn space(&self, func: &Function, value: Value) -> Option<AddrSpace> {
        match func.op(value) {
            _ if func.ty(value) != FLAT => func.ty(value).addr_space(),
            Op::Undef => None,
            Op::Const(_) if func.as_constant(value) == Some(0) => Some(AddrSpace::Global),
            Op::Const(_) | Op::Address(_) => Some(AddrSpace::Flat),
            _ => self.spaces[value.index()],
        }
    }

    /// Says whether it must run again.
    fn spread(&mut self, func: &Function, graph: &Graph, give_up: bool, strays_stay_flat: bool) -> bool {
        let mut again = false;
        for &block in graph.cfg.order() {
            let data = &func.blocks[block];
            for &value in data.insts.iter().filter(|&&value| func.ty(value) == FLAT) {
                let of = |index: usize| self.space(func, func.args(value)[index]);
                self.spaces[value.index()] = match func.op(value) {
                    Op::PtrAdd if strays_stay_flat && is_stray(func, value, of(0)) => Some(AddrSpace::Flat),
                    Op::PtrAdd | Op::Freeze => of(0),
                    Op::Select => meet(of(1), of(2)),
                    Op::Cast(CastOp::AddrSpace) if func.ty(func.args(value)[0]).bits() <= 64 => of(0),
                    // Unoptimized code stores a kernel's argument as global and reads it back as flat.
                    Op::Cast(CastOp::Bitcast) if func.ty(func.args(value)[0]) == Type::ptr(AddrSpace::Global) => {
                        Some(AddrSpace::Global)
                    }
                    Op::Load(_) if func.ty(func.args(value)[0]) == Type::ptr(AddrSpace::Constant) => {
                        Some(AddrSpace::Global)
                    }
                    _ => Some(AddrSpace::Flat),
                };
            }
            for edge in &data.terminator.edges {
                let backwards = graph.cfg.position(edge.to) <= graph.cfg.position(block);
                for (&param, &arg) in func.blocks[edge.to].params.iter().zip(&edge.args) {
                    if func.ty(param) == FLAT {
                        let known = self.spaces[param.index()];
                        let space = if give_up { Some(AddrSpace::Flat) } else { meet(known, self.space(func, arg)) };
                        again |= backwards && space != known;
                        self.spaces[param.index()] = space;
                    }
                }
            }
        }
        again
    }

    fn was_narrowed(&self, value: Value) -> bool {
        !matches!(self.spaces.get(value.index()), None | Some(None | Some(AddrSpace::Flat)))
    }

    fn rewrite(&self, func: &mut Function, block: Block) {
        let insts = std::mem::take(&mut func.blocks[block].insts);
        let mut terminator = std::mem::take(&mut func.blocks[block].terminator);
        func.blocks[block].insts.reserve(insts.len());
        let mut build = Builder::new(func, block);
        for value in insts {
            if self.was_narrowed(value) || build.func.args(value).iter().any(|&arg| self.was_narrowed(arg)) {
                build.loc = build.func.values[value].loc;
                self.rewrite_instruction(&mut build, value);
            }
            build.keep(value);
        }
        build.loc = terminator.loc;
        let operands = terminator.operands().len();
        for value in terminator.uses_mut().take(operands).filter(|value| self.was_narrowed(**value)) {
            *value = convert(&mut build, *value, FLAT);
        }
        for edge in &mut terminator.edges {
            for (index, arg) in edge.args.iter_mut().enumerate() {
                let ty = build.func.ty(build.func.blocks[edge.to].params[index]);
                *arg = convert(&mut build, *arg, ty);
            }
        }
        func.blocks[block].terminator = terminator;
    }

    fn rewrite_instruction(&self, build: &mut Builder, value: Value) {
        let (op, ty) = (build.func.op(value), build.func.ty(value));
        let arg = |build: &Builder, index: usize| build.func.args(value)[index];
        let first_type = build.func.ty(arg(build, 0));
        let space = first_type.addr_space();
        match op {
            Op::Cast(_) if first_type == ty => return build.func.replace(value, arg(build, 0)),
            Op::Intrinsic(test @ (Intrinsic::IsShared | Intrinsic::IsPrivate)) => {
                let asked = if test == Intrinsic::IsShared { AddrSpace::Local } else { AddrSpace::Private };
                let answer = build.func.constant(Type::I1, (space == Some(asked)).into());
                return build.func.replace(value, answer);
            }
            Op::PtrAdd if ty.bits() == 32 => {
                build.func.args_mut(value)[1] = build.resize(Type::I32, arg(build, 1), true);
                if !build.func.values[value].flags.contains(Flags::INBOUNDS) {
                    build.func.values[value].flags = Flags::empty();
                }
            }
            _ => {}
        }
        for index in 0..build.func.args(value).len() {
            let wanted = match (op, index) {
                (Op::PtrAdd | Op::Freeze, 0) | (Op::Select, 1 | 2) => ty,
                _ if !self.was_narrowed(arg(build, index)) => continue,
                (Op::Load(_), 0) => continue,
                (Op::Store(_) | Op::Atomic(..) | Op::CmpXchg(_), 0) if space != Some(AddrSpace::Constant) => continue,
                (Op::Intrinsic(Intrinsic::GlobalLoadLds(_) | Intrinsic::MakeBufferRsrc), 0)
                    if first_type.bits() == 64 =>
                {
                    continue;
                }
                (Op::Cast(CastOp::Bitcast), _) if first_type.bits() == 64 => continue,
                (Op::ICmp(cond), _) if !cond.is_signed() && first_type == build.func.ty(arg(build, 1)) => continue,
                _ => FLAT,
            };
            build.func.args_mut(value)[index] = convert(build, arg(build, index), wanted);
        }
    }
}

fn convert(build: &mut Builder, value: Value, ty: Type) -> Value {
    match build.func.op(value) {
        _ if build.func.ty(value) == ty => value,
        Op::Undef => build.func.undef(ty),
        Op::Const(_) if ty.bits() == 64 && build.func.as_constant(value) == Some(0) && build.func.ty(value) == FLAT => {
            build.func.constant(ty, 0)
        }
        _ => build.cast(CastOp::AddrSpace, ty, value),
    }
}

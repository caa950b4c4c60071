//! Puts `condition ? *pointer : other` in a straight line, so that the scheduler can start many such loads at once.
//!
//! A *guarded load* is a `Load` with two more arguments: the condition, and what it gives where that is false. Only
//! selection sees one. The rest of the arm runs in every lane, and the blocks before and after it become one.

use smallvec::{SmallVec, smallvec};
use wavelift_ir::{AddrSpace, BinaryOp, Block, BlockData, Builder, CastOp, Effect, Exit, Function, Op, Value};

use super::Flow;

const MAX_ARM_LENGTH: usize = 16;

/// What a guarded load gives to the lanes that do not load: one value, or one for each element.
struct Fallback {
    load: Value,
    parts: SmallVec<[Option<Value>; 4]>,
}

impl Flow {
    /// Tells whether any load became guarded.
    pub(super) fn guard_loads(&self, func: &mut Function) -> bool {
        let mut changed = false;
        for node in &self.layout.nodes {
            while let Some(edge) = (0..2).find(|&edge| self.only_loads(func, node.block, edge)) {
                flatten(func, node.block, edge);
                changed = true;
            }
        }
        if changed {
            func.resolve_aliases();
        }
        changed
    }

    /// Whether `edge` leads to a short arm that loads, and then alone meets the other edge.
    fn only_loads(&self, func: &Function, block: Block, edge: usize) -> bool {
        let terminator = &func.blocks[block].terminator;
        let Exit::Branch(condition) = terminator.exit else { return false };
        let (arm, join) = (terminator.edges[edge].to, terminator.edges[1 - edge].to);
        let BlockData { params, insts, terminator: onward } = &func.blocks[arm];
        // A uniform branch is cheap, so outside a loop it stays. So does a scalar load, which takes no notice of exec.
        let is_in_loop = self.graph.loops.innermost(block).is_some();
        let takes_guard = |value: Value| {
            let (Op::Load(memory), &[pointer]) = (func.op(value), func.args(value)) else { return false };
            memory.is_plain()
                && matches!(func.ty(pointer).addr_space(), Some(AddrSpace::Global | AddrSpace::Constant))
                && (self.uniformity.is_divergent(condition) || is_in_loop && self.uniformity.is_divergent(pointer))
        };
        let is_harmless = |value: Value| func.op(value).effect() == Effect::None && !func.op(value).has_mode();
        matches!(&onward.edges[..], [only] if only.to == join && onward.exit == Exit::Jump)
            && [arm, join].map(|block| self.graph.cfg.preds(block).len()) == [1, 2]
            && params.is_empty()
            && insts.len() <= MAX_ARM_LENGTH
            && insts.iter().any(|&value| takes_guard(value))
            && insts.iter().all(|&value| takes_guard(value) || is_harmless(value))
    }
}

fn flatten(func: &mut Function, block: Block, edge: usize) {
    let branch = std::mem::take(&mut func.blocks[block].terminator);
    let Exit::Branch(condition) = branch.exit else { unreachable!("it was chosen for its branch") };
    let (to_arm, skip) = (&branch.edges[edge], &branch.edges[1 - edge]);
    let [arm, join] = [to_arm.to, skip.to].map(|block| std::mem::take(&mut func.blocks[block]));
    let loads = arm.insts.iter().filter(|&&value| matches!(func.op(value), Op::Load(_)));
    let mut fallbacks: SmallVec<[_; 2]> = loads.map(|&load| Fallback { load, parts: SmallVec::new() }).collect();
    let mut selects = SmallVec::<[_; 4]>::new();
    for ((&param, &loaded), &other) in join.params.iter().zip(&arm.terminator.edges[0].args).zip(&skip.args) {
        if loaded == other || fallbacks.iter_mut().any(|fallback| fallback.take(func, loaded, other)) {
            func.replace(param, loaded);
        } else {
            selects.push((param, loaded, other));
        }
    }

    let mut b = Builder { loc: branch.loc, ..Builder::new(func, block) };
    let guard = if edge == 0 { condition } else { b.binary_imm(BinaryOp::Xor, condition, 1) };
    for value in arm.insts {
        if let Some(fallback) = fallbacks.iter().find(|fallback| fallback.load == value) {
            let args = [b.func.args(value)[0], guard, fallback.build(&mut b)];
            b.func.set_args(value, &args);
        }
        b.keep(value);
    }
    for (param, loaded, other) in selects {
        let chosen = b.select(guard, loaded, other);
        b.func.replace(param, chosen);
    }
    func.blocks[block].insts.extend(join.insts);
    func.blocks[block].terminator = join.terminator;
}

impl Fallback {
    /// Arranges that `loaded` is `other` in the lanes that do not load, if it is a part of the load that is still free.
    fn take(&mut self, func: &mut Function, loaded: Value, other: Value) -> bool {
        let ty = func.ty(self.load);
        let (part, count) = match (func.op(loaded), func.args(loaded)) {
            _ if loaded == self.load => (0, 1),
            (Op::Cast(CastOp::Bitcast), &[source]) if source == self.load => (0, 1),
            (Op::Extract, &[source, index]) if source == self.load && ty.element_bits() >= 16 => {
                let Some(index) = func.as_constant(index).filter(|&index| index < ty.lanes.into()) else {
                    return false;
                };
                (index as usize, ty.lanes.into())
            }
            _ => return false,
        };
        if self.parts.is_empty() {
            self.parts = smallvec![None; count];
        }
        if self.parts.len() != count || self.parts[part].is_some() {
            return false;
        }
        self.parts[part] = Some(other);
        // What was promised of the loaded value does not hold for the other.
        for value in [self.load, loaded] {
            (func.values[value].leading_zeros, func.values[value].flags) = Default::default();
        }
        true
    }

    fn build(&self, b: &mut Builder) -> Value {
        let ty = b.func.ty(self.load);
        match self.parts[..] {
            [] => b.func.undef(ty),
            [Some(whole)] => whole,
            _ => {
                let elements = self.parts.iter().map(|part| part.unwrap_or_else(|| b.func.undef(ty.element())));
                let elements: SmallVec<[Value; 4]> = elements.collect();
                b.push(Op::BuildVector, ty, &elements)
            }
        }
    }
}

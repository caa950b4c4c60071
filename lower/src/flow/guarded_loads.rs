//! Puts `condition ? *pointer : other` in a straight line, so that the scheduler can start many such loads at once.
//!
//! A *guarded load* is a `Load` with two more arguments: the condition, and what it gives where that is false. It
//! lives only from here to selection. The rest of the arm runs in every lane, and the blocks around it become one.

use smallvec::{SmallVec, smallvec};
use wavelift_ir::analysis::{is_global_load, loading_arm};
use wavelift_ir::{BinaryOp, Block, Builder, CastOp, Exit, Function, Op, Value};

use super::Flow;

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
            while let Some(edge) =
                loading_arm(func, node.block).filter(|&edge| self.is_worth_guarding(func, node.block, edge))
            {
                flatten(func, node.block, edge);
                changed = true;
            }
        }
        if changed {
            func.resolve_aliases();
        }
        changed
    }

    /// Whether only `block` leads to the arm at `edge` and to where that goes, and a mask is better than the branch.
    fn is_worth_guarding(&self, func: &Function, block: Block, edge: usize) -> bool {
        let terminator = &func.blocks[block].terminator;
        let [arm, join] = [edge, 1 - edge].map(|edge| terminator.edges[edge].to);
        let is_divergent = |value: Value| self.uniformity.is_divergent(value);
        let mut loads = func.blocks[arm].insts.iter().filter(|&&value| is_global_load(func, value));
        // A uniform branch is cheap, so outside a loop it stays. So does a scalar load, which takes no notice of exec.
        [arm, join].map(|block| self.graph.cfg.preds(block).len()) == [1, 2]
            && (is_divergent(terminator.operands()[0])
                || self.graph.loops.innermost(block).is_some() && loads.all(|&load| is_divergent(func.args(load)[0])))
    }
}

fn flatten(func: &mut Function, block: Block, edge: usize) {
    let branch = std::mem::take(&mut func.blocks[block].terminator);
    let Exit::Branch(condition) = branch.exit else { unreachable!("it was chosen for its branch") };
    let (to_arm, skip) = (&branch.edges[edge], &branch.edges[1 - edge]);
    let [arm, join] = [to_arm.to, skip.to].map(|block| std::mem::take(&mut func.blocks[block]));
    let loads = arm.insts.iter().filter(|&&value| is_global_load(func, value));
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

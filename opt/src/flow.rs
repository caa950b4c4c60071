//! Tidies the graph: settled branches, empty blocks, straight lines, needless parameters and short diamonds.
//!
//! Nothing is duplicated, and only pure instructions leave their branch, so the lanes that run a convergent
//! operation together stay the same.

use cranelift_entity::EntityRef;
use wavelift_ir::{BinaryOp, Block, Builder, Edge, Exit, Function, Op, Terminator, Value, eval};

use crate::cost::{cost, is_pure, registers};
use crate::graph::Graph;

/// A round undoes one level of nested diamonds.
const MAX_ROUNDS: usize = 8;
/// What running both arms and selecting may cost. A divergent branch takes about this much to set up and undo.
const SPECULATION_BUDGET: u32 = 7;
const MAX_ARM_LENGTH: usize = 16;

fn known_value(func: &Function, value: Value) -> Option<u128> {
    let value = func.resolve(value);
    match (func.op(value), func.args(value)) {
        (Op::ICmp(_), &[a, b]) => {
            let bits = [func.as_constant(func.resolve(a))?, func.as_constant(func.resolve(b))?];
            eval::fold(&func.values[value], &[func.ty(a); 2], &bits)
        }
        _ => func.as_constant(value),
    }
}

/// The edge that a branch or switch is certain to take.
pub(crate) fn known_edge(func: &Function, block: Block) -> Option<usize> {
    match &func.blocks[block].terminator.exit {
        Exit::Branch(condition) => known_value(func, *condition).map(|taken| usize::from(taken == 0)),
        Exit::Switch(value, cases) => {
            known_value(func, *value).map(|bits| cases.iter().position(|&case| case == bits).unwrap_or(cases.len()))
        }
        _ => None,
    }
}

/// Turns a settled branch into a jump.
pub(crate) fn fold_exit(func: &mut Function, block: Block) -> bool {
    known_edge(func, block).map(|edge| keep_edge(&mut func.blocks[block].terminator, edge)).is_some()
}

fn keep_edge(terminator: &mut Terminator, edge: usize) {
    *terminator = Terminator::jump(terminator.edges.swap_remove(edge), terminator.loc);
}

#[derive(Default)]
pub(crate) struct Flow {
    /// At least the number of edges into each block.
    entries: Vec<u32>,
    is_header: Vec<bool>,
}

impl Flow {
    /// Leaves aliases behind, also among parameters. True if anything changed.
    pub fn run(&mut self, func: &mut Function, graph: &mut Graph) -> bool {
        (0..MAX_ROUNDS).take_while(|_| self.round(func, graph)).count() > 0
    }

    fn round(&mut self, func: &mut Function, graph: &mut Graph) -> bool {
        graph.update_cfg(func);
        let cfg = &graph.cfg;
        self.entries.clear();
        self.entries.resize(func.blocks.len(), 0);
        self.is_header.resize(func.blocks.len(), false);
        let mut changed = false;
        for &block in &cfg.order()[1..] {
            let preds = cfg.preds(block);
            self.entries[block.index()] = preds.len() as u32;
            self.is_header[block.index()] = preds.iter().any(|pred| cfg.position(pred.block) >= cfg.position(block));
            for index in 0..func.blocks[block].params.len() {
                let param = func.blocks[block].params[index];
                let incoming = preds.iter().map(|pred| func.blocks[pred.block].terminator.edges[pred.edge].args[index]);
                let mut others = incoming.map(|arg| func.resolve(arg)).filter(|&arg| arg != param);
                if func.op(param) == Op::Param
                    && let Some(only) = others.next().filter(|&first| others.all(|arg| arg == first))
                {
                    func.replace(param, only);
                    changed = true;
                }
            }
        }
        let mut moved = false;
        for &block in cfg.order() {
            while self.improve(func, block) {
                moved = true;
            }
        }
        if moved {
            graph.invalidate();
        }
        changed || moved
    }

    fn improve(&mut self, func: &mut Function, block: Block) -> bool {
        match func.blocks[block].terminator.exit {
            Exit::Unreachable | Exit::Return(_) => false,
            Exit::Jump => self.absorb_successor(func, block) || self.skip_empty_blocks(func, block),
            Exit::Switch(..) => fold_exit(func, block) || self.skip_empty_blocks(func, block),
            Exit::Branch(condition) => {
                fold_exit(func, block)
                    || tidy_branch(func, block, func.resolve(condition))
                    || self.skip_empty_blocks(func, block)
                    || self.flatten(func, block, condition)
            }
        }
    }

    fn absorb_successor(&mut self, func: &mut Function, block: Block) -> bool {
        let next = func.blocks[block].terminator.edges[0].to;
        if self.entries[next.index()] != 1 || next == block {
            return false;
        }
        let next = self.take_block(func, block, 0);
        func.blocks[block].terminator = next;
        true
    }

    /// Appends to `block` the instructions of a successor that only it leads to, and gives that one's way out.
    fn take_block(&mut self, func: &mut Function, block: Block, edge: usize) -> Terminator {
        let Edge { to, args } = func.blocks[block].terminator.edges[edge].clone();
        let next = std::mem::take(&mut func.blocks[to]);
        for (param, arg) in next.params.into_iter().zip(args) {
            if func.op(param) == Op::Param {
                func.replace(param, arg);
            }
        }
        func.blocks[block].insts.extend(next.insts);
        self.entries[to.index()] = 0;
        next.terminator
    }

    fn skip_empty_blocks(&mut self, func: &mut Function, block: Block) -> bool {
        let mut changed = false;
        for index in 0..func.blocks[block].terminator.edges.len() {
            let middle = func.blocks[block].terminator.edges[index].to;
            let data = &func.blocks[middle];
            let (Exit::Jump, [], [onward]) = (&data.terminator.exit, &data.insts[..], &data.terminator.edges[..])
            else {
                continue;
            };
            let is_shared = self.entries[middle.index()] > 1;
            // Lanes that meet before a loop's header must go on doing so.
            if self.is_header[middle.index()]
                || is_shared && self.is_header[onward.to.index()]
                || data.params.iter().any(|&param| func.op(param) == Op::Param)
            {
                continue;
            }
            let onward = onward.clone();
            self.entries[middle.index()] -= 1;
            if is_shared {
                self.entries[onward.to.index()] += 1;
            } else {
                func.blocks[middle].terminator = Terminator::default();
            }
            func.blocks[block].terminator.edges[index] = onward;
            changed = true;
        }
        changed
    }

    /// The edge out of the block that `edge` leads to, and that block's cost, if it may run unconditionally.
    fn short_arm<'f>(&self, func: &'f Function, edge: &Edge) -> Option<(&'f Edge, u32)> {
        let arm = &func.blocks[edge.to];
        let is_short = self.entries[edge.to.index()] == 1
            && arm.terminator.exit == Exit::Jump
            && arm.insts.len() <= MAX_ARM_LENGTH
            && arm.insts.iter().all(|&value| is_pure(&func.values[value]));
        is_short.then(|| (&arm.terminator.edges[0], arm.insts.iter().map(|&value| cost(func, value)).sum()))
    }

    /// Runs both arms of a short diamond or triangle, and selects.
    fn flatten(&mut self, func: &mut Function, block: Block, condition: Value) -> bool {
        let edges = &func.blocks[block].terminator.edges;
        let arms = [0, 1].map(|index| self.short_arm(func, &edges[index]));
        let [(first, first_cost), (second, second_cost)] =
            [0, 1].map(|index| arms[index].unwrap_or((&edges[index], 0)));
        if first.to != second.to {
            return false;
        }
        let differing = first.args.iter().zip(&second.args).filter(|&(&a, &b)| func.resolve(a) != func.resolve(b));
        let selects: u32 = differing.map(|(&arg, _)| registers(func.ty(arg))).sum();
        // Edges that carry different values need moves if they do not select.
        if first_cost + second_cost + selects / 2 > SPECULATION_BUDGET {
            return false;
        }
        let has_arm = arms.map(|arm| arm.is_some());
        let [mut joined, other] = [0, 1].map(|index| match has_arm[index] {
            true => self.take_block(func, block, index).edges.swap_remove(0),
            false => func.blocks[block].terminator.edges[index].clone(),
        });
        let loc = func.blocks[block].terminator.loc;
        let mut b = Builder { loc, ..Builder::new(func, block) };
        for (arg, other) in joined.args.iter_mut().zip(other.args) {
            if b.func.resolve(*arg) != b.func.resolve(other) {
                *arg = b.select(condition, *arg, other);
            }
        }
        self.entries[joined.to.index()] -= 1;
        func.blocks[block].terminator = Terminator::jump(joined, loc);
        true
    }
}

/// Drops a negation of the condition, or an edge that must not be taken.
fn tidy_branch(func: &mut Function, block: Block, condition: Value) -> bool {
    if let (Op::Binary(BinaryOp::Xor), &[inverse, one]) = (func.op(condition), func.args(condition))
        && func.as_constant(one) == Some(1)
    {
        let terminator = &mut func.blocks[block].terminator;
        terminator.exit = Exit::Branch(inverse);
        terminator.edges.swap(0, 1);
        return true;
    }
    let is_dead_end = |edge: &Edge| {
        let to = &func.blocks[edge.to];
        to.terminator.exit == Exit::Unreachable && to.insts.is_empty()
    };
    let dead_end = func.blocks[block].terminator.edges.iter().position(is_dead_end);
    dead_end.map(|edge| keep_edge(&mut func.blocks[block].terminator, 1 - edge)).is_some()
}

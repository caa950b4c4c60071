//! Moves what a loop does not change to before the loop.
//!
//! Each value so moved holds a register for the whole loop, so a loop takes only so many. What costs nothing where it
//! is used, such as the constant of an address, moves only along with a user.

use cranelift_entity::EntityRef;
use wavelift_ir::analysis::Loop;
use wavelift_ir::{Block, Exit, Function, Intrinsic, Op, Value};

use crate::cost::{cost, is_invariant_load, is_pure, registers};
use crate::graph::Graph;

/// The registers that a loop may spend on moved values.
const REGISTER_BUDGET: u32 = 64;
/// How many loops one value may leave, which bounds the work in a deep nest.
const MAX_LEVELS: usize = 16;

#[derive(Clone, Copy, Default)]
struct Note {
    /// Where it stands, or is bound for.
    block: Block,
    could_leave: bool,
    is_moving: bool,
}

#[derive(Default)]
pub(crate) struct Hoist {
    notes: Vec<Note>,
    /// For each loop, the block before it and the registers spent.
    loops: Vec<(Block, u32)>,
    moving: Vec<Value>,
}

impl Hoist {
    pub fn run(&mut self, func: &mut Function, graph: &mut Graph, uses: &[u32]) {
        graph.update(func);
        if graph.loops.loops.is_empty() {
            return;
        }
        add_preheaders(func, graph);
        self.notes.clear();
        self.notes.resize(func.values.len(), Note::default());
        let before = |header| (graph.dominators.parent(header).unwrap_or(Function::ENTRY), 0);
        self.loops.clear();
        self.loops.extend(graph.loops.loops.values().map(|data| before(data.header)));
        self.moving.clear();
        for &block in graph.cfg.order() {
            let data = &func.blocks[block];
            data.params.iter().chain(&data.insts).for_each(|value| self.notes[value.index()].block = block);
            if graph.loops.innermost(block).is_some() {
                let mut is_sure = true;
                for &value in &data.insts {
                    self.consider(func, graph, uses, value, is_sure);
                    is_sure &= !may_not_return(func.op(value));
                }
            }
        }
        for index in (0..self.moving.len()).rev() {
            let value = self.moving[index];
            if self.notes[value.index()].is_moving {
                func.args(value).iter().for_each(|arg| self.notes[arg.index()].is_moving = true);
            }
        }
        self.apply(func, graph);
    }

    /// `is_sure` says that `value` runs whenever its block is entered.
    fn consider(&mut self, func: &Function, graph: &Graph, uses: &[u32], value: Value, is_sure: bool) {
        let (inst, args, loops) = (&func.values[value], func.args(value), &graph.loops);
        let home = self.notes[value.index()].block;
        let is_load = is_sure && is_invariant_load(inst.op);
        if !is_pure(inst) && !is_load {
            return;
        }
        // A load may only leave a loop that is sure to run it.
        let can_leave = |&id: &Loop| {
            args.iter().all(|arg| !loops.contains(id, self.notes[arg.index()].block))
                && (!is_load || loops.loops[id].header == home && graph.cfg.preds(home).len() == 2)
        };
        let around = std::iter::successors(loops.innermost(home), |&id| loops.loops[id].parent);
        let Some(outermost) = around.take(MAX_LEVELS).take_while(can_leave).last() else { return };
        let is_free = cost(func, value) == 0;
        // An argument that is used only here gives its register back.
        let is_freed = |arg: &&Value| uses[arg.index()] == 1 && !func.op(**arg).is_constant();
        let freed: u32 = args.iter().filter(is_freed).map(|&arg| registers(func.ty(arg))).sum();
        let (before, spent) = &mut self.loops[outermost.index()];
        let needed = (*spent + registers(inst.ty)).saturating_sub(freed);
        if needed > REGISTER_BUDGET && needed > *spent {
            return;
        }
        *spent = needed;
        self.notes[value.index()] = Note { block: *before, could_leave: true, is_moving: !is_free };
        self.moving.push(value);
    }

    fn apply(&mut self, func: &mut Function, graph: &Graph) {
        self.moving.retain(|value| self.notes[value.index()].is_moving);
        if self.moving.is_empty() {
            return;
        }
        let has_left = |value: &Value| self.notes[value.index()].is_moving && self.notes[value.index()].could_leave;
        for &block in graph.cfg.order().iter().filter(|&&block| graph.loops.innermost(block).is_some()) {
            func.blocks[block].insts.retain(|value| !has_left(value));
        }
        for &value in &self.moving {
            func.blocks[self.notes[value.index()].block].insts.push(value);
        }
    }
}

fn may_not_return(op: Op) -> bool {
    matches!(op, Op::Call(_) | Op::CallIndirect | Op::InlineAsm(_) | Op::Intrinsic(Intrinsic::Trap | Intrinsic::Endpgm))
}

/// Gives each loop with one way in a block that leads nowhere else.
fn add_preheaders(func: &mut Function, graph: &mut Graph) {
    let block_count = func.blocks.len();
    for (id, data) in graph.loops.loops.iter() {
        if let [entry, latch, ..] = graph.cfg.preds(data.header)
            && graph.loops.contains(id, latch.block)
            && func.blocks[entry.block].terminator.exit != Exit::Jump
        {
            func.split_edge(entry.block, entry.edge);
        }
    }
    if func.blocks.len() != block_count {
        graph.invalidate();
        graph.update(func);
    }
}

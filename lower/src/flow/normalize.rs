//! Gives a function one exit, and each loop one way in and one way back.

use smallvec::SmallVec;
use wavelift_ir::analysis::Pred;
use wavelift_ir::{Block, Builder, Edge, Exit, Function, Terminator, Value};

use super::Graph;

/// Leaves one block that returns and none that is `unreachable`, and no branch with both edges to one block.
pub(super) fn single_exit(func: &mut Function) {
    let mut exits: SmallVec<[Block; 4]> = SmallVec::new();
    for block in func.blocks.keys() {
        match &func.blocks[block].terminator.edges[..] {
            [] => exits.push(block),
            [first, second] if first.to == second.to => _ = func.split_edge(block, 0),
            _ => {}
        }
    }
    if matches!(exits[..], [only] if matches!(func.blocks[only].terminator.exit, Exit::Return(_))) {
        return;
    }
    let exit = func.add_block();
    let types = func.results.clone();
    let results: Vec<Value> = types.iter().map(|&ty| func.add_param(exit, ty)).collect();
    let undefined: Vec<Value> = types.iter().map(|&ty| func.undef(ty)).collect();
    Builder::new(func, exit).ret(&results);
    for block in exits {
        let terminator = &mut func.blocks[block].terminator;
        let values = if terminator.exit == Exit::Unreachable { &undefined } else { terminator.operands() };
        *terminator = Terminator::jump(Edge::new(exit, values), terminator.loc);
    }
}

/// Gives each loop a preheader that leads nowhere else, and a single latch that is in no inner loop.
/// Tells whether the graph changed.
pub(super) fn loop_shapes(func: &mut Function, graph: &Graph) -> bool {
    let blocks = func.blocks.len();
    for (id, data) in &graph.loops.loops {
        let (back, entries): (SmallVec<[Pred; 4]>, SmallVec<[Pred; 4]>) =
            graph.cfg.preds(data.header).iter().copied().partition(|pred| graph.loops.contains(id, pred.block));
        if !matches!(entries[..], [only] if func.blocks[only.block].terminator.exit == Exit::Jump) {
            funnel(func, &entries, data.header);
        }
        if !matches!(back[..], [only] if graph.loops.innermost(only.block) == Some(id)) {
            funnel(func, &back, data.header);
        }
    }
    func.blocks.len() != blocks
}

/// Leads `edges` to `target` through one new block.
fn funnel(func: &mut Function, edges: &[Pred], target: Block) {
    if let [only] = edges {
        func.split_edge(only.block, only.edge);
        return;
    }
    let block = func.add_block();
    let params = func.blocks[target].params.clone();
    let args: Vec<Value> = params.iter().map(|&param| func.add_param(block, func.ty(param))).collect();
    Builder::new(func, block).jump(target, &args);
    for pred in edges {
        func.blocks[pred.block].terminator.edges[pred.edge].to = block;
    }
}

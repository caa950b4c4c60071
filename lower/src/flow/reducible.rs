//! Turns each cycle with several entries into a loop.
//!
//! An edge to one of the entries goes to a new header instead, with a number that tells the header where to go on.
//! Those stay that lead forward within the cycle, or close a loop of their own, since they need no further trip.
//! No code is copied, and every definition still dominates its uses.

use cranelift_entity::EntityRef;
use wavelift_ir::{Block, Edge, Exit, Function, Terminator, Type, Value};

use super::{Graph, switches};

/// Mends the outermost such cycles, and tells whether there were any.
pub(super) fn merge_entries(func: &mut Function, graph: &Graph) -> bool {
    let Graph { cfg, dominators, .. } = graph;
    let is_side_entry = |block: Block| {
        let mut preds = cfg.preds(block).iter().map(|pred| pred.block);
        preds.any(|pred| cfg.position(pred) >= cfg.position(block) && !dominators.dominates(block, pred))
    };
    if !cfg.order().iter().copied().any(is_side_entry) {
        return false;
    }
    // Kosaraju's algorithm, applied again to each loop without its header.
    let mut region_of = vec![0; func.blocks.len()];
    let mut regions = vec![(0, cfg.order().to_vec())];
    let mut last_region = 0;
    while let Some((region, blocks)) = regions.pop() {
        for &first in &blocks {
            if region_of[first.index()] != region {
                continue;
            }
            last_region += 1;
            region_of[first.index()] = last_region;
            let (mut cycle, mut visited) = (vec![first], 0);
            while let Some(&block) = cycle.get(visited) {
                visited += 1;
                for pred in cfg.preds(block) {
                    if region_of[pred.block.index()] == region {
                        region_of[pred.block.index()] = last_region;
                        cycle.push(pred.block);
                    }
                }
            }
            cycle.sort_by_key(|&block| cfg.position(block));
            let is_entry =
                |block: &Block| cfg.preds(*block).iter().any(|pred| region_of[pred.block.index()] != last_region);
            let entries: Vec<Block> = cycle.iter().copied().filter(is_entry).collect();
            if entries.len() > 1 {
                add_header(func, graph, &entries, |block| region_of[block.index()] == last_region);
            } else if cycle.len() > 1 {
                region_of[first.index()] = usize::MAX;
                regions.push((last_region, cycle.split_off(1)));
            }
        }
    }
    switches::lower(func);
    true
}

fn add_header(func: &mut Function, graph: &Graph, entries: &[Block], is_in_cycle: impl Fn(Block) -> bool) {
    let Graph { cfg, dominators, .. } = graph;
    let header = func.add_block();
    let selector = func.add_param(header, Type::I32);
    let mut undefined = vec![selector];
    let mut edges = Vec::new();
    for &entry in entries {
        let types: Vec<Type> = func.blocks[entry].params.iter().map(|&param| func.ty(param)).collect();
        let args: Vec<Value> = types.iter().map(|&ty| func.add_param(header, ty)).collect();
        undefined.extend(types.iter().map(|&ty| func.undef(ty)));
        edges.push(Edge::new(entry, &args));
    }
    let mut first_arg = 1;
    for (number, &entry) in entries.iter().enumerate() {
        let count = func.blocks[entry].params.len();
        let stays = |from: Block| {
            is_in_cycle(from) && (cfg.position(from) < cfg.position(entry) || dominators.dominates(entry, from))
        };
        for pred in cfg.preds(entry).iter().filter(|pred| !stays(pred.block)) {
            let middle = func.split_edge(pred.block, pred.edge);
            let mut args = undefined.clone();
            args[0] = func.constant(Type::I32, number as u128);
            let edge = &mut func.blocks[middle].terminator.edges[0];
            args[first_arg..first_arg + count].copy_from_slice(&edge.args);
            *edge = Edge::new(header, &args);
        }
        first_arg += count;
    }
    let exit = Exit::Switch(selector, (0..entries.len() as u128 - 1).collect());
    func.blocks[header].terminator = Terminator { exit, edges: edges.into(), loc: func.loc };
}

//! Turns each switch into a search tree of branches.

use wavelift_ir::{BinaryOp, Block, Builder, Edge, Exit, Function, IntCond, Type, Value};

/// Up to this many runs are tested one after another.
const LINEAR_RUNS: usize = 3;

/// Consecutive case values that take the same edge.
struct Run {
    first: u128,
    last: u128,
    edge: Edge,
}

pub(super) fn lower(func: &mut Function) {
    for block in func.blocks.keys() {
        if !matches!(func.blocks[block].terminator.exit, Exit::Switch(..)) {
            continue;
        }
        let mut terminator = std::mem::take(&mut func.blocks[block].terminator);
        let (Exit::Switch(value, cases), Some(default)) = (terminator.exit, terminator.edges.pop()) else { continue };
        let mut b = Builder::new(func, block);
        b.loc = terminator.loc;
        let value = if b.func.ty(value).bits() < 32 { b.resize(Type::I32, value, false) } else { value };
        search(&mut b, value, &runs(cases, terminator.edges), &default);
    }
}

fn runs(cases: Vec<u128>, edges: impl IntoIterator<Item = Edge>) -> Vec<Run> {
    let mut runs: Vec<Run> =
        cases.into_iter().zip(edges).map(|(case, edge)| Run { first: case, last: case, edge }).collect();
    runs.sort_by_key(|run| run.first);
    runs.dedup_by(|next, run| {
        let joins = run.last + 1 == next.first && run.edge.to == next.edge.to && run.edge.args == next.edge.args;
        if joins {
            run.last = next.last;
        }
        joins
    });
    runs
}

fn search(b: &mut Builder, value: Value, runs: &[Run], default: &Edge) {
    let mut work: Vec<(Block, &[Run])> = vec![(b.block, runs)];
    while let Some((block, runs)) = work.pop() {
        b.block = block;
        let mut edge_to = |b: &mut Builder, range: std::ops::Range<usize>| {
            if range.is_empty() {
                return default.clone();
            }
            let block = b.func.add_block();
            work.push((block, &runs[range]));
            Edge::new(block, &[])
        };
        match runs {
            [] => b.jump(default.to, &default.args),
            [run, ..] if runs.len() <= LINEAR_RUNS => {
                let hit = if run.first == run.last {
                    b.icmp_imm(IntCond::Eq, value, run.first as i128)
                } else {
                    let distance = b.binary_imm(BinaryOp::Sub, value, run.first as i128);
                    b.icmp_imm(IntCond::Ule, distance, (run.last - run.first) as i128)
                };
                let miss = edge_to(b, 1..runs.len());
                b.branch(hit, run.edge.clone(), miss);
            }
            _ => {
                let middle = runs.len() / 2;
                let below = b.icmp_imm(IntCond::Ult, value, runs[middle].first as i128);
                let (low, high) = (edge_to(b, 0..middle), edge_to(b, middle..runs.len()));
                b.branch(below, low, high);
            }
        }
    }
}

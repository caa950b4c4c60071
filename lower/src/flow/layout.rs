//! The order of blocks, and what follows from it alone.
//!
//! Only back edges lead backwards; a loop's blocks are adjacent, from its header to its latch; and a block is followed
//! at once by the blocks of its loop that it dominates.

use cranelift_entity::EntityRef;
use smallvec::SmallVec;
use wavelift_ir::{Block, Function};

use super::Graph;

/// A block's place in the order.
pub(crate) type Position = usize;

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub block: Block,
    /// In the order of the terminator's edges.
    pub succs: SmallVec<[Position; 2]>,
    /// The header of the innermost loop that it is in.
    pub header: Option<Position>,
    pub loop_depth: u32,
    /// An earlier block whose lanes, all of them and no others, arrive here.
    pub same_lanes_as: Option<Position>,
    /// For a header: its loop.
    pub heads: Option<LoopShape>,
}

#[derive(Clone, Debug)]
pub(crate) struct LoopShape {
    pub latch: Position,
    /// The header of the loop around it.
    pub parent: Option<Position>,
    /// The blocks that it leads to, ascending.
    pub exits: SmallVec<[Position; 2]>,
}

#[derive(Default)]
pub(crate) struct Layout {
    pub nodes: Vec<Node>,
    position: Vec<Position>,
    /// The dominator tree, in which a block after a loop hangs from the loop's header.
    parent: Vec<Block>,
    subtree: Vec<usize>,
    next_child: Vec<Position>,
}

impl Layout {
    pub(super) fn compute(&mut self, func: &Function, graph: &Graph) {
        self.assign_positions(func, graph);
        let Graph { cfg, loops, .. } = graph;
        let position = |block: Block| self.position[block.index()];
        let header_of = |id| position(loops.loops[id].header);
        self.nodes.clear();
        self.nodes.extend(cfg.order().iter().map(|&block| Node {
            block,
            succs: func.blocks[block].terminator.edges.iter().map(|edge| position(edge.to)).collect(),
            header: loops.innermost(block).map(header_of),
            loop_depth: loops.depth(block),
            same_lanes_as: None,
            heads: loops.headed_by(block).map(|id| LoopShape {
                latch: cfg.preds(block).iter().map(|pred| position(pred.block)).max().unwrap_or_default(),
                parent: loops.loops[id].parent.map(header_of),
                exits: SmallVec::new(),
            }),
        }));
        self.nodes.sort_unstable_by_key(|node| position(node.block));
        self.find_exits();
        self.find_full_joins();
    }

    fn assign_positions(&mut self, func: &Function, Graph { cfg, dominators, loops }: &Graph) {
        for list in [&mut self.position, &mut self.subtree, &mut self.next_child] {
            list.clear();
            list.resize(func.blocks.len(), 0);
        }
        self.parent.clear();
        self.parent.resize(func.blocks.len(), Function::ENTRY);
        for &block in cfg.order()[1..].iter().rev() {
            let mut parent = dominators.parent(block).unwrap_or(Function::ENTRY);
            let mut around = loops.innermost(parent);
            while let Some(left) = around.filter(|&id| !loops.contains(id, block)) {
                (parent, around) = (loops.loops[left].header, loops.loops[left].parent);
            }
            self.parent[block.index()] = parent;
            self.subtree[block.index()] += 1;
            self.subtree[parent.index()] += self.subtree[block.index()];
        }
        // Offsets from the parent: first for the children within its loop, then for those after it.
        for after_loop in [false, true] {
            for &block in &cfg.order()[1..] {
                let parent = self.parent[block.index()];
                if loops.headed_by(parent).is_some_and(|id| !loops.contains(id, block)) == after_loop {
                    self.position[block.index()] = 1 + self.next_child[parent.index()];
                    self.next_child[parent.index()] += self.subtree[block.index()];
                }
            }
        }
        for &block in &cfg.order()[1..] {
            self.position[block.index()] += self.position[self.parent[block.index()].index()];
        }
    }

    fn find_exits(&mut self) {
        for at in 0..self.nodes.len() {
            for to in self.nodes[at].succs.clone() {
                let mut around = self.nodes[at].header;
                while let Some(shape) = around.and_then(|header| self.nodes[header].heads.as_mut()) {
                    if to <= shape.latch {
                        break;
                    }
                    shape.exits.push(to);
                    around = shape.parent;
                }
            }
        }
        for shape in self.nodes.iter_mut().filter_map(|node| node.heads.as_mut()) {
            shape.exits.sort_unstable();
            shape.exits.dedup();
        }
    }

    /// A block gets all the lanes of its dominator if no edge between the two leads past it.
    fn find_full_joins(&mut self) {
        let mut open_edges: Vec<(Position, Position)> = Vec::new();
        for at in 1..self.nodes.len() {
            open_edges.extend(self.nodes[at - 1].succs.iter().max().map(|&furthest| (at - 1, furthest)));
            while open_edges.pop_if(|(_, to)| *to <= at).is_some() {}
            let mut dominator = self.position[self.parent[self.nodes[at].block.index()].index()];
            if self.nodes[dominator].heads.as_ref().is_some_and(|shape| shape.latch < at) {
                dominator = Layout::preheader(dominator);
            }
            if self.nodes[at].heads.is_none() && open_edges.last().is_none_or(|&(from, _)| from < dominator) {
                self.nodes[at].same_lanes_as = Some(dominator);
            }
        }
    }

    /// A header is the only block that its preheader dominates directly, so it comes next.
    pub fn preheader(header: Position) -> Position {
        header - 1
    }

    /// The loop that `header` heads.
    pub fn shape(&self, header: Position) -> &LoopShape {
        self.nodes[header].heads.as_ref().expect("only headers are named as such")
    }
}

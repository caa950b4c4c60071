//! SSA construction, after Cytron et al.: parameters at the iterated dominance frontier of each variable's writes, then
//! one walk of the dominator tree. A variable that is always written before it is read in a block needs none.

use cranelift_entity::EntityRef;
use wavelift_ir::{Block, Function, Type, Value};

use crate::graph::Graph;

#[derive(Clone, Copy)]
struct Variable {
    ty: Type,
    /// At the point that the walk has reached.
    value: Option<Value>,
    last_written: Option<Block>,
    crosses_blocks: bool,
}

#[derive(Clone, Default)]
struct Node {
    frontier: Vec<Block>,
    /// The variable of each new parameter.
    parameters: Vec<u32>,
    /// The last variable for which it was queued, plus one.
    queued: u32,
}

#[derive(Default)]
pub(super) struct Variables {
    variables: Vec<Variable>,
    writes: Vec<(u32, Block)>,
    nodes: Vec<Node>,
    work: Vec<Block>,
    /// What each write replaced, and how long that list was on entering each block from the root down.
    undo: Vec<(u32, Option<Value>)>,
    path: Vec<(Block, usize)>,
}

impl Variables {
    pub fn reset(&mut self, types: impl Iterator<Item = Type>) {
        self.variables.clear();
        self.variables.extend(types.map(|ty| Variable { ty, value: None, last_written: None, crosses_blocks: false }));
        self.writes.clear();
        self.undo.clear();
        self.path.clear();
    }

    /// A block's reads and writes must be noted together and in order.
    pub fn note_read(&mut self, variable: usize, block: Block) {
        let variable = &mut self.variables[variable];
        variable.crosses_blocks |= variable.last_written != Some(block);
    }

    pub fn note_write(&mut self, variable: usize, block: Block) {
        if self.variables[variable].last_written.replace(block) != Some(block) {
            self.writes.push((variable as u32, block));
        }
    }

    pub fn place_parameters(&mut self, func: &mut Function, graph: &Graph) {
        self.find_frontiers(func, graph);
        self.writes.retain(|&(variable, _)| self.variables[variable as usize].crosses_blocks);
        self.writes.sort_unstable();
        for writes in self.writes.chunk_by(|a, b| a.0 == b.0) {
            let variable = writes[0].0;
            for &(_, block) in writes {
                self.nodes[block.index()].queued = variable + 1;
                self.work.push(block);
            }
            while let Some(block) = self.work.pop() {
                for index in 0..self.nodes[block.index()].frontier.len() {
                    let join = self.nodes[block.index()].frontier[index];
                    let node = &mut self.nodes[join.index()];
                    if node.parameters.last() != Some(&variable) {
                        node.parameters.push(variable);
                        func.add_param(join, self.variables[variable as usize].ty);
                    }
                    if std::mem::replace(&mut node.queued, variable + 1) != variable + 1 {
                        self.work.push(join);
                    }
                }
            }
        }
    }

    fn find_frontiers(&mut self, func: &Function, graph: &Graph) {
        self.nodes.resize_with(func.blocks.len(), Node::default);
        for node in &mut self.nodes {
            node.frontier.clear();
            node.parameters.clear();
            node.queued = 0;
        }
        for &join in graph.cfg.order() {
            let top = graph.dominators.parent(join);
            for pred in graph.cfg.preds(join) {
                let mut next = Some(pred.block);
                while let Some(block) = next.filter(|_| next != top)
                    && self.nodes[block.index()].frontier.last() != Some(&join)
                {
                    self.nodes[block.index()].frontier.push(join);
                    next = graph.dominators.parent(block);
                }
            }
        }
    }

    /// Blocks must be entered in the dominator tree's preorder.
    pub fn enter(&mut self, func: &Function, graph: &Graph, block: Block) {
        while let Some((_, length)) = self.path.pop_if(|(above, _)| Some(*above) != graph.dominators.parent(block)) {
            for (variable, value) in self.undo.drain(length..).rev() {
                self.variables[variable as usize].value = value;
            }
        }
        self.path.push((block, self.undo.len()));
        let (params, added) = (&func.blocks[block].params, self.nodes[block.index()].parameters.len());
        for (index, &param) in params[params.len() - added..].iter().enumerate() {
            self.write(self.nodes[block.index()].parameters[index] as usize, param);
        }
    }

    /// Passes the variables to the successors that take them.
    pub fn leave(&mut self, func: &mut Function, block: Block) {
        for edge in 0..func.blocks[block].terminator.edges.len() {
            let to = func.blocks[block].terminator.edges[edge].to;
            for index in 0..self.nodes[to.index()].parameters.len() {
                let value = self.read(func, self.nodes[to.index()].parameters[index] as usize);
                func.blocks[block].terminator.edges[edge].args.push(value);
            }
        }
    }

    pub fn read(&mut self, func: &mut Function, variable: usize) -> Value {
        let Variable { ty, value, .. } = &mut self.variables[variable];
        *value.get_or_insert_with(|| func.undef(*ty))
    }

    pub fn write(&mut self, variable: usize, value: Value) {
        self.undo.push((variable as u32, self.variables[variable].value.replace(value)));
    }
}

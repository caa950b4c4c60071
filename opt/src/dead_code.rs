//! Removes the instructions, parameters and blocks that nothing needs, and every alias.

use cranelift_entity::EntityRef;
use wavelift_ir::{Block, BlockData, Function, Op, Value};

use crate::graph::Graph;
use crate::objects::must_run;

#[derive(Default)]
pub(crate) struct DeadCode {
    /// How often each value is used, counting an effect as a use.
    pub uses: Vec<u32>,
    /// The block and position of each parameter.
    homes: Vec<(Block, u32)>,
    work: Vec<Value>,
}

impl DeadCode {
    pub fn run(&mut self, func: &mut Function, graph: &mut Graph) {
        graph.update_cfg(func);
        self.uses.clear();
        self.uses.resize(func.values.len(), 0);
        self.homes.resize(func.values.len(), Default::default());
        for &block in graph.cfg.order() {
            let data = &func.blocks[block];
            for (index, param) in data.params.iter().enumerate() {
                self.homes[param.index()] = (block, index as u32);
            }
            for &value in &data.insts {
                if must_run(func, value) {
                    self.mark(value);
                }
            }
            for &value in data.terminator.operands() {
                self.mark(func.resolve(value));
            }
        }
        while let Some(value) = self.work.pop() {
            if matches!(func.op(value), Op::Param) {
                let (block, index) = self.homes[value.index()];
                for pred in graph.cfg.preds(block) {
                    self.mark(
                        func.resolve_mut(func.blocks[pred.block].terminator.edges[pred.edge].args[index as usize]),
                    );
                }
            } else {
                func.resolve_args(value);
                func.args(value).iter().for_each(|&arg| self.mark(arg));
            }
        }
        self.sweep(func, graph);
    }

    #[inline]
    fn mark(&mut self, value: Value) {
        self.uses[value.index()] += 1;
        if self.uses[value.index()] == 1 {
            self.work.push(value);
        }
    }

    fn sweep(&self, func: &mut Function, graph: &Graph) {
        let is_live = |value: &Value| self.uses[value.index()] > 0;
        for block in func.blocks.keys() {
            if !graph.cfg.is_reachable(block) {
                func.blocks[block] = BlockData::default();
                continue;
            }
            func.blocks[block].insts.retain(is_live);
            let mut terminator = std::mem::take(&mut func.blocks[block].terminator);
            for edge in &mut terminator.edges {
                let mut params = func.blocks[edge.to].params.iter();
                edge.args.retain(|_| params.next().is_some_and(is_live));
            }
            terminator.uses_mut().for_each(|value| *value = func.resolve_mut(*value));
            func.blocks[block].terminator = terminator;
        }
        for &block in &graph.cfg.order()[1..] {
            func.blocks[block].params.retain(is_live);
        }
    }
}

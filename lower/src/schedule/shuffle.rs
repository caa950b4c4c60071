//! A random order, for stress testing. A dependence that the graph lacks shows far sooner than under the scheduler.

use wavelift_isa::Target;
use wavelift_isa::machine::Function;

use super::Scheduler;

impl Scheduler {
    pub(crate) fn shuffle(&mut self, func: &mut Function, target: &Target, seed: u32) {
        self.lifetimes.compute(func);
        self.graph.build(func, target, &self.lifetimes);
        let (graph, order, mut state) = (&self.graph, &mut self.best.order, u64::from(seed));
        let mut waiting: Vec<usize> = (0..graph.nodes.len() as u32 - 1).map(|node| graph.preds(node).len()).collect();
        order.clear();
        for region in &graph.regions {
            let mut ready: Vec<u32> = region.nodes.clone().filter(|&node| waiting[node as usize] == 0).collect();
            while !ready.is_empty() {
                state = state.wrapping_mul(0x5851_f42d_4c95_7f2d).wrapping_add(1);
                let node = ready.swap_remove((state >> 33) as usize % ready.len());
                order.push(node);
                for edge in graph.succs(node) {
                    waiting[edge.node as usize] -= 1;
                    ready.extend((waiting[edge.node as usize] == 0).then_some(edge.node));
                }
            }
        }
        self.leave_source_order(func);
        self.forget();
    }
}

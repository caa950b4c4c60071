//! Statements and control flow.

use wavelift_ir::{AddrSpace, BinaryOp, Block, Edge, Exit, IntCond, Memory, Terminator, Type, Value};

use super::recipe::Dialect;
use super::{ROW_DATA, Writer, pick};

const MAX_FLOW_DEPTH: u32 = 3;

/// A block whose parameters are the hash, perhaps a counter, `carried`, and perhaps `optional`.
struct Join {
    block: Block,
    hash: Value,
    counter: Option<Value>,
    carried: Vec<Value>,
    /// A flag, and a value that is `undef` unless the flag is set.
    optional: Option<[Value; 2]>,
}

/// For a graph in which each node has an edge from an earlier one: each node's immediate dominator.
fn immediate_dominators(successors: &[Vec<usize>]) -> Vec<usize> {
    let mut dominators = vec![u32::MAX; successors.len()];
    dominators[0] = 1;
    for _ in successors {
        for (from, targets) in successors.iter().enumerate() {
            targets.iter().for_each(|&to| dominators[to] &= dominators[from] | 1 << to);
        }
    }
    dominators.iter().enumerate().map(|(node, set)| (set & !(1 << node) | 1).ilog2() as usize).collect()
}

impl Writer<'_> {
    pub fn statement(&mut self) {
        let first = self.b.func.values.len();
        self.bare_statement();
        self.asides(first);
    }

    fn bare_statement(&mut self) {
        let recipe = self.recipe;
        self.statements_left = self.statements_left.saturating_sub(1);
        self.choose_uniformity();
        if self.flow_depth < MAX_FLOW_DEPTH && self.chance(recipe.flow) {
            self.flow_depth += 1;
            let [choice, counted, graph] = [Self::choice, Self::counted_loop, Self::graph];
            pick(self.rng, &[choice, choice, choice, counted, counted, graph, graph, Self::array_loop])(self);
            self.flow_depth -= 1;
            return;
        }
        if self.chance(recipe.results) {
            return self.float_result();
        }
        let everyone = self.kernel.filter(|_| self.is_everyone_here());
        match (self.rng.u8(..100), everyone) {
            (0..40, Some(_)) if recipe.matrices => self.matrix_product(),
            (0..4, _) => self.neighbours(),
            (4..6, _) if !recipe.plain_places => self.pointer_value(),
            (0..18, _) => (0..pick(self.rng, &[1, 1, 2, 4])).for_each(|_| self.access()),
            (18..26, _) if recipe.atomics => self.atomic(),
            (26..42, _) if !recipe.callees.is_empty() => self.call(),
            (42..52, _) if recipe.lanes => self.across_lanes(),
            (52..55, _) if recipe.vectors => self.long_vector(),
            (55..57, Some(kernel)) if recipe.atomics => self.contend(kernel),
            (52..62, Some(_)) if recipe.transposes() => self.read_transposed(),
            (55..58, Some(kernel)) => self.exchange(kernel),
            (58..66, _) if recipe.modes && recipe.dialect != Dialect::Plain && self.is_everyone_here() => {
                self.set_rounding()
            }
            (66, _) if recipe.spaces.contains(&AddrSpace::Private) && self.flow_depth < 2 => self.variable_stack_row(),
            (67..70, _) => self.promised_result(),
            (70..73, Some(kernel)) if recipe.staging.is_some() => self.load_through_lds(kernel),
            (70..85, _) if recipe.buffers => self.buffer_access(),
            (80..100, _) if recipe.extras => self.extra(),
            _ => {
                let ty = recipe.data_type(self.rng);
                let value = self.expression(ty);
                self.pool.push(value);
            }
        }
    }

    pub fn is_everyone_here(&self) -> bool {
        self.has_everyone && self.flow_depth == 0 && !self.has_returned
    }

    /// A few statements, or none.
    pub fn region(&mut self) {
        let first = self.pool.len();
        for _ in 0..self.rng.u32(..4) {
            if self.statements_left > 0 {
                self.statement();
            }
        }
        if self.chance(75) {
            self.observe_unused(first);
        }
    }

    /// Returns from the function.
    pub fn leave(&mut self) {
        let mut results = Vec::new();
        if let Some(kernel) = self.kernel {
            let place = self.b.ptr_add_imm(kernel.row, ROW_DATA.into());
            self.b.store(place, self.hash, Memory::aligned(4));
        } else {
            let types = self.b.func.results[1..].to_vec();
            results.push(self.hash);
            results.extend(types.into_iter().map(|ty| self.operand(ty)));
        }
        self.b.ret(&results);
    }

    fn new_join(&mut self, has_counter: bool) -> Join {
        let block = self.b.func.add_block();
        let hash = self.b.func.add_param(block, Type::I32);
        let counter = has_counter.then(|| self.b.func.add_param(block, Type::I32));
        let mut carried = Vec::new();
        for _ in 0..pick(self.rng, &[0, 1, 1, 2, 3]) {
            let ty = match self.rng.u8(..10) {
                0 => self.row_type(),
                1 | 2 => Type::I1,
                3 => self.find(|ty| ty.is_vector()).map_or(Type::I32, |vector| self.ty(vector)),
                _ => self.recipe.data_type(self.rng),
            };
            let param = self.b.func.add_param(block, ty);
            if !self.chance(self.recipe.uniform) {
                self.mark_divergent(param);
            }
            carried.push(param);
        }
        let types = [Type::I1, self.recipe.data_type(self.rng)];
        let optional = self.chance(12).then(|| types.map(|ty| self.b.func.add_param(block, ty)));
        Join { block, hash, counter, carried, optional }
    }

    fn edge_to(&mut self, join: &Join, counter: Option<Value>) -> Edge {
        let mut args = vec![self.hash];
        args.extend(join.counter.and(counter));
        for &param in &join.carried {
            let ty = self.ty(param);
            self.only_uniform = !self.is_divergent(param);
            args.push(if ty.bits() > 256 { self.variable(ty) } else { self.operand(ty) });
        }
        if let Some([_, param]) = join.optional {
            let (ty, is_given) = (self.ty(param), self.rng.bool());
            args.push(self.b.int(Type::I1, is_given.into()));
            args.push(if is_given { self.operand(ty) } else { self.b.func.undef(ty) });
        }
        Edge::new(join.block, &args)
    }

    fn enter(&mut self, join: &Join) {
        (self.b.block, self.hash) = (join.block, join.hash);
        self.pool.extend(join.counter.iter().chain(&join.carried));
        if let Some([is_given, value]) = join.optional {
            self.guards.extend([is_given, value]);
            let otherwise = self.constant(self.ty(value));
            let chosen = self.b.select(is_given, value, otherwise);
            self.pool.push(chosen);
        }
    }

    pub fn condition(&mut self) -> Value {
        self.choose_uniformity();
        if self.chance(80) { self.expression(Type::I1) } else { self.variable(Type::I1) }
    }

    /// Ends the block with a jump, a branch or a switch. With `may_choose` false, the last edge is taken.
    fn fork(&mut self, edges: Vec<Edge>, may_choose: Option<Value>) {
        let exit = match edges.len() {
            1 => Exit::Jump,
            2 => {
                let condition = self.condition();
                Exit::Branch(may_choose.map_or(condition, |may| self.b.binary(BinaryOp::And, condition, may)))
            }
            count => {
                self.choose_uniformity();
                let ty =
                    Type::int(pick(self.rng, &[8, 32, 32, 32, 64, if self.recipe.odd_integers { 100 } else { 16 }]));
                let (value, unmatched) = (self.variable(ty), self.b.int(ty, 100));
                let value = self.b.binary_imm(BinaryOp::And, value, if count > 4 { 7 } else { 3 });
                let value = may_choose.map_or(value, |may| self.b.select(may, value, unmatched));
                let mut cases: Vec<u128> = (0..count as u128).collect();
                self.rng.shuffle(&mut cases);
                Exit::Switch(value, cases.split_off(1))
            }
        };
        self.b.func.blocks[self.b.block].terminator = Terminator { exit, edges: edges.into(), loc: self.b.loc };
    }

    /// An `if` or a `switch`. An arm may be empty, or return.
    fn choice(&mut self) {
        let (join, scope, hash) = (self.new_join(false), self.pool.len(), self.hash);
        let arms: Vec<Option<Block>> =
            (0..pick(self.rng, &[2, 2, 2, 3, 5])).map(|_| self.chance(75).then(|| self.b.func.add_block())).collect();
        let edges = arms.iter().map(|arm| arm.map_or_else(|| self.edge_to(&join, None), |arm| Edge::new(arm, &[])));
        let edges = edges.collect();
        self.fork(edges, None);
        for (index, arm) in arms.into_iter().flatten().enumerate() {
            (self.b.block, self.hash) = (arm, hash);
            self.region();
            if index > 0 && self.chance(10) {
                self.has_returned = true;
                self.leave();
            } else {
                let edge = self.edge_to(&join, None);
                self.fork(vec![edge], None);
            }
            self.pool.truncate(scope);
        }
        self.enter(&join);
    }

    /// A loop that tests its counter at the top or at the bottom. What it computes stays in the pool afterwards.
    fn counted_loop(&mut self) {
        let (start, step) = (self.rng.i32(-2..3), pick(self.rng, &[1, 1, 1, 2, -1]));
        let trips = self.below(Type::I32, 4);
        let distance = self.b.binary_imm(BinaryOp::Mul, trips, step.into());
        let (end, start) = (self.b.binary_imm(BinaryOp::Add, distance, start.into()), self.b.i32(start));
        let (header, after) = (self.new_join(true), self.new_join(false));
        let edge = self.edge_to(&header, Some(start));
        self.fork(vec![edge], None);
        self.enter(&header);
        let counter = header.counter.unwrap_or(start);
        let goes_on = pick(self.rng, &[IntCond::Ne, if step > 0 { IntCond::Slt } else { IntCond::Sgt }]);
        let mut scope = None;
        if self.rng.bool() {
            let (body, out) = (self.b.func.add_block(), self.edge_to(&after, None));
            let condition = self.b.icmp(goes_on, counter, end);
            self.b.branch(condition, Edge::new(body, &[]), out);
            (self.b.block, scope) = (body, Some(self.pool.len()));
        }
        (0..self.rng.u8(..3)).for_each(|_| self.strided_access(counter));
        self.region();
        let next = self.b.binary_imm(BinaryOp::Add, counter, step.into());
        let mut edges = vec![self.edge_to(&header, Some(next))];
        if let Some(scope) = scope {
            self.fork(edges, None);
            self.pool.truncate(scope);
        } else {
            let (condition, out) = (self.b.icmp(goes_on, counter, end), self.edge_to(&after, None));
            self.b.branch(condition, edges.remove(0), out);
        }
        self.enter(&after);
    }

    /// The last successor of each node comes later, and the last node has none.
    fn random_graph(&mut self) -> Vec<Vec<usize>> {
        let (count, backwards) = (self.rng.usize(3..9), pick(self.rng, &[0, 25, 50]));
        let mut successors = vec![Vec::new(); count];
        for node in 0..count - 1 {
            let is_reached = successors[..node].iter().any(|targets| targets.contains(&(node + 1)));
            let mut targets = vec![if is_reached { self.rng.usize(node + 1..count) } else { node + 1 }];
            for _ in 0..pick(self.rng, &[0, 1, 1, 1, 1, 2]) {
                let range = if self.chance(backwards) { 0..node + 1 } else { node + 1..count };
                targets.push(self.rng.usize(range));
            }
            self.rng.shuffle(&mut targets);
            if let Some(forward) = targets.iter().rposition(|&to| to > node) {
                targets[forward..].rotate_left(1);
            }
            successors[node] = targets;
        }
        successors
    }

    /// Any graph, reducible or not. A node with an edge backwards burns fuel, and without fuel goes forwards.
    fn graph(&mut self) {
        let successors = self.random_graph();
        let dominators = immediate_dominators(&successors);
        let goes_back = |node: usize| successors[node].iter().any(|&to| to <= node);
        let has_cycle = (0..successors.len()).any(goes_back);
        let joins: Vec<Join> = successors.iter().map(|_| self.new_join(has_cycle)).collect();
        let fuel = self.b.i32(self.rng.i32(2..7));
        let edge = self.edge_to(&joins[0], Some(fuel));
        self.fork(vec![edge], None);

        let converged = std::mem::replace(&mut self.converged, false);
        let mut pools: Vec<Vec<Value>> = Vec::new();
        for (node, join) in joins.iter().enumerate() {
            if node > 0 {
                self.pool = pools[dominators[node]].clone();
            }
            self.enter(join);
            if successors[node].is_empty() {
                break;
            }
            // The hash records the path.
            let scaled = self.b.binary_imm(BinaryOp::Mul, self.hash, 5);
            self.hash = self.b.binary_imm(BinaryOp::Add, scaled, node as i128 + 1);
            if self.rng.bool() {
                self.region();
            }
            let burnt = join.counter.filter(|_| goes_back(node)).map(|fuel| self.b.binary_imm(BinaryOp::Sub, fuel, 1));
            let has_fuel = burnt.map(|fuel| self.b.icmp_imm(IntCond::Sgt, fuel, 0));
            let edges = successors[node].iter().map(|&to| self.edge_to(&joins[to], burnt.or(join.counter))).collect();
            self.fork(edges, has_fuel);
            pools.push(self.pool.clone());
        }
        // Lanes that may return from inside need not meet again.
        self.converged = converged && !self.has_returned;
    }
}

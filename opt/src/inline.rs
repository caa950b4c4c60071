//! Inlines every call that it may, since a call is very dear on a GPU.
//!
//! Which functions are inlined is decided bottom-up, from the sizes that they will have. The copying is then done
//! top-down, and only into the functions that remain, so the time taken is in proportion to the result.
//!
//! A copied instruction keeps its own floating-point mode, and takes the call's for whatever is `dynamic`. That is
//! wrong for a callee that may set the rounding mode, unless the call is itself dynamic; such a call stays a call.

use cranelift_entity::EntityRef;
use hashbrown::HashMap;
use smallvec::SmallVec;
use wavelift_ir::analysis::Cfg;
use wavelift_ir::debug::DebugInfo;
use wavelift_ir::{
    Block, BlockData, Edge, Error, Exit, FpMode, FuncId, Function, Inlining, Intrinsic, Loc, Module, Op, Rounding,
    Symbol, Terminator, Value,
};

use crate::objects::is_fixed_alloca;
use crate::size;

/// The operations that copies may add to a module, besides as many again as it has.
const GROWTH_BUDGET: usize = 250_000;
/// What `alwaysinline` may add on top of that.
const FORCED_BUDGET: usize = 250_000;
/// A function of this size is no larger than the code to call it.
const TINY: usize = 24;

#[derive(Clone, Default)]
struct Node {
    /// One for each call.
    callees: Vec<FuncId>,
    callers: Vec<FuncId>,
    /// With its callees inlined.
    size: usize,
    /// It, or something that it calls, may set the rounding mode.
    sets_rounding: bool,
    calls_unknown: bool,
    /// Recursive, or with a stack that grows until it returns.
    needs_frame: bool,
    inlined: bool,
}

#[derive(Default)]
pub(crate) struct Inline {
    nodes: Vec<Node>,
    cfg: Cfg,
    /// The caller's value or block for each of the callee's.
    values: Vec<Option<Value>>,
    blocks: Vec<Block>,
    /// Blocks that may still have calls to inline.
    work: Vec<Block>,
    allocas: Vec<Value>,
    /// The results of the inlined calls that have several.
    results: HashMap<Value, SmallVec<[Value; 4]>>,
}

fn as_function(symbol: Symbol) -> Option<FuncId> {
    if let Symbol::Function(id) = symbol { Some(id) } else { None }
}

impl Inline {
    /// Refuses a module that would be too large to compile, before copying more than that.
    pub fn run(&mut self, module: &mut Module) -> Result<(), Error> {
        self.survey(module);
        self.decide(module);
        let mut remaining: Vec<FuncId> =
            module.functions.iter().filter(|(_, f)| f.is_root()).map(|(id, _)| id).collect();
        let pointers = module.globals.values().flat_map(|global| &global.pointers);
        remaining.extend(pointers.filter_map(|&(_, to, _)| as_function(to)));
        let (mut done, mut total) = (vec![false; module.functions.len()], 0);
        while let Some(id) = remaining.pop() {
            if std::mem::replace(&mut done[id.index()], true) {
                continue;
            }
            total += self.nodes[id.index()].size;
            size::check(&module.functions[id], self.nodes[id.index()].size, total)?;
            if self.nodes[id.index()].callees.iter().any(|callee| self.nodes[callee.index()].inlined) {
                let mut func = std::mem::take(&mut module.functions[id]);
                self.inline_into(&mut func, module);
                module.functions[id] = func;
            }
            let func = &mut module.functions[id];
            if done.len() > 1 {
                func.for_each_reference(|to| remaining.extend(as_function(to)));
            }
            if func.attributes.kernel {
                settle_modes(func, &self.nodes[id.index()]);
            }
        }
        Ok(())
    }

    fn survey(&mut self, module: &Module) {
        self.nodes.clear();
        self.nodes.resize(module.functions.len(), Node::default());
        for (id, func) in module.functions.iter() {
            let node = &mut self.nodes[id.index()];
            for (block, data) in func.blocks.iter() {
                node.size += size::of_edges(func, data);
                for &value in &data.insts {
                    node.size += size::of_instruction(func, value);
                    match func.op(value) {
                        Op::Call(callee) => node.callees.push(callee),
                        Op::CallIndirect => node.calls_unknown = true,
                        Op::Intrinsic(Intrinsic::SetRounding) => node.sets_rounding = true,
                        Op::Alloca { .. } => node.needs_frame |= !is_fixed_alloca(func, block, value),
                        _ => {}
                    }
                }
            }
            for index in 0..node.callees.len() {
                let callee = self.nodes[id.index()].callees[index];
                self.nodes[callee.index()].callers.push(id);
            }
        }
        if self.nodes.iter().any(|node| node.sets_rounding) {
            let suspect = |id: &FuncId| self.nodes[id.index()].sets_rounding || self.nodes[id.index()].calls_unknown;
            let mut work: Vec<FuncId> = module.functions.keys().filter(suspect).collect();
            work.iter().for_each(|id| self.nodes[id.index()].sets_rounding = true);
            while let Some(id) = work.pop() {
                for caller in self.nodes[id.index()].callers.clone() {
                    if !std::mem::replace(&mut self.nodes[caller.index()].sets_rounding, true) {
                        work.push(caller);
                    }
                }
            }
        }
    }

    /// Visits callees first. Every cycle has a call of a function that is still open, and that one is not inlined.
    fn decide(&mut self, module: &Module) {
        #[derive(Clone, Copy, PartialEq)]
        enum State {
            New,
            Open,
            Closed,
        }
        let budget = GROWTH_BUDGET + self.nodes.iter().map(|node| node.size).sum::<usize>();
        let (mut states, mut stack, mut spent) = (vec![State::New; self.nodes.len()], Vec::new(), 0);
        for first in module.functions.keys() {
            if states[first.index()] == State::New {
                states[first.index()] = State::Open;
                stack.push((first, 0));
            }
            while let Some((id, next)) = stack.last_mut() {
                if let Some(&callee) = self.nodes[id.index()].callees.get(*next) {
                    *next += 1;
                    match states[callee.index()] {
                        State::New => {
                            states[callee.index()] = State::Open;
                            stack.push((callee, 0));
                        }
                        State::Open => self.nodes[callee.index()].needs_frame = true,
                        State::Closed => {}
                    }
                    continue;
                }
                states[id.index()] = State::Closed;
                spent += self.decide_one(*id, &module.functions[*id], budget.saturating_sub(spent), spent);
                stack.pop();
            }
        }
    }

    /// Gives the growth that the decision causes.
    fn decide_one(&mut self, id: FuncId, func: &Function, left: usize, spent: usize) -> usize {
        let callees = self.nodes[id.index()].callees.iter().map(|callee| &self.nodes[callee.index()]);
        let added: usize = callees.filter(|callee| callee.inlined).map(|callee| callee.size).sum();
        let node = &mut self.nodes[id.index()];
        node.size += added;
        let copies = (node.callers.len() + usize::from(func.is_root())).saturating_sub(1);
        let growth = node.size.saturating_mul(copies);
        let affordable = match func.attributes.inlining {
            Inlining::Never => false,
            Inlining::Always => growth <= left + FORCED_BUDGET.saturating_sub(spent),
            Inlining::Auto => growth <= left || node.size <= TINY,
        };
        node.inlined = affordable && !node.needs_frame && !func.is_declaration();
        if node.inlined { growth } else { 0 }
    }

    fn callee_to_inline(&self, func: &Function, value: Value) -> Option<FuncId> {
        let (Op::Call(callee), mode) = (func.op(value), func.values[value].mode) else { return None };
        let node = &self.nodes[callee.index()];
        let dynamic = mode.f32.rounding == Rounding::Dynamic && mode.f16_f64.rounding == Rounding::Dynamic;
        (node.inlined && (dynamic || !node.sets_rounding)).then_some(callee)
    }

    fn inline_into(&mut self, func: &mut Function, module: &mut Module) {
        self.clear_unreachable(func);
        // A call may split the entry, which must keep the fixed stack objects.
        let mut entry = std::mem::take(&mut func.blocks[Function::ENTRY].insts);
        self.allocas.extend(entry.extract_if(.., |&mut value| is_fixed_alloca(func, Function::ENTRY, value)));
        func.blocks[Function::ENTRY].insts = entry;
        self.work.extend(func.blocks.keys().rev());
        while let Some(mut block) = self.work.pop() {
            if !func.blocks[block].insts.iter().any(|&value| self.callee_to_inline(func, value).is_some()) {
                continue;
            }
            let data = &mut func.blocks[block];
            let (insts, terminator) = (std::mem::take(&mut data.insts), std::mem::take(&mut data.terminator));
            for value in insts {
                match self.callee_to_inline(func, value) {
                    Some(callee) => {
                        let (first_new, call) = ((func.values.len(), func.blocks.len()), func.values[value].loc);
                        block = self.inline_call(func, block, value, &module.functions[callee]);
                        if call.is_origin() {
                            note_inlining(func, first_new, call, &mut module.places.debug);
                        }
                    }
                    None => func.blocks[block].insts.push(value),
                }
            }
            func.blocks[block].terminator = terminator;
        }
        func.blocks[Function::ENTRY].insts.splice(0..0, self.allocas.drain(..));
        if !self.results.is_empty() {
            for value in func.values.keys() {
                if let Op::Result(number) = func.op(value)
                    && let Some(results) = self.results.get(&func.args(value)[0])
                {
                    func.replace(value, results[usize::from(number)]);
                }
            }
            self.results.clear();
        }
        func.resolve_aliases();
        self.clear_unreachable(func);
    }

    fn clear_unreachable(&mut self, func: &mut Function) {
        self.cfg.compute(func);
        for (_, data) in func.blocks.iter_mut().filter(|&(block, _)| !self.cfg.is_reachable(block)) {
            *data = BlockData::default();
        }
    }

    /// Ends `block` with a jump to a copy of the callee, and gives the block in which the caller goes on.
    fn inline_call(&mut self, func: &mut Function, block: Block, call: Value, callee: &Function) -> Block {
        let mut cfg = std::mem::take(&mut self.cfg);
        cfg.compute(callee);
        self.values.clear();
        self.values.resize(callee.values.len(), None);
        self.blocks.resize(callee.blocks.len(), block);
        for (param, &arg) in callee.blocks[Function::ENTRY].params.iter().zip(func.args(call)) {
            self.values[param.index()] = Some(arg);
        }
        for &original in cfg.order() {
            self.blocks[original.index()] = func.add_block();
            self.work.push(self.blocks[original.index()]);
        }
        let (after, site) = (func.add_block(), func.values[call]);
        func.blocks[block].terminator = Terminator::jump(Edge::new(self.blocks[0], &[]), site.loc);
        let mut returns = SmallVec::<[Block; 4]>::new();
        for &original in cfg.order() {
            self.copy_block(func, callee, original, site.mode);
            let mut terminator = callee.blocks[original].terminator.clone();
            terminator.uses_mut().for_each(|value| *value = self.value(func, callee, *value));
            terminator.edges.iter_mut().for_each(|edge| edge.to = self.blocks[edge.to.index()]);
            if let Exit::Return(values) = &terminator.exit {
                terminator = Terminator::jump(Edge::new(after, values), terminator.loc);
                returns.push(self.blocks[original.index()]);
            }
            func.blocks[self.blocks[original.index()]].terminator = terminator;
        }
        self.cfg = cfg;
        let results = match returns[..] {
            [] => callee.results.iter().map(|&ty| func.undef(ty)).collect(),
            [only] => std::mem::take(&mut func.blocks[only].terminator.edges[0].args),
            _ => callee.results.iter().map(|&ty| func.add_param(after, ty)).collect(),
        };
        if let Some(&first) = results.first() {
            func.replace(call, first);
        }
        if results.len() > 1 {
            self.results.insert(call, results);
        }
        after
    }

    fn copy_block(&mut self, func: &mut Function, callee: &Function, original: Block, mode: FpMode) {
        let (data, copy) = (&callee.blocks[original], self.blocks[original.index()]);
        for &param in data.params.iter().filter(|_| original != Function::ENTRY) {
            let new = func.create_like(callee.values[param], &[]);
            func.blocks[copy].params.push(new);
            self.values[param.index()] = Some(new);
        }
        func.blocks[copy].insts.reserve(data.insts.len());
        for &value in &data.insts {
            let mut inst = callee.values[value];
            inst.mode = inst.mode.inherit(mode);
            if let Op::InlineAsm(index) = inst.op {
                inst.op = Op::InlineAsm(func.inline_asms.len() as u32);
                func.inline_asms.push(callee.inline_asms[index as usize].clone());
            }
            let args: SmallVec<[Value; 8]> =
                callee.args(value).iter().map(|&arg| self.value(func, callee, arg)).collect();
            let new = func.create_like(inst, &args);
            self.values[value.index()] = Some(new);
            if matches!(inst.op, Op::Alloca { .. }) { &mut self.allocas } else { &mut func.blocks[copy].insts }
                .push(new);
        }
    }

    /// Blocks are copied after their dominators, so only a constant can be missing.
    fn value(&mut self, func: &mut Function, callee: &Function, value: Value) -> Value {
        *self.values[value.index()].get_or_insert_with(|| match callee.as_constant(value) {
            Some(bits) => func.constant(callee.ty(value), bits),
            None => func.create_like(callee.values[value], &[]),
        })
    }
}

/// Tells the debug information that the values and blocks from these on have replaced a call.
fn note_inlining(func: &mut Function, (first_value, first_block): (usize, usize), call: Loc, debug: &mut DebugInfo) {
    let terminators = func.blocks.values_mut().skip(first_block).map(|block| &mut block.terminator.loc);
    let mut copies = HashMap::new();
    for loc in func.values.values_mut().skip(first_value).map(|inst| &mut inst.loc).chain(terminators) {
        *loc = debug.inline(*loc, call, &mut copies);
    }
}

/// In a kernel `dynamic` is the default mode, until something sets the rounding.
fn settle_modes(func: &mut Function, node: &Node) {
    let mut launch = FpMode::default();
    if node.sets_rounding {
        (launch.f32.rounding, launch.f16_f64.rounding) = (Rounding::Dynamic, Rounding::Dynamic);
    }
    func.mode = func.mode.inherit(launch);
    func.values.values_mut().for_each(|inst| inst.mode = inst.mode.inherit(launch));
}

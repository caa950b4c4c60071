//! Folding, algebra and value numbering, in one sweep down the dominator tree.
//!
//! Each instruction is looked at once, after its arguments. A rule answers with another value, and whatever it builds
//! goes through the same steps at once, so there is no work list. Rules leave dead instructions behind them.
//!
//! When two instructions merge, the survivor keeps only the promises that both made, and the bits that were known
//! of both. Use counts and uniformity are estimates: they steer rules, but no rule's truth depends on them.

mod address;
mod bitwise;
mod cast;
mod compare;
mod division;
mod float;
mod integer;
mod table;
mod terms;
mod vector;

use cranelift_entity::EntityRef;
use hashbrown::HashMap;
use smallvec::SmallVec;
use wavelift_ir::analysis::{Bits, KnownBits, Pred};
use wavelift_ir::{
    AddrSpace, Block, Effect, Exit, Function, GlobalId, Inst, Intrinsic, Loc, Op, Symbol, Type, Value, eval,
};

use self::table::{Table, commutes};
use crate::cost::{is_invariant_load, is_pure, rounds_dynamically};
use crate::graph::Graph;
use crate::{Globals, Limits, OptionalPasses, flow};

/// How many rules may be under way at once.
const MAX_DEPTH: u32 = 12;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Stage {
    Main,
    /// After the target's expansions, when only operations that the target has may be made.
    Late,
}

#[derive(Clone, Copy, Default)]
struct Note {
    block: Block,
    uses: u32,
    /// It probably differs between lanes.
    is_divergent: bool,
    /// For a condition: its value in this block, and in all that the block dominates.
    outcome: Option<(Block, bool)>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Visit {
    #[default]
    Pending,
    Live,
    Dead,
}

#[derive(Default)]
pub(crate) struct Simplify {
    pub known: KnownBits,
    table: Table,
    notes: Vec<Note>,
    visits: Vec<Visit>,
    symbols: HashMap<(Symbol, Type), Value>,
    /// Of the globals that the function names.
    alignments: HashMap<GlobalId, u32>,
    insts: Vec<Value>,
}

impl Simplify {
    /// `uses` counts the uses of each value.
    pub fn run(&mut self, func: &mut Function, graph: &mut Graph, uses: &[u32], limits: &Limits, stage: Stage) {
        graph.update(func);
        self.known.reset(func);
        self.table.reset(graph.cfg.order().iter().map(|&block| func.blocks[block].insts.len()).sum());
        self.notes.clear();
        self.notes.extend(uses.iter().map(|&uses| Note { uses, ..Note::default() }));
        self.notes.resize(func.values.len(), Note::default());
        self.visits.clear();
        self.visits.resize(func.blocks.len(), Visit::Pending);
        self.share_symbols(func);

        let mut insts = std::mem::take(&mut self.insts);
        let (block, loc) = Default::default();
        let mut sweep = Sweep { func, graph, state: self, limits, stage, block, loc, depth: 0 };
        for &block in graph.dominators.preorder() {
            sweep.block(block, &mut insts);
        }
        self.insts = insts;

        let mut changed = false;
        for &block in graph.cfg.order() {
            changed |= flow::fold_exit(func, block);
        }
        if changed {
            graph.invalidate();
        }
    }

    pub fn describe_globals(&mut self, func: &Function, globals: &Globals) {
        self.alignments.clear();
        for inst in func.values.values().take_while(|_| !globals.is_empty()) {
            if let Op::Address(Symbol::Global(id)) = inst.op {
                self.alignments.insert(id, globals[id].align.max(1));
            }
        }
    }

    /// Whether the last run took `value` to be the same in all lanes.
    pub fn seems_uniform(&self, value: Value) -> bool {
        self.notes.get(value.index()).is_some_and(|note| !note.is_divergent)
    }

    fn share_symbols(&mut self, func: &mut Function) {
        self.symbols.clear();
        for value in func.values.keys() {
            if let Op::Address(symbol) = func.op(value) {
                let first = *self.symbols.entry((symbol, func.ty(value))).or_insert(value);
                func.replace(value, first);
                if let Symbol::Global(global) = symbol
                    && let Some(&align) = self.alignments.get(&global)
                {
                    self.known.learn(
                        func,
                        first,
                        Bits::with_masks(func.ty(first).bits().min(64), u64::from(align) - 1, 0),
                    );
                }
            }
        }
    }
}

struct Sweep<'a> {
    func: &'a mut Function,
    graph: &'a Graph,
    state: &'a mut Simplify,
    limits: &'a Limits,
    stage: Stage,
    block: Block,
    loc: Loc,
    depth: u32,
}

impl Sweep<'_> {
    fn block(&mut self, block: Block, insts: &mut Vec<Value>) {
        self.block = block;
        if !self.enter() {
            self.state.visits[block.index()] = Visit::Dead;
            return;
        }
        insts.clear();
        insts.append(&mut self.func.blocks[block].insts);
        for &value in insts.iter() {
            self.func.resolve_args(value);
            self.loc = self.func.values[value].loc;
            let result = self.visit(value);
            self.replace(value, result);
        }
        let mut terminator = std::mem::take(&mut self.func.blocks[block].terminator);
        terminator.uses_mut().for_each(|value| *value = self.func.resolve(*value));
        if let Exit::Branch(condition) = &mut terminator.exit {
            *condition = self.decided(*condition);
        }
        self.func.blocks[block].terminator = terminator;
        self.state.visits[block.index()] = Visit::Live;
    }

    /// Learns what the edges into the block tell. False if none can be taken.
    fn enter(&mut self) -> bool {
        let (block, cfg) = (self.block, &self.graph.cfg);
        let visit = |from: Block| self.state.visits[from.index()];
        if self.graph.dominators.parent(block).is_some_and(|parent| visit(parent) == Visit::Dead) {
            return false;
        }
        let can_take = |pred: &&Pred| match visit(pred.block) {
            Visit::Live => flow::known_edge(self.func, pred.block).is_none_or(|edge| edge == pred.edge),
            visit => visit == Visit::Pending,
        };
        let live: SmallVec<[_; 4]> = cfg.preds(block).iter().filter(can_take).copied().collect();
        if block != Function::ENTRY && live.iter().all(|pred| self.graph.dominators.dominates(block, pred.block)) {
            return false;
        }
        let is_settled = live.iter().all(|pred| visit(pred.block) == Visit::Live);
        if let [pred] = live[..]
            && let Exit::Branch(condition) = self.func.blocks[pred.block].terminator.exit
            && is_settled
        {
            self.note_mut(condition).outcome = Some((block, pred.edge == 0));
        }
        let parting = self.graph.dominators.parent(block).map(|parent| self.func.blocks[parent].terminator.operands());
        let lanes_rejoin =
            is_settled && parting.is_some_and(|tested| tested.iter().any(|&v| self.note(v).is_divergent));
        self.state.known.update_params(self.func, cfg, block);
        for index in 0..self.func.blocks[block].params.len() {
            let param = self.func.blocks[block].params[index];
            let incoming = live.iter().map(|pred| self.func.blocks[pred.block].terminator.edges[pred.edge].args[index]);
            let mut incoming = incoming.map(|arg| self.func.resolve(arg));
            let is_divergent = match block {
                Function::ENTRY => !self.func.attributes.kernel,
                _ => lanes_rejoin || incoming.clone().any(|arg| self.note(arg).is_divergent),
            };
            let only = incoming.next().filter(|&first| is_settled && incoming.all(|arg| arg == first));
            *self.note_mut(param) = Note { block, is_divergent, ..self.note(param) };
            if let Some(only) = only {
                self.replace(param, only);
            }
        }
        true
    }

    #[inline]
    fn replace(&mut self, old: Value, new: Value) {
        if old != new {
            let inherited = self.note(old).uses.saturating_sub(self.func.args(old).contains(&new).into());
            self.note_mut(new).uses = self.note(new).uses.saturating_add(inherited);
            self.func.replace(old, new);
        }
    }

    /// Gives the value that stands for the instruction, having appended whatever that takes.
    fn visit(&mut self, value: Value) -> Value {
        let op = self.func.op(value);
        if op.effect() != Effect::None {
            return self.visit_effect(value);
        }
        self.order_operands(value);
        if let Some(constant) = self.fold(value) {
            return constant;
        }
        let ty = self.func.ty(value);
        self.state.known.update(self.func, value);
        if ty.is_int() && !ty.is_vector() && ty.bits() <= 64 {
            if let Some(bits) = self.bits(value).as_constant() {
                return self.func.constant(ty, bits.into());
            }
            self.infer_flags(value);
        }
        if self.depth < MAX_DEPTH {
            self.depth += 1;
            let result = self.apply_rules(value);
            self.depth -= 1;
            if let Some(result) = result {
                return result;
            }
        }
        self.number(value)
    }

    fn visit_effect(&mut self, value: Value) -> Value {
        match (self.func.op(value), self.func.args(value)) {
            (Op::Intrinsic(Intrinsic::ReadFirstLane), &[only]) if matches!(self.func.op(only), Op::Const(_)) => {
                return only;
            }
            (Op::Intrinsic(Intrinsic::BufferLoad), _) => self.buffer_offset(value, 1),
            (Op::Intrinsic(Intrinsic::BufferStore | Intrinsic::BufferAtomic(_)), _) => self.buffer_offset(value, 2),
            (Op::Load(_) | Op::Store(_), &[pointer, ..]) => {
                let known = self.bits(pointer).trailing_zeros().min(6) as u8;
                if let Op::Load(memory) | Op::Store(memory) = &mut self.func.values[value].op {
                    memory.align_log2 = memory.align_log2.max(known);
                }
            }
            _ => {}
        }
        self.state.known.update(self.func, value);
        self.number(value)
    }

    /// Puts a constant on the right.
    fn order_operands(&mut self, value: Value) {
        if let &[a, b] = self.func.args(value)
            && matches!(self.func.op(a), Op::Const(_))
        {
            self.func.values[value].op = match self.func.op(value) {
                Op::ICmp(cond) => Op::ICmp(cond.swapped()),
                Op::FCmp(cond) => Op::FCmp(cond.swapped()),
                op if commutes(op) => op,
                _ => return,
            };
            self.func.set_args(value, &[b, a]);
        }
    }

    #[inline]
    fn fold(&mut self, value: Value) -> Option<Value> {
        let (inst, args) = (&self.func.values[value], self.func.args(value));
        self.func.as_constant(*args.first()?)?;
        // A constant cannot stand for an instruction that has a second result.
        if inst.ty.is_vector() || args.len() > 3 || inst.op == Op::Intrinsic(Intrinsic::DivScale) {
            return None;
        }
        let (mut types, mut bits) = ([Type::VOID; 3], [0; 3]);
        for (index, &arg) in args.iter().enumerate() {
            (types[index], bits[index]) = (self.func.ty(arg), self.func.as_constant(arg)?);
        }
        let result = eval::fold(inst, &types[..args.len()], &bits[..args.len()])?;
        Some(self.func.constant(inst.ty, result))
    }

    fn apply_rules(&mut self, value: Value) -> Option<Value> {
        let Inst { op, ty, .. } = self.func.values[value];
        match (op, self.func.args(value)) {
            (Op::Binary(op), &[a, b]) => self.binary_rules(value, op, a, b),
            (Op::Unary(op), &[a]) => self.unary_rules(op, a),
            (Op::FunnelLeft | Op::FunnelRight, &[high, low, amount]) => self.funnel_rules(op, high, low, amount),
            (Op::ICmp(cond), &[a, b]) => self.compare_rules(cond, a, b),
            (Op::Select, &[condition, a, b]) => self.select_rules(condition, a, b),
            (Op::Cast(op), &[a]) => self.cast_rules(value, op, a),
            (Op::Float(op), _) => self.float_rules(value, op),
            (Op::FCmp(cond), _) if cond.is_empty() || cond.is_all() => Some(self.int(ty, cond.is_all().into())),
            (Op::Freeze, &[a]) => self.freeze_rules(a),
            (Op::BuildVector, _) => self.build_rules(value),
            (Op::Extract, &[vector, index]) => self.extract_rules(vector, index),
            (Op::Insert, &[vector, element, index]) => self.insert_rules(vector, element, index),
            (Op::PtrAdd, &[pointer, offset]) => self.pointer_rules(pointer, offset, self.flags(value)),
            (Op::Intrinsic(Intrinsic::WavefrontSize), _) => Some(self.int(ty, self.limits.wave_size.into())),
            (Op::Intrinsic(Intrinsic::MbcntHi), &[_, below]) if self.limits.wave_size == 32 => Some(below),
            _ => None,
        }
    }

    fn freeze_rules(&mut self, a: Value) -> Option<Value> {
        match self.func.op(a) {
            Op::Undef if !self.func.ty(a).is_vector() => Some(self.int(self.func.ty(a), 0)),
            Op::Const(_) | Op::Address(_) | Op::Freeze => Some(a),
            // A kernel's argument is poison only if it breaks a promise, of its range or its alignment.
            Op::Param if self.note(a).block == Function::ENTRY && self.func.attributes.kernel => {
                (self.bits(a).zeros == 0).then_some(a)
            }
            _ => None,
        }
    }

    /// Gives an earlier instruction that is the same, or else appends this one.
    fn number(&mut self, value: Value) -> Value {
        let inst = self.func.values[value];
        let is_global = is_pure(&inst) || is_invariant_load(inst.op);
        let is_local = inst.op.effect() == Effect::Convergent
            && !rounds_dynamically(&inst)
            && !matches!(inst.op, Op::Intrinsic(Intrinsic::Permlane16Swap | Intrinsic::Permlane32Swap));
        if is_global || is_local {
            let entry = self.state.table.entry(self.func, value);
            let earlier = entry.unwrap();
            if earlier != value {
                let home = self.state.notes[earlier.index()].block;
                if home == self.block || is_global && self.graph.dominators.dominates(home, self.block) {
                    let kept = &mut self.func.values[earlier];
                    kept.flags &= inst.flags;
                    kept.leading_zeros = kept.leading_zeros.min(inst.leading_zeros);
                    self.state.known.merge(self.func, earlier, value);
                    return earlier;
                }
                // The sweep has left the blocks that the earlier one dominates, for good.
                *entry = value.into();
            }
        }
        let (block, is_divergent) = (self.block, self.diverges(value));
        let note = self.note_mut(value);
        (note.block, note.is_divergent) = (block, is_divergent);
        self.func.blocks[block].insts.push(value);
        value
    }

    fn diverges(&self, value: Value) -> bool {
        use Intrinsic::*;
        let args = self.func.args(value);
        match self.func.op(value) {
            Op::Intrinsic(Ballot | ReadFirstLane | ReadLane | WaveReduce(_)) => false,
            Op::Intrinsic(WorkitemId(_) | MbcntLo | MbcntHi) => true,
            Op::Load(_) if matches!(self.func.ty(args[0]).addr_space(), Some(AddrSpace::Private | AddrSpace::Flat)) => {
                true
            }
            op if op.effect() == Effect::None || op.effect() == Effect::Reads => {
                args.iter().any(|&arg| self.note(arg).is_divergent)
            }
            op => !matches!(op, Op::Alloca { .. }),
        }
    }

    #[inline]
    fn note(&self, value: Value) -> Note {
        self.state.notes.get(value.index()).copied().unwrap_or_default()
    }

    #[inline]
    fn note_mut(&mut self, value: Value) -> &mut Note {
        if value.index() >= self.state.notes.len() {
            self.state.notes.resize(self.func.values.len() + 64, Note::default());
        }
        &mut self.state.notes[value.index()]
    }

    fn has_one_use(&self, value: Value) -> bool {
        self.note(value).uses <= 1
    }

    /// The condition, or its value if a branch on the way here has settled that.
    fn decided(&mut self, condition: Value) -> Value {
        match self.note(condition).outcome {
            Some((block, outcome)) if self.graph.dominators.dominates(block, self.block) => {
                self.int(Type::I1, outcome.into())
            }
            _ => condition,
        }
    }

    fn makes_addresses(&self) -> bool {
        self.stage == Stage::Main && !self.limits.skip.contains(OptionalPasses::ADDRESSES)
    }
}

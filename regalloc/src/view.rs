//! A function as one register file sees it: values, the operands that name them, and phis.
//!
//! Copies within a file vanish here, their result becoming another name for their source. The copies that the code
//! ends up with are those that [`crate::coalesce`] cannot remove.

use std::collections::HashMap;
use std::ops::Range;

use bitflags::bitflags;
use wavelift_isa::machine::{self, Function};
use wavelift_isa::{Features, Inst, Op, Operand, Target, VReg};

use crate::layout::{Layout, Loops, write_cell};
use crate::rules::Rules;
use crate::{File, NONE};

#[derive(Clone, Copy)]
pub(crate) struct Value {
    /// Where it is defined; [`NONE`] for a constant that no instruction puts in a register.
    pub block: u32,
    /// Equal for values that are known to be equal.
    pub tag: u32,
    /// What it is, if it is a constant.
    pub constant: Operand,
}

bitflags! {
    /// What an operand demands of its registers.
    #[derive(Clone, Copy, PartialEq, Eq)]
    pub(crate) struct Demand: u16 {
        const DEF = 1;
        /// A source that no result may overlap.
        const LATE = 1 << 1;
        /// A source that shares its registers with the next site, a result.
        const TIED = 1 << 2;
        /// A matrix addend. Liveness makes it tied if it dies here, and late otherwise.
        const ADDEND = 1 << 3;
        /// A source that had better share its registers with the next site.
        const HINT = 1 << 4;
        /// It starts at register 0.
        const PINNED = 1 << 5;
        /// AGPRs will do.
        const ACCEPTS_AGPRS = 1 << 6;
        /// A result that shares its register with no other value, because the lanes that are off get written too.
        const ISOLATED = 1 << 7;
        /// A result that arrives later, so that overwriting it costs a wait.
        const LOADED = 1 << 8;
    }
}

/// Which operand of an instruction a site is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Slot {
    Def(u8),
    Src(u8),
    Old,
    /// The registers that a call destroys.
    Clobber,
}

/// One operand that names virtual registers.
#[derive(Clone, Copy)]
pub(crate) struct Site {
    pub position: u32,
    /// Its first entry in [`View::mentions`].
    pub first: u32,
    pub demand: Demand,
    pub slot: Slot,
    pub len: u8,
    pub align: u8,
}

impl Site {
    pub fn mentions(&self) -> Range<usize> {
        self.first as usize..self.first as usize + usize::from(self.len)
    }
}

pub(crate) struct Phi {
    pub result: u32,
    /// Its first entry in [`View::phi_inputs`], which has one for each predecessor.
    pub first_input: u32,
}

#[derive(Default)]
pub(crate) struct View {
    pub file: File,
    pub loops: Loops,
    pub values: Vec<Value>,
    /// In program order; within an instruction, a source comes before the results that it may share registers with.
    pub sites: Vec<Site>,
    /// The value in each register of each site, or [`NONE`].
    pub mentions: Vec<u32>,
    pub phis: Vec<Phi>,
    pub phi_inputs: Vec<u32>,
    /// The cells where lanes that are parked elsewhere get written, in order.
    pub whole_wave_writes: Vec<u32>,
    /// The positions of adjacent memory instructions that a page fault would replay together.
    pub clauses: Vec<Range<u32>>,
    /// The width of the widest pinned site.
    pub pinned: u8,
    first_site: Vec<u32>,
    first_phi: Vec<u32>,
    /// Each edge into a block that has phis, sorted: the block, the predecessor, and its place among them.
    phi_edges: Vec<(u32, u32, u32)>,
    constants: HashMap<Operand, u32>,
}

impl View {
    pub fn sites_in(&self, block: u32) -> Range<usize> {
        self.first_site[block as usize] as usize..self.first_site[block as usize + 1] as usize
    }

    pub fn phis_in(&self, block: u32) -> Range<usize> {
        self.first_phi[block as usize] as usize..self.first_phi[block as usize + 1] as usize
    }

    /// Which input of the phis of `block` comes from `pred`, if it has any phis.
    pub fn phi_edge(&self, pred: u32, block: u32) -> Option<usize> {
        let &(to, from, edge) = self.phi_edges.get(self.phi_edges.partition_point(|&it| it < (block, pred, 0)))?;
        ((to, from) == (block, pred)).then_some(edge as usize)
    }

    /// The predecessors of `block` in ascending order, each with the input of its phis that comes from there.
    pub fn phi_edges_into(&self, block: u32) -> impl Iterator<Item = (u32, u32)> {
        let edges = &self.phi_edges[self.phi_edges.partition_point(|&(to, ..)| to < block)..];
        edges.iter().take_while(move |&&(to, ..)| to == block).map(|&(_, from, edge)| (from, edge))
    }

    fn index_phi_edges(&mut self, function: &Function) {
        self.phi_edges.clear();
        for (block, id) in function.blocks.iter().zip(0..) {
            if !self.phis_in(id).is_empty() {
                self.phi_edges
                    .extend(self.file.edges(block).preds.iter().zip(0..).map(|(&pred, edge)| (id, pred, edge)));
            }
        }
        self.phi_edges.sort_unstable();
        self.phi_edges.dedup_by_key(|&mut (block, pred, _)| (block, pred));
    }

    fn reset(&mut self, file: File, function: &Function) {
        self.file = file;
        self.loops.compute(&function.blocks, file);
        self.values.clear();
        self.sites.clear();
        self.mentions.clear();
        self.phis.clear();
        self.phi_inputs.clear();
        self.whole_wave_writes.clear();
        self.clauses.clear();
        self.pinned = 0;
        self.first_site.clear();
        self.first_phi.clear();
        self.constants.clear();
    }

    fn start_block(&mut self) {
        self.first_site.push(self.sites.len() as u32);
        self.first_phi.push(self.phis.len() as u32);
    }

    fn define(&mut self, block: u32) -> u32 {
        let value = self.values.len() as u32;
        self.values.push(Value { block, tag: value, constant: Operand::None });
        value
    }

    /// The value that stands for `constant` itself, and is in no register.
    fn constant(&mut self, constant: Operand) -> u32 {
        *self.constants.entry(constant).or_insert_with(|| {
            let tag = self.values.len() as u32;
            self.values.push(Value { block: NONE, tag, constant });
            tag
        })
    }
}

/// Whether `inst` only gives values new names.
pub(crate) fn is_renaming(inst: &Inst) -> bool {
    let (def, src) = (inst.defs[0], inst.srcs[0]);
    inst.op == Op::Copy
        && is_virtual(def)
        && (src == Operand::None || is_virtual(src) && src.is_vector() == def.is_vector())
}

fn is_virtual(operand: Operand) -> bool {
    matches!(operand, Operand::Virt(_) | Operand::Tuple { .. })
}

/// How a function takes part in calls.
#[derive(Clone, Copy, Default)]
pub(crate) struct Linkage {
    pub calls: bool,
    /// How many registers of each file it may overwrite: the volatile ones, and those of its arguments and results.
    pub clobberable: [u32; 2],
}

/// Builds the views of both files in one pass.
pub(crate) struct Scanner<'a> {
    function: &'a Function,
    target: &'a Target,
    views: &'a mut [View; 2],
    /// The value of each virtual register, within its file.
    value_of: &'a mut Vec<u32>,
    block: u32,
    position: u32,
    linkage: Linkage,
}

impl<'a> Scanner<'a> {
    pub fn run(
        function: &'a Function,
        target: &'a Target,
        layout: &Layout,
        views: &'a mut [View; 2],
        value_of: &'a mut Vec<u32>,
    ) -> Linkage {
        views[0].reset(File::Scalar, function);
        views[1].reset(File::Vector, function);
        value_of.clear();
        value_of.resize(function.vreg_count as usize, NONE);
        let mut scanner =
            Scanner { function, target, views, value_of, block: 0, position: 0, linkage: Linkage::default() };
        for (block, id) in function.blocks.iter().zip(0..) {
            scanner.block = id;
            scanner.position = layout.top(id);
            scanner.views.iter_mut().for_each(View::start_block);
            for phi in &block.phis {
                let view = &mut scanner.views[usize::from(phi.def.is_vector())];
                let result = view.define(id);
                view.phis.push(Phi { result, first_input: 0 });
                scanner.value_of[phi.def.index()] = result;
            }
            for inst in &block.insts {
                scanner.position += 1;
                scanner.instruction(inst, block.divergent || function.kernel.is_none());
            }
        }
        scanner.views.iter_mut().for_each(View::start_block);
        scanner.views.iter_mut().for_each(|view| view.index_phi_edges(function));
        scanner.phi_inputs();
        scanner.linkage
    }

    fn phi_inputs(&mut self) {
        let mut next = [0, 0];
        for phi in self.function.blocks.iter().flat_map(|block| &block.phis) {
            let file = usize::from(phi.def.is_vector());
            let view = &mut self.views[file];
            view.phis[next[file]].first_input = view.phi_inputs.len() as u32;
            next[file] += 1;
            for &input in &phi.inputs {
                let value = match input {
                    Operand::Virt(reg) => self.value_of.get(reg.index()).copied().unwrap_or(NONE),
                    _ if input.is_constant() => view.constant(input),
                    _ => NONE,
                };
                // The tag of a constant is the bare constant, so the register that holds it need not stay live.
                view.phi_inputs.push(view.values.get(value as usize).map_or(NONE, |value| value.tag));
            }
        }
    }

    fn instruction(&mut self, inst: &Inst, lanes_may_be_parked: bool) {
        match inst.op {
            Op::Copy => self.copy(inst),
            Op::Entry => {
                let volatile = self.function.calls.volatile;
                self.linkage.clobberable = [0, 1].map(|file| volatile[file].max(inst.defs[file].width() as u32));
                self.result(inst.defs[0], Slot::Def(0), Demand::PINNED);
                self.result(inst.defs[1], Slot::Def(1), Demand::PINNED);
            }
            Op::Return => {
                let vgprs = &mut self.linkage.clobberable[File::Vector as usize];
                *vgprs = (inst.srcs[0].width() as u32).max(*vgprs);
                self.source(inst.srcs[0], Slot::Src(0), Demand::PINNED);
            }
            Op::Call => {
                self.linkage.calls = true;
                self.source(inst.srcs[0], Slot::Src(0), Demand::empty());
                self.source(inst.srcs[1], Slot::Src(1), Demand::PINNED);
                self.source(inst.srcs[2], Slot::Src(2), Demand::PINNED);
                self.result(inst.defs[0], Slot::Def(0), Demand::PINNED);
                let [sgprs, vgprs] = self.function.calls.volatile;
                self.clobber(File::Scalar, inst.srcs[1].width().max(sgprs as usize));
                self.clobber(File::Vector, inst.srcs[2].width().max(vgprs as usize));
            }
            _ => self.ordinary(inst, lanes_may_be_parked),
        }
    }

    fn copy(&mut self, inst: &Inst) {
        let (def, src) = (&inst.defs[0], &inst.srcs[0]);
        if is_renaming(inst) {
            let sources = machine::vregs(src, &self.function.tuples);
            for (index, reg) in machine::vregs(def, &self.function.tuples).iter().enumerate() {
                if *reg != VReg::UNDEF {
                    let source = sources.get(index).and_then(|source| self.value_of.get(source.index()));
                    self.value_of[reg.index()] = source.copied().unwrap_or(NONE);
                }
            }
            return;
        }
        self.source(*src, Slot::Src(0), Demand::empty());
        self.result(*def, Slot::Def(0), Demand::empty());
        if let Operand::Virt(reg) = *def
            && src.is_constant()
        {
            let view = &mut self.views[usize::from(reg.is_vector())];
            let tag = view.constant(*src);
            view.values[self.value_of[reg.index()] as usize] = Value { block: self.block, tag, constant: *src };
        }
    }

    fn ordinary(&mut self, inst: &Inst, lanes_may_be_parked: bool) {
        let rules = Rules::of(inst, self.target);
        let def = inst.defs[0];
        let late = if rules.early_clobber { Demand::LATE } else { Demand::empty() };
        let agprs = |bit: u8| if rules.agpr_operands >> bit & 1 == 1 { Demand::ACCEPTS_AGPRS } else { Demand::empty() };
        let has_old = is_virtual(def) && (is_virtual(inst.old) || inst.old.is_constant());
        let addend = inst.srcs[2];
        let pairs_with_result =
            !has_old && def.is_vector() && addend.is_vector() && addend.width() == def.width() && is_virtual(addend);
        let pairing = match (rules.matrix, rules.shrinks_in_place) {
            (true, _) if pairs_with_result => Demand::ADDEND,
            (_, true) if pairs_with_result => Demand::HINT,
            _ => Demand::empty(),
        };
        for index in u8::from(rules.swaps)..4 {
            let src = inst.srcs[usize::from(index)];
            if is_virtual(src) && (index != 2 || pairing.is_empty()) {
                self.source(src, Slot::Src(index), late | agprs(index));
                // An even register is never the last of an allocation block.
                if index == 0
                    && rules.misreads_last_register
                    && src.is_vector()
                    && let Some(site) = self.views[File::Vector as usize].sites.last_mut()
                {
                    site.align = 2;
                }
            }
        }
        if has_old {
            self.old(inst.old, def);
        } else if !pairing.is_empty() {
            self.source(addend, Slot::Src(2), pairing | agprs(2));
        }
        let mut demand = if has_old { Demand::empty() } else { agprs(Rules::RESULT) };
        demand.set(Demand::LOADED, rules.loads);
        if rules.ignores_exec && lanes_may_be_parked && def.is_vector() {
            self.views[File::Vector as usize].whole_wave_writes.push(write_cell(self.position));
            demand.set(Demand::ISOLATED, !rules.matrix);
        }
        self.result(def, Slot::Def(0), demand);
        if rules.swaps {
            self.source(inst.srcs[0], Slot::Src(0), Demand::TIED);
        }
        self.result(inst.defs[1], Slot::Def(1), Demand::empty());
        if rules.replayed {
            let clauses = &mut self.views[usize::from(def.is_vector())].clauses;
            match clauses.last_mut() {
                Some(clause) if clause.end == self.position => clause.end += 1,
                _ => clauses.push(self.position..self.position + 1),
            }
        }
    }

    /// Starts a site. The caller adds its mentions.
    #[inline]
    fn site(&mut self, is_vector: bool, len: usize, slot: Slot, demand: Demand) {
        let align = match len {
            1 => 1,
            _ if is_vector => 1 + u8::from(self.target.supports(Features::ALIGNED_VGPRS)),
            2 => 2,
            _ => 4,
        };
        let view = &mut self.views[usize::from(is_vector)];
        if demand.contains(Demand::PINNED) {
            view.pinned = view.pinned.max(len as u8);
        }
        let first = view.mentions.len() as u32;
        view.sites.push(Site { position: self.position, first, demand, slot, len: len as u8, align });
    }

    #[inline]
    fn source(&mut self, operand: Operand, slot: Slot, demand: Demand) {
        let regs = machine::vregs(&operand, &self.function.tuples);
        if !regs.is_empty() {
            self.site(operand.is_vector(), regs.len(), slot, demand);
            let values = regs.iter().map(|reg| self.value_of.get(reg.index()).copied().unwrap_or(NONE));
            self.views[usize::from(operand.is_vector())].mentions.extend(values);
        }
    }

    /// Adds the site of what `def` holds beforehand, cut or padded to its width.
    fn old(&mut self, old: Operand, def: Operand) {
        self.site(def.is_vector(), def.width(), Slot::Old, Demand::TIED);
        let view = &mut self.views[usize::from(def.is_vector())];
        let regs = machine::vregs(&old, &self.function.tuples);
        for index in 0..def.width() {
            let value = match regs.get(index) {
                Some(reg) => self.value_of.get(reg.index()).copied().unwrap_or(NONE),
                None if index == 0 => view.constant(old),
                None => NONE,
            };
            view.mentions.push(value);
        }
    }

    #[inline]
    fn result(&mut self, operand: Operand, slot: Slot, demand: Demand) {
        let regs = machine::vregs(&operand, &self.function.tuples);
        if regs.is_empty() {
            return;
        }
        self.site(operand.is_vector(), regs.len(), slot, demand | Demand::DEF);
        let view = &mut self.views[usize::from(operand.is_vector())];
        for reg in regs {
            let mut value = NONE;
            if *reg != VReg::UNDEF {
                value = view.define(self.block);
                self.value_of[reg.index()] = value;
            }
            view.mentions.push(value);
        }
    }

    /// Makes the current call write the first `count` registers of `file`, by padding its results if it has any.
    fn clobber(&mut self, file: File, count: usize) {
        let view = &mut self.views[file as usize];
        match view.sites.last_mut() {
            Some(site) if site.position == self.position && site.demand.contains(Demand::DEF) => {
                site.len = site.len.max(count as u8);
                view.pinned = view.pinned.max(site.len);
                view.mentions.resize(site.mentions().end, NONE);
            }
            _ if count > 0 => {
                self.site(file == File::Vector, count, Slot::Clobber, Demand::PINNED | Demand::DEF);
                self.views[file as usize].mentions.extend(std::iter::repeat_n(NONE, count));
            }
            _ => {}
        }
    }
}

//! Writes the assignment into the function: physical operands, moves, and the code of the allocator's pseudos.

use wavelift_isa::machine::{Function, RETURN_ADDRESS};
use wavelift_isa::{Access, Flags, Inst, Op, Operand, Reg, RegFile};

use crate::assign::Assignment;
use crate::coalesce::Phase;
use crate::layout::Layout;
use crate::moves::{Location, Mover, scalar};
use crate::view::{self, Demand, Slot, View};
use crate::webs::Class;
use crate::{File, NONE};

/// One file's view and assignment, and how far they have been read.
struct Cursor<'a> {
    view: &'a View,
    assignment: &'a mut Assignment,
    site: usize,
    copy: usize,
}

impl Cursor<'_> {
    #[inline]
    fn location(&mut self, node: u32) -> Location {
        let webs = &mut self.assignment.coalesced.webs;
        let root = webs.root(node);
        let place = self.assignment.places[root as usize];
        match (webs.node(root).class, self.view.file) {
            (Class::Register, File::Scalar) => Location::Register(Reg::sgpr(place as u16)),
            (Class::Register, File::Vector) => Location::Register(Reg::vgpr(place as u16)),
            (Class::Agpr, _) => Location::Register(Reg::agpr(place as u16)),
            (Class::Slot | Class::Constant, file) => Location::Slot(file, place),
        }
    }
}

#[derive(Default)]
pub(crate) struct Buffers {
    /// The tag of the value in each register, and the block in which it was put there.
    contents: Vec<(u32, u32)>,
    group: Vec<(Location, Location)>,
    written: Vec<(Reg, u32)>,
}

pub(crate) struct Rewriter<'a, 'b> {
    cursors: [Cursor<'a>; 2],
    mover: &'a mut Mover<'b>,
    buffers: &'a mut Buffers,
    block: u32,
}

impl<'a, 'b> Rewriter<'a, 'b> {
    pub fn new(
        views: &'a [View; 2],
        [sgprs, vgprs]: &'a mut [Assignment; 2],
        mover: &'a mut Mover<'b>,
        buffers: &'a mut Buffers,
    ) -> Self {
        crate::refill(&mut buffers.contents, Reg::COUNT, (NONE, NONE));
        let cursor = |view, assignment| Cursor { view, assignment, site: 0, copy: 0 };
        Rewriter { cursors: [cursor(&views[0], sgprs), cursor(&views[1], vgprs)], mover, buffers, block: 0 }
    }

    pub fn run(&mut self, function: &mut Function, layout: &Layout) {
        for (block, id) in function.blocks.iter_mut().zip(0..) {
            self.block = id;
            self.mover.start_block();
            self.mover.buffers.out.clear();
            self.mover.buffers.out.reserve(block.insts.len() + block.insts.len() / 4);
            self.mover.loc = block.insts.first().map_or(0, |inst| inst.loc);
            let (top, bottom) = (layout.top(id), layout.bottom(id));
            let branches = block.insts.iter().rev().take_while(|inst| inst.op.is(Flags::BRANCH)).count() as u32;
            self.moves(File::Scalar, top, Phase::Gather);
            for (inst, position) in block.insts.iter().zip(top + 1..) {
                self.mover.loc = inst.loc;
                if position == bottom - branches && !block.wave.succs.is_empty() {
                    self.moves(File::Vector, bottom, Phase::Gather);
                    self.moves(File::Scalar, bottom, Phase::Gather);
                }
                match inst.op {
                    Op::LanesBegin => self.moves(File::Vector, top, Phase::Gather),
                    Op::LanesEnd => self.moves(File::Vector, bottom, Phase::Gather),
                    _ => self.instruction(inst, position),
                }
            }
            block.phis.clear();
            std::mem::swap(&mut block.insts, &mut self.mover.buffers.out);
        }
    }

    /// Whether every move found its place, as it does in a function whose blocks are laid out by the rules.
    pub fn is_finished(&self) -> bool {
        self.cursors.iter().all(|cursor| cursor.copy == cursor.assignment.coalesced.moves.len())
    }

    #[inline]
    fn moves(&mut self, file: File, position: u32, phase: Phase) {
        let cursor = &self.cursors[file as usize];
        if cursor.assignment.coalesced.moves.get(cursor.copy).is_some_and(|copy| copy.position == position) {
            self.group(file, position, phase);
        }
    }

    fn group(&mut self, file: File, position: u32, phase: Phase) {
        let cursor = &mut self.cursors[file as usize];
        let Buffers { contents, group, written } = &mut *self.buffers;
        group.clear();
        while let Some(&copy) = cursor.assignment.coalesced.moves.get(cursor.copy)
            && (copy.position, copy.phase) == (position, phase)
        {
            cursor.copy += 1;
            let value = cursor.view.values[copy.value as usize];
            let to = cursor.location(copy.to);
            if let Location::Register(register) = to {
                if contents[usize::from(register.0)] == (value.tag, self.block) {
                    continue;
                }
                written.push((register, value.tag));
            }
            let from = if copy.from == NONE { Location::Constant(value.constant) } else { cursor.location(copy.from) };
            group.push((to, from));
        }
        written.drain(..).for_each(|(register, tag)| contents[usize::from(register.0)] = (tag, self.block));
        if !group.is_empty() {
            self.mover.parallel(file, group);
        }
    }

    #[inline]
    fn instruction(&mut self, original: &Inst, position: u32) {
        if view::is_renaming(original) {
            return;
        }
        for file in [File::Scalar, File::Vector] {
            self.moves(file, position, Phase::Reload);
            self.moves(file, position, Phase::Gather);
        }
        let mut inst = *original;
        if self.assign(File::Scalar, &mut inst, position) & self.assign(File::Vector, &mut inst, position) {
            self.lower(inst);
        }
        for file in [File::Scalar, File::Vector] {
            self.moves(file, position, Phase::Scatter);
            self.moves(file, position, Phase::Store);
        }
    }

    /// Gives `inst` its registers of `file`. Returns false if it makes a constant that nothing reads from a register.
    #[inline]
    fn assign(&mut self, file: File, inst: &mut Inst, position: u32) -> bool {
        let cursor = &mut self.cursors[file as usize];
        while let Some(site) = cursor.view.sites.get(cursor.site).filter(|site| site.position == position) {
            let node = cursor.assignment.coalesced.site_nodes[cursor.site];
            cursor.site += 1;
            let Some(Location::Register(first)) = (node != NONE).then(|| cursor.location(node)) else { return false };
            let operand = Operand::reg(first, site.len);
            match site.slot {
                Slot::Def(index) => inst.defs[usize::from(index)] = operand,
                Slot::Src(index) => inst.srcs[usize::from(index)] = operand,
                Slot::Old => inst.old = operand,
                Slot::Clobber => {}
            }
            if site.demand.contains(Demand::DEF) {
                let contents = &mut self.buffers.contents[usize::from(first.0)..];
                for (content, &value) in contents.iter_mut().zip(&cursor.view.mentions[site.mentions()]) {
                    *content = (cursor.view.values.get(value as usize).map_or(NONE, |value| value.tag), self.block);
                }
            }
        }
        true
    }

    #[inline]
    fn lower(&mut self, inst: Inst) {
        let return_address = Operand::reg(RETURN_ADDRESS, 2);
        match (inst.op, inst.defs[0]) {
            (Op::Entry, _) => {}
            (Op::Copy, Operand::Reg { first, len }) => self.copy(first, len, inst.srcs[0]),
            (Op::FrameAddress, Operand::Reg { first, .. }) => self.mover.frame_address(first, inst.mods.imm as u32),
            (Op::StackAlloc, Operand::Reg { first, .. }) => {
                self.mover.stack_alloc(first, inst.srcs[0], inst.mods.imm as u32);
            }
            (Op::Call, _) => self.mover.push(Inst::new(Op::SSwappcB64, &[return_address], &[inst.srcs[0]])),
            (Op::Return, _) => self.mover.push(Inst::new(Op::SSetpcB64, &[], &[return_address])),
            // A buffer atomic that returns comes with its data in `old`. A compare-and-swap gives back only half.
            (op, Operand::Reg { first, .. }) if op.is(Flags::ATOMIC) && inst.old != Operand::None => {
                let mut inst = inst;
                inst.srcs[1] = std::mem::take(&mut inst.old);
                inst.defs[0] = Operand::reg(first, self.mover.target.def_type(op, 0).dwords);
                self.mover.buffers.out.push(inst);
            }
            _ if inst.access.contains(Access::GUARDED) => self.guarded_load(inst),
            _ => self.mover.buffers.out.push(inst),
        }
    }

    fn guarded_load(&mut self, mut load: Inst) {
        let [lanes, all] = [1, 3].map(|index| std::mem::take(&mut load.srcs[index]));
        (load.old, load.access) = (Operand::None, load.access - Access::GUARDED);
        let exec = self.mover.target.exec();
        let restore = Inst { loc: load.loc, ..scalar(exec, all) };
        // If another such load has just ended, exec need not be whole in between.
        self.mover.buffers.out.pop_if(|last| Inst { loc: load.loc, ..*last } == restore);
        let and = if exec.width() == 1 { Op::SAndB32 } else { Op::SAndB64 };
        self.mover.push(Inst::new(and, &[exec], &[all, lanes]));
        self.mover.buffers.out.extend([load, restore]);
    }

    /// A copy between files, of a constant, or with a special register at one end.
    fn copy(&mut self, to: Reg, len: u8, from: Operand) {
        let group = &mut self.buffers.group;
        group.clear();
        let targets = (0..len.into()).map(|index| Location::Register(to.offset(index)));
        match from {
            Operand::None => {}
            // An aperture has its upper half only as part of a 64-bit operand.
            Operand::Reg { .. } if to.file() == RegFile::Sgpr && len == 2 => {
                self.mover.push(scalar(Operand::reg(to, 2), from));
            }
            Operand::Reg { first, .. } => {
                group.extend(targets.zip((0..).map(|by| Location::Register(first.offset(by)))))
            }
            _ => group.extend(targets.map(|target| (target, Location::Constant(from)))),
        }
        self.mover.sequence(group);
    }
}

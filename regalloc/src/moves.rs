//! Writes the instructions for moves between registers, slots and constants.
//!
//! They may stand between any two instructions, so they leave SCC, VCC, M0 and exec as they were.

use wavelift_isa::{Data, Features, Inst, Op, Operand, Reg, RegFile, Space, Target};

use crate::frame::Frame;
use crate::{File, NONE};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Location {
    Register(Reg),
    Slot(File, u32),
    /// A byte offset in the area where a callee saves its caller's VGPRs.
    Saved(u32),
    Constant(Operand),
}

impl Location {
    /// The location `by` dwords further on.
    fn offset(self, by: u32) -> Location {
        match self {
            Location::Register(register) => Location::Register(register.offset(by as u16)),
            Location::Slot(file, slot) => Location::Slot(file, slot + by),
            Location::Saved(offset) => Location::Saved(offset + 4 * by),
            Location::Constant(_) => self,
        }
    }

    /// A dense number for a location that can be both read and written within one file.
    fn key(self) -> Option<usize> {
        match self {
            Location::Register(register) => Some(register.0.into()),
            Location::Slot(_, slot) => Some(Reg::COUNT + slot as usize),
            Location::Saved(_) | Location::Constant(_) => None,
        }
    }

    fn is_vgpr(self) -> bool {
        matches!(self, Location::Register(register) if register.file() == RegFile::Vgpr)
    }
}

pub(crate) fn one(register: Reg) -> Operand {
    Operand::reg(register, 1)
}

/// Copies `src` to one or two SGPRs.
pub(crate) fn scalar(def: Operand, src: Operand) -> Inst {
    Inst::new(if def.width() == 2 { Op::SMovB64 } else { Op::SMovB32 }, &[def], &[src])
}

#[derive(Default)]
pub(crate) struct Buffers {
    pub out: Vec<Inst>,
    /// By location: how many moves have yet to read it, and the move that has yet to write it.
    readers: Vec<u32>,
    writer: Vec<u32>,
    ordered: Vec<(Location, Location)>,
}

pub(crate) struct Mover<'a> {
    pub target: &'a Target,
    pub frame: Frame,
    pub buffers: &'a mut Buffers,
    /// The source location of the instruction that the moves serve.
    pub loc: u32,
    pub scalar_temporaries_used: u32,
    pub vector_temporaries_used: u32,
    /// The offset in the frame to which the address temporary points.
    window: Option<u32>,
}

/// The temporaries of each file: one holds a value out of a cycle, the other one on its way, or an address.
const CYCLE: u16 = 0;
const TRANSIT: u16 = 1;
const SAVED_EXEC: u16 = 2;

impl<'a> Mover<'a> {
    pub fn new(target: &'a Target, frame: Frame, slots: u32, buffers: &'a mut Buffers) -> Mover<'a> {
        let locations = buffers.readers.len().max(Reg::COUNT + slots as usize);
        buffers.readers.resize(locations, 0);
        buffers.writer.resize(locations, NONE);
        Mover { target, frame, buffers, loc: 0, scalar_temporaries_used: 0, vector_temporaries_used: 0, window: None }
    }

    pub fn start_block(&mut self) {
        self.window = None;
    }

    #[inline]
    pub fn push(&mut self, inst: Inst) {
        self.buffers.out.push(Inst { loc: self.loc, ..inst });
    }

    fn temporary(&mut self, file: File, index: u16) -> Reg {
        let (first, used) = match file {
            File::Scalar => (self.frame.scalar.temporaries, &mut self.scalar_temporaries_used),
            File::Vector => (self.frame.vector_temporaries, &mut self.vector_temporaries_used),
        };
        *used = (u32::from(index) + 1).max(*used);
        first.offset(index)
    }

    /// Performs `moves`, each a destination and a source in `file`, as if at once.
    pub fn parallel(&mut self, file: File, moves: &mut Vec<(Location, Location)>) {
        let Buffers { readers, writer, .. } = &mut *self.buffers;
        let mut count = 0;
        // Names that hold the same value may share a register, and then ask for the same move.
        moves.retain(|&(to, from)| {
            let Some(key) = to.key().filter(|&key| to != from && writer[key] == NONE) else { return false };
            writer[key] = count;
            count += 1;
            from.key().into_iter().for_each(|key| readers[key] += 1);
            true
        });
        let mut ordered = std::mem::take(&mut self.buffers.ordered);
        for index in 0..moves.len() {
            // Do this move if nothing needs what it overwrites, then each earlier one that was waiting for it.
            let mut next = index;
            while let Some(key) = moves[next].0.key().filter(|&key| self.buffers.readers[key] == 0) {
                ordered.push(moves[next]);
                self.buffers.writer[key] = NONE;
                let Some(source) = moves[next].1.key() else { break };
                self.buffers.readers[source] -= 1;
                next = self.buffers.writer[source] as usize;
                if next >= index {
                    break;
                }
            }
        }
        self.sequence(&ordered);
        for &(to, _) in moves.iter() {
            ordered.clear();
            let mut key = to.key();
            while let Some(index) = key.map(|key| std::mem::replace(&mut self.buffers.writer[key], NONE))
                && index != NONE
            {
                ordered.push(moves[index as usize]);
                key = moves[index as usize].1.key();
                key.into_iter().for_each(|key| self.buffers.readers[key] = 0);
            }
            self.rotate(file, &ordered);
        }
        ordered.clear();
        self.buffers.ordered = ordered;
    }

    /// Performs a cycle of moves, in which each reads what the next one writes.
    fn rotate(&mut self, file: File, cycle: &[(Location, Location)]) {
        let Some((&(last, first), rest)) = cycle.split_last() else { return };
        if cycle.iter().all(|(to, _)| to.is_vgpr()) {
            for &pair in rest {
                if let (Location::Register(a), Location::Register(b)) = pair {
                    self.push(Inst { old: one(a), ..Inst::new(Op::VSwapB32, &[one(a), one(b)], &[one(b)]) });
                }
            }
            return;
        }
        let parked = Location::Register(self.temporary(file, CYCLE));
        self.copy(parked, first, 1);
        rest.iter().for_each(|&(to, from)| self.copy(to, from, 1));
        self.copy(last, parked, 1);
    }

    /// Performs `moves` one after another, several with one instruction where they are adjacent.
    pub fn sequence(&mut self, mut moves: &[(Location, Location)]) {
        while let Some(&(to, from)) = moves.first() {
            let adjacent = moves.iter().zip(0..4).take_while(|&(&it, by)| it == (to.offset(by), from.offset(by)));
            let width = (adjacent.count() as u8).min(self.widest(to, from));
            self.copy(to, from, width);
            moves = &moves[usize::from(width)..];
        }
    }

    /// How many dwords one instruction can move, starting with these.
    fn widest(&self, to: Location, from: Location) -> u8 {
        let is_even = |register: Reg| register.0.is_multiple_of(2);
        match (to, from) {
            (Location::Register(register), Location::Slot(File::Vector, _) | Location::Saved(_))
            | (Location::Slot(File::Vector, _) | Location::Saved(_), Location::Register(register))
                if is_even(register) || !self.target.supports(Features::ALIGNED_VGPRS) =>
            {
                4
            }
            (Location::Register(to), _) if is_even(to) => {
                let has_pair = match from {
                    Location::Register(from) => is_even(from) && from.file() != RegFile::Agpr,
                    Location::Constant(constant) => matches!(constant.value(Data::U32), Some(0 | 0xffff_ffff)),
                    _ => false,
                } && !matches!(from, Location::Constant(Operand::Literal(_)));
                let can_move_pair = match to.file() {
                    RegFile::Sgpr => true,
                    RegFile::Vgpr => self.target.has(Op::VMovB64),
                    RegFile::Agpr => false,
                };
                1 + u8::from(has_pair && can_move_pair)
            }
            _ => 1,
        }
    }

    fn copy(&mut self, to: Location, from: Location, width: u8) {
        match (to, from) {
            (Location::Register(to), Location::Register(from)) => self.set(to, Operand::reg(from, width), width),
            (Location::Register(to), Location::Constant(constant)) => self.set(to, constant, width),
            (Location::Register(to), Location::Slot(File::Scalar, slot)) => self.reload_scalar(to, slot),
            (Location::Register(to), _) => self.load(Operand::reg(to, width), from),
            (Location::Slot(File::Scalar, slot), Location::Register(from)) => self.spill_scalar(slot, one(from)),
            (Location::Slot(File::Scalar, slot), Location::Constant(inline @ Operand::Inline(_))) => {
                self.spill_scalar(slot, inline);
            }
            (_, Location::Register(from)) => self.store(to, Operand::reg(from, width)),
            _ => {
                let file = if matches!(to, Location::Slot(File::Scalar, _)) { File::Scalar } else { File::Vector };
                let transit = Location::Register(self.temporary(file, TRANSIT));
                self.copy(transit, from, 1);
                self.window = self.window.filter(|_| file == File::Vector);
                self.copy(to, transit, 1);
            }
        }
    }

    fn set(&mut self, to: Reg, mut from: Operand, width: u8) {
        let def = Operand::reg(to, width);
        let is_from_agpr = matches!(from, Operand::Reg { first, .. } if first.file() == RegFile::Agpr);
        let op = match to.file() {
            RegFile::Sgpr => return self.push(scalar(def, from)),
            RegFile::Vgpr if is_from_agpr => Op::VAccvgprReadB32,
            RegFile::Vgpr if width == 2 => Op::VMovB64,
            RegFile::Vgpr => Op::VMovB32,
            RegFile::Agpr if is_from_agpr => Op::VAccvgprMovB32,
            RegFile::Agpr => {
                if let Operand::Literal(_) = from {
                    let transit = self.temporary(File::Vector, TRANSIT);
                    self.set(transit, from, 1);
                    from = one(transit);
                }
                Op::VAccvgprWriteB32
            }
        };
        self.push(Inst::new(op, &[def], &[from]));
    }

    fn load(&mut self, def: Operand, from: Location) {
        let op = [Op::ScratchLoadB32, Op::ScratchLoadB64, Op::ScratchLoadB96, Op::ScratchLoadB128][def.width() - 1];
        let (base, offset) = self.address(from);
        self.push(Inst::new(op, &[def], &[Operand::None, Operand::None, base]).with_imm(offset));
    }

    fn store(&mut self, to: Location, data: Operand) {
        let op =
            [Op::ScratchStoreB32, Op::ScratchStoreB64, Op::ScratchStoreB96, Op::ScratchStoreB128][data.width() - 1];
        let (base, offset) = self.address(to);
        self.push(Inst::new(op, &[], &[Operand::None, data, base]).with_imm(offset));
    }

    /// The scalar address and the offset of a location in scratch.
    fn address(&mut self, location: Location) -> (Operand, i32) {
        let offset = match location {
            Location::Slot(File::Vector, slot) => self.frame.vector_slots + 4 * slot,
            Location::Slot(File::Scalar, slot) => self.frame.scalar_slots + 4 * (slot - self.frame.scalar.lane_slots),
            Location::Saved(offset) => return Self::saved_address(offset),
            Location::Register(_) | Location::Constant(_) => unreachable!("{location:?} has no address"),
        };
        let reach = *self.target.offset_range(Space::Scratch).end() as u32 + 1;
        let (window, within) = (offset / reach * reach, (offset % reach) as i32);
        match self.frame.base {
            Some(base) if window == 0 => return (one(base), within),
            None if window == 0 && self.target.supports(Features::SCRATCH_ST) => return (Operand::None, within),
            _ => {}
        }
        let address = one(self.temporary(File::Scalar, TRANSIT));
        if self.window.replace(window) != Some(window) {
            let (window, bit) = (Operand::constant32(window), Operand::constant32(0));
            if let Some(base) = self.frame.base {
                // The sum is even, so its lowest bit can carry SCC across the addition.
                self.push(Inst::new(Op::SAddcU32, &[address], &[one(base), window]));
                self.push(Inst::new(Op::SBitcmp1B32, &[], &[address, bit]));
                self.push(Inst { old: address, ..Inst::new(Op::SBitset0B32, &[address], &[bit]) });
            } else {
                self.push(scalar(address, window));
            }
        }
        (address, within)
    }

    fn lane(&self, lane: u32) -> (Operand, Operand) {
        let vgpr = self.frame.first_lane_vgpr.offset((lane / self.target.wave_size) as u16);
        (one(vgpr), Operand::constant32(lane % self.target.wave_size))
    }

    pub fn write_lane(&mut self, lane: u32, value: Operand) {
        let (vgpr, lane) = self.lane(lane);
        self.push(Inst { old: vgpr, ..Inst::new(Op::VWritelaneB32, &[vgpr], &[value, lane]) });
    }

    pub fn read_lane(&mut self, to: Reg, lane: u32) {
        let (vgpr, lane) = self.lane(lane);
        self.push(Inst::new(Op::VReadlaneB32, &[one(to)], &[vgpr, lane]));
    }

    /// The lane that holds an SGPR's slot, or through which it passes to and from scratch.
    fn lane_of_slot(&self, slot: u32) -> u32 {
        let frame = &self.frame.scalar;
        if slot < frame.lane_slots { frame.saved_lanes + slot } else { (frame.lane_vgprs - 1) * self.target.wave_size }
    }

    fn spill_scalar(&mut self, slot: u32, value: Operand) {
        self.write_lane(self.lane_of_slot(slot), value);
        if slot >= self.frame.scalar.lane_slots {
            self.in_first_lane(slot, |mover, vgpr| mover.store(Location::Slot(File::Scalar, slot), vgpr));
        }
    }

    fn reload_scalar(&mut self, to: Reg, slot: u32) {
        if slot >= self.frame.scalar.lane_slots {
            self.in_first_lane(slot, |mover, vgpr| mover.load(vgpr, Location::Slot(File::Scalar, slot)));
        }
        self.read_lane(to, self.lane_of_slot(slot));
    }

    fn in_first_lane(&mut self, slot: u32, access: impl FnOnce(&mut Self, Operand)) {
        let (exec, width) = (self.target.exec(), self.target.mask_dwords());
        self.temporary(File::Scalar, SAVED_EXEC + u16::from(width) - 1);
        let saved = Operand::reg(self.temporary(File::Scalar, SAVED_EXEC), width);
        self.push(scalar(saved, exec));
        self.push(scalar(exec, Operand::constant32(1)));
        access(self, self.lane(self.lane_of_slot(slot)).0);
        self.push(scalar(exec, saved));
    }
}

//! Joins two LDS accesses off one address register into one instruction with two offsets.

use smallvec::SmallVec;
use wavelift_isa::machine::vregs;
use wavelift_isa::{Access, Flags, Inst, Kind, Op, Operand, Part, Space, VReg};

use super::{Rules, Selector, Src, Word};

/// How many instructions back a partner is looked for.
const WINDOW: usize = 24;
/// Each offset has 8 bits.
const MAX_UNITS: i32 = 256;

/// The packed offsets, and the kind of pair that counts in such units.
fn paired_offsets([first, second]: [i32; 2], bytes: u8) -> Option<(i32, Part)> {
    [(1, Part::Pair), (64, Part::Pair64)].into_iter().find_map(|(stride, part)| {
        let unit = stride * i32::from(bytes);
        let fits = |offset: i32| offset % unit == 0 && (0..MAX_UNITS).contains(&(offset / unit));
        (fits(first) && fits(second) && first != second).then_some(((first / unit) | ((second / unit) << 8), part))
    })
}

impl Selector<'_> {
    /// Tries to join the last instruction with an earlier one. A load moves up to its partner, and a store draws its
    /// partner down.
    pub(super) fn pair_lds_access(&mut self) {
        let Some((&last, earlier)) = self.insts.split_last() else { return };
        let (bytes, is_store) = match last.op.kind() {
            _ if last.op.space() != Some(Space::Lds) || last.access.contains(Access::ORDERED) => return,
            Kind::Load { bytes: bytes @ (4 | 8), .. } => (bytes, false),
            Kind::Store { bytes: bytes @ (4 | 8), .. } => (bytes, true),
            _ => return,
        };
        let is_apart = |inst: &Inst| {
            let reach = match inst.op.kind() {
                Kind::Store { bytes, part: Part::Whole } | Kind::Load { bytes, part: Part::Whole } => i32::from(bytes),
                _ => return false,
            };
            inst.srcs[0] == last.srcs[0]
                && (inst.mods.imm + reach <= last.mods.imm || last.mods.imm + i32::from(bytes) <= inst.mods.imm)
        };
        let blocks = |inst: &Inst| {
            let conflicts = inst.op.is(if is_store { Flags::LOAD | Flags::STORE } else { Flags::STORE });
            let reaches_lds = !matches!(inst.op.space(), Some(Space::Global | Space::Scratch | Space::Scalar))
                || inst.op.is(Flags::READS_M0);
            inst.op.is(Flags::SIDE_EFFECTS) || inst.access.contains(Access::ORDERED) || conflicts && reaches_lds
        };
        for (index, inst) in earlier.iter().enumerate().rev().take(WINDOW) {
            let is_twin = inst.op == last.op && inst.access == last.access && is_apart(inst);
            let offsets = [inst.mods.imm, last.mods.imm];
            if let Some((offsets, part)) = is_twin.then(|| paired_offsets(offsets, bytes)).flatten() {
                return self.join_lds_accesses(index, offsets, part, bytes);
            }
            let far = last.mods.imm & -(MAX_UNITS * i32::from(bytes));
            if let Some((offsets, part)) = is_twin.then(|| paired_offsets(offsets.map(|it| it - far), bytes)).flatten()
            {
                let index = self.move_lds_base(index, far);
                return self.join_lds_accesses(index, offsets, part, bytes);
            }
            if blocks(inst) {
                return;
            }
        }
    }

    /// Adds `far` to the address register of the access at `index`, in a sum that later pairs share. Gives the access's
    /// new place.
    fn move_lds_base(&mut self, index: usize, far: i32) -> usize {
        let Operand::Virt(base) = self.insts[index].srcs[0] else { unreachable!("an LDS address is one VGPR") };
        let key = (Src::from(Word::Reg(base)), i64::from(far));
        let is_ready = |sum: &Src| self.insts[index..].iter().all(|inst| !self.defines(inst, *sum));
        let (known, end) = (self.buffers.far_bases.get(&key).copied().filter(is_ready), self.insts.len());
        let sum = known.unwrap_or_else(|| self.add32(key.0, Src::imm(far as u32)));
        self.buffers.far_bases.insert(key, sum);
        self.insts[index].srcs[0] = self.vgprs(sum);
        let added = self.insts.len() - end;
        self.insts[index..].rotate_right(added);
        index + added
    }

    fn join_lds_accesses(&mut self, index: usize, offsets: i32, part: Part, bytes: u8) {
        let (first, second) = (self.insts[index], *self.last());
        let is_store = first.op.is(Flags::STORE);
        let Some(op) = (if is_store { Op::store } else { Op::load })(Space::Lds, bytes.into(), part) else { return };
        let alias_set = if first.alias_set == second.alias_set { first.alias_set } else { 0 };
        self.note(Rules::LDS_PAIR);
        let mut pair = Inst { op, alias_set, ..first }.with_imm(offsets);
        if is_store {
            pair.srcs[2] = second.srcs[1];
            *self.last() = pair;
            self.insts.remove(index);
        } else {
            let halves = [&first.defs[0], &second.defs[0]];
            let regs: SmallVec<[VReg; 4]> =
                halves.iter().flat_map(|def| vregs(def, &self.out.tuples)).copied().collect();
            pair.defs[0] = self.out.tuple(&regs, true);
            self.insts[index] = pair;
            self.insts.pop();
        }
    }
}

//! Joins independent VALU instructions into dual-issue (VOPD) pairs.
//!
//! The halves of a pair read their sources before either writes, through ports that they must not share. One pass
//! keeps the recent instructions that still lack a partner, and for each register where it was last read and written.
//! That tells at once whether a new instruction can move up to one of them, or one of them down to it.

use smallvec::SmallVec;
use wavelift_isa::{Errata, Features, Form, Inst, Op, Operand, Target};

use crate::code::Code;
use crate::scalars::Scalars;
use crate::shrink::is_vgpr;
use crate::slot::{Kind, Slot, Span};

/// How far an instruction may move.
const WINDOW: u32 = 24;
/// How many instructions must follow a VALU before its result is there without a stall.
const VALU_LATENCY: u32 = 4;
/// Distinct SGPRs and literals in one pair.
const CONSTANT_BUS: u32 = 2;

// What a half occupies: for each of its first two sources one of four banks, for its third source and its result one
// of two, and the second place in the pair if it cannot take the first.
const FIRST_SOURCE: u16 = 0xf;
const SECOND_SOURCE_SHIFT: usize = 4;
const THIRD_SOURCE_SHIFT: usize = 8;
const RESULT_SHIFT: usize = 10;
const SECOND_PLACE: u16 = 1 << 12;

/// An instruction that could be half of a pair.
#[derive(Clone, Copy)]
struct Half {
    /// One more than its slot, as in [`Accesses`].
    place: u32,
    /// What it occupies as it stands, and with its first two sources exchanged if they can be.
    ports: [u16; 2],
    literal: Option<u32>,
}

/// For each register, one more than the slot that last read it and that last wrote it, as the slots will be once moved.
struct Accesses {
    read: [u32; Scalars::COUNT + Span::REGISTERS],
    written: [u32; Scalars::COUNT + Span::REGISTERS],
    memory: u32,
}

/// `mover` goes next to `anchor`.
struct Pair {
    anchor: u32,
    mover: u32,
}

pub(crate) fn form_pairs(code: &mut Code, target: &Target) {
    if !target.supports(Features::VOPD) || target.wave_size != 32 {
        return;
    }
    let slots = &mut code.slots;
    let mut accesses = Accesses { read: [0; _], written: [0; _], memory: 0 };
    let mut single = SmallVec::<[Half; WINDOW as usize + 1]>::new();
    let mut pairs = Vec::new();
    for at in 0..slots.len() {
        let slot = &slots[at];
        if slot.is(Kind::EFFECT | Kind::LABEL) || slot.scalar_writes.intersects(Scalars::EXEC) {
            single.clear();
            continue;
        }
        let mut place = at as u32 + 1;
        if let Some(half) = Half::new(slot, place, target) {
            let stale = single.iter().take_while(|earlier| earlier.place + WINDOW < place).count();
            single.drain(..stale);
            if let Some((index, swaps, moves_up)) = accesses.find_partner(slots, &single, half, target) {
                let earlier = single.remove(index).place as usize - 1;
                if moves_up {
                    place = earlier as u32 + 1;
                    pairs.push(Pair { anchor: earlier as u32, mover: at as u32 });
                } else {
                    accesses.note(&slots[earlier], place);
                    pairs.push(Pair { anchor: at as u32, mover: earlier as u32 });
                }
                accesses.note(&slots[at], place);
                let [first, second] = slots.get_disjoint_mut([earlier, at]).expect("they are two slots");
                join([first, second], swaps, target);
                continue;
            }
            single.push(half);
        }
        accesses.note(slot, place);
    }
    move_together(slots, &pairs);
}

impl Half {
    fn new(slot: &Slot, place: u32, target: &Target) -> Option<Half> {
        let inst = &slot.inst;
        if inst.mods.form != Form::Short || !target.has_form(inst.op, Form::DualY) {
            return None;
        }
        let bank = |operand, banks| Span::of(operand).range().next().map_or(0, |register| 1_u16 << (register % banks));
        let [first, second, third] = by_port(inst);
        let rest = bank(third, 2) << THIRD_SOURCE_SHIFT
            | bank(inst.defs[0], 2) << RESULT_SHIFT
            | if target.has_form(inst.op, Form::DualX) { 0 } else { SECOND_PLACE };
        let banks = if target.has_erratum(Errata::PAIR_PARITY) { 2 } else { 4 };
        let ports = |first, second| bank(first, banks) | bank(second, banks) << SECOND_SOURCE_SHIFT | rest;
        let can_swap = is_vgpr(first) && is_vgpr(second) && inst.op.swapped().is_some();
        let literal = inst.srcs.iter().find_map(|source| match *source {
            Operand::Literal(bits) => Some(bits),
            _ => None,
        });
        let as_written = ports(first, second);
        Some(Half { place, ports: [as_written, if can_swap { ports(second, first) } else { as_written }], literal })
    }
}

/// Which of the two, the earlier first, must exchange its first sources for them to issue together, if they can.
fn fit(slots: &[Slot], halves: [Half; 2], target: &Target) -> Option<[bool; 2]> {
    let (one, other) = (&slots[halves[0].place as usize - 1], &slots[halves[1].place as usize - 1]);
    let is_reversed = halves[0].ports[0] & SECOND_PLACE != 0;
    if is_reversed && target.has_erratum(Errata::PAIR_WRITES_EARLY) && one.reads_vector_result_of(other) {
        return None;
    }
    let are_moves =
        target.supports(Features::MOVE_PAIR_PORT) && one.inst.op == Op::VMovB32 && other.inst.op == Op::VMovB32;
    let checked = if are_moves { !FIRST_SOURCE } else { !0 };
    let swaps = [[false, false], [false, true], [true, false]]
        .into_iter()
        .find(|swaps| halves[0].ports[usize::from(swaps[0])] & halves[1].ports[usize::from(swaps[1])] & checked == 0)?;
    let literals = match (halves[0].literal, halves[1].literal) {
        (Some(one), Some(other)) if one != other => return None,
        (one, other) => u32::from(one.or(other).is_some()),
    };
    ((one.scalar_reads | other.scalar_reads).len() + literals <= CONSTANT_BUS).then_some(swaps)
}

fn for_each_read(slot: &Slot, mut visit: impl FnMut(usize)) {
    slot.scalar_reads.for_each(&mut visit);
    if slot.is(Kind::VECTOR) {
        for span in slot.vector_reads() {
            span.range().for_each(|register| visit(Scalars::COUNT + register));
        }
    }
}

/// The one result of a half.
fn result_of(half: &Slot) -> usize {
    Scalars::COUNT + half.vector_results()[0].range().start
}

impl Accesses {
    fn note(&mut self, slot: &Slot, place: u32) {
        for_each_read(slot, |register| self.read[register] = self.read[register].max(place));
        slot.scalar_writes.for_each(|register| self.written[register] = place);
        for span in slot.vector_results() {
            self.written[Scalars::COUNT..][span.range()].fill(place);
        }
        if slot.is(Kind::MEMORY) {
            self.memory = place;
        }
    }

    /// The index in `single` of a partner for `half`, who must exchange sources, and whether it is `half` that moves.
    fn find_partner(
        &self,
        slots: &[Slot],
        single: &[Half],
        half: Half,
        target: &Target,
    ) -> Option<(usize, [bool; 2], bool)> {
        let slot = &slots[half.place as usize - 1];
        let (mut produced, mut awaits_memory) = (0, false);
        for_each_read(slot, |register| {
            let writer = self.written[register];
            produced = produced.max(writer);
            awaits_memory |= self.read[register] <= writer && writer > 0 && slots[writer as usize - 1].is(Kind::MEMORY);
        });
        let result = result_of(slot);
        let earliest = (produced + 1).max(self.written[result] + 1).max(self.read[result]);
        let mut fallback = None;
        for (index, &earlier) in single.iter().enumerate().rev() {
            let Some(swaps) = fit(slots, [earlier, half], target) else { continue };
            let can_move_up = earlier.place >= earliest;
            if can_move_up && !awaits_memory && earlier.place > produced + VALU_LATENCY {
                return Some((index, swaps, true));
            }
            if self.can_move_down(&slots[earlier.place as usize - 1], earlier.place, slot) {
                return Some((index, swaps, false));
            }
            // A wait for memory must not move above an access: that would put their latencies end to end.
            if can_move_up && !(awaits_memory && self.memory > earlier.place) {
                fallback = fallback.or(Some((index, swaps, true)));
            }
        }
        fallback
    }

    /// Whether nothing since `place` depends on the half there, `partner` included.
    fn can_move_down(&self, half: &Slot, place: u32, partner: &Slot) -> bool {
        let result = result_of(half);
        let mut is_free = self.read[result] <= place && self.written[result] == place;
        if is_free {
            for_each_read(half, |register| is_free &= self.written[register] <= place);
        }
        is_free && !partner.reads_vector_result_of(half)
    }
}

fn join(mut halves: [&mut Slot; 2], swaps: [bool; 2], target: &Target) {
    for (half, _) in halves.iter_mut().zip(swaps).filter(|(_, swap)| *swap) {
        half.inst.op = half.inst.op.swapped().expect("it has ports for that");
        half.inst.srcs.swap(0, 1);
    }
    if !target.has_form(halves[0].inst.op, Form::DualX) {
        halves.reverse();
    }
    let [x, y] = halves;
    (x.inst.mods.form, y.inst.mods.form) = (Form::DualX, Form::DualY);
    x.scalar_reads |= y.scalar_reads;
    y.kind |= Kind::SECOND_HALF;
}

/// Nothing crosses a label or a branch, so those keep their slots.
fn move_together(slots: &mut [Slot], pairs: &[Pair]) {
    if pairs.is_empty() {
        return;
    }
    let mut keys: Vec<u32> = (0..slots.len() as u32).map(|at| 2 * at).collect();
    for pair in pairs {
        for at in [pair.anchor as usize, pair.mover as usize] {
            keys[at] = 2 * pair.anchor + u32::from(slots[at].is(Kind::SECOND_HALF));
        }
    }
    // No slot is further from its place than the window, so sorting by insertion is linear.
    let mut sources: Vec<u32> = (0..slots.len() as u32).collect();
    for end in 1..sources.len() {
        let mut at = end;
        while at > 0 && keys[sources[at - 1] as usize] > keys[sources[at] as usize] {
            sources.swap(at - 1, at);
            at -= 1;
        }
    }
    for start in 0..slots.len() {
        if sources[start] as usize == start {
            continue;
        }
        let (first, mut at) = (slots[start], start);
        loop {
            let source = std::mem::replace(&mut sources[at], at as u32) as usize;
            if source == start {
                slots[at] = first;
                break;
            }
            slots[at] = slots[source];
            at = source;
        }
    }
}

/// The operands of a half by the port that reads them.
fn by_port(inst: &Inst) -> [Operand; 3] {
    let accumulates = inst.op.is(wavelift_isa::Flags::READS_OLD);
    [inst.srcs[0], inst.srcs[1], if accumulates { inst.defs[0] } else { inst.srcs[2] }]
}

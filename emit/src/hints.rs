//! RDNA's hints to the instruction arbiter. They change how fast code runs, never what it does.

use wavelift_isa::{Features, Op, Target};

use crate::code::Code;
use crate::prefix::{AluWait, Prefix};
use crate::scalars::Scalars;
use crate::slot::{Kind, Slot, Span, issue_group};

const MAX_CLAUSE: usize = 32;

/// How many instructions back an `s_delay_alu` can point, and the code for the nearest, by the kind of producer.
const VALU_REACH: u32 = 4;
const VALU_DEP_1: u16 = 1;
const TRANS_REACH: u32 = 3;
const TRANS_DEP_1: u16 = 5;
const SALU_CYCLE_1: u16 = 9;
/// The fields for a second dependence: how many instructions after the first its consumer is, and its code.
const SKIP_SHIFT: u32 = 4;
const MAX_SKIP: u32 = 5;
const SECOND_SHIFT: u32 = 7;

pub(crate) fn insert(code: &mut Code, target: &Target) {
    if target.has(Op::SClause) {
        form_clauses(&mut code.slots, target);
    }
    if target.has(Op::SDelayAlu) {
        declare_delays(&mut code.slots, target);
    }
}

/// `s_clause` keeps other waves out of a run of like accesses, which then finds its cache lines still there.
fn form_clauses(slots: &mut [Slot], target: &Target) {
    let family = |slot: &Slot| {
        let family = slot.kind & (Kind::SMEM | Kind::VMEM | Kind::FLAT | Kind::LOAD | Kind::STORE);
        let joins = if target.supports(Features::STORE_CLAUSES) { Kind::LOAD | Kind::STORE } else { Kind::LOAD };
        let access = family & (Kind::LOAD | Kind::STORE);
        let is_plain = slot.is(Kind::SMEM | Kind::VMEM) && !slot.is(Kind::EFFECT | Kind::TO_LDS);
        (is_plain && access.bits().count_ones() == 1 && joins.contains(access)).then_some(family)
    };
    let mut at = 0;
    while at < slots.len() {
        if let Some(first) = slots[at].is(Kind::SMEM | Kind::VMEM).then(|| family(&slots[at])).flatten() {
            let rest = slots[at + 1..].iter().take(MAX_CLAUSE - 1);
            let more = rest.take_while(|slot| slot.prefix.is_empty() && family(slot) == Some(first)).count();
            slots[at].prefix.clause = more as u8;
            at += more;
        }
        at += 1;
    }
}

/// The two pipelines whose results an `s_delay_alu` can name.
const VALU: usize = 0;
const TRANS: usize = 1;

/// ALU instructions are numbered by their pipeline, in the order of issue.
struct Pipelines {
    issued: [u32; 2],
    /// The last ones that are known to have finished.
    finished: [u32; 2],
    /// The last writer of each register, under its own pipeline; 0 under the other.
    writer: [[u32; 2]; Scalars::COUNT + Span::REGISTERS],
}

impl Pipelines {
    /// The codes of the nearest unfinished producer in each pipeline, or 0.
    fn await_sources(&mut self, group: &[Slot]) -> [u16; 2] {
        let mut latest = [0; 2];
        let mut cover = |register: usize| {
            let writer = self.writer[register];
            latest = [latest[VALU].max(writer[VALU]), latest[TRANS].max(writer[TRANS])];
        };
        group[0].scalar_reads.for_each(&mut cover);
        for half in group {
            for span in half.vector_reads() {
                span.range().for_each(|register| cover(Scalars::COUNT + register));
            }
        }
        let mut code = |unit: usize, reach: u32, nearest: u16| {
            let distance = self.issued[unit] - latest[unit];
            if latest[unit] <= self.finished[unit] || distance >= reach {
                return 0;
            }
            self.finished[unit] = latest[unit];
            nearest + distance as u16
        };
        [code(VALU, VALU_REACH, VALU_DEP_1), code(TRANS, TRANS_REACH, TRANS_DEP_1)]
    }

    fn issue(&mut self, group: &[Slot]) {
        let unit = if group[0].is(Kind::TRANS) { TRANS } else { VALU };
        self.issued[unit] += 1;
        let mut writer = [0; 2];
        writer[unit] = self.issued[unit];
        group[0].scalar_writes.for_each(|register| self.writer[register] = writer);
        for half in group {
            self.writer[Scalars::COUNT..][half.vector_results()[0].range()].fill(writer);
        }
    }
}

/// From RDNA 3 on, a VALU that needs an unfinished result blocks the pipeline for every wave, unless an `s_delay_alu`
/// has told the arbiter to hold its wave back. Dependences are followed along the layout only.
fn declare_delays(slots: &mut [Slot], target: &Target) {
    let mut pipelines = Pipelines { issued: [0; 2], finished: [0; 2], writer: [[0; 2]; _] };
    let mut just_written_by_salu = Scalars::NONE;
    // The last `s_delay_alu`, if it has room for a second dependence, and how many instructions have followed it.
    let mut half_empty = None;
    let mut since = 0;
    for at in 0..slots.len() {
        let slot = &slots[at];
        if slot.is(Kind::SECOND_HALF | Kind::FENCE) {
            continue;
        }
        if slot.prefix != Prefix::EMPTY {
            slot.prefix.for_each(&slot.inst, target, |_| since += 1);
            just_written_by_salu = Scalars::NONE;
        }
        if slot.is(Kind::VMEM | Kind::LDS | Kind::NO_FALL_THROUGH) || slot.prefix.alu.contains(AluWait::VALU_VGPR) {
            pipelines.finished = pipelines.issued;
        }
        if slot.is(Kind::LABEL | Kind::EFFECT) {
            half_empty = None;
        }
        let (is_valu, salu_writes) =
            (slot.is(Kind::VALU), if slot.is(Kind::SALU) { slot.scalar_writes } else { Scalars::NONE });
        since += u32::from(slot.await_own_write);
        if is_valu {
            let group = issue_group(slots, at);
            let [valu, trans] = pipelines.await_sources(group);
            let salu =
                if just_written_by_salu.intersects(slot.scalar_reads | Scalars::EXEC) { SALU_CYCLE_1 } else { 0 };
            pipelines.issue(group);
            let mut needed = [trans, valu, salu].into_iter().filter(|&code| code != 0);
            match (needed.next(), needed.next(), half_empty) {
                (None, ..) => {}
                (Some(first), Some(second), _) => {
                    (slots[at].prefix.delay, half_empty) = (first | second << SECOND_SHIFT, None);
                }
                (Some(only), None, Some(earlier)) if since <= MAX_SKIP => {
                    let earlier: &mut Slot = &mut slots[earlier];
                    earlier.prefix.delay |= (since as u16) << SKIP_SHIFT | only << SECOND_SHIFT;
                    half_empty = None;
                }
                (Some(only), None, _) => (slots[at].prefix.delay, half_empty, since) = (only, Some(at), 0),
            }
        }
        just_written_by_salu = salu_writes;
        since += 1;
    }
}

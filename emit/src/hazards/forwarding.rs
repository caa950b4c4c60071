//! RDNA's hazards between VALU instructions. Only other VALU instructions put distance between the two.
//!
//! | first | then | cure |
//! | --- | --- | --- |
//! | a transcendental | a VALU reads the result within 5 VALUs and 1 transcendental | wait for VGPR results |
//! | in wave64, two VALUs with an exec change between them | a VALU soon reads both results | the same |
//! | a WMMA | the next VALU is a WMMA that reads the result, other than to accumulate | `v_nop` |
//! | `v_cmpx` | the next VALU is `v_permlane*` | a move, since `v_nop` does not count here |

use smallvec::SmallVec;
use wavelift_isa::{Errata, Op, Target};

use crate::code::Code;
use crate::flow::{self, Analysis};
use crate::prefix::{AluWait, Filler};
use crate::scalars::Scalars;
use crate::slot::{Kind, Slot, issue_group};

const TRANS_REACH: u8 = 5;
const TRANS_REACH_IN_TRANS: u8 = 1;
/// How many VALUs may follow the write before the exec change, and the one after it.
const EARLY_WRITE_REACH: u8 = 8;
const LATE_WRITE_REACH: u8 = 4;

/// A recent VALU instruction, and what has happened since.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Recent {
    at: u32,
    valus: u8,
    transcendentals: u8,
    exec_changed: bool,
    /// Whether its result may still be on its way to the register.
    unwritten: bool,
}

type Window = SmallVec<[Recent; 4]>;

struct Forwarding {
    errata: Errata,
    /// The kinds of instruction that can start a hazard.
    sources: Kind,
    recent: Window,
}

pub(super) fn resolve(code: &mut Code, target: &Target) {
    let mut errata = target.errata;
    if target.wave_size == 32 {
        errata -= Errata::PARTIAL_FORWARDING;
    }
    let sources = [
        (Errata::TRANS_USE, Kind::TRANS),
        (Errata::PARTIAL_FORWARDING, Kind::VALU),
        (Errata::WMMA_OVERLAP, Kind::MATRIX),
        (Errata::CMPX_PERMLANE, Kind::CMPX),
    ];
    let sources: Kind = sources.into_iter().filter(|&(erratum, _)| errata.contains(erratum)).map(|row| row.1).collect();
    if code.kinds.intersects(sources) {
        flow::solve(code, &mut Forwarding { errata, sources, recent: Window::new() });
    }
}

impl Forwarding {
    fn must_await_results(&self, slots: &[Slot], group: &[Slot]) -> bool {
        // A call or a return leads to code that might read anything.
        let is_read = |recent: &&Recent| {
            let first = &slots[recent.at as usize];
            recent.unwritten && group.iter().any(|then| then.is(Kind::EFFECT) || then.reads_vector_result_of(first))
        };
        let read = || self.recent.iter().filter(is_read);
        let is_fresh_transcendental = |recent: &Recent| {
            slots[recent.at as usize].is(Kind::TRANS)
                && recent.valus <= TRANS_REACH
                && recent.transcendentals <= TRANS_REACH_IN_TRANS
        };
        let has_later_partner = |early: &Recent| {
            early.exec_changed && read().any(|late| late.at != early.at && late.valus <= LATE_WRITE_REACH)
        };
        self.errata.contains(Errata::TRANS_USE) && read().any(is_fresh_transcendental)
            || self.errata.contains(Errata::PARTIAL_FORWARDING) && read().any(has_later_partner)
    }

    fn filler(&self, slots: &[Slot], then: &Slot) -> Filler {
        let mut adjacent =
            self.recent.iter().filter(|recent| recent.valus == 0).map(|recent| &slots[recent.at as usize]);
        let feeds = |first: &Slot| {
            let [a, b, c] = then.vector_sources();
            let result = first.vector_results()[0];
            let accumulates = first.inst.op == then.inst.op && (then.inst.mods.neg | then.inst.mods.abs) & 4 == 0;
            first.is(Kind::MATRIX) && (result.overlaps(a) || result.overlaps(b) || result.overlaps(c) && !accumulates)
        };
        if then.is(Kind::PERMLANE) && adjacent.any(|first| first.is(Kind::CMPX)) {
            Filler::Move
        } else if then.is(Kind::MATRIX) && adjacent.any(feeds) {
            Filler::VectorNop
        } else {
            Filler::None
        }
    }

    fn await_results(&mut self) {
        self.recent.iter_mut().for_each(|recent| recent.unwritten = false);
    }
}

impl Analysis for Forwarding {
    /// Sorted by slot, since thousands of branches may lead to one label.
    type Summary = Window;

    fn resume(&mut self, summary: &Window) {
        self.recent.clone_from(summary);
    }

    fn step(&mut self, slots: &mut [Slot], at: usize) {
        let kind = slots[at].kind;
        let (mut must_wait, mut filler) = (false, Filler::None);
        if self.recent.is_empty() {
        } else if kind.intersects(Kind::VALU | Kind::CALL | Kind::RETURN) {
            must_wait = self.must_await_results(slots, issue_group(slots, at));
            filler = self.filler(slots, &slots[at]);
            if must_wait {
                self.await_results();
            }
            if kind.contains(Kind::VALU) && slots[at].inst.op != Op::VNop {
                let reach = if self.sources.contains(Kind::VALU) { EARLY_WRITE_REACH } else { TRANS_REACH };
                self.recent.retain(|recent| {
                    recent.valus += 1;
                    recent.transcendentals += u8::from(kind.contains(Kind::TRANS));
                    recent.unwritten && recent.valus <= reach
                });
            }
        } else if kind.intersects(Kind::VMEM | Kind::LDS) && !kind.contains(Kind::CACHE_CONTROL) {
            // These do not issue until every VALU has written its result.
            self.await_results();
        } else if slots[at].scalar_writes.intersects(Scalars::EXEC) {
            self.recent.iter_mut().for_each(|recent| recent.exec_changed = true);
        }
        if kind.intersects(self.sources) {
            let unwritten = kind.contains(Kind::TRANS) || self.sources.contains(Kind::VALU);
            self.recent.push(Recent { at: at as u32, valus: 0, transcendentals: 0, exec_changed: false, unwritten });
        }
        slots[at].prefix.alu.set(AluWait::VALU_VGPR, must_wait);
        slots[at].prefix.filler = filler;
    }

    fn merge_into(&mut self, summary: &mut Window) -> bool {
        let mut changed = false;
        for &recent in &self.recent {
            let known = match summary.binary_search_by_key(&recent.at, |known| known.at) {
                Ok(index) => &mut summary[index],
                Err(index) => {
                    summary.insert(index, recent);
                    changed = true;
                    continue;
                }
            };
            let merged = Recent {
                at: recent.at,
                valus: known.valus.min(recent.valus),
                transcendentals: known.transcendentals.min(recent.transcendentals),
                exec_changed: known.exec_changed || recent.exec_changed,
                unwritten: known.unwritten || recent.unwritten,
            };
            changed |= std::mem::replace(known, merged) != merged;
        }
        changed
    }
}

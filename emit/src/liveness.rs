//! Which scalar registers hold a value that is yet to be read, and the removal of scalar code whose results are not.
//!
//! Selection leaves such code behind only at a distance: above all the restoring of exec before `s_endpgm`.

use wavelift_isa::{Features, Reg, Target};

use crate::code::Code;
use crate::scalars::Scalars;
use crate::slot::{Kind, Slot};

/// What is live before `slot`, given what is live after it and at each label.
pub(crate) fn before(slot: &Slot, after: Scalars, at_labels: &[Scalars]) -> Scalars {
    let mut live = if slot.is(Kind::NO_FALL_THROUGH) { Scalars::NONE } else { after };
    if slot.is(Kind::BRANCH) {
        live |= at_labels[slot.label()];
    }
    let implicit = if slot.is(Kind::VECTOR) { Scalars::EXEC } else { Scalars::NONE };
    live & !slot.scalar_writes | slot.scalar_reads | implicit
}

/// Fills in [`Code::live`], and marks the scalar instructions that nothing depends on as removed.
pub(crate) fn remove_dead_scalar_code(code: &mut Code, target: &Target) {
    // Scratch accesses read their base without naming it.
    let has_base = target.supports(Features::FLAT_SCRATCH_REGISTER);
    let always = if has_base { Scalars::range(Reg::FLAT_SCRATCH, 2) } else { Scalars::NONE };
    let is_dead = |slot: &Slot, live: Scalars| {
        slot.kind & (Kind::SALU | Kind::EFFECT) == Kind::SALU
            && !slot.scalar_writes.is_empty()
            && !slot.scalar_writes.intersects(live | always)
    };
    code.live.clear();
    code.live.resize(code.labels.len(), Scalars::NONE);
    // Without loops, the sweep that removes finds everything on its way.
    let mut settled = !code.has_loops;
    loop {
        let mut live = Scalars::NONE;
        let mut changed = false;
        for slot in code.slots.iter_mut().rev() {
            if slot.is(Kind::LABEL) {
                changed |= std::mem::replace(&mut code.live[slot.label()], live) != live;
            } else if !is_dead(slot, live) {
                live = before(slot, live, &code.live);
            } else if settled {
                slot.remove();
            }
        }
        if settled {
            return;
        }
        settled = !changed;
    }
}

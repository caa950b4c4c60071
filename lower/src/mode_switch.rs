//! Places the instructions that change MODE.
//!
//! Each instruction names the bits of MODE that it reads, in its `mode`. A walk over the wave graph, which a switch
//! follows whatever exec holds, tracks what is known of each bit and switches just before a need that is not met. Three
//! things keep the count down:
//!
//! - a switch also sets the bits that later instructions will want;
//! - what every path from a branch needs is set before the branch;
//! - each loop has a **contract**: bits that hold at its header. They are set before the loop, and its latches restore
//!   them. A need that the whole loop shares is part of the contract, and so takes no switch inside.
//!
//! A called function finds in MODE what `dynamic` means to it, and leaves that there when it returns. Only the bits in
//! its [`Function::mode`] are known beforehand. Switches leave SCC alone, and go before a run of glued instructions.

mod bits;
mod dynamic;

use wavelift_isa::machine::{Block, Function};
use wavelift_isa::{Immediate, Inst, Op, Operand, Target};

use self::bits::{Bits, DENORMAL, ROUNDING};
use self::dynamic::{Dynamic, changes_rounding, mode_register};

/// What a stretch of code needs.
#[derive(Clone, Copy, Default)]
struct Summary {
    /// The first need of each bit.
    first: Bits,
    last: Bits,
    /// The bits that it needs one way here and another way there.
    mixed: u8,
    /// Whether `dynamic` rounding changes its meaning in it.
    changes_rounding: bool,
}

impl Summary {
    fn then(self, next: Summary) -> Summary {
        let stale = |changes: bool| if changes { ROUNDING } else { 0 };
        Summary {
            first: self.first.over(next.first.without_dynamic(stale(self.changes_rounding))),
            last: next.last.over(self.last.without_dynamic(stale(next.changes_rounding))),
            mixed: self.mixed | next.mixed | self.last.conflicts(next.first),
            changes_rounding: self.changes_rounding || next.changes_rounding,
        }
    }

    /// What holds at the start, given what is wanted at the end.
    fn before(self, after: Bits) -> Bits {
        self.then(Summary { first: after, ..Summary::default() }).first
    }

    /// What is worth setting before a loop with this body: the bits that it ends with as it begins.
    fn steady(self) -> Bits {
        self.first.meet(self.last)
    }
}

#[derive(Clone, Copy, Default)]
struct BlockInfo {
    own: Summary,
    /// For a loop's header, the whole loop.
    body: Option<Summary>,
    /// What every path from its start needs first, and what some path does.
    certain: Bits,
    likely: Bits,
    contract: Bits,
    /// What is known at its end.
    exit: Bits,
}

/// Gives the number of switches.
pub(crate) fn place(func: &mut Function, target: &Target) -> u32 {
    let loops = summarize(func);
    let dynamic = Dynamic::resolve(func, |index| loops[index].body.is_some_and(|body| body.changes_rounding));
    // Some needs have just changed.
    let mut placer = Placer { target, blocks: summarize(func), dynamic, state: Bits::default(), switches: 0 };
    look_ahead(func, &mut placer.blocks);
    let (mut spare, mut wishes) = (Vec::new(), Vec::new());
    for index in 0..func.blocks.len() {
        placer.enter(func, index);
        placer.rewrite(&mut func.blocks[index], index, &mut spare, &mut wishes);
    }
    placer.dynamic.save_on_entry(func);
    placer.switches
}

/// Whether the mode on entry serves throughout.
pub(crate) fn is_settled(func: &Function) -> bool {
    let entry = Dynamic::entry_state(func);
    let is_met =
        |inst: &Inst| entry.missing(inst.mode.into()) == 0 && inst.op != Op::GetRounding && !changes_rounding(inst);
    func.blocks.iter().all(|block| block.insts.iter().all(is_met))
}

fn summarize(func: &Function) -> Vec<BlockInfo> {
    let mut blocks = vec![BlockInfo::default(); func.blocks.len()];
    // The open loops: header, last latch, and the body so far.
    let mut open: Vec<(usize, usize, Summary)> = Vec::new();
    for (index, block) in func.blocks.iter().enumerate() {
        let own = block.insts.iter().fold(Summary::default(), |summary, inst| {
            let need = inst.mode.into();
            let summary = summary.then(Summary { first: need, last: need, ..Summary::default() });
            if changes_rounding(inst) {
                summary.then(Summary { changes_rounding: true, ..Summary::default() })
            } else {
                summary
            }
        });
        blocks[index].own = own;
        if let Some(latch) = block.wave.preds.iter().map(|&pred| pred as usize).max().filter(|&pred| pred >= index) {
            open.push((index, latch, Summary::default()));
        }
        let mut part = own;
        while let Some((header, latch, body)) = open.last_mut() {
            *body = body.then(part);
            if *latch > index {
                break;
            }
            (part, blocks[*header].body) = (*body, Some(*body));
            open.pop();
        }
    }
    blocks
}

fn look_ahead(func: &Function, blocks: &mut [BlockInfo]) {
    for (index, block) in func.blocks.iter().enumerate().rev() {
        let (certain, likely) = wanted_after(block, index, blocks, |header| header.body.unwrap_or_default().steady());
        let info = &mut blocks[index];
        (info.certain, info.likely) = (info.own.before(certain), info.own.before(likely));
    }
}

/// What all successors certainly need, and what some probably do. A latch looks only at its loop, by `of_header`.
fn wanted_after(
    block: &Block,
    index: usize,
    blocks: &[BlockInfo],
    of_header: impl Fn(&BlockInfo) -> Bits,
) -> (Bits, Bits) {
    let succs = || block.wave.succs.iter().map(|&succ| succ as usize);
    if succs().any(|succ| succ <= index) {
        let headers = succs().filter(|&succ| succ <= index).map(|header| of_header(&blocks[header]));
        return (Bits::default(), headers.fold(Bits::default(), Bits::over));
    }
    let certain = succs().map(|succ| blocks[succ].certain).reduce(Bits::meet).unwrap_or_default();
    // The nearer successor is the one that stays in the loop, or enters the conditional code.
    let (near, far) = (succs().min(), succs().max());
    (certain, [near, far].into_iter().flatten().fold(Bits::default(), |wish, succ| wish.over(blocks[succ].likely)))
}

struct Placer<'t> {
    target: &'t Target,
    blocks: Vec<BlockInfo>,
    dynamic: Dynamic,
    /// What is known of MODE at the current instruction.
    state: Bits,
    switches: u32,
}

impl Placer<'_> {
    fn enter(&mut self, func: &Function, index: usize) {
        let preds = || func.blocks[index].wave.preds.iter().map(|&pred| pred as usize);
        let arrivals = preds().filter(|&pred| pred < index).map(|pred| self.blocks[pred].exit);
        self.state = arrivals.reduce(Bits::meet).unwrap_or_else(|| Dynamic::entry_state(func));
        self.dynamic.enter(index);
        let Some(body) = self.blocks[index].body else { return };
        let untouched = !body.first.known() & !body.last.known() & !body.mixed;
        let stale = if body.changes_rounding { ROUNDING } else { 0 };
        let mut contract = self.state.meet(body.last).over(self.state.only(untouched).without_dynamic(stale));
        // A latch that also closes an outer loop must be able to keep both contracts.
        for latch in preds().filter(|&pred| pred >= index) {
            for &outer in func.blocks[latch].wave.succs.iter().filter(|&&succ| (succ as usize) < index) {
                contract = contract.only(!contract.conflicts(self.blocks[outer as usize].contract));
            }
        }
        self.blocks[index].contract = contract.as_need();
        self.state = self.blocks[index].contract;
    }

    /// What must hold at the end of a block, and what had better.
    fn exit_needs(&self, block: &Block, index: usize) -> (Bits, Bits) {
        let (certain, likely) = wanted_after(block, index, &self.blocks, |header| header.contract);
        let succs = || block.wave.succs.iter().map(|&succ| succ as usize);
        if succs().any(|succ| succ <= index) {
            return (likely, likely);
        }
        let loops = succs().filter_map(|succ| self.blocks[succ].body).map(Summary::steady);
        let need = loops.fold(Bits::default(), Bits::over);
        let need = if block.wave.succs.len() > 1 { need.over(certain) } else { need };
        (need, need.over(likely))
    }

    fn rewrite(&mut self, block: &mut Block, index: usize, out: &mut Vec<Inst>, wishes: &mut Vec<(Bits, Bits)>) {
        let (exit_need, exit_wish) = self.exit_needs(block, index);
        let exit = block
            .insts
            .iter()
            .rposition(|inst| inst.op.info().immediate != Immediate::Branch)
            .map_or(0, |last| last + 1);

        // From the last instruction to the first: what it and the instructions glued to it need, and all that follows.
        let (mut need, mut wish) = (Bits::default(), exit_wish);
        for (position, inst) in block.insts.iter().enumerate().rev() {
            if changes_rounding(inst) {
                wish = wish.without_dynamic(ROUNDING);
            }
            need = Bits::from(inst.mode).over(if position == exit { need.over(exit_need) } else { need });
            wish = need.over(wish);
            let starts_run = !inst.glued || position == 0;
            let own = if starts_run { std::mem::take(&mut need) } else { Bits::default() };
            // A float compare that is glued to the branch may need another mode than the successors do.
            wishes.push((if position == exit { own.over(exit_need) } else { own }, wish));
        }

        for (inst, (need, wish)) in block.insts.drain(..).zip(wishes.drain(..).rev()) {
            self.switch(need, wish, &inst, out);
            if changes_rounding(&inst) {
                self.state = match inst.op {
                    Op::Call => Bits { dynamic: ROUNDING, ..Bits::default() }.over(self.state),
                    _ => self.state.without_dynamic(ROUNDING),
                };
            }
            self.dynamic.expand(inst, out);
        }
        std::mem::swap(&mut block.insts, out);
        self.blocks[index].exit = self.dynamic.recognize(self.state);
    }

    /// Meets `need`, and as much of `wish`, which includes it, as comes free.
    fn switch(&mut self, need: Bits, wish: Bits, before: &Inst, out: &mut Vec<Inst>) {
        let (need, wish) = (need.settled_by(self.dynamic.constant()), wish.settled_by(self.dynamic.constant()));
        if self.state.missing(need) == 0 {
            return;
        }
        let start = out.len();
        if self.state.missing(need) & need.dynamic & DENORMAL != 0 {
            let (saved, state) = self.dynamic.whole_mode();
            out.push(Inst::new(Op::SSetregB32, &[], &[saved]).with_imm(mode_register(0, 8)));
            self.state = state;
        }
        if self.state.missing(need) & need.dynamic != 0 {
            out.push(Inst::new(Op::SSetregB32, &[], &[self.dynamic.rounding()]).with_imm(mode_register(0, 4)));
            self.state = Bits { dynamic: ROUNDING, ..Bits::default() }.over(self.state);
        }
        self.write_constants(need, wish, out);
        out[start..].iter_mut().for_each(|inst| (inst.loc, inst.glued) = (before.loc, before.glued));
        self.switches += (out.len() - start) as u32;
    }

    fn write_constants(&mut self, need: Bits, wish: Bits, out: &mut Vec<Inst>) {
        let kept = wish.dynamic & self.state.dynamic;
        let value = wish.only(wish.fixed).over(self.state).value;
        let has_short_forms = self.target.has(Op::SRoundMode);
        while let missing @ 1.. = self.state.missing(need) {
            let low = missing.trailing_zeros();
            let (group, op) = if low < 4 { (ROUNDING, Op::SRoundMode) } else { (DENORMAL, Op::SDenormMode) };
            // The longest run of bits around the missing one that may be overwritten.
            let fence = u32::from(if has_short_forms { kept | !group } else { kept }) | 1 << 8;
            let (from, to) = (32 - (fence & ((1 << low) - 1)).leading_zeros(), low + (fence >> low).trailing_zeros());
            let written = ((1u32 << to) - (1 << from)) as u8;
            let field = (value & written) >> from;
            out.push(if has_short_forms && written == group {
                Inst::new(op, &[], &[]).with_imm(field.into())
            } else {
                let register = mode_register(from as u8, (to - from) as u8);
                Inst::new(Op::SSetregImm32B32, &[], &[Operand::Literal(field.into())]).with_imm(register)
            });
            self.state = self.state.overwritten(written, value);
        }
    }
}

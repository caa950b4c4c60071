//! Machine IR as text, for people to read.

use std::fmt::{self, Display, Formatter};

use super::Text;
use crate::machine::{Block, BlockId, Function};
use crate::{Inst, ModeNeed, Op, Operand, Target};

impl Function {
    /// Displays its blocks, with their edges in both graphs, their phis and their instructions.
    pub fn display<'a>(&'a self, target: &'a Target) -> impl Display + 'a {
        Dump { function: self, target }
    }
}

struct Dump<'a> {
    function: &'a Function,
    target: &'a Target,
}

impl Display for Dump<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let function = self.function;
        writeln!(f, "{} {:?}", if function.kernel.is_some() { "kernel" } else { "function" }, function.name)?;
        function.blocks.iter().enumerate().try_for_each(|(id, block)| self.block(f, id, block))
    }
}

impl Dump<'_> {
    fn block(&self, f: &mut Formatter<'_>, id: usize, block: &Block) -> fmt::Result {
        write!(f, "b{id}:")?;
        let (wave, lane) = (&block.wave, &block.lane);
        let edges = [
            ("wave from", &wave.preds),
            ("wave to", &wave.succs),
            ("lane from", &lane.preds),
            ("lane to", &lane.succs),
        ];
        for (name, blocks) in edges.into_iter().filter(|(_, blocks)| !blocks.is_empty()) {
            write!(f, "  {name}")?;
            blocks.iter().try_for_each(|block| write!(f, " b{block}"))?;
        }
        if block.loop_depth > 0 {
            write!(f, "  depth {}", block.loop_depth)?;
        }
        writeln!(f, "{}", if block.divergent { "  divergent" } else { "" })?;
        for phi in &block.phis {
            f.write_str("    phi ")?;
            self.operand(f, Operand::Virt(phi.def))?;
            let preds: &[BlockId] = if phi.def.is_vector() { &lane.preds } else { &wave.preds };
            for (i, &input) in phi.inputs.iter().enumerate() {
                f.write_str(if i == 0 { " <- " } else { ", " })?;
                self.operand(f, input)?;
                preds.get(i).map_or(Ok(()), |pred| write!(f, " from b{pred}"))?;
            }
            writeln!(f)?;
        }
        block.insts.iter().try_for_each(|inst| self.inst(f, inst))
    }

    fn operand(&self, f: &mut Formatter<'_>, operand: Operand) -> fmt::Result {
        let unused = Inst::new(Op::Copy, &[], &[]);
        Text::new(self.target, &unused).with_tuples(&self.function.tuples).plain_operand(f, operand)
    }

    fn inst(&self, f: &mut Formatter<'_>, inst: &Inst) -> fmt::Result {
        let label = format_args!("b{}", inst.mods.imm);
        write!(f, "    {}", Text::new(self.target, inst).with_tuples(&self.function.tuples).with_label(&label))?;
        if inst.old != Operand::None {
            f.write_str("  old ")?;
            self.operand(f, inst.old)?;
        }
        if inst.mode != ModeNeed::default() {
            let ModeNeed { fixed, value, dynamic } = inst.mode;
            write!(f, "  mode {value:#04x}/{fixed:#04x}")?;
            if dynamic != 0 {
                write!(f, " dynamic {dynamic:#04x}")?;
            }
        }
        for (name, _) in inst.access.iter_names() {
            write!(f, "  {}", name.to_ascii_lowercase())?;
        }
        if inst.alias_set != 0 {
            write!(f, "  alias set {}", inst.alias_set)?;
        }
        writeln!(f, "{}", if inst.glued { "  glued" } else { "" })
    }
}

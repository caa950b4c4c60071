//! Which opcodes and selection rules a campaign has put to the test.

use wavelift::Target;
use wavelift::internal::Rules;
use wavelift_isa::Op;

#[derive(Clone, Debug)]
pub struct Reached {
    /// By opcode: wavelift's code has executed it.
    opcodes: [bool; Op::ALL.len()],
    pub(crate) rules: Rules,
}

impl Default for Reached {
    fn default() -> Reached {
        Reached { opcodes: [false; _], rules: Rules::empty() }
    }
}

impl Reached {
    pub(crate) fn add_opcodes(&mut self, opcodes: &[Op]) {
        opcodes.iter().for_each(|&op| self.opcodes[op as usize] = true);
    }

    pub(crate) fn add(&mut self, other: &Reached) {
        self.opcodes.iter_mut().zip(other.opcodes).for_each(|(ours, theirs)| *ours |= theirs);
        self.rules |= other.rules;
    }

    /// Each optional rule of selection, and whether it fired.
    pub fn rules(&self) -> Vec<(String, bool)> {
        Rules::all().iter_names().map(|(name, rule)| (name.to_lowercase(), self.rules.contains(rule))).collect()
    }

    /// Each opcode that one of the targets has, and whether it was executed.
    pub fn opcodes(&self, targets: &[Target]) -> Vec<(String, bool)> {
        let targets: Vec<wavelift_isa::Target> = targets.iter().filter_map(|it| it.to_string().parse().ok()).collect();
        let name = |op: Op| targets.iter().find(|target| !op.is_pseudo() && target.has(op)).map(|it| it.mnemonic(op));
        Op::ALL.iter().filter_map(|&op| Some((name(op)?.into(), self.opcodes[op as usize]))).collect()
    }
}

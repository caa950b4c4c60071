//! What each opcode means.
//!
//! An ALU opcode's meaning is read off its mnemonic, which spells an operation and its types. So one definition serves
//! every width, the packed forms and the scalar unit, and it owes nothing to the operand types in the opcode table.

pub mod alu;
pub mod packing;
pub mod scalar;
pub mod types;

use alu::Alu;
use scalar::Scalar;
use wavelift_isa::{Kind, Matrix, Op, Unit};

use crate::exec::{Handler, across, control, memory};

#[derive(Clone, Copy)]
pub enum Action {
    Alu(Alu),
    Scalar(Scalar),
    Matrix(Matrix),
    Other(Handler),
}

impl Action {
    /// Gives `None` for an opcode that the emulator does not implement.
    pub fn of(op: Op) -> Option<Action> {
        if let Some(handler) = control::handler(op).or_else(|| across::handler(op)).or_else(|| memory::handler(op)) {
            return Some(Action::Other(handler));
        }
        let name = op.info().mnemonic.get(2..)?;
        match (op.kind(), op.unit()) {
            (Kind::Matrix(matrix), _) => Some(Action::Matrix(matrix)),
            (_, Unit::Valu) => Alu::named(name.strip_prefix("s_").unwrap_or(name)).map(Action::Alu),
            (_, Unit::Salu) => Scalar::named(name).map(Action::Scalar).or_else(|| Alu::named(name).map(Action::Alu)),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The manual lists exactly the opcodes that lack semantics, so a new row in the table cannot go unnoticed.
    #[test]
    fn the_manual_lists_the_opcodes_without_semantics() {
        let manual = include_str!("../../../docs/emulator.md");
        let section = manual.split("## Instructions that are refused").nth(1).unwrap();
        let mut listed: Vec<_> = section.split('`').skip(1).step_by(2).collect();
        let missing = Op::ALL.iter().filter(|&&op| !op.is_pseudo() && Action::of(op).is_none());
        let mut missing: Vec<_> = missing.map(|op| op.info().mnemonic).collect();
        listed.sort();
        missing.sort();
        assert_eq!(listed, missing);
    }
}

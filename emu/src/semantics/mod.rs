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
use wavelift_isa::{Element, Kind, Matrix, Op, Unit};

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
            (Kind::Matrix(matrix), _) => (matrix.a != Element::Selected).then_some(Action::Matrix(matrix)),
            (_, Unit::Valu) => Alu::named(name.strip_prefix("s_").unwrap_or(name)).map(Action::Alu),
            (_, Unit::Salu) => Scalar::named(name).map(Action::Scalar).or_else(|| Alu::named(name).map(Action::Alu)),
            _ => None,
        }
    }
}

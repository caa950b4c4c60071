//! What an instruction demands of the registers of its operands.

use wavelift_isa::{Class, Errata, Flags, Form, Inst, Op, Operand, Target, Unit};

pub(crate) struct Rules {
    pub early_clobber: bool,
    pub matrix: bool,
    /// It has a shorter encoding if its result is its third source.
    pub shrinks_in_place: bool,
    /// Its first source must not be the last VGPR of an allocation block.
    pub misreads_last_register: bool,
    /// Its second result takes the place of its first source.
    pub swaps: bool,
    pub ignores_exec: bool,
    pub loads: bool,
    /// A page fault replays it together with the loads next to it.
    pub replayed: bool,
    /// A bit for each source that may be AGPRs, and [`Rules::RESULT`] for the first result.
    pub agpr_operands: u8,
}

impl Rules {
    pub const RESULT: u8 = 4;

    #[inline]
    pub fn of(inst: &Inst, target: &Target) -> Rules {
        let (op, info) = (inst.op, inst.op.info());
        let matrix = op.is(Flags::MATRIX);
        let loads = op.is(Flags::LOAD) && inst.defs[0] != Operand::None;
        let mut agpr_operands = 0;
        if matrix {
            agpr_operands = 0b111 | 1 << Rules::RESULT;
        } else if op.is(Flags::LOAD | Flags::STORE) && !op.is(Flags::ATOMIC) && info.srcs[2].class != Class::Vector {
            // One bit of the encoding speaks for all data operands, so only an access with one may choose.
            agpr_operands = 0b10 | 1 << Rules::RESULT;
        }
        Rules {
            early_clobber: matrix || target.is_early_clobber(op),
            matrix,
            shrinks_in_place: matches!(op, Op::VFmaF32 | Op::VFmaF16 | Op::VFmaF64) && inst.mods.form == Form::Full,
            misreads_last_register: op.is_wide_shift() && target.has_erratum(Errata::SHIFT64_HIGH_REGISTER),
            swaps: op.is(Flags::READS_OLD) && inst.defs[1].is_vector(),
            ignores_exec: matrix || op.is(Flags::IGNORES_EXEC),
            loads,
            replayed: loads && info.unit != Unit::Lds && target.xnack.may_be_on(),
            agpr_operands,
        }
    }
}

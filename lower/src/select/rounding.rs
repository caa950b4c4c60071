//! `llvm.set.rounding` and `llvm.get.rounding`: LLVM's numbers for the modes, to and from the fields of MODE.

use wavelift_ir::{BinaryOp, Value};
use wavelift_isa::{Inst, ModeNeed, Op, Operand};

use super::{Selector, Src};
use crate::modes::mode_need;

/// Nibble `n` is the rounding fields for LLVM's mode `n`, or from 4 up for its mode `n + 4`: those in which f32
/// rounds otherwise than f16 and f64.
const FIELDS_OF_MODE: u64 = {
    let (mut table, mut mode, mut fields) = (0xa50f, 4, 0);
    while fields < 16 {
        let (f32, others) = (fields / 4, fields % 4);
        if f32 != others {
            table |= (f32 | others << 2) << (4 * mode);
            mode += 1;
        }
        fields += 1;
    }
    table
};

const MODE_OF_FIELDS: u64 = {
    let (mut table, mut mode) = (0, 0);
    while mode < 16 {
        table |= mode << (4 * (FIELDS_OF_MODE >> (4 * mode) & 15));
        mode += 1;
    }
    table
};

impl Selector<'_> {
    /// Nibble number `index` of `table`.
    fn look_up_nibble(&mut self, table: u64, index: Src) -> Src {
        if let Some(index) = index.constant() {
            return Src::imm((table >> (index % 16 * 4) & 15) as u32);
        }
        let shift = self.shift32(BinaryOp::Shl, index, Src::imm(2));
        let shifted = self.alu(Op::SLshrB64, &[Src::imm64(table), shift]);
        self.bit_field(shifted.low(), 0, 4, false)
    }

    pub(super) fn set_rounding(&mut self, value: Value) {
        let mode = self.src(self.args(value)[0]);
        let index = match mode.constant() {
            Some(mode) => Src::imm((mode as u32).min((mode as u32).wrapping_sub(4))),
            None => {
                let mode = self.in_sgprs(mode);
                let extended = self.add32(mode, Src::imm(-4i32 as u32));
                self.alu(Op::SMinU32, &[mode, extended])
            }
        };
        let fields = self.look_up_nibble(FIELDS_OF_MODE, index);
        let fields = fields.constant().map_or_else(|| self.sgprs(fields), |bits| Operand::constant32(bits as u32));
        self.push(Inst::new(Op::SetRounding, &[], &[fields]));
    }

    pub(super) fn get_rounding(&mut self, value: Value) -> Src {
        let need = mode_need(self.func.values[value].mode, ModeNeed::ROUNDING);
        let mut fields = Src::imm(need.value.into());
        if need.dynamic != 0 {
            let (def, words) = self.new_registers(1, false);
            self.push(Inst::new(Op::GetRounding, &[def], &[]));
            let dynamic = self.bitwise32(BinaryOp::And, words[0].into(), Src::imm(need.dynamic.into()));
            fields = self.bitwise32(BinaryOp::Or, dynamic, fields);
        }
        let index = self.look_up_nibble(MODE_OF_FIELDS, fields);
        let extended = self.add32(index, Src::imm(4));
        self.alu(Op::SCmpLtU32, &[index, Src::imm(4)]);
        self.glued(|s| s.alu(Op::SCselectB32, &[index, extended]))
    }
}

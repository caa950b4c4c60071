//! The optional rules of selection: those that do the work of several instructions, or choose a cheaper form.
//!
//! A rule notes that it has fired, at the cost of one `or`, so that the fuzzer can say which it never reached.

use bitflags::bitflags;

use super::Selector;

macro_rules! rules {
    ($($name:ident)*) => {
        #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
        enum Number { $($name),* }

        bitflags! {
            #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
            pub struct Rules: u64 { $(const $name = 1 << Number::$name as u32;)* }
        }
    };
}

rules! {
    BIT_FIELD SCALAR_FUSION VECTOR_FUSION MULTIPLY_24 MULTIPLY_BY_SHIFT MULTIPLY_ADD_24 CARRY_IN INTEGER_MEDIAN
    UNMASKED_SHIFT AND_NOT BIT_SELECT BIT_SELECT_BY_XOR MULTIPLY_ADD_64 SCALED_INDEX SHIFT_ADD_64 INVERTED_COMPARE BYTE_PERMUTE
    OUTPUT_SCALE CLAMP CLAMP_IN_PRODUCER FLOAT_MEDIAN THREE_WAY_MIN_MAX MIXED_PRECISION PAIRED_CONVERSION HIGH_HALF_RESULT
    SDWA_HALVES SHARED_DOUBLE LITERAL_FMA BYTE_CONVERSION
    SCALAR_LOAD OFFSET_REGISTER FAR_OFFSET SHARED_FAR_OFFSET LDS_PAIR INDEXED_READ DPP_OPERAND PACKED_INTEGERS
    GUARDED_LOAD
}

impl Selector<'_> {
    pub(super) fn note(&self, rule: Rules) {
        self.fired.update(|fired| fired | rule);
    }
}

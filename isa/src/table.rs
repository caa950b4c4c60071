//! The opcode table. The [`Op`] enum, the encoder, the decoder, the printer and the parser all come from it.
//!
//! A row reads
//!
//! ```text
//! Name "mnemonic" Encoding [CDNA RDNA2 RDNA3 RDNA4] (results) (sources) LatencyClass {FLAGS} .detail(..);
//! ```
//!
//! The four numbers are the opcode in each generation, `X` where it is missing. Flags that follow from the encoding
//! are left out. The details are the methods in `row.rs`.

/// Defines a macro that adds a file's rows to those gathered so far, and hands them to the next macro in line.
macro_rules! family {
    ($name:ident $d:tt $($rows:tt)*) => {
        macro_rules! $name {
            ([$d next:ident $d ($d rest:ident)*] $d ($d gathered:tt)*) => {
                $d next! { [$d ($d rest)*] $d ($d gathered)* $($rows)* }
            };
        }
    };
}

#[macro_use]
mod buffer;
#[macro_use]
mod compare;
#[macro_use]
mod flat;
#[macro_use]
mod lds;
#[macro_use]
mod matrix;
#[macro_use]
mod pseudo;
#[macro_use]
mod scalar;
#[macro_use]
mod scalar_memory;
#[macro_use]
mod vector;
mod row;

pub(crate) use row::LDS_BIT;
use row::*;

use crate::Atomic::*;
use crate::Condition::*;
use crate::Encoding::*;
use crate::Immediate::{Branch, HardwareRegister, Signed, Unsigned};
use crate::{Data, Element as E, Flags, Latency, OpInfo, Part};

macro_rules! define {
    ([] $(
        $(#[$doc:meta])* $name:ident $mnemonic:literal $encoding:ident [$($number:tt)*] ($($def:ident)*)
        ($($src:ident)*) $latency:ident $({$($flag:ident)*})? $(.$detail:ident $arguments:tt)*;
    )*) => {
        /// An opcode, named after its gfx1100 mnemonic where it has one. Pseudo instructions come first.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[repr(u16)]
        pub enum Op {
            $($(#[$doc])* $name,)*
        }

        impl Op {
            /// Every opcode, in the order of their numbers.
            pub const ALL: &[Op] = &[$(Op::$name),*];
        }

        pub(crate) static TABLE: [OpInfo; Op::ALL.len()] = [$({
            const ROW: OpInfo =
                row($mnemonic, $encoding, &[$($number),*], &[$($def),*], &[$($src),*], Latency::$latency)
                $($(.flag(Flags::$flag))*)? $(.$detail $arguments)*;
            ROW
        }),*];
    };
}

pseudo_rows! {
    [scalar_rows scalar_memory_rows vector_rows compare_rows matrix_rows lds_rows flat_rows buffer_rows define]
}

//! Instructions to bytes and back.
//!
//! [`verify`] holds every rule about what an instruction may be, and both directions go through it: the encoder
//! writes nothing that breaks a rule, and the decoder returns nothing that the encoder would refuse. The decoder
//! ignores fields that an opcode does not use, as the hardware does, so encoding its result can give other bytes.

mod decode;
mod encode;
mod layout;
mod verify;

pub use decode::{DecodeError, Decoded, decode};
pub use encode::{encode, encoded_size};
pub use verify::{InstError, Place, Problem, verify, verify_pair};

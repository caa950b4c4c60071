//! Turns allocated AMDGPU machine IR into a code object.
//!
//! The input has physical registers only and no phis, its VALU instructions are in their full form, and its MODE
//! switches are in place. Of the pseudo instructions it may still hold `Wait`, `SymbolAddress`, `SymbolValue`,
//! `ScheduleBarrier`, `IndexedRead` and `IndexedWrite`.
//! Calls are `s_swappc_b64` and returns `s_setpc_b64`. Neither SCC nor VCC is live from one block to another.

mod branches;
mod cmpx;
mod code;
mod error;
mod flow;
mod hazards;
mod hints;
mod layout;
mod liveness;
mod output;
mod pair;
mod prefix;
mod scalars;
mod shrink;
mod slot;
mod vcc;
mod waits;

use wavelift_isa::Target;
use wavelift_isa::machine::Function;

pub use error::Error;
pub use layout::Encoded;
pub use output::{Format, Output, Resources, link};

use code::Code;

/// Is told the name of each pass as it ends.
pub type AfterPass<'a> = &'a mut dyn FnMut(&'static str);

/// The buffers that the passes work in. Keeping one between compiles saves allocating them again.
#[derive(Default)]
pub struct Emitter {
    code: Code,
}

impl Emitter {
    /// Encodes one function, for [`link`]. It depends on no other.
    pub fn function(&mut self, function: &Function, target: &Target, after: AfterPass) -> Result<Encoded, Error> {
        let code = &mut self.code;
        code.load(function, target)?;
        branches::clean(code, target);
        after("clean branches");
        hazards::avoid(code, target);
        vcc::rename_masks(code, target);
        shrink::choose_encodings(code, target);
        after("shrink");
        pair::form_pairs(code, target);
        after("pair");
        loop {
            waits::insert(code, target);
            after("waits");
            hazards::resolve(code, target);
            after("hazards");
            hints::insert(code, target);
            after("hints");
            let encoded = layout::encode(code, function, target)?;
            after("encode");
            // Otherwise some branches were too short, and their replacements need waits like any other code.
            if let Some(encoded) = encoded {
                return Ok(encoded);
            }
        }
    }
}

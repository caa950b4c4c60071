//! Facts about a function that several passes need. Each keeps its buffers from one `compute` to the next.

mod bits;
mod cfg;
mod dominators;
mod known_bits;
mod loading_arm;
mod loops;
mod reach;

pub use bits::Bits;
pub use cfg::{Cfg, Pred};
pub use dominators::Dominators;
pub use known_bits::KnownBits;
pub use loading_arm::{is_global_load, loading_arm};
pub use loops::{Loop, LoopData, Loops};
pub use reach::Reached;

//! Facts about a function that several passes need. Each keeps its buffers from one `compute` to the next.

mod cfg;
mod dominators;
mod loops;

pub use cfg::{Cfg, Pred};
pub use dominators::Dominators;
pub use loops::{Loop, LoopData, Loops};

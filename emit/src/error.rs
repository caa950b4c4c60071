//! Why a module could not be written.

/// A module that no code object can hold, or machine IR that breaks its contract.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("kernel {kernel:?} needs {needed} {what}, but {target} allows {limit}")]
    Limit { kernel: String, what: &'static str, needed: u64, limit: u64, target: &'static str },
    #[error("{name:?} takes the module's data past the limit of {limit} bytes")]
    DataTooLarge { name: String, limit: u64 },
    #[error("{name:?} cannot name a symbol: {reason}")]
    Name { name: String, reason: &'static str },
    /// A fault of an earlier pass, not of the input.
    #[error("internal error in {function:?}: {message}")]
    Internal { function: String, message: String },
}

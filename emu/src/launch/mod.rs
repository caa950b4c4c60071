//! What to run and what it must write. Nothing here knows the machine, so an IR interpreter can take the same launch.

mod array;
mod expect;
mod file;

pub use expect::Mismatch;
pub use file::{LaunchFile, LaunchFileError};

const MAX_WAVES: u64 = 1 << 22;

/// One dispatch of one kernel.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Launch {
    pub kernel: String,
    /// Workgroups in x, y and z.
    pub grid: [u32; 3],
    /// Work-items of each workgroup in x, y and z.
    pub block: [u32; 3],
    /// Bytes of LDS beyond what the kernel declares.
    pub dynamic_lds: u32,
    /// The kernel's explicit parameters, in order.
    pub args: Vec<Argument>,
}

impl Launch {
    /// Refuses a grid that would take hours, whatever its kernel does.
    pub(crate) fn check_grid(&self) -> Result<(), String> {
        let product =
            |sizes: [u32; 3]| sizes.into_iter().fold(1u64, |product, size| product.saturating_mul(size.into()));
        if product(self.grid).saturating_mul(product(self.block).div_ceil(32)) > MAX_WAVES {
            let Launch { grid, block, .. } = self;
            return Err(format!("{grid:?} workgroups of {block:?} exceed the limit of {MAX_WAVES} waves of 32"));
        }
        Ok(())
    }
}

/// The value of one kernel parameter.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Argument {
    /// The little-endian bytes of a scalar, a null pointer or a by-value aggregate.
    Value(Vec<u8>),
    /// A pointer to a global allocation that starts with these bytes.
    Buffer(Vec<u8>),
}

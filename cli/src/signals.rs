//! Signals that must not end the process at once.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use signal_hook::consts::{SIGINT, SIGTERM};

use crate::failure::Failure;

/// A flag that the first interrupt sets. The second ends the process.
pub fn interrupt_flag() -> Result<Arc<AtomicBool>, Failure> {
    let flag = Arc::<AtomicBool>::default();
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register_conditional_shutdown(signal, 1, flag.clone())
            .and_then(|_| signal_hook::flag::register(signal, flag.clone()))
            .map_err(|error| Failure(format!("cannot catch interrupts: {error}")))?;
    }
    Ok(flag)
}

/// Makes a write past the limit on file size fail as it would on a full disk. By default it ends the process.
pub fn survive_size_limit() {
    // If this cannot be arranged the default holds, which still leaves the existing file whole.
    #[cfg(unix)]
    let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Arc::default());
}

//! Makes a panic in the code under test a result like any other.

use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

thread_local! {
    /// `Some` while this thread is in [`catching`].
    static PANIC_MESSAGE: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// Turns a panic into its place and message, and prints nothing. Panics elsewhere are reported as before.
pub fn catching<T>(run: impl FnOnce() -> T) -> Result<T, String> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let previous = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            PANIC_MESSAGE.with_borrow_mut(|message| match message {
                Some(message) => *message = info.to_string().replace('\n', " "),
                None => previous(info),
            })
        }));
    });
    PANIC_MESSAGE.set(Some(String::new()));
    let result = panic::catch_unwind(AssertUnwindSafe(run));
    let message = PANIC_MESSAGE.take().unwrap_or_default();
    result.map_err(|_| message)
}

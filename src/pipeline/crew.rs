//! Shares the functions of a module among threads.
//!
//! What a pass makes of a function does not depend on what its buffers held before, so neither the results nor the
//! error that is reported depend on which thread took which function.

use std::sync::{Mutex, PoisonError};
use std::thread;

/// Gives each item to one of `workers`, which run at once. Returns the results in order, or else the first error.
pub(super) fn share<Worker: Send, Item: Send, Done: Send, Error: Send>(
    workers: &mut [Worker],
    items: impl Iterator<Item = Item> + Send,
    work: impl Fn(&mut Worker, Item) -> Result<Done, Error> + Sync,
) -> Result<Vec<Done>, Error> {
    let (own, others) = workers.split_first_mut().expect("the calling thread is a worker");
    if others.is_empty() {
        return items.map(|item| work(own, item)).collect();
    }
    let queue = Mutex::new(items.enumerate());
    let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
    let drain = |worker: &mut Worker| -> Vec<_> {
        std::iter::from_fn(next).map(|(index, item)| (index, work(worker, item))).collect()
    };
    let mut results = thread::scope(|scope| {
        // If the system refuses a thread, the others do its share.
        let spawn = |worker| thread::Builder::new().spawn_scoped(scope, || drain(worker)).ok();
        let threads: Vec<_> = others.iter_mut().filter_map(spawn).collect();
        let mut results = drain(own);
        for thread in threads {
            results.extend(thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        results
    });
    results.sort_unstable_by_key(|&(index, _)| index);
    results.into_iter().map(|(_, result)| result).collect()
}

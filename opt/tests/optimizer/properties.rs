//! The interpreter gives the same answer before and after.

use wavelift_opt::{Limits, Optimizer, OptionalPasses};

use crate::generator::{SHARES, kernel};
use crate::harness::{LANES, first_difference, interpret, optimize, random_bytes};

/// `WAVELIFT_SEEDS=100..5000` tries other programs.
fn seeds() -> std::ops::Range<u64> {
    let range = std::env::var("WAVELIFT_SEEDS").unwrap_or_else(|_| "0..40".into());
    let (first, end) = range.split_once("..").expect("a range such as 0..100");
    first.parse().unwrap()..end.parse().unwrap()
}

#[test]
fn random_kernels_keep_their_meaning() {
    let mut optimizer = Optimizer::default();
    let mut compared = 0;
    for seed in seeds() {
        let mut rng = fastrand::Rng::with_seed(seed);
        let module = kernel(seed);
        wavelift_ir::verify(&module).unwrap_or_else(|error| panic!("seed {seed}: {error}\n{module}"));
        let skip = OptionalPasses::from_bits_truncate(if seed % 4 == 0 { rng.u16(..) } else { 0 });
        let optimized = optimize(&mut optimizer, &module, &Limits { wave_size: 32, packed_f32: rng.bool(), skip });
        let buffers = SHARES.map(|share| random_bytes(&mut rng, share * 2 * LANES as usize));
        // A broken promise may reach a branch or an address.
        let Ok(before) = interpret(&module, &buffers) else { continue };
        let after = interpret(&optimized, &buffers)
            .unwrap_or_else(|error| panic!("seed {seed}: {error}\n{module}\n{optimized}"));
        if let Some((buffer, at)) = first_difference(&before, &after) {
            let (item, at) = (at / SHARES[buffer], at % SHARES[buffer]);
            panic!("seed {seed}: work-item {item} differs at byte {at} of buffer {buffer}\n{module}\n{optimized}");
        }
        compared += 1;
    }
    assert!(compared * 2 > seeds().count(), "only {compared} programs ran to the end");
}

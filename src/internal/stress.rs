//! Settings under which the compiler tests itself.

use std::fmt;
use std::str::FromStr;

/// Makes rare paths of the compiler common, for its own tests. None changes what a kernel computes.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stress {
    /// Fewer registers than the target has.
    pub registers: wavelift_regalloc::Limits,
    /// Passes to leave out.
    pub skip: wavelift_opt::OptionalPasses,
    /// Do not schedule.
    pub keep_order: bool,
    /// The seed of a random order of instructions, in place of the scheduler's.
    pub shuffle: Option<u32>,
}

/// As in `sgprs=16,vgprs=8,keep_order,no_unroll`; the default is empty.
impl fmt::Display for Stress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut words = Vec::new();
        words.extend(self.registers.sgprs.map(|count| format!("sgprs={count}")));
        words.extend(self.registers.vgprs.map(|count| format!("vgprs={count}")));
        words.extend(self.keep_order.then(|| "keep_order".to_owned()));
        words.extend(self.shuffle.map(|seed| format!("shuffle={seed}")));
        words.extend(self.skip.iter_names().map(|(name, _)| format!("no_{}", name.to_lowercase())));
        f.write_str(&words.join(","))
    }
}

impl FromStr for Stress {
    type Err = String;

    fn from_str(words: &str) -> Result<Stress, String> {
        let mut stress = Stress::default();
        for word in words.split_terminator(',') {
            let unknown =
                || format!("{word:?} is not sgprs=N, vgprs=N, shuffle=N, keep_order, or no_ and an optional pass");
            match word.split_once('=') {
                Some(("sgprs", count)) => stress.registers.sgprs = Some(count.parse().map_err(|_| unknown())?),
                Some(("vgprs", count)) => stress.registers.vgprs = Some(count.parse().map_err(|_| unknown())?),
                Some(("shuffle", seed)) => stress.shuffle = Some(seed.parse().map_err(|_| unknown())?),
                None if word == "keep_order" => stress.keep_order = true,
                _ => {
                    let name = word.strip_prefix("no_").ok_or_else(unknown)?.to_uppercase();
                    stress.skip |= wavelift_opt::OptionalPasses::from_name(&name).ok_or_else(unknown)?;
                }
            }
        }
        Ok(stress)
    }
}

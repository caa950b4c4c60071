//! What a compile is asked for.

use std::fmt;
use std::str::FromStr;

use wavelift_lower::Contract;

/// What to write.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Emit {
    /// A code object that ROCm loads.
    #[default]
    CodeObject,
    /// A relocatable object, for a linker.
    Object,
    /// Assembly text, for `llvm-mc`.
    Assembly,
    /// The optimized module, in wavelift's own text form.
    Ir,
    /// The module as it was given, as LLVM IR text.
    Llvm,
}

/// Settings that do not belong to the module or to the target.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    pub emit: Emit,
    /// When a multiply and an add may become one FMA.
    pub contract: Contract,
    /// Fill in [`crate::Compiled::explanations`].
    pub explain: bool,
    /// Fill in [`crate::Compiled::pass_times`].
    pub time_passes: bool,
    #[doc(hidden)]
    pub stress: Stress,
}

/// Makes rare paths of the compiler common, for its own tests. None changes what a kernel computes.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, Default)]
pub struct Stress {
    pub registers: wavelift_regalloc::Limits,
    pub skip: wavelift_opt::OptionalPasses,
    pub keep_order: bool,
}

/// As in `sgprs=16,vgprs=8,keep_order,no_unroll`; the default is empty.
impl fmt::Display for Stress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut words = Vec::new();
        words.extend(self.registers.sgprs.map(|count| format!("sgprs={count}")));
        words.extend(self.registers.vgprs.map(|count| format!("vgprs={count}")));
        words.extend(self.keep_order.then(|| "keep_order".to_owned()));
        words.extend(self.skip.iter_names().map(|(name, _)| format!("no_{}", name.to_lowercase())));
        f.write_str(&words.join(","))
    }
}

impl FromStr for Stress {
    type Err = String;

    fn from_str(words: &str) -> Result<Stress, String> {
        let mut stress = Stress::default();
        for word in words.split_terminator(',') {
            let unknown = || format!("{word:?} is not sgprs=N, vgprs=N, keep_order, or no_ and an optional pass");
            match word.split_once('=') {
                Some(("sgprs", count)) => stress.registers.sgprs = Some(count.parse().map_err(|_| unknown())?),
                Some(("vgprs", count)) => stress.registers.vgprs = Some(count.parse().map_err(|_| unknown())?),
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

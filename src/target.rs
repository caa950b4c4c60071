//! What to compile for.

use std::fmt;
use std::str::FromStr;

use wavelift_isa::{Generation, Setting};

use crate::error::invalid;
use crate::{Error, Module};

/// A processor and its settings, parsed from a target ID such as `gfx942:xnack-`.
///
/// It is a small value that never changes, and threads can share it. `Display` writes its target ID.
///
/// Features that a module asks for, such as its wave size, apply when it is compiled, unless they were chosen with
/// [`Target::with_features`]. A module whose `xnack` or `sramecc` contradicts the target ID is refused.
///
/// ```
/// let target: wavelift::Target = "gfx1100".parse()?;
/// assert_eq!((target.processor(), target.wave_size()), ("gfx1100", 32));
/// assert_eq!(target.with_features("+wavefrontsize64")?.wave_size(), 64);
/// # Ok::<(), wavelift::Error>(())
/// ```
#[derive(Clone, Copy, Eq)]
pub struct Target {
    pub(crate) isa: wavelift_isa::Target,
    /// A bit for each of [`CHOICES`] that the user has made, and that no module changes.
    chosen: u8,
}

/// What features decide, by the stems of their names.
const CHOICES: [&str; 4] = ["wavefrontsize", "cumode", "xnack", "sramecc"];
/// The first two. The others belong to a target ID, which a module must agree with.
const OUTSIDE_THE_ID: u8 = 0b11;

fn choices_in(features: &str) -> u8 {
    CHOICES.iter().enumerate().map(|(bit, stem)| u8::from(features.contains(stem)) << bit).sum()
}

impl Target {
    /// Every supported processor, with its default settings.
    pub fn all() -> impl Iterator<Item = Target> {
        wavelift_isa::Target::all().map(|isa| Target { isa, chosen: 0 })
    }

    /// The target `id`, or else the one that `module` names, with the features that the module asks for.
    pub fn for_module(module: &Module, id: Option<&str>) -> Result<Target, Error> {
        let missing = || invalid("the input names no processor, so a target must be given");
        id.or(module.0.target.as_deref()).ok_or_else(missing)?.parse::<Target>()?.adapted_to(module)
    }

    pub(crate) fn adapted_to(self, module: &Module) -> Result<Target, Error> {
        let features = &module.0.features;
        let isa = self.apply(features.split(',').filter(|feature| choices_in(feature) & self.chosen == 0))?;
        let settings = [(self.isa.xnack, isa.xnack), (self.isa.sramecc, isa.sramecc)];
        if settings.iter().any(|&(given, asked)| given != Setting::Any && given != asked) {
            return Err(invalid(format!("the target is {self}, but the input asks for {features}")));
        }
        Ok(Target { isa, ..self })
    }

    /// Chooses features, as LLVM spells them: `+wavefrontsize64,+cumode`. They win over what a module asks for.
    pub fn with_features(self, features: &str) -> Result<Target, Error> {
        Ok(Target { isa: self.apply(features.split(','))?, chosen: self.chosen | choices_in(features) })
    }

    fn apply<'a>(self, features: impl Iterator<Item = &'a str>) -> Result<wavelift_isa::Target, Error> {
        let mut features = features.map(str::trim).filter(|feature| !feature.is_empty());
        features.try_fold(self.isa, |target, feature| target.with_feature(feature)).map_err(invalid)
    }

    /// The name of its processor, such as `gfx942`.
    pub fn processor(&self) -> &'static str {
        self.isa.processor.name
    }

    /// The name of its architecture, such as `RDNA 3`.
    pub fn generation(&self) -> &'static str {
        match self.isa.generation {
            Generation::Cdna => "CDNA",
            Generation::Rdna2 => "RDNA 2",
            Generation::Rdna3 => "RDNA 3",
            Generation::Rdna4 => "RDNA 4",
        }
    }

    /// The lanes in a wave: 32 or 64.
    pub fn wave_size(&self) -> u32 {
        self.isa.wave_size
    }
}

impl PartialEq for Target {
    fn eq(&self, other: &Target) -> bool {
        self.isa == other.isa
    }
}

impl FromStr for Target {
    type Err = Error;

    fn from_str(id: &str) -> Result<Target, Error> {
        Ok(Target { isa: id.parse().map_err(invalid)?, chosen: choices_in(&id.to_ascii_lowercase()) & OUTSIDE_THE_ID })
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.isa.fmt(f)
    }
}

impl fmt::Debug for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let wavelift_isa::Target { wave_size, cu_mode, .. } = self.isa;
        f.debug_struct("Target")
            .field("id", &self.to_string())
            .field("wave_size", &wave_size)
            .field("cumode", &cu_mode)
            .finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn asking(features: &str) -> Module {
        Module::parse(format!("wavelift 1\nfeatures {features:?}"), "k.wl").unwrap()
    }

    #[test]
    fn a_target_made_for_one_module_heeds_the_next() -> Result<(), Error> {
        let narrow = Target::for_module(&asking("+wavefrontsize32"), Some("gfx1100"))?;
        assert_eq!(narrow.adapted_to(&asking("+wavefrontsize64"))?.wave_size(), 64);
        assert!(Target::for_module(&asking("+xnack"), Some("gfx942"))?.adapted_to(&asking("-xnack")).is_err());
        Ok(())
    }

    #[test]
    fn a_choice_wins_and_leaves_the_rest_to_the_module() -> Result<(), Error> {
        let module = asking("+wavefrontsize32,+cumode");
        for wide in
            ["gfx1100".parse::<Target>()?.with_features("+wavefrontsize64")?, "gfx1100:+wavefrontsize64".parse()?]
        {
            let isa = wide.adapted_to(&module)?.isa;
            assert_eq!((isa.wave_size, isa.cu_mode), (64, true));
        }
        assert!("gfx942:xnack-".parse::<Target>()?.adapted_to(&asking("+xnack")).is_err());
        Ok(())
    }
}

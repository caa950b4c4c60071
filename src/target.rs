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
/// Features that a module asks for, such as its wave size, apply when it is compiled. To override one, call
/// [`Target::with_features`] on the result of [`Target::for_module`].
///
/// ```
/// let target: wavelift::Target = "gfx1100".parse()?;
/// assert_eq!((target.processor(), target.wave_size()), ("gfx1100", 32));
/// assert_eq!(target.with_features("+wavefrontsize64")?.wave_size(), 64);
/// # Ok::<(), wavelift::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Eq)]
pub struct Target {
    pub(crate) isa: wavelift_isa::Target,
    /// Whether a module's features are applied already, so that a later choice stands.
    is_for_module: bool,
}

impl Target {
    fn new(isa: wavelift_isa::Target) -> Target {
        Target { isa, is_for_module: false }
    }

    /// Every supported processor, with its default settings.
    pub fn all() -> impl Iterator<Item = Target> {
        wavelift_isa::Target::all().map(Target::new)
    }

    /// The target `id`, or else the one that `module` names, with the features that the module asks for.
    pub fn for_module(module: &Module, id: Option<&str>) -> Result<Target, Error> {
        let missing = || invalid("the input names no processor, so a target must be given");
        id.or(module.0.target.as_deref()).ok_or_else(missing)?.parse::<Target>()?.adapted_to(module)
    }

    pub(crate) fn adapted_to(self, module: &Module) -> Result<Target, Error> {
        if self.is_for_module {
            return Ok(self);
        }
        let features = &module.0.features;
        let isa = self.with_features(features)?.isa;
        let settings = [(self.isa.xnack, isa.xnack), (self.isa.sramecc, isa.sramecc)];
        if settings.iter().any(|&(given, asked)| given != Setting::Any && given != asked) {
            return Err(invalid(format!("the target is {self}, but the input asks for {features}")));
        }
        Ok(Target { isa, is_for_module: true })
    }

    /// Applies a list of features as LLVM spells them, such as `+wavefrontsize64,+cumode`.
    pub fn with_features(self, features: &str) -> Result<Target, Error> {
        let mut features = features.split(',').map(str::trim).filter(|feature| !feature.is_empty());
        let isa = features.try_fold(self.isa, |target, feature| target.with_feature(feature)).map_err(invalid)?;
        Ok(Target { isa, ..self })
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
        id.parse().map(Target::new).map_err(invalid)
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.isa.fmt(f)
    }
}

//! What to compile for.

use std::fmt;
use std::str::FromStr;

use wavelift_ir::{Error, ErrorKind, Loc};
use wavelift_isa::{Generation, Setting, TargetError};

use crate::Module;

/// A processor and its settings, parsed from a target ID such as `gfx942:xnack-`.
///
/// It is a small value that never changes, and threads can share it. `Display` writes its target ID.
///
/// ```
/// let target: wavelift::Target = "gfx1100".parse()?;
/// assert_eq!((target.processor(), target.wave_size()), ("gfx1100", 32));
/// assert_eq!(target.with_features("+wavefrontsize64")?.wave_size(), 64);
/// # Ok::<(), wavelift::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Target(pub(crate) wavelift_isa::Target);

fn invalid(error: TargetError) -> Error {
    Error::new(ErrorKind::Invalid, Loc::default(), error.to_string())
}

impl Target {
    /// Every supported processor, with its default settings.
    pub fn all() -> impl Iterator<Item = Target> {
        wavelift_isa::Target::all().map(Target)
    }

    /// The target `id`, or else the one that `module` names, with the features that the module asks for.
    pub fn for_module(module: &Module, id: Option<&str>) -> Result<Target, Error> {
        let module = &module.0;
        let missing = || {
            Error::new(ErrorKind::Invalid, Loc::default(), "the input names no processor, so a target must be given")
        };
        let named: Target = id.or(module.target.as_deref()).ok_or_else(missing)?.parse()?;
        let target = named.with_features(&module.features)?;
        let settings = [(named.0.xnack, target.0.xnack), (named.0.sramecc, target.0.sramecc)];
        if settings.iter().any(|&(given, asked)| given != Setting::Any && given != asked) {
            let message = format!("the target is {named}, but the input asks for {}", module.features);
            return Err(Error::new(ErrorKind::Invalid, Loc::default(), message));
        }
        Ok(target)
    }

    /// Applies a list of features as LLVM spells them, such as `+wavefrontsize64,+cumode`.
    pub fn with_features(self, features: &str) -> Result<Target, Error> {
        let mut features = features.split(',').map(str::trim).filter(|feature| !feature.is_empty());
        features.try_fold(self.0, |target, feature| target.with_feature(feature)).map(Target).map_err(invalid)
    }

    /// The name of its processor, such as `gfx942`.
    pub fn processor(&self) -> &'static str {
        self.0.processor.name
    }

    /// The name of its architecture, such as `RDNA 3`.
    pub fn generation(&self) -> &'static str {
        match self.0.generation {
            Generation::Cdna => "CDNA",
            Generation::Rdna2 => "RDNA 2",
            Generation::Rdna3 => "RDNA 3",
            Generation::Rdna4 => "RDNA 4",
        }
    }

    /// The lanes in a wave: 32 or 64.
    pub fn wave_size(&self) -> u32 {
        self.0.wave_size
    }
}

impl FromStr for Target {
    type Err = Error;

    fn from_str(id: &str) -> Result<Target, Error> {
        id.parse().map(Target).map_err(invalid)
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

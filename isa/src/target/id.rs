//! A target as text and as ELF flags.

use std::fmt;
use std::str::FromStr;

use target_lexicon::{Architecture, Environment, OperatingSystem, Triple};

use super::{Features, Setting, Target};

/// Why a name does not stand for a supported target.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TargetError {
    #[error("unknown processor {name:?}; the nearest supported one is {nearest}")]
    UnknownProcessor { name: String, nearest: &'static str },
    #[error("{0:?} names no processor; add one, as in amdgcn-amd-amdhsa--gfx1100")]
    NoProcessor(String),
    #[error("unsupported triple {0:?}; expected amdgcn-amd-amdhsa")]
    Triple(String),
    #[error("the triple is for {triple} but the processor is {processor}")]
    Conflict { triple: String, processor: String },
    #[error(
        "unknown target feature {0:?}; expected xnack, sramecc, cumode, wavefrontsize32 or wavefrontsize64, with + or -"
    )]
    UnknownFeature(String),
    #[error("{processor} does not support {feature}")]
    UnsupportedFeature { processor: &'static str, feature: String },
    #[error("ELF flags {0:#x} name no supported processor")]
    ElfFlags(u32),
}

impl FromStr for Target {
    type Err = TargetError;

    /// Reads a processor, a triple with a processor, or a processor triple, and then any features: `gfx942:xnack-`,
    /// `amdgcn-amd-amdhsa--gfx1100`, `amdgpu9.0a-amd-amdhsa`, `gfx1100:+cumode,+wavefrontsize64`.
    fn from_str(text: &str) -> Result<Target, TargetError> {
        let text = text.trim().to_ascii_lowercase();
        let (head, features) = text.split_at(text.find([':', ',', '+', ' ']).unwrap_or(text.len()));
        let (triple, named) = match head.rsplit_once('-') {
            Some((triple, name)) if name.starts_with("gfx") => (Some(triple.trim_end_matches('-')), Some(name)),
            Some(_) => (Some(head), None),
            None => (None, Some(head)),
        };
        let implied = triple.map(processor_of_triple).transpose()?.flatten();
        let name = match (implied.as_deref(), named) {
            (Some(triple), Some(processor)) if triple != processor => {
                return Err(TargetError::Conflict { triple: triple.into(), processor: processor.into() });
            }
            (Some(name), _) | (_, Some(name)) => name,
            (None, None) => return Err(TargetError::NoProcessor(head.into())),
        };
        let mut features = features.split([':', ',', ' ']).filter(|feature| !feature.is_empty());
        features.try_fold(by_name(name)?, Target::with_feature)
    }
}

/// Checks a triple, and returns the processor that its architecture names, if any: `amdgpu9.0a` is gfx90a.
fn processor_of_triple(text: &str) -> Result<Option<String>, TargetError> {
    let unsupported = || TargetError::Triple(text.into());
    let (architecture, rest) = text.split_once('-').ok_or_else(unsupported)?;
    let version = architecture.strip_prefix("amdgpu");
    let architecture = if version.is_some() { "amdgcn" } else { architecture };
    let vendor = if rest.starts_with('-') { "amd" } else { "" };
    let triple = Triple::from_str(&format!("{architecture}-{vendor}{}", rest.trim_end_matches('-')));
    let triple = triple.map_err(|_| unsupported())?;
    if (triple.architecture, triple.operating_system) != (Architecture::AmdGcn, OperatingSystem::AmdHsa)
        || triple.environment != Environment::Unknown
    {
        return Err(unsupported());
    }
    // A version without its last two digits names a whole family.
    let version = version.and_then(|version| version.split_once('.')).filter(|(_, minor)| minor.len() > 1);
    Ok(version.map(|(major, minor)| format!("gfx{major}{minor}")))
}

fn by_name(name: &str) -> Result<Target, TargetError> {
    Target::all().find(|target| target.name == name).ok_or_else(|| {
        let start: String = name.chars().take(32).collect();
        let shared_prefix = |other: &str| other.bytes().zip(start.bytes()).take_while(|(a, b)| a == b).count();
        let nearest = Target::all()
            .map(|target| target.processor.name)
            .min_by_key(|other| (strsim::damerau_levenshtein(&start, other), usize::MAX - shared_prefix(other)));
        TargetError::UnknownProcessor { name: name.into(), nearest: nearest.unwrap_or_default() }
    })
}

impl Target {
    /// Applies one feature, with its sign before (`+cumode`) or after (`xnack-`).
    pub fn with_feature(mut self, feature: &str) -> Result<Target, TargetError> {
        let signed = |sign| feature.strip_prefix(sign).or(feature.strip_suffix(sign));
        let (name, on) = match (signed('+'), signed('-')) {
            (Some(name), None) => (name, true),
            (None, Some(name)) => (name, false),
            _ => return Err(TargetError::UnknownFeature(feature.into())),
        };
        let setting = if on { Setting::On } else { Setting::Off };
        let (has_settings, has_wave32) = (self.supports(Features::XNACK_SRAMECC), self.supports(Features::WAVE32));
        match (name, on) {
            ("xnack", _) if has_settings => self.xnack = setting,
            ("sramecc", _) if has_settings => self.sramecc = setting,
            ("cumode", _) if on || has_wave32 => self.cu_mode = on,
            ("wavefrontsize64", true) | ("wavefrontsize32", false) => self.wave_size = 64,
            ("wavefrontsize64", false) | ("wavefrontsize32", true) if has_wave32 => self.wave_size = 32,
            ("xnack" | "sramecc" | "cumode" | "wavefrontsize32" | "wavefrontsize64", _) => {
                return Err(TargetError::UnsupportedFeature { processor: self.name, feature: feature.into() });
            }
            _ => return Err(TargetError::UnknownFeature(feature.into())),
        }
        Ok(self)
    }

    /// The target of a code object of version 4 or later. Its wave size is the default: each descriptor has its own.
    pub fn from_elf_flags(flags: u32) -> Result<Target, TargetError> {
        let target = Target::all().find(|target| u32::from(target.elf_machine) == flags & 0xff);
        let mut target = target.ok_or(TargetError::ElfFlags(flags))?;
        if target.supports(Features::XNACK_SRAMECC) {
            let setting = |bits: u32| [Setting::Any, Setting::Any, Setting::Off, Setting::On][bits as usize & 3];
            (target.xnack, target.sramecc) = (setting(flags >> 8), setting(flags >> 10));
        }
        Ok(target)
    }

    /// The ELF header's `e_flags`.
    pub const fn elf_flags(&self) -> u32 {
        self.processor.elf_machine as u32 | (self.xnack as u32) << 8 | (self.sramecc as u32) << 10
    }

    /// The triple and the target ID, as the metadata's `amdhsa.target` has them.
    pub fn full_id(&self) -> String {
        format!("amdgcn-amd-amdhsa--{self}")
    }
}

/// The target ID, which tells of neither the wave size nor CU mode.
impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)?;
        for (name, setting) in [("sramecc", self.sramecc), ("xnack", self.xnack)] {
            match setting {
                Setting::On => write!(f, ":{name}+")?,
                Setting::Off => write!(f, ":{name}-")?,
                Setting::Any | Setting::Unsupported => {}
            }
        }
        Ok(())
    }
}

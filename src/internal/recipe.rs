//! A whole compile, set up with words. The C library and the Python package are thin skins over this.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::ModeFlags;
use crate::error::{invalid, unplaced};
use crate::{Compiled, Compiler, Contract, Emit, Error, ErrorKind, Options, Target};

const OPTIONS: &str = "target, features, emit, fp-contract, denormal-fp-math, denormal-fp-math-f32, \
    round, round-f32, debug-info, threads";

/// All that a compile takes but its text. The order in which options are set does not matter.
#[derive(Clone, Debug, Default)]
pub struct Recipe {
    target: Option<String>,
    features: String,
    mode: ModeFlags,
    options: Options,
    libraries: Vec<(String, Vec<u8>)>,
}

impl Recipe {
    /// Sets an option. Names and values are those of the command line's flags. After an error nothing has changed.
    pub fn set(&mut self, option: &str, value: &str) -> Result<(), Error> {
        match option {
            "target" => self.target = Some(value.parse::<Target>().map(|_| value.to_owned())?),
            "features" => self.features = value.to_owned(),
            "emit" => {
                let kinds = [
                    ("hsaco", Emit::CodeObject),
                    ("obj", Emit::Object),
                    ("asm", Emit::Assembly),
                    ("ir", Emit::Ir),
                    ("llvm", Emit::Llvm),
                ];
                self.options.emit = choose(option, value, &kinds)?;
            }
            "fp-contract" => {
                let kinds = [("off", Contract::Off), ("on", Contract::On), ("fast", Contract::Fast)];
                self.options.contract = choose(option, value, &kinds)?;
            }
            "denormal-fp-math" => self.mode.denormals = Some(ModeFlags::parse_denormals(value)?),
            "denormal-fp-math-f32" => self.mode.denormals_f32 = Some(ModeFlags::parse_denormals(value)?),
            "round" => self.mode.round = Some(value.parse()?),
            "round-f32" => self.mode.round_f32 = Some(value.parse()?),
            "debug-info" => self.options.debug_info = choose(option, value, &[("true", true), ("false", false)])?,
            "threads" => {
                self.options.threads =
                    value.parse().map_err(|_| invalid(format!("threads is a count, not {value:?}")))?
            }
            _ => return Err(invalid(format!("unknown option {option:?}; the options are {OPTIONS}"))),
        }
        Ok(())
    }

    /// Adds IR text from which every compile takes the functions that it calls.
    pub fn link(&mut self, name: &str, text: Vec<u8>) {
        self.libraries.push((name.to_owned(), text));
    }

    /// Reads and compiles. A panic becomes an internal error, and `compiler` is replaced by a fresh one.
    pub fn compile(&self, compiler: &mut Compiler, name: &str, text: &[u8]) -> Result<Compiled, Error> {
        contain(compiler, |compiler| {
            let module = self.mode.read(name, text, &self.libraries, self.options.debug_info)?;
            let target = Target::for_module(&module, self.target.as_deref())?.with_features(&self.features)?;
            compiler.compile(module, &target, &self.options)
        })
    }
}

fn contain<T>(compiler: &mut Compiler, job: impl FnOnce(&mut Compiler) -> Result<T, Error>) -> Result<T, Error> {
    catch_unwind(AssertUnwindSafe(|| job(compiler))).unwrap_or_else(|panic| {
        *compiler = Compiler::default();
        let words = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Err(unplaced(ErrorKind::Internal, format!("a bug in wavelift: {}", words.unwrap_or("it panicked"))))
    })
}

fn choose<T: Copy>(option: &str, word: &str, choices: &[(&str, T)]) -> Result<T, Error> {
    choices.iter().find(|(name, _)| *name == word).map(|&(_, choice)| choice).ok_or_else(|| {
        let names = Vec::from_iter(choices.iter().map(|&(name, _)| name));
        invalid(format!("{option} is one of {}, not {word:?}", names.join(", ")))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_an_internal_error() {
        let error = contain::<()>(&mut Compiler::default(), |_| panic!("index {}", 7)).unwrap_err();
        assert_eq!((error.kind(), error.message()), (ErrorKind::Internal, "a bug in wavelift: index 7"));
    }
}

//! A whole compile, set up with words. The C library and the Python package are thin skins over this.

use std::panic::{AssertUnwindSafe, catch_unwind};

use wavelift_ir::Loc;

use crate::{
    Compiled, Compiler, Contract, Denormal, Emit, Error, ErrorKind, Floats, FpMode, Module, Options, ParseOptions,
    Rounding, Target,
};

const OPTIONS: &str =
    "target, features, emit, fp-contract, denormal-fp-math, denormal-fp-math-f32, round, round-f32, debug-info";

/// What the options for one group of types say.
#[derive(Clone, Copy, Debug, Default)]
struct ModeWords {
    /// For results, and for inputs.
    denormals: Option<[Denormal; 2]>,
    rounding: Option<Rounding>,
}

/// All that a compile takes but its text. The order in which options are set does not matter.
#[derive(Clone, Debug, Default)]
pub struct Recipe {
    target: Option<String>,
    features: String,
    all_floats: ModeWords,
    f32: ModeWords,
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
            "denormal-fp-math" => self.all_floats.denormals = Some(denormals(value)?),
            "denormal-fp-math-f32" => self.f32.denormals = Some(denormals(value)?),
            "round" => self.all_floats.rounding = Some(value.parse()?),
            "round-f32" => self.f32.rounding = Some(value.parse()?),
            "debug-info" => self.options.debug_info = choose(option, value, &[("true", true), ("false", false)])?,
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
            let mut module = Module::parse_with(text, name, &self.parse_options(true))?;
            for (name, text) in &self.libraries {
                module.link(Module::parse_with(text, name, &self.parse_options(false))?);
            }
            let target = Target::for_module(&module, self.target.as_deref())?.with_features(&self.features)?;
            compiler.compile(module, &target, &self.options)
        })
    }

    /// A library is written for rounding to nearest, so the default rounding does not reach it.
    fn parse_options(&self, with_rounding: bool) -> ParseOptions {
        let mut mode = FpMode::default();
        for (floats, words) in [(Floats::All, self.all_floats), (Floats::F32, self.f32)] {
            if let Some([results, inputs]) = words.denormals {
                mode = mode.with_denormal_results(floats, results).with_denormal_inputs(floats, inputs);
            }
            if let Some(rounding) = words.rounding.filter(|_| with_rounding) {
                mode = mode.with_rounding(floats, rounding);
            }
        }
        ParseOptions { mode, debug_info: self.options.debug_info }
    }
}

fn contain<T>(compiler: &mut Compiler, job: impl FnOnce(&mut Compiler) -> Result<T, Error>) -> Result<T, Error> {
    catch_unwind(AssertUnwindSafe(|| job(compiler))).unwrap_or_else(|panic| {
        *compiler = Compiler::default();
        let words = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        let message = format!("a bug in wavelift: {}", words.unwrap_or("it panicked"));
        Err(Error::new(ErrorKind::Internal, Loc::default(), message))
    })
}

fn invalid(message: String) -> Error {
    Error::new(ErrorKind::Invalid, Loc::default(), message)
}

fn choose<T: Copy>(option: &str, word: &str, choices: &[(&str, T)]) -> Result<T, Error> {
    choices.iter().find(|(name, _)| *name == word).map(|&(_, choice)| choice).ok_or_else(|| {
        let names = Vec::from_iter(choices.iter().map(|&(name, _)| name));
        invalid(format!("{option} is one of {}, not {word:?}", names.join(", ")))
    })
}

fn denormals(words: &str) -> Result<[Denormal; 2], Error> {
    let (results, inputs) = words.split_once(',').unwrap_or((words, words));
    Ok([results.trim().parse()?, inputs.trim().parse()?])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_an_internal_error() {
        let error = contain::<()>(&mut Compiler::default(), |_| panic!("index {}", 7)).unwrap_err();
        assert_eq!((error.kind(), error.message()), (ErrorKind::Internal, "a bug in wavelift: index 7"));
    }

    #[test]
    fn an_option_for_f32_wins_in_either_order() {
        let [mut first, mut second] = [Recipe::default(), Recipe::default()];
        for (recipe, options) in [(&mut first, [0, 1]), (&mut second, [1, 0])] {
            for index in options {
                recipe.set(["round", "round-f32"][index], ["up", "down"][index]).unwrap();
            }
        }
        let mode =
            FpMode::default().with_rounding(Floats::All, Rounding::Up).with_rounding(Floats::F32, Rounding::Down);
        assert_eq!([first, second].map(|recipe| recipe.parse_options(true).mode), [mode; 2]);
    }
}

//! The options that give functions a default floating-point mode.

use crate::{Denormal, Error, Floats, Module, ParseOptions, Rounding};

/// What `denormal-fp-math`, `round` and their twins for f32 say. The twins win.
#[derive(Clone, Copy, Debug, Default)]
pub struct ModeFlags {
    /// For results, and for inputs.
    pub denormals: Option<[Denormal; 2]>,
    /// The same for f32 alone.
    pub denormals_f32: Option<[Denormal; 2]>,
    /// Rounding.
    pub round: Option<Rounding>,
    /// The same for f32 alone.
    pub round_f32: Option<Rounding>,
}

impl ModeFlags {
    /// Reads one word for both results and inputs, or `RESULTS,INPUTS`.
    pub fn parse_denormals(words: &str) -> Result<[Denormal; 2], Error> {
        let (results, inputs) = words.split_once(',').unwrap_or((words, words));
        Ok([results.trim().parse()?, inputs.trim().parse()?])
    }

    /// Reads a module under these flags, and links its libraries, each a name and a text.
    pub fn read(
        self,
        name: &str,
        text: &[u8],
        libraries: &[(String, Vec<u8>)],
        debug_info: bool,
    ) -> Result<Module, Error> {
        let mut module = Module::parse_with(text, name, &self.parse_options(debug_info))?;
        // A library is written for rounding to nearest, so the default rounding does not reach it.
        let for_libraries = ModeFlags { round: None, round_f32: None, ..self }.parse_options(debug_info);
        for (name, text) in libraries {
            module.link(Module::parse_with(text, name, &for_libraries)?);
        }
        Ok(module)
    }

    fn parse_options(self, debug_info: bool) -> ParseOptions {
        let mut options = ParseOptions { debug_info, ..ParseOptions::default() };
        for (floats, denormals, rounding) in
            [(Floats::All, self.denormals, self.round), (Floats::F32, self.denormals_f32, self.round_f32)]
        {
            if let Some([results, inputs]) = denormals {
                options.mode = options.mode.with_denormal_results(floats, results).with_denormal_inputs(floats, inputs);
            }
            if let Some(rounding) = rounding {
                options.mode = options.mode.with_rounding(floats, rounding);
            }
        }
        options
    }
}

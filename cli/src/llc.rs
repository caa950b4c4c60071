//! `llc`'s spellings, so that `wavelift compile` can take its place in a build.

use std::ffi::OsString;

use wavelift::Target;

use crate::failure::Failure;

pub const HELP: &str = "llc's spellings work too: -mcpu= is --target, -mattr= is --features and -filetype= is --emit. \
    -mtriple= and -march= are checked, and -O0 to -O3 change nothing.";

/// The long options that llc takes after one dash.
const OPTIONS: [&str; 8] =
    ["mcpu", "mattr", "mtriple", "march", "filetype", "fp-contract", "denormal-fp-math", "denormal-fp-math-f32"];

/// Those that are no other name for a flag of ours.
#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    #[arg(long, hide = true)]
    mtriple: Option<String>,
    #[arg(long, hide = true, value_parser = ["amdgcn"])]
    march: Option<String>,
    #[arg(short = 'O', hide = true, value_parser = ["0", "1", "2", "3"])]
    level: Vec<String>,
}

/// Gives llc's options the second dash that clap wants.
pub fn with_two_dashes(words: impl Iterator<Item = OsString>) -> impl Iterator<Item = OsString> {
    let mut options_ended = false;
    words.map(move |word| {
        options_ended |= word == "--";
        let is_llc = |option: &&str| !options_ended && option.split('=').next().is_some_and(|it| OPTIONS.contains(&it));
        let option = word.to_str().and_then(|word| word.strip_prefix('-')).filter(is_llc);
        option.map(|option| format!("--{option}").into()).unwrap_or(word)
    })
}

impl Args {
    /// The triple, if it names a processor.
    pub fn target(&self) -> Option<&str> {
        self.mtriple.as_deref().filter(|triple| triple.parse::<Target>().is_ok())
    }

    /// Refuses a triple for anything but `target` under ROCm.
    pub fn check(&self, target: &Target) -> Result<(), Failure> {
        let Some(triple) = &self.mtriple else { return Ok(()) };
        let named: Target = triple.parse().or_else(|_| format!("{triple}--{}", target.processor()).parse())?;
        if named.processor() != target.processor() {
            return Err(Failure(format!("the triple is for {named} but the target is {target}")));
        }
        Ok(())
    }
}

//! Reads a test file's directives.

use std::path::Path;

use wavelift::Contract;
use wavelift_emu::{Launch, LaunchFile};

use crate::Verdict;
use crate::arguments::{self, Buffer, Element};
use crate::machine::Machine;

#[derive(Clone)]
pub enum Run {
    /// The file says what must come out.
    File(LaunchFile),
    /// The interpreter says it. The first buffer must start with `expected` there.
    Inline { launch: Launch, buffers: Vec<Buffer>, expected: Vec<u128> },
}

impl Run {
    pub fn launch(&self) -> &Launch {
        match self {
            Run::File(file) => &file.launch,
            Run::Inline { launch, .. } => launch,
        }
    }

    fn parse(line: &str, rng: &mut fastrand::Rng) -> Verdict<Run> {
        let mut words = line.split_whitespace();
        let kernel = words.next().ok_or("RUN needs a kernel's name")?.to_owned();
        let mut launch = Launch { kernel, grid: [1; 3], block: [1; 3], dynamic_lds: 0, args: Vec::new() };
        let mut buffers = Vec::new();
        for word in words {
            match word.split_once('=') {
                Some((key @ ("grid" | "block"), sizes)) => {
                    let extent = if key == "grid" { &mut launch.grid } else { &mut launch.block };
                    for (size, written) in extent.iter_mut().zip(sizes.split('x')) {
                        *size = written.parse()?;
                    }
                }
                Some(("lds", bytes)) => launch.dynamic_lds = bytes.parse()?,
                _ => {
                    let (argument, buffer) = arguments::parse(word, rng)?;
                    launch.args.push(argument);
                    buffers.extend(buffer);
                }
            }
        }
        Ok(Run::Inline { launch, buffers, expected: Vec::new() })
    }
}

#[derive(Clone)]
pub enum Demand {
    /// A line after the one that the last such demand matched holds the text.
    Next,
    Count(usize),
    /// The compiler refuses, with a message that holds the text.
    Refusal,
}

#[derive(Clone)]
pub struct Check {
    pub machines: Vec<Machine>,
    pub demand: Demand,
    pub text: String,
}

#[derive(Clone)]
pub struct Case {
    pub name: String,
    pub file_name: String,
    pub source: String,
    pub machines: Vec<Machine>,
    pub contract: Contract,
    pub runs: Vec<Run>,
    pub checks: Vec<Check>,
    pub suits_llvm: bool,
}

/// The keyword, the selectors and the rest of each line such as `; CHECK(gfx942): text`.
fn directives(text: &str) -> impl Iterator<Item = (&str, &str, &str)> {
    text.lines().filter_map(|line| {
        let (head, rest) = line.trim_start().strip_prefix(';')?.split_once(':')?;
        let (keyword, selectors) =
            head.trim().strip_suffix(')').and_then(|head| head.split_once('(')).unwrap_or((head.trim(), "all"));
        let is_keyword =
            keyword.len() > 2 && keyword.bytes().all(|byte| matches!(byte, b'A'..=b'Z' | b'0'..=b'9' | b'-'));
        is_keyword.then_some((keyword, selectors, rest.trim()))
    })
}

impl Case {
    /// One for each combination of the file's `EACH` alternatives.
    pub fn read_all(path: &Path, name: &str) -> Verdict<Vec<Case>> {
        let mut text = std::fs::read_to_string(path)?;
        for (_, _, file) in directives(&text.clone()).filter(|directive| directive.0 == "INCLUDE") {
            text += &std::fs::read_to_string(path.with_file_name(file))?;
        }
        let mut variants = vec![(name.to_owned(), text.clone())];
        // The alternatives may go on in comments that are indented by three spaces.
        let joined = text.lines().collect::<Vec<_>>().join("\n").replace("\n;   ", " ");
        for (_, _, rest) in directives(&joined).filter(|directive| directive.0 == "EACH") {
            let (variables, alternatives) = rest.split_once('=').ok_or("EACH needs `=`")?;
            let substituted = |(name, text): &(String, String), values: &str| {
                let mut text = text.clone();
                for (variable, value) in variables.split_whitespace().zip(values.split_whitespace()) {
                    text = text.replace(&format!("${{{variable}}}"), value);
                    if let Ok(element) = Element::named(value) {
                        text = text.replace(&format!("${{{variable}.bytes}}"), &element.bytes.to_string());
                        text = text.replace(&format!("${{{variable}.bits}}"), &(8 * element.bytes).to_string());
                    }
                }
                let label = values.split_whitespace().next().filter(|_| alternatives.contains('|'));
                (label.map_or(name.clone(), |label| format!("{name}:{label}")), text)
            };
            variants = variants
                .iter()
                .flat_map(|variant| alternatives.split('|').map(|values| substituted(variant, values)))
                .collect();
        }
        let cases = variants.into_iter().map(|(variant, source)| Case::parse(path, name, variant, source));
        let cases = cases.collect::<Verdict<Vec<_>>>()?;
        // Each variant has the same directives, and may leave some of them to another's targets.
        for (index, check) in cases[0].checks.iter().enumerate() {
            if !cases.iter().any(|case| case.makes(&case.checks[index])) {
                return Err(format!("the check for `{}` is made on no target", check.text).into());
            }
        }
        Ok(cases)
    }

    /// What the compiler must say as it refuses the case, if it must.
    pub fn refusal(&self, machine: Machine) -> Option<&Check> {
        self.checks.iter().find(|check| matches!(check.demand, Demand::Refusal) && check.machines.contains(&machine))
    }

    /// Only the first refusal is checked on a machine that has one.
    fn makes(&self, check: &Check) -> bool {
        let mut machines = self.machines.iter().filter(|machine| check.machines.contains(machine));
        machines.any(|&machine| self.refusal(machine).is_none_or(|refusal| std::ptr::eq(refusal, check)))
    }

    fn parse(path: &Path, file_name: &str, name: String, source: String) -> Verdict<Case> {
        let (mut machines, mut contract, mut suits_llvm) = (Machine::all(), Contract::default(), true);
        let (mut runs, mut checks, mut rng) = (Vec::new(), Vec::new(), fastrand::Rng::with_seed(1));
        if path.with_extension("json").exists() {
            let file = LaunchFile::read(&path.with_extension("json"))?;
            if file.expectations() == 0 {
                return Err("the launch file expects nothing".into());
            }
            runs.push(Run::File(file));
        }
        for (keyword, selectors, rest) in directives(&source) {
            let mut check = |demand| {
                Machine::select(selectors)
                    .map(|machines| checks.push(Check { machines, demand, text: rest.to_owned() }))
            };
            match (keyword, rest) {
                ("EACH" | "INCLUDE", _) => {}
                ("TARGETS", _) => machines = Machine::select(rest)?,
                ("CONTRACT", "off") => contract = Contract::Off,
                ("CONTRACT", "fast") => contract = Contract::Fast,
                ("NO-LLVM", _) => suits_llvm = false,
                ("RUN", _) => runs.push(Run::parse(rest, &mut rng)?),
                ("EXPECT", _) => {
                    let Some(Run::Inline { buffers, expected, .. }) = runs.last_mut() else {
                        return Err("EXPECT must follow a RUN".into());
                    };
                    let element = buffers.first().ok_or("EXPECT needs a buffer")?.element;
                    expected
                        .extend(rest.split_whitespace().map(|word| element.parse(word)).collect::<Verdict<Vec<_>>>()?);
                }
                ("CHECK", _) => check(Demand::Next)?,
                ("CHECK-NOT", _) => check(Demand::Count(0))?,
                ("ERROR", _) => check(Demand::Refusal)?,
                _ => match keyword.strip_prefix("CHECK-COUNT-") {
                    Some(count) => check(Demand::Count(count.parse()?))?,
                    None => return Err(format!("`{keyword}: {rest}` is not a directive").into()),
                },
            }
        }
        if let Some(check) = checks.iter().find(|check| check.text.is_empty() || check.text.contains("${")) {
            return Err(format!("the check for `{}` is empty, or has a variable with no value", check.text).into());
        }
        if runs.is_empty() && checks.is_empty() {
            return Err("the file has no launch file and no RUN, CHECK or ERROR".into());
        }
        Ok(Case { name, file_name: file_name.to_owned(), source, machines, contract, runs, checks, suits_llvm })
    }
}

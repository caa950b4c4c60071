//! The targets that cases run on, and how a directive picks among them.

use std::fmt;

use wavelift::Target;

use crate::Verdict;

const PROCESSORS: [&str; 6] = ["gfx1100", "gfx1201", "gfx1030", "gfx90a", "gfx942", "gfx950"];

#[derive(Clone, Copy)]
pub struct Machine {
    pub processor: &'static str,
    pub target: Target,
}

impl Machine {
    /// Each processor with each wave size that it has.
    pub fn all() -> Vec<Machine> {
        let mut machines = Vec::new();
        for processor in PROCESSORS {
            let target: Target = processor.parse().expect("the processor is known");
            machines.push(Machine { processor, target });
            if target.wave_size() == 32 {
                let target = target.with_features("+wavefrontsize64").expect("RDNA has waves of 64");
                machines.push(Machine { processor, target });
            }
        }
        machines
    }

    /// Those that one of the selectors fits. A selector is tags joined by `+`, as in `rdna+wave64`.
    pub fn select(selectors: &str) -> Verdict<Vec<Machine>> {
        let fits = |machine: &Machine, selector: &str| selector.split('+').all(|tag| machine.has_tag(tag));
        let mut machines = Machine::all();
        if let Some(selector) = selectors.split([' ', ',']).find(|selector| !machines.iter().any(|m| fits(m, selector)))
        {
            return Err(format!("`{selector}` selects no target").into());
        }
        machines.retain(|machine| selectors.split([' ', ',']).any(|selector| fits(machine, selector)));
        Ok(machines)
    }

    pub fn is_cdna(&self) -> bool {
        self.processor.starts_with("gfx9")
    }

    fn has_tag(&self, tag: &str) -> bool {
        let family = if self.is_cdna() { "cdna" } else { "rdna" };
        ["all", self.processor, family, &format!("wave{}", self.target.wave_size())].contains(&tag)
    }
}

impl PartialEq for Machine {
    fn eq(&self, other: &Machine) -> bool {
        self.target == other.target
    }
}

impl fmt::Display for Machine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}+wave{}", self.processor, self.target.wave_size())
    }
}

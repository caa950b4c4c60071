//! What a compile gives back.

use std::collections::HashMap;
use std::time::Duration;

use wavelift_ir::{Place, Places};

use crate::build::Type;

/// The output of a compile, and what was learnt on the way.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Compiled {
    /// What [`Options::emit`](crate::Options::emit) asked for: by default, a code object.
    pub bytes: Vec<u8>,
    /// What each kernel needs. Empty when the output is IR.
    pub kernels: Vec<Resources>,
    /// Each kernel, and each function that was not inlined away. Empty when the output is IR.
    pub functions: Vec<FunctionReport>,
    /// With [`Options::time_passes`](crate::Options::time_passes), the time in each pass, in the order in which they
    /// first ran. The names may change from one release to the next.
    pub pass_times: Vec<(&'static str, Duration)>,
}

/// What a kernel takes from the hardware. Registers and scratch cover all that it may call.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Resources {
    /// The name to launch it by.
    pub name: String,
    /// Scalar registers, with those that the hardware adds for VCC and its kin.
    pub sgprs: u32,
    /// Vector registers, without the AGPRs.
    pub vgprs: u32,
    /// Accumulation registers, which only CDNA has.
    pub agprs: u32,
    /// Scalar values that found no register.
    pub spilled_sgprs: u32,
    /// Vector values that found no register.
    pub spilled_vgprs: u32,
    /// Bytes of scratch for each work-item.
    pub scratch: u32,
    /// Whether recursion, a function pointer or a dynamic `alloca` may need more scratch than that.
    pub uses_dynamic_stack: bool,
    /// Bytes of LDS for each workgroup, without the dynamic part.
    pub lds: u32,
    /// The waves that fit on a SIMD.
    pub occupancy: u32,
    /// Bytes of the kernel's own code.
    pub code_size: u32,
    /// The kernel's own instructions. A dual-issue pair is one.
    pub instructions: u32,
    /// Those of them that change the floating-point mode.
    pub mode_switches: u32,
}

/// How floating point was compiled in one function, with all that was inlined into it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FunctionReport {
    /// The function's name.
    pub name: String,
    /// The instructions in it that change the floating-point mode.
    pub mode_switches: u32,
    /// With [`Options::explain`](crate::Options::explain), its decisions, in the order of their places.
    pub decisions: Vec<Decision>,
}

/// A choice between a cheap floating-point form and an exact one. The words are for people, and may change.
///
/// ```
/// use wavelift::{Compiler, Module, Options};
///
/// let text = "wavelift 1
/// kernel @third(%out: p1, %x: f32) {
///     %y: f32 = fdiv %x, 3.0
///     store %out, %y
///     return
/// }";
/// let mut options = Options::default();
/// options.explain = true;
/// let compiled = Compiler::default().compile(Module::parse(text, "third.wl")?, &"gfx942".parse()?, &options)?;
/// let decision = &compiled.functions[0].decisions[0];
/// assert_eq!((decision.topic, decision.place.as_ref().map(|place| place.line)), ("division", Some(3)));
/// println!("{}: {}", decision.choice, decision.reason);
/// # Ok::<(), wavelift::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Decision {
    /// Where the operation is in the source program if the module says so, and otherwise in the input.
    pub place: Option<Place>,
    /// The question, such as "division".
    pub topic: &'static str,
    /// The type that the operation works on.
    pub ty: Type,
    /// What was chosen.
    pub choice: &'static str,
    /// Why.
    pub reason: &'static str,
    /// What would allow a cheaper choice, if anything would.
    pub unlock: Option<&'static str>,
    /// The length of the whole expansion, before anything is shared with its neighbours.
    pub instructions: u32,
    /// The mode switches that it would take alone, in code that is otherwise in its mode.
    pub switches: u32,
    /// How often it was taken: unrolling, inlining and vectors make copies of one line.
    pub copies: u32,
}

/// What the passes note during a compile.
#[derive(Default)]
pub(crate) struct Record {
    pub kernels: Vec<wavelift_emit::Resources>,
    /// For each function of the machine module, in its order.
    pub mode_switches: Vec<(String, u32)>,
    decisions: HashMap<String, Vec<(wavelift_lower::Decision, Option<Place>)>>,
}

impl Record {
    pub fn explain(&mut self, function: &str, places: &Places, decisions: Vec<wavelift_lower::Decision>) {
        if !decisions.is_empty() {
            let placed = decisions.into_iter().map(|decision| {
                let place = places.find_source(decision.loc);
                (decision, place)
            });
            self.decisions.entry(function.to_owned()).or_default().extend(placed);
        }
    }

    pub fn finish(mut self, bytes: Vec<u8>, pass_times: Vec<(&'static str, Duration)>) -> Compiled {
        let kernels = self.kernels.into_iter().map(|kernel| Resources {
            name: kernel.name,
            sgprs: kernel.sgprs,
            vgprs: kernel.vgprs,
            agprs: kernel.agprs,
            spilled_sgprs: kernel.spilled_sgprs,
            spilled_vgprs: kernel.spilled_vgprs,
            scratch: kernel.scratch,
            uses_dynamic_stack: kernel.uses_dynamic_stack,
            lds: kernel.lds,
            occupancy: kernel.occupancy,
            code_size: kernel.code_size,
            instructions: kernel.instructions,
            mode_switches: self.mode_switches[kernel.function as usize].1,
        });
        let kernels = kernels.collect();
        let functions = self.mode_switches.into_iter().map(|(name, mode_switches)| {
            let decisions = self.decisions.remove(&name).map(count_copies).unwrap_or_default();
            FunctionReport { name, mode_switches, decisions }
        });
        Compiled { bytes, kernels, functions: functions.collect(), pass_times }
    }
}

fn count_copies(mut taken: Vec<(wavelift_lower::Decision, Option<Place>)>) -> Vec<Decision> {
    taken.sort_by(|(_, one), (_, other)| one.cmp(other));
    let (mut decisions, mut positions) = (Vec::new(), HashMap::new());
    for (decision, place) in taken {
        let wavelift_lower::Decision { topic, ty, choice, reason, unlock, instructions, switches, .. } = decision;
        let key = (wavelift_lower::Decision { loc: Default::default(), ..decision }, place.clone());
        let position = *positions.entry(key).or_insert_with(|| {
            let ty = Type(ty);
            decisions.push(Decision { place, topic, ty, choice, reason, unlock, instructions, switches, copies: 0 });
            decisions.len() - 1
        });
        decisions[position].copies += 1;
    }
    decisions
}

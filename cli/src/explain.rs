//! `wavelift explain`.

use std::io::{self, Write};
use std::path::PathBuf;

use serde_json::json;
use wavelift::{Compiler, Decision, FunctionReport};

use crate::failure::Failure;
use crate::files::read_input;
use crate::source;

/// List each floating-point decision, its place and its reason
#[derive(clap::Args)]
pub struct Args {
    /// LLVM IR (.ll), wavelift's IR (.wl), or - for standard input
    input: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    source: source::Args,
}

pub fn run(args: &Args, out: &mut impl Write) -> Result<(), Failure> {
    let module = args.source.module(&read_input(&args.input)?, &args.input, true)?;
    let target = args.source.target(&module)?;
    let mut options = args.source.options();
    options.explain = true;
    let compiled = Compiler::default().compile(module, &target, &options)?;

    if args.json {
        let functions = compiled.functions.iter().map(|FunctionReport { name, mode_switches, decisions, .. }| {
            let decisions = Vec::from_iter(decisions.iter().map(as_json));
            json!({ "name": name, "switches": mode_switches, "decisions": decisions })
        });
        let report = json!({ "target": target.to_string(), "functions": Vec::from_iter(functions) });
        return Ok(writeln!(out, "{report:#}")?);
    }
    for FunctionReport { name, mode_switches, decisions, .. } in compiled.functions {
        writeln!(out, "function {name:?} on {target}: {}", counted(mode_switches, "mode switch", "mode switches"))?;
        if decisions.is_empty() {
            writeln!(out, "  nothing to decide")?;
        }
        decisions.iter().try_for_each(|decision| write_text(decision, out))?;
    }
    Ok(())
}

fn counted(count: u32, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

fn write_text(decision: &Decision, out: &mut impl Write) -> io::Result<()> {
    let Decision { topic, ty, choice, reason, unlock, instructions, switches, copies, .. } = *decision;
    let place = decision.place.as_ref().map_or_else(String::new, |place| format!("{place}: "));
    let copies = if copies > 1 { format!(" ({copies} times)") } else { String::new() };
    let mut cost = counted(instructions, "instruction", "instructions");
    if switches > 0 {
        cost = format!("{cost} and {}", counted(switches, "switch", "switches"));
    }
    writeln!(out, "  {place}{ty} {topic}{copies}: {choice}, {cost}: {reason}")?;
    unlock.map_or(Ok(()), |unlock| writeln!(out, "    cheaper with {unlock}"))
}

fn as_json(decision: &Decision) -> serde_json::Value {
    let Decision { topic, ty, choice, reason, unlock, instructions, switches, copies, .. } = *decision;
    let place = decision.place.as_ref();
    json!({
        "file": place.map(|place| &place.file),
        "line": place.map(|place| place.line),
        "column": place.map(|place| place.column).filter(|&column| column > 0),
        "topic": topic,
        "type": ty.to_string(),
        "copies": copies,
        "choice": choice,
        "instructions": instructions,
        "switches": switches,
        "reason": reason,
        "unlock": unlock,
    })
}

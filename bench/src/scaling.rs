//! `wavelift-bench scaling`.

use std::io::Write;
use std::path::PathBuf;

use clap::ValueEnum;
use wavelift::{Compiler, Options};

use crate::Outcome;
use crate::measure::{Passes, Settings, counted};
use crate::shapes::Shape;

/// Show how time and memory grow with the size of the input, in each of several shapes
#[derive(clap::Args)]
pub struct Args {
    /// [default: all]
    shapes: Vec<Shape>,
    /// The sizes, in multiples of 2,500 IR instructions, which is about a large Triton kernel
    #[arg(long, value_delimiter = ',', default_value = "1,10,100")]
    sizes: Vec<usize>,
    /// A folder in which to leave the inputs
    #[arg(long, value_name = "FOLDER")]
    keep: Option<PathBuf>,
    #[command(flatten)]
    settings: Settings,
}

const UNIT: usize = 2500;

pub fn run(args: &Args, out: &mut impl Write) -> Outcome {
    writeln!(
        out,
        "{:<16}{:>14}{:>10}{:>10}{:>12}  slowest passes",
        "shape", "instructions", "ms", "µs each", "bytes each"
    )?;
    for &shape in if args.shapes.is_empty() { Shape::value_variants() } else { &args.shapes } {
        let name = shape.to_possible_value().map_or(String::new(), |value| value.get_name().to_owned());
        for &size in &args.sizes {
            let (text, instructions) = shape.write(size * UNIT);
            let file = format!("{name}-{size}.ll");
            if let Some(folder) = &args.keep {
                std::fs::create_dir_all(folder)?;
                std::fs::write(folder.join(&file), &text)?;
            }
            let mut compiler = Compiler::default();
            let (compiled, heap) = counted(|| -> Outcome<_> {
                let (module, target) = args.settings.read(text.as_bytes(), &file)?;
                Ok(compiler.compile(module, &target, &Options::default())?)
            });
            compiled?;
            let (passes, _) = args.settings.time_passes(&mut compiler, text.as_bytes(), &file)?;
            let (time, bytes) = (passes.total(), heap.bytes_max / instructions as u64);
            let (each, slowest) = (1e6 * time / instructions as f64, slowest(passes));
            writeln!(out, "{name:<16}{instructions:>14}{:>10.1}{each:>10.2}{bytes:>12}  {slowest}", 1e3 * time)?;
        }
    }
    Ok(())
}

fn slowest(mut passes: Passes) -> String {
    passes.0.sort_by(|a, b| b.1.total_cmp(&a.1));
    let share = |&(pass, time): &(&str, f64)| format!("{pass} {:.0}%", 100.0 * time / passes.total());
    passes.0.iter().take(4).map(share).collect::<Vec<_>>().join(", ")
}

//! A failure as a folder of files. `docs/fuzzing.md` gives the format, which later releases must still open.

use std::path::Path;
use std::{fs, io};

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use wavelift::{Module, Target, internal};
use wavelift_emu::{Argument, Launch, LaunchFile};

use crate::case::features_beyond_id;
use crate::{Backend, Case, Llvm, Verdict, judge, llvm};

const VERSION: u32 = 1;
const DESCRIPTION: &str = "finding.json";

#[derive(Serialize, Deserialize)]
struct Description {
    version: u32,
    backend: Backend,
    target: String,
    features: String,
    stress: String,
    message: String,
}

/// A case, and how one compiler fails on it.
#[derive(Clone)]
pub struct Failure {
    pub case: Case,
    pub backend: Backend,
    pub verdict: Verdict,
}

fn array(bytes: &[u8]) -> Value {
    match bytes.as_chunks() {
        (words, []) if bytes.iter().all(|&byte| byte == 0) => json!({"zeros": words.len(), "type": "u32"}),
        (words, []) => json!({"u32": words.iter().copied().map(u32::from_le_bytes).collect::<Vec<_>>()}),
        _ => json!({"u8": bytes}),
    }
}

fn launch_file(launch: &Launch, expected: &[Vec<u8>]) -> Value {
    let mut expected = expected.iter();
    let args = launch.args.iter().map(|argument| match argument {
        Argument::Value(bytes) => json!({"bytes": hex::encode(bytes)}),
        Argument::Buffer(bytes) => match expected.next() {
            Some(wanted) => json!({"buffer": array(bytes), "expect": array(wanted)}),
            None => json!({"buffer": array(bytes)}),
        },
    });
    let (Launch { kernel, grid, block, dynamic_lds, .. }, args) = (launch, args.collect::<Vec<_>>());
    json!({"version": 1, "kernel": kernel, "grid": grid, "block": block, "dynamic_lds": dynamic_lds, "args": args})
}

fn shell_word(path: &Path) -> String {
    let text = path.to_string_lossy();
    shlex::try_quote(&text).unwrap_or_default().into_owned()
}

impl Failure {
    /// `llvm` is the build that is blamed, if one is.
    pub fn save(&self, folder: &Path, llvm: Option<&Llvm>) -> io::Result<()> {
        let Failure { case, backend, verdict } = self;
        let (features, stress) = (features_beyond_id(&case.target).join(","), case.stress.to_string());
        let mut files = Vec::new();
        let compile = match llvm.filter(|_| *backend == Backend::Llvm) {
            Some(llvm) => {
                files.push(("kernel.ll", llvm::text(case, "").map_err(io::Error::other)?));
                let ([llc, linker], flags) =
                    (llvm.programs().map(shell_word), llvm::target_flags(&case.target).join(" "));
                format!("{llc} {flags} -filetype=obj kernel.ll -o kernel.o\n{linker} -shared kernel.o")
            }
            None => {
                let flags =
                    [("features", &features), ("stress", &stress)].into_iter().filter(|flag| !flag.1.is_empty());
                let flags: String = flags.map(|(name, value)| format!(" --{name} {value}")).collect();
                format!("wavelift compile kernel.wl --target {}{flags}", case.target)
            }
        };
        let approximate = match backend {
            Backend::Wavelift => format!(" --approximate {}", judge::APPROXIMATION_SEED),
            Backend::Llvm => String::new(),
        };
        let comment: String = verdict.message().lines().map(|line| format!("# {line}\n")).collect();
        let command = format!(
            "#!/bin/sh\n{comment}set -e\ncd \"$(dirname \"$0\")\"\n\
             {compile} -o kernel.hsaco\nwavelift run kernel.hsaco --launch launch.json{approximate}\n"
        );
        let expected = match verdict {
            Verdict::Differs { corrected, .. } => corrected.clone(),
            _ => judge::interpret(case, 0).map(|expected| expected.buffers().to_vec()).unwrap_or_default(),
        };
        let (target, message) = (case.target.to_string(), verdict.message().into());
        let description = Description { version: VERSION, backend: *backend, target, features, stress, message };
        files.extend([
            ("kernel.wl", case.module.to_string()),
            ("launch.json", format!("{}\n", launch_file(&case.launch, &expected))),
            ("command", command),
            (DESCRIPTION, serde_json::to_string_pretty(&description)? + "\n"),
        ]);
        replace_files(folder, &files)
    }
}

/// Replaces none until all are written, so that a full disk leaves an earlier finding whole.
fn replace_files(folder: &Path, files: &[(&str, String)]) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    let staging = tempfile::tempdir_in(folder)?;
    files.iter().try_for_each(|(name, text)| fs::write(staging.path().join(name), text))?;
    files.iter().try_for_each(|(name, _)| fs::rename(staging.path().join(name), folder.join(name)))
}

/// The case in a folder that [`Failure::save`] wrote, and the compiler that failed on it.
pub fn open(folder: &Path) -> Result<(Case, Backend), String> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }
    let blame = |name: &str, error: &dyn ToString| format!("{}: {}", folder.join(name).display(), error.to_string());
    let read = |name| fs::read_to_string(folder.join(name)).map_err(|error| blame(name, &error));
    let text = read(DESCRIPTION)?;
    let text = text.trim_start_matches('\u{feff}');
    let Versioned { version } = serde_json::from_str(text).map_err(|error| blame(DESCRIPTION, &error))?;
    if version != VERSION {
        let problem = format!("this is a version {version} finding, and only version {VERSION} is supported");
        return Err(blame(DESCRIPTION, &problem));
    }
    let said: Description = serde_json::from_str(text).map_err(|error| blame(DESCRIPTION, &error))?;
    let target = said.target.parse().and_then(|target: Target| target.with_features(&said.features));
    let target = target.map_err(|error| blame(DESCRIPTION, &error))?;
    let stress = said.stress.parse().map_err(|error| blame(DESCRIPTION, &error))?;
    let name = folder.join("kernel.wl").display().to_string();
    let module = Module::parse(read("kernel.wl")?, &name).map_err(|error| error.to_string())?;
    let file = LaunchFile::read(&folder.join("launch.json")).map_err(|error| blame("launch.json", &error))?;
    Ok((Case::given(internal::into_ir(module), file.launch, target, stress)?, said.backend))
}

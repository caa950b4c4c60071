//! A folder in which to run wavelift and LLVM's tools.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::{Value, json};
use tempfile::TempDir;

const WAVELIFT: &str = env!("CARGO_BIN_EXE_wavelift");

pub const PUT: &str = "define amdgpu_kernel void @put(ptr addrspace(1) %out, i32 %value) {
  store i32 %value, ptr addrspace(1) %out
  ret void
}";

pub struct Folder(TempDir);

/// The exit status, the output and the errors.
pub type Ended = (i32, String, String);

pub fn repository() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/.."))
}

pub fn ended(command: &mut Command) -> Ended {
    let Output { status, stdout, stderr } = command.output().unwrap_or_else(|error| panic!("{command:?}: {error}"));
    let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
    (status.code().unwrap_or_else(|| panic!("{command:?}: {status}: {}", text(&stderr))), text(&stdout), text(&stderr))
}

/// The output of a command that must succeed.
#[track_caller]
pub fn output(command: &mut Command) -> String {
    let (status, output, errors) = ended(command);
    assert_eq!(status, 0, "{command:?}: {output}{errors}");
    output
}

/// A launch of `PUT`, or of a kernel like it, that stores 7 to `buffer`.
pub fn launch(kernel: &str, buffer: Value) -> String {
    json!({"version": 1, "kernel": kernel, "grid": [1], "block": [1], "args": [buffer, {"i32": 7}]}).to_string()
}

pub fn expecting(value: i32) -> Value {
    json!({"buffer": {"i32": [0]}, "expect": {"i32": [value]}})
}

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Folder {
        let folder = Folder(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, text)| folder.write(name, text));
        folder
    }

    /// With `put.ll`, `put.hsaco` and `launch.json`.
    pub fn of_put(buffer: Value) -> Folder {
        let folder = Folder::with(&[("put.ll", PUT), ("launch.json", &launch("put", buffer))]);
        folder.ok("wavelift compile put.ll --target gfx1100 -o put.hsaco");
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), content).unwrap();
    }

    /// Copies in a file of the repository, and gives its name.
    pub fn take(&self, path: impl AsRef<Path>) -> String {
        let name = path.as_ref().file_name().unwrap().to_str().unwrap().to_owned();
        std::fs::copy(repository().join(path), self.path(&name)).unwrap();
        name
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    /// `line` is a program and its arguments, with spaces between them.
    pub fn command(&self, line: &str) -> Command {
        let mut words = line.split_whitespace();
        let mut command = Command::new(words.next().map(|it| if it == "wavelift" { WAVELIFT } else { it }).unwrap());
        command.current_dir(self.0.path()).args(words);
        command
    }

    /// Runs `line` after the shell's `ulimit` with these arguments.
    #[cfg(target_os = "linux")]
    pub fn run_limited(&self, limit: &str, line: &str) -> Ended {
        let inner = self.command(line);
        let script = format!("ulimit {limit} && exec \"$0\" \"$@\"");
        ended(self.command("sh -c").arg(script).arg(inner.get_program()).args(inner.get_args()))
    }

    pub fn run(&self, line: &str) -> Ended {
        ended(&mut self.command(line))
    }

    #[track_caller]
    pub fn ok(&self, line: &str) -> String {
        output(&mut self.command(line))
    }

    /// Runs what must fail with status 1 and an error that contains `part`.
    #[track_caller]
    pub fn refused(&self, line: &str, part: &str) -> String {
        let (status, _, errors) = self.run(line);
        assert!(status == 1 && errors.starts_with("error: ") && errors.contains(part), "{line}: {status}: {errors}");
        errors
    }

    /// Compiles to `ours.hsaco`, and by way of LLVM's tools to `obj.hsaco` and `asm.hsaco`. Gives those names.
    pub fn compile_three_ways(&self, arguments: &str, processor: &str) -> [&'static str; 3] {
        for (emit, file) in [("hsaco", "ours.hsaco"), ("obj", "obj.o"), ("asm", "asm.s")] {
            self.ok(&format!("wavelift compile {arguments} --target {processor} --emit {emit} -o {file}"));
        }
        self.ok(&format!("llvm-mc-22 -triple=amdgcn-amd-amdhsa -mcpu={processor} -filetype=obj asm.s -o asm.o"));
        self.ok("ld.lld-22 -shared obj.o -o obj.hsaco");
        self.ok("ld.lld-22 -shared asm.o -o asm.hsaco");
        ["ours.hsaco", "obj.hsaco", "asm.hsaco"]
    }
}

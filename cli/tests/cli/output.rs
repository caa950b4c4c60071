//! Output that cannot be written.

use crate::support::{Folder, ended, expecting};

const COMMANDS: [&str; 10] = [
    "wavelift compile put.ll --target gfx1100 -o -",
    "wavelift run put.hsaco --launch launch.json",
    "wavelift run put.ll --launch launch.json --interpret --json",
    "wavelift explain put.ll --target gfx1100",
    "wavelift disasm put.hsaco",
    "wavelift fuzz --seeds 0..1 --no-llvm",
    "wavelift targets",
    "wavelift completions bash",
    "wavelift --help",
    "wavelift --version",
];

fn assert_plain_error((status, _, errors): (i32, String, String), start: &str) {
    assert!(status == 1 && errors.starts_with(start) && errors.lines().count() == 1, "{status}: {errors}");
}

#[test]
fn a_closed_pipe_is_a_plain_error() {
    let folder = Folder::of_put(expecting(7));
    let closed = || std::io::pipe().unwrap().1;
    for line in COMMANDS {
        assert_plain_error(ended(folder.command(line).stdout(closed())), "error: cannot write the output");
    }
    assert_eq!(ended(folder.command("wavelift compile put.ll --target gfx942 --report -o x").stderr(closed())).0, 1);
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_a_plain_error_and_leaves_the_old_file() {
    let folder = Folder::of_put(expecting(7));
    for line in COMMANDS {
        let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
        assert_plain_error(ended(folder.command(line).stdout(full)), "error: cannot write the output: No space left");
    }
    let old = folder.read("put.hsaco");
    let line = "wavelift compile put.ll --target gfx942 -o put.hsaco";
    assert_plain_error(folder.run_limited("-f 1", line), "error: put.hsaco: File too large");
    assert!(folder.read("put.hsaco") == old && std::fs::read_dir(folder.path("")).unwrap().count() == 3);
}

#[test]
#[cfg(unix)]
fn a_replaced_file_keeps_its_permissions_and_its_links() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = Folder::of_put(expecting(7));
    std::fs::set_permissions(folder.path("put.hsaco"), PermissionsExt::from_mode(0o750)).unwrap();
    symlink("put.hsaco", folder.path("link")).unwrap();
    folder.ok("wavelift compile put.ll --target gfx942 -o link");
    assert!(folder.ok("wavelift disasm put.hsaco").contains("gfx942"));
    assert_eq!(folder.path("put.hsaco").metadata().unwrap().permissions().mode() & 0o777, 0o750);
}

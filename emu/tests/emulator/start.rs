//! What a wave starts with.

use serde_json::json;
use wavelift_emu::{Argument, Error, Launch, Settings, run};

use crate::kernel::{Kernel, TARGETS, launch, words};

/// Stores these operands to the buffer, whose address is in `s[20:21]`. The last lane to run wins.
fn report(operands: &[&str]) -> String {
    let store = |(operand, index): (&&str, u32)| {
        format!("v_mov_b32 v9, {operand}\n global_store_b32 v8, v9, s[20:21] offset:{}\n", 4 * index)
    };
    format!("s_waitcnt 0\n v_mov_b32 v8, 0\n{}", operands.iter().zip(0..).map(store).collect::<String>())
}

fn reported(kernel: &Kernel, launch: &Launch) -> Vec<u32> {
    words(&run(&kernel.file(), launch, &Settings::default()).unwrap().buffers[0])
}

#[test]
fn ids_arrive_where_each_target_puts_them() {
    for target in TARGETS {
        let (operands, wanted): (&[&str], &[u32]) = match target {
            "gfx1030" => (&["s2", "s3", "s4", "v0", "v1", "v2"], &[1, 2, 3, 4, 5, 2]),
            "gfx1201" => (&["ttmp9", "ttmp7", "v0"], &[1, 3 << 16 | 2, 2 << 20 | 5 << 10 | 4]),
            _ => (&["s2", "s3", "s4", "v0"], &[1, 2, 3, 2 << 20 | 5 << 10 | 4]),
        };
        let text = format!("s_load_b64 s[20:21], s[0:1], 0\n {}", report(operands));
        let kernel = Kernel { rsrc2: 2 << 1 | 7 << 7 | 2 << 11, ..Kernel::bare(target, &text) };
        assert_eq!(
            reported(&kernel, &Launch { grid: [2, 3, 4], block: [5, 6, 3], ..launch(1, &vec![0; wanted.len()]) }),
            wanted
        );
    }
}

#[test]
fn the_packet_and_the_listed_hidden_arguments_describe_the_launch() {
    let loads = "s_load_b64 s[20:21], s[2:3], 0\n s_load_b128 s[4:7], s[2:3], 8\n s_load_b128 s[8:11], s[0:1], 4";
    let mut kernel = Kernel::bare("gfx1100", &format!("{loads}\n {}", report(&["s4", "s5", "s6", "s8", "s10", "s7"])));
    (kernel.rsrc2, kernel.properties) = (4 << 1, 0b1010);
    let hidden = [(8, 4, "block_count_y"), (12, 2, "group_size_x"), (14, 2, "grid_dims"), (16, 4, "dynamic_lds_size")];
    for (offset, size, name) in hidden {
        let parameter = json!({".offset": offset, ".size": size, ".value_kind": format!("hidden_{name}")});
        kernel.args.as_array_mut().unwrap().push(parameter);
    }
    let found = reported(&kernel, &Launch { grid: [2, 3, 1], dynamic_lds: 100, ..launch(7, &[0; 6]) });
    assert_eq!(found[..5], [3, 2 << 16 | 7, 100, 1 << 16 | 7, 14]);
    assert_ne!(found[5], 0);
}

#[test]
fn preloaded_arguments_skip_the_prologue() {
    let text = format!("{} s_mov_b64 s[20:21], s[2:3]\n {}", "s_trap 2\n".repeat(64), report(&["s4"]));
    let mut kernel = Kernel { rsrc2: 5 << 1, properties: 1 << 3 | 3 << 16, ..Kernel::bare("gfx942", &text) };
    kernel.args.as_array_mut().unwrap().push(json!({".offset": 8, ".size": 4, ".value_kind": "by_value"}));
    let mut launch = launch(1, &[0]);
    launch.args.push(Argument::Value(vec![42, 0, 0, 0]));
    assert_eq!(reported(&kernel, &launch), [42]);
}

#[test]
fn registers_lds_and_scratch_start_as_garbage() {
    let loads = "s_load_b64 s[20:21], s[0:1], 0\n ds_load_b32 v2, v0\n scratch_load_b32 v3, off, off";
    let text = format!("{loads}\n {}", report(&["v2", "v3", "v4", "s4", "vcc_lo", "m0"]));
    let found = Kernel { lds: 4, scratch: 4, ..Kernel::bare("gfx1100", &text) }.run(1, &[0; 6]);
    assert!(found.iter().all(|&word| f32::from_bits(word).is_nan() || f32::from_bits(word).abs() > 1e30), "{found:x?}");
}

#[test]
fn a_launch_that_does_not_fit_says_why() {
    let file = Kernel { lds: 1024, ..Kernel::new("gfx1100", "") }.file();
    let fitting = launch(32, &[]);
    for (launch, problem) in [
        (Launch { kernel: "other".into(), ..fitting.clone() }, r#"there is no kernel "other"; the file has ["k"]"#),
        (Launch { args: vec![], ..fitting.clone() }, "k takes 1 arguments, and the launch has 0"),
        (
            Launch { args: vec![Argument::Value(vec![0; 4])], ..fitting.clone() },
            "args[0] is a value, and k takes a pointer",
        ),
        (Launch { block: [32, 32, 1], ..fitting.clone() }, "larger than the 256 work-items"),
        (Launch { block: [u32::MAX; 3], ..fitting.clone() }, "larger than the 256 work-items"),
        (Launch { grid: [u32::MAX, 1, 1], ..fitting.clone() }, "exceeds 2^32 work-items"),
        (Launch { grid: [0, 1, 1], ..fitting.clone() }, "is empty"),
        (Launch { dynamic_lds: 65000, ..fitting.clone() }, "66024 bytes of LDS exceed the 65536 of gfx1100"),
    ] {
        let result = run(&file, &launch, &Settings::default());
        assert!(matches!(&result, Err(Error::Launch(message)) if message.contains(problem)), "{result:?}");
    }
}

//! Waits, register counts, bounds and runs that never end.

use wavelift_emu::{FaultKind, Settings};

use crate::kernel::{CODE, Kernel, TARGETS};

/// The wait for vector loads, LDS or scalar loads, in the target's spelling.
fn wait(target: &str, kind: usize, count: u32) -> String {
    match target {
        "gfx1201" => format!("s_wait_{}cnt {count}", ["load", "ds", "km"][kind]),
        _ => format!("s_waitcnt {}cnt({count})", ["vm", "lgkm", "lgkm"][kind]),
    }
}

#[test]
fn a_use_or_an_overwrite_needs_its_wait() {
    let accesses = [
        ("global_load_b32 v2, v1, s[2:3]", "v_mov_b32 v3, v2", "v_mov_b32 v2, 0"),
        ("ds_load_b32 v2, v1", "v_mov_b32 v3, v2", "v_mov_b32 v2, 0"),
        ("s_load_b32 s4, s[2:3], 0", "s_mov_b32 s5, s4", "s_mov_b32 s4, 0"),
    ];
    for target in TARGETS {
        for (kind, (load, read, overwrite)) in accesses.into_iter().enumerate() {
            for (user, verb) in [(read, "reads"), (overwrite, "overwrites")] {
                let text = format!("{load}\n {} // cure\n {user}", wait(target, kind, 0));
                let fault = Kernel { lds: 128, ..Kernel::new(target, &text) }.needs_cure(FaultKind::MissingWait);
                assert!(fault.message.starts_with(&format!("it {verb} ")), "{fault}");
            }
        }
    }
}

#[test]
fn a_fault_names_the_kernel_the_place_and_both_instructions() {
    let fault = Kernel::bare("gfx1100", "s_load_b32 s4, s[0:1], 0\n s_mov_b32 s5, s4").fault(FaultKind::MissingWait);
    assert_eq!((fault.kernel.as_str(), fault.pc), ("k", CODE as u64 + 8));
    assert!(fault.to_string().starts_with("kernel k, pc 0x308, `s_mov_b32 s5, s4`: it reads s4 before a lgkmcnt wait"));
    assert!(fault.message.contains("`s_load_b32 s4, s[0:1]") && fault.message.ends_with("at 0x300"), "{fault}");
}

#[test]
fn a_count_proves_only_the_older_loads() {
    for target in TARGETS {
        let loads = format!("global_load_b32 v2, v1, s[2:3]\n global_load_b32 v3, v1, s[2:3]\n {}", wait(target, 0, 1));
        Kernel::new(target, &format!("{loads}\n v_mov_b32 v4, v2")).run(32, &[0; 32]);
        Kernel::new(target, &format!("{loads}\n v_mov_b32 v4, v3")).fault(FaultKind::MissingWait);
    }
}

#[test]
fn scalar_loads_complete_out_of_order() {
    for target in TARGETS {
        let loads = "s_load_b32 s4, s[2:3], 0\n s_load_b32 s5, s[2:3], 4";
        Kernel::new(target, &format!("{loads}\n {}\n s_mov_b32 s6, s4", wait(target, 2, 1)))
            .fault(FaultKind::MissingWait);
    }
}

#[test]
fn stores_count_with_loads_only_on_cdna() {
    let text = "global_load_b32 v2, v1, s[2:3]\n s_nop 0\n global_store_b32 v1, v0, s[2:3]\n s_waitcnt vmcnt(1)
        v_mov_b32 v3, v2";
    Kernel::new("gfx942", text).run(32, &[0; 32]);
    Kernel::new("gfx1100", text).fault(FaultKind::MissingWait);
}

#[test]
fn one_vector_load_may_overwrite_another_except_on_rdna4() {
    let text = "global_load_b32 v2, v1, s[2:3]\n global_load_b32 v2, v1, s[2:3]";
    Kernel::new("gfx1100", text).run(32, &[0; 32]);
    Kernel::new("gfx1201", text).fault(FaultKind::MissingWait);
}

#[test]
fn a_flat_load_needs_both_counters() {
    for target in TARGETS {
        for (kept, removed) in [(0, 1), (1, 0)] {
            let (kept, removed) = (wait(target, kept, 0), wait(target, removed, 0));
            let text = format!(
                "v_mov_b32 v2, s2\n v_mov_b32 v3, s3\n flat_load_b32 v4, v[2:3]\n {kept}\n {removed} // cure
                v_mov_b32 v5, v4"
            );
            Kernel::new(target, &text).needs_cure(FaultKind::MissingWait);
        }
    }
}

#[test]
fn a_load_to_lds_needs_its_wait_before_the_read() {
    let text = "s_mov_b32 m0, 0\n s_nop 0\n global_load_lds_dword v1, s[2:3]\n s_waitcnt vmcnt(0) // cure
        ds_read_b32 v2, v1";
    Kernel { lds: 128, ..Kernel::new("gfx942", text) }.needs_cure(FaultKind::MissingWait);
}

#[test]
fn releasing_the_vgprs_needs_scratch_stores_to_be_complete() {
    let text = "scratch_store_b32 off, v0, off\n s_waitcnt_vscnt null, 0 // cure\n s_nop 0\n s_sendmsg 3";
    Kernel { scratch: 4, ..Kernel::new("gfx1100", text) }.needs_cure(FaultKind::MissingWait);
}

#[test]
fn registers_end_at_the_descriptors_count() {
    for target in TARGETS {
        let kernel = |text| Kernel { vgprs: 16, ..Kernel::new(target, text) };
        kernel("v_mov_b32 v15, 0").run(32, &[]);
        let fault = kernel("v_mov_b32 v16, 0").fault(FaultKind::Register);
        assert_eq!(fault.message, "v16 is beyond the descriptor's 16 VGPRs");
        kernel("global_load_b128 v[14:17], v1, s[2:3]").fault(FaultKind::Register);
    }
    let kernel = |text| Kernel { vgprs: 16, sgprs: 16, ..Kernel::new("gfx942", text) };
    kernel("v_accvgpr_write_b32 a15, v0\n s_mov_b32 s9, 0").run(32, &[]);
    kernel("v_accvgpr_write_b32 a16, v0").fault(FaultKind::Register);
    kernel("s_mov_b32 s10, 0").fault(FaultKind::Register);
    Kernel::new("gfx1100", "s_mov_b32 m0, 60\n v_movreld_b32 v4, v0").fault(FaultKind::Register);
}

#[test]
fn accesses_stay_inside_their_allocation() {
    for target in TARGETS {
        let kernel = |text| Kernel { lds: 128, ..Kernel::new(target, text) };
        kernel("global_store_b32 v1, v0, s[2:3]\n ds_store_b32 v1, v0").run(32, &[0; 32]);
        let fault = kernel("global_store_b32 v1, v0, s[2:3] offset:1").fault(FaultKind::Memory);
        assert_eq!(fault.message, "in lane 31, 4 bytes at offset 125 are outside args[0] (128 bytes)");
        for text in [
            "global_load_u8 v2, v1, s[2:3] offset:-1",
            "ds_store_b32 v1, v0 offset:4",
            "s_load_b32 s4, s[2:3], 128",
            "s_load_b32 s4, s[0:1], 16",
            "global_store_b32 v1, v0, s[0:1]",
            "global_atomic_add_u32 v0, v0, s[2:3]",
            "s_mov_b64 s[2:3], 0\n global_load_b32 v2, v1, s[2:3]",
        ] {
            kernel(text).fault(FaultKind::Memory);
        }
        kernel("s_load_b128 s[4:7], s[0:1], 0").run(32, &[]);
    }
    Kernel { scratch: 8, ..Kernel::new("gfx1100", "scratch_store_b32 off, v0, off offset:8") }.fault(FaultKind::Memory);
    Kernel::new("gfx1100", "scratch_load_b32 v2, off, off").fault(FaultKind::Memory);
}

#[test]
fn the_scalar_cache_does_not_see_vector_stores() {
    let text = "global_store_b32 v1, v0, s[2:3]\n s_waitcnt 0\n s_dcache_inv // cure\n s_load_b32 s4, s[2:3], 8";
    Kernel::new("gfx942", text).needs_cure(FaultKind::Memory);
}

#[test]
fn a_run_that_cannot_end_is_stopped() {
    Kernel::new("gfx1100", "s_branch -1").fault(FaultKind::StepLimit);
    Kernel::new("gfx1100", "s_trap 2").fault(FaultKind::Trap);
    Kernel::new("gfx1100", "s_branch 100").fault(FaultKind::Instruction);
    Kernel::new("gfx1100", "s_setpc_b64 s[2:3]").fault(FaultKind::Instruction);
    Kernel::new("gfx1201", "s_barrier_signal -1 // cure\n s_barrier_wait -1").needs_cure(FaultKind::Deadlock);
}

#[test]
fn an_opcode_without_semantics_is_refused_by_name() {
    let fault = Kernel::new("gfx1100", "v_cubeid_f32 v2, v0, v0, v0").fault(FaultKind::Instruction);
    assert_eq!(fault.message, "the emulator does not implement v_cubeid_f32");
}

#[test]
fn counts_follow_the_cycle_model() {
    let counts = |text, items| {
        let outcome = Kernel::bare("gfx1100", text).run_with(items, &[], &Settings::default()).unwrap();
        (outcome.instructions, outcome.cycles)
    };
    assert_eq!(counts("v_mov_b32 v1, 0\n v_mov_b32 v2, 0", 32), (3, 3));
    assert_eq!(counts("v_mov_b32 v1, 0\n v_mov_b32 v2, 0", 33), (6, 6));
    assert_eq!(counts("s_clause 1\n v_mov_b32 v1, 0\n s_delay_alu 0\n v_mov_b32 v2, v1", 32), (3, 7));
    assert_eq!(counts("s_load_b32 s4, s[0:1], 0\n s_waitcnt 0", 32), (3, 21));
    assert_eq!(counts("v_dual_mov_b32 v1, 0 :: v_dual_mov_b32 v2, 0\n s_nop 3", 32), (3, 6));
}

#[test]
fn a_trace_has_the_first_wave_with_its_cycles() {
    let kernel = Kernel::bare("gfx1100", "s_load_b32 s4, s[0:1], 0\n s_waitcnt 0");
    let trace = kernel.run_with(64, &[], &Settings { trace: true, ..Settings::default() }).unwrap().trace;
    assert_eq!(trace.iter().map(|step| step.cycle).collect::<Vec<_>>(), [0, 1, 20]);
    assert_eq!((trace[2].text.as_str(), trace[2].address - trace[0].address), ("s_endpgm", 12));
}

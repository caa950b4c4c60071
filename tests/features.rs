//! What the interpreter cannot judge: inline assembly, hardware registers, relocated constants and traps.

use object::{Object, ObjectSection, ObjectSymbol, RelocationFlags, RelocationTarget};
use wavelift::{Compiler, Emit, Module, Options, Target};
use wavelift_emu::{LaunchFile, Settings};

const TARGETS: [&str; 6] = ["gfx90a", "gfx942", "gfx950", "gfx1030", "gfx1100", "gfx1201"];

/// Compiles a kernel in which `body` computes `%result` from the lane's number, `%lane`, and a uniform `%five`.
fn compile(body: &str, target: &str, emit: Emit) -> Result<Vec<u8>, wavelift::Error> {
    let text = format!(
        "define amdgpu_kernel void @test(ptr addrspace(1) %out, i32 %five) {{
           %lane = call i32 @llvm.amdgcn.workitem.id.x()
           {body}
           %to = getelementptr i32, ptr addrspace(1) %out, i32 %lane
           store i32 %result, ptr addrspace(1) %to
           ret void
         }}
         !0 = !{{!\"tile_size\"}}"
    );
    let module = Module::parse(&text, "test.ll")?;
    let mut options = Options::default();
    options.emit = emit;
    Ok(Compiler::default().compile(module, &target.parse::<Target>()?, &options)?.bytes)
}

fn run(body: &str, target: &str) -> Result<Vec<u32>, String> {
    let code = compile(body, target, Emit::CodeObject).map_err(|error| error.to_string())?;
    let launch =
        r#"{"kernel": "test", "grid": [1], "block": [4], "args": [{"buffer": {"i32": [0, 0, 0, 0]}}, {"i32": 5}]}"#;
    let file = LaunchFile::parse(launch, std::path::Path::new("")).unwrap();
    let outcome = wavelift_emu::run(&code, &file.launch, &Settings::default()).map_err(|error| error.to_string())?;
    Ok(outcome.buffers[0].chunks(4).map(|word| u32::from_le_bytes(word.try_into().unwrap())).collect())
}

#[track_caller]
fn gives(body: &str, wanted: [u32; 4]) {
    for target in TARGETS {
        assert_eq!(run(body, target), Ok(wanted.to_vec()), "{target}");
    }
}

#[track_caller]
fn fails(body: &str, words: &str) {
    for target in TARGETS {
        let message = run(body, target).expect_err(target);
        assert!(message.contains(words), "{target}: {message}");
    }
}

#[test]
fn assembly_takes_vector_scalar_and_immediate_operands() {
    gives(
        r#"%result = call i32 asm "v_mad_u32_u24 $0, $1, $2, $3", "=v,v,s,n"(i32 %lane, i32 %five, i32 3)"#,
        [3, 8, 13, 18],
    );
}

#[test]
fn assembly_may_write_an_operand_several_times() {
    let body =
        r#"%result = call i32 asm "v_lshlrev_b32 $0, 4, $1\0A\09v_or_b32 $0, $0, $1 ; both", "=&v,v"(i32 %lane)"#;
    gives(body, [0, 17, 34, 51]);
}

#[test]
fn assembly_that_writes_half_of_a_tied_operand_keeps_the_other_half() {
    let body = r#"%result = call i32 asm "v_mad_u16 $0, $1, $1, $1 op_sel:[0,0,0,1]", "=v,v,0"(i32 %five, i32 %lane)"#;
    gives(body, [0x1e_0000, 0x1e_0001, 0x1e_0002, 0x1e_0003]);
}

#[test]
fn a_tied_input_of_assembly_keeps_its_own_value() {
    let body = r#"%shifted = call i32 asm "v_lshlrev_b32 $0, 4, $0", "=v,0"(i32 %lane)
                  %result = add i32 %shifted, %lane"#;
    gives(body, [0, 17, 34, 51]);
}

#[test]
fn assembly_may_have_several_results_and_pass_scc_on() {
    let body = r#"%both = call {i32, i32} asm "s_sub_u32 $0, $2, 6\0As_cselect_b32 $1, 40, 50", "=&s,=s,s,~{scc}"(i32 %five)
                  %difference = extractvalue {i32, i32} %both, 0
                  %picked = extractvalue {i32, i32} %both, 1
                  %result = add i32 %difference, %picked"#;
    gives(body, [39; 4]);
}

#[test]
fn accumulator_operands_of_assembly_hold_their_values() {
    let body = r#"%held = call i32 asm "v_accvgpr_write_b32 $0, $1", "=a,v"(i32 %lane)
                  %result = call i32 asm "v_accvgpr_read_b32 $0, $1", "=v,a"(i32 %held)"#;
    gives(body, [0, 1, 2, 3]);
}

#[test]
fn a_load_in_assembly_is_waited_for() {
    let body = r#"%address = shl i32 %lane, 2
                  %mirrored = xor i32 %address, 12
                  %result = call i32 asm sideeffect "ds_bpermute_b32 $0, $1, $2", "=v,v,v,~{memory}"(i32 %mirrored, i32 %lane)"#;
    gives(body, [3, 2, 1, 0]);
}

#[test]
fn assembly_that_would_act_unseen_is_refused_with_its_line() {
    let with =
        |text: &str, constraints: &str| format!(r#"%result = call i32 asm "{text}", "{constraints}"(i32 %lane)"#);
    fails(&with("v_mov_b32 $0, v7", "=v,v"), "test.ll:3");
    fails(&with("v_mov_b32 $0, v7", "=v,v"), "names a register by number");
    fails(&with("s_mov_b32 exec_lo, 0", "=v,v"), "may not change exec");
    fails(&with("s_branch 4", "=v,v"), "may not branch");
    fails(&with("v_frobnicate $0, $1", "=v,v"), "v_frobnicate");
    fails(&with("v_mov_b32 $0, $1", "={v3},v"), "={v3}");
    fails(&with("v_mov_b32 $0, $1", "=v"), "more operands than constraints");
}

#[test]
fn a_hardware_register_reads_back_but_the_floating_point_fields_are_refused() {
    // MODE's bit 23, which makes f16 overflow saturate.
    gives(
        "call void @llvm.amdgcn.s.setreg(i32 1473, i32 1)\n%result = call i32 @llvm.amdgcn.s.getreg(i32 1473)",
        [1; 4],
    );
    fails("%result = call i32 @llvm.amdgcn.s.getreg(i32 6145)", "rounding and denormal fields");
}

#[test]
fn a_trap_stops_the_launch() {
    fails("call void @llvm.trap()\n%result = add i32 %lane, 1", "s_trap");
}

#[test]
fn an_instruction_that_the_target_lacks_is_named_with_those_that_have_it() {
    let body = "%result = call i32 @llvm.amdgcn.permlanex16(i32 0, i32 %lane, i32 0, i32 0, i1 false, i1 false)";
    let message = run(body, "gfx942").unwrap_err();
    assert!(
        ["gfx942", "v_permlanex16_b32", "gfx1100", "test.ll:3"].iter().all(|word| message.contains(word)),
        "{message}"
    );
}

#[test]
fn a_relocated_constant_leaves_a_relocation_on_its_literal() {
    const R_AMDGPU_ABS32_LO: RelocationFlags = RelocationFlags::Elf { r_type: 1 };
    let body = "%result = call i32 @llvm.amdgcn.reloc.constant(metadata !0)";
    for target in TARGETS {
        let bytes = compile(body, target, Emit::Object).unwrap();
        let file = object::File::parse(&bytes[..]).unwrap();
        let text = file.section_by_name(".text").unwrap();
        let [(offset, relocation)] = &text.relocations().collect::<Vec<_>>()[..] else { panic!("{target}") };
        let RelocationTarget::Symbol(symbol) = relocation.target() else { panic!("{target}") };
        let symbol = file.symbol_by_index(symbol).unwrap();
        assert_eq!(
            (relocation.flags(), symbol.name(), symbol.is_undefined()),
            (R_AMDGPU_ABS32_LO, Ok("tile_size"), true)
        );
        // The source field of the `s_mov_b32` before it asks for a literal.
        assert_eq!(text.data().unwrap()[*offset as usize - 4], 0xff);

        let assembly = String::from_utf8(compile(body, target, Emit::Assembly).unwrap()).unwrap();
        assert!(assembly.contains("tile_size@abs32@lo"), "{assembly}");
    }
    fails(body, "the symbol tile_size is undefined");
}

#[test]
fn assembly_takes_a_literal_where_only_the_short_form_can() {
    gives(r#"%result = call i32 asm "v_or_b32 $0, 0x1000, $1", "=v,v"(i32 %lane)"#, [0x1000, 0x1001, 0x1002, 0x1003]);
}

#[test]
fn settings_that_cannot_be_honoured_are_refused() {
    let kernel = |name: &str, features: &str| {
        format!("define amdgpu_kernel void @{name}() \"target-features\"=\"{features}\" {{ ret void }}\n")
    };
    let version = "!llvm.module.flags = !{!0}\n!0 = !{i32 1, !\"amdhsa_code_object_version\", i32 400}";
    for (text, target, words) in [
        (kernel("a", "+wavefrontsize32") + &kernel("b", "+wavefrontsize64"), "gfx1100", "wavefrontsize"),
        (kernel("a", "+xnack"), "gfx942:xnack-", "asks for +xnack"),
        (kernel("a", "+tgsplit"), "gfx942", "tgsplit"),
        (kernel("a", "") + version, "gfx942", "code object version 4"),
        (kernel("a", "") + "!llvm.printf.fmts = !{}", "gfx942", "printf"),
    ] {
        let compiled = Module::parse(&text, "test.ll").and_then(|module| {
            let target = Target::for_module(&module, Some(target))?;
            Compiler::default().compile(module, &target, &Options::default())
        });
        let message = compiled.expect_err(words).to_string();
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn a_module_keeps_its_wave_size_unless_that_is_overridden() {
    let text = "define amdgpu_kernel void @a() \"target-features\"=\"+wavefrontsize64\" { ret void }";
    let module = Module::parse(text, "test.ll").unwrap();
    let bytes =
        |target: Target| Compiler::default().compile(module.clone(), &target, &Options::default()).unwrap().bytes;
    let asked = Target::for_module(&module, Some("gfx1100")).unwrap();
    assert_eq!(asked.wave_size(), 64);
    assert!(bytes("gfx1100".parse().unwrap()) == bytes(asked));
    assert!(bytes(asked.with_features("+wavefrontsize32").unwrap()) != bytes(asked));
}

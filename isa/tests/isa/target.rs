//! Target IDs, ELF flags and resource limits.

use wavelift_isa::*;

fn target(id: &str) -> Target {
    id.parse().unwrap()
}

#[test]
fn every_spelling_of_a_target_is_read() {
    for (text, id) in [
        ("gfx1100", "gfx1100"),
        (" GFX90A\r\n", "gfx90a"),
        ("gfx942:xnack-", "gfx942:xnack-"),
        ("gfx942:xnack+:sramecc-", "gfx942:sramecc-:xnack+"),
        ("amdgcn-amd-amdhsa--gfx1100", "gfx1100"),
        ("amdgcn-amd-amdhsa-unknown-gfx950:xnack-", "gfx950:xnack-"),
        ("amdgpu11.00-amd-amdhsa", "gfx1100"),
        ("amdgpu9.0a-amd-amdhsa", "gfx90a"),
        ("amdgpu12.01-amd-amdhsa--gfx1201", "gfx1201"),
        ("amdgpu11-amd-amdhsa--gfx1151", "gfx1151"),
    ] {
        assert_eq!(target(text).to_string(), id);
    }
    let wide = target("gfx1030:+cumode,+wavefrontsize64");
    assert_eq!((wide.wave_size, wide.cu_mode), (64, true));
    assert_eq!((target("gfx1030").wave_size, target("gfx1030").cu_mode), (32, false));
}

#[test]
fn a_wrong_target_is_explained() {
    for (text, message) in [
        ("gfx1010", "unknown processor \"gfx1010\"; the nearest supported one is gfx1030"),
        ("gfx940", "the nearest supported one is gfx942"),
        ("", "unknown processor"),
        ("amdgcn-amd-amdhsa", "names no processor"),
        ("x86_64-unknown-linux-gfx1100", "unsupported triple"),
        ("amdgcn-amd-amdpal--gfx1100", "unsupported triple"),
        ("amdgpu9.42-amd-amdhsa--gfx950", "the triple is for gfx942 but the processor is gfx950"),
        ("gfx1100:xnack+", "gfx1100 does not support xnack+"),
        ("gfx942:+wavefrontsize32", "gfx942 does not support +wavefrontsize32"),
        ("gfx942:xnack", "unknown target feature"),
    ] {
        let error = text.parse::<Target>().unwrap_err().to_string();
        assert!(error.contains(message), "{text}: {error}");
    }
}

#[test]
fn ids_and_elf_flags_lead_back_to_the_target() {
    for target in Target::all().chain(["gfx90a:xnack+", "gfx942:sramecc+:xnack-"].map(target)) {
        assert_eq!(Target::from_elf_flags(target.elf_flags()), Ok(target));
        assert_eq!(target.full_id().parse(), Ok(target));
    }
    assert_eq!(target("gfx942:sramecc+:xnack-").elf_flags(), 0xe4c);
    assert_eq!(Target::from_elf_flags(0x2c), Err(TargetError::ElfFlags(0x2c)));
}

#[test]
fn a_budget_is_the_most_that_keeps_its_waves() {
    for target in Target::all().flat_map(|target| [target, target.with_feature("+wavefrontsize64").unwrap()]) {
        for waves in 1..=target.max_waves {
            let budget = target.vgpr_budget(waves);
            assert!(target.waves_with_vgprs(budget) >= waves, "{target}");
            assert!(budget == target.max_vgprs || target.waves_with_vgprs(budget + 1) < waves, "{target}");
        }
    }
}

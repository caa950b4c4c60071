//! That the comparison can fail, and says nothing of a kernel on which it cannot.

use wavelift::{Module, internal};
use wavelift_emu::{Argument, Launch};
use wavelift_fuzz::{Case, Expected, Judge, Verdict, targets};

const POISON: &str = "%poison: i32 = udiv 1, 0";

/// A kernel with two buffers of zeros: `%first` of one word and `%second` of four.
fn case(body: &str) -> Case {
    let text = format!("kernel @k(%first: p1, %second: p1) {{\n{body}\nreturn\n}}");
    let args = [4, 16].map(|size| Argument::Buffer(vec![0; size])).into();
    let launch = Launch { kernel: "k".into(), grid: [1; 3], block: [1; 3], dynamic_lds: 0, args };
    let module = internal::into_ir(Module::parse(text, "test.wl").unwrap());
    Case::given(module, launch, targets()[0], Default::default()).unwrap()
}

#[test]
fn each_word_is_held_to_what_the_ir_allows_for_it() {
    let body = format!(
        "store %second, 7\n%third: f32 = fdiv 1.0, 3.0 [ulp=1]\n%next: p1 = ptr_add %second, 4\nstore %next, %third
        {POISON}\n%last: p1 = ptr_add %second, 8\nstore %last, %poison"
    );
    let expected = Expected::of(&case(&body), 0).unwrap();
    let difference = |words: [u32; 5]| {
        let found = [&words[..1], &words[1..]].map(|words| words.iter().flat_map(|word| word.to_le_bytes()).collect());
        expected.difference(&found).map(|it| (it.buffer, it.offset, it.found))
    };
    assert_eq!(difference([0, 7, 0x3eaa_aaaa, 1, 0]), None);
    assert_eq!(difference([0, 7, 0x3eaa_aaab, u32::MAX, 0]), None);
    assert_eq!(difference([1, 7, 0x3eaa_aaab, 0, 0]), Some((0, 0, 1)));
    assert_eq!(difference([0, 0x8000_0007, 0x3eaa_aaab, 0, 0]), Some((1, 0, 0x8000_0007)));
    assert_eq!(difference([0, 7, 0x3eaa_aaac, 0, 0]), Some((1, 4, 0x3eaa_aaac)));
    assert_eq!(difference([0, 7, 0x3eaa_aaab, 0, 1]), Some((1, 12, 1)));
}

#[test]
fn a_kernel_that_stores_only_poison_is_not_compared() {
    let verdict = |rest| Judge::default().compare(&case(&format!("{POISON}\nstore %first, %poison\n{rest}")));
    assert_eq!(verdict(""), Verdict::NotCompared("all that the kernel stores may be anything".into()));
    assert_eq!(verdict("store %second, 7"), Verdict::Agrees);
}

#[test]
fn a_kernel_that_changes_no_buffer_is_not_compared() {
    for body in ["", "store %first, 0"] {
        assert_eq!(Judge::default().compare(&case(body)), Verdict::NotCompared("the kernel changes no buffer".into()));
    }
}

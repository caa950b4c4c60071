//! The encoder, decoder, printer and parser agree with each other.

use wavelift_isa::*;

use crate::samples::{bytes, halves, samples, targets, text};

/// Checks that text and bytes both lead back to `insts`, which the decoder made.
fn check_decoded(target: &Target, insts: &[Inst]) {
    let (code, line) = (bytes(target, insts), text(target, insts));
    assert_eq!(encoded_size(target, insts) as usize, code.len(), "{target}: {line}");
    assert_eq!(decode(target, &code).map(halves).as_deref(), Ok(insts), "{target}: {line}");
    assert_eq!(decode(target, &code[..code.len() - 1]), Err(DecodeError::Truncated), "{target}: {line}");
    let spelled = line.rsplit(" ; ").next().unwrap();
    let parsed =
        parse(target, spelled, &mut |_, _, _| None).unwrap_or_else(|error| panic!("{target}: {line}: {error}"));
    assert_eq!(bytes(target, &parsed), code, "{target}: {line}");
}

#[test]
fn every_opcode_survives_bytes_and_text() {
    let mut rng = fastrand::Rng::with_seed(1);
    for target in targets() {
        for sample in samples(&target, || rng.u8(..16) == 0) {
            let (code, line) = (bytes(&target, &sample), text(&target, &sample));
            let decoded = halves(decode(&target, &code).unwrap_or_else(|error| panic!("{target}: {line}: {error}")));
            assert_eq!((decoded[0].op, bytes(&target, &decoded)), (sample[0].op, code), "{target}: {line}");
            assert_eq!(text(&target, &decoded), line, "{target}");
            if rng.u8(..4) == 0 {
                check_decoded(&target, &decoded);
            }
        }
    }
}

#[test]
fn random_bytes_are_refused_or_survive() {
    let mut rng = fastrand::Rng::with_seed(2);
    for target in targets() {
        let mut accepted = 0;
        for _ in 0..6000 {
            // Sparse bits after the format's own reach the legal instructions more often.
            let word = rng.u128(..) & (rng.u128(..) & rng.u128(..) | 0xffff_0000);
            if let Ok(decoded) = decode(&target, &word.to_le_bytes()[..rng.usize(..=48).min(16)]) {
                check_decoded(&target, &halves(decoded));
                accepted += 1;
            }
        }
        assert!(accepted > 1000, "{target} accepted only {accepted}");
    }
}

#[test]
fn damaged_text_is_refused_or_legal() {
    let mut rng = fastrand::Rng::with_seed(3);
    let pieces =
        ["-", "|", ",", "$0", "[", "]", ":", "(", ")", ".h", "é", "0x", "99999999999", "1e", " ", "::", "lds", ""];
    for target in targets() {
        for sample in samples(&target, || false).iter().step_by(5) {
            let mut line = text(&target, sample);
            let start = rng.usize(..line.len());
            line.replace_range(start..line.len().min(start + rng.usize(..3)), pieces[rng.usize(..pieces.len())]);
            match parse(&target, &line, &mut |_, _, _| None) {
                Ok(insts) => assert_eq!(encode(&target, &insts, &mut Vec::new()), Ok(()), "{line}"),
                Err(error) => assert!(error.column <= line.chars().count() + 1, "{line}: {error}"),
            }
        }
    }
}

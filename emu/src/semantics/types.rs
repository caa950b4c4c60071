//! The types that end a mnemonic.

use crate::float::Format;

/// How an instruction reads a source or writes its result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Unsigned(u32),
    Signed(u32),
    Float(Format),
    /// One bit for each lane, in SGPRs.
    Mask,
}

impl Type {
    pub const U32: Type = Type::Unsigned(32);

    pub fn parse(word: &str) -> Option<Type> {
        Some(match word {
            "f16" => Type::Float(Format::F16),
            "bf16" => Type::Float(Format::BF16),
            "f32" => Type::Float(Format::F32),
            "f64" => Type::Float(Format::F64),
            _ => match word.split_at_checked(1)? {
                ("b" | "u", bits) => Type::Unsigned(bits.parse().ok()?),
                ("i", bits) => Type::Signed(bits.parse().ok()?),
                _ => return None,
            },
        })
    }

    #[inline]
    pub const fn bits(self) -> u32 {
        match self {
            Type::Unsigned(bits) | Type::Signed(bits) => bits,
            Type::Float(format) => format.bits(),
            Type::Mask => 1,
        }
    }

    #[inline]
    pub const fn all_ones(self) -> u64 {
        u64::MAX >> (64 - self.bits())
    }

    /// The integer in the low bits of `bits`.
    #[inline]
    pub const fn integer(self, bits: u64) -> i128 {
        let unused = 64 - self.bits();
        match self {
            Type::Signed(_) => ((bits << unused) as i64 >> unused) as i128,
            _ => (bits << unused >> unused) as i128,
        }
    }

    /// The nearest value of this integer type.
    #[inline]
    pub fn saturate(self, value: i128) -> i128 {
        match self {
            Type::Signed(bits) => value.clamp(-(1 << (bits - 1)), (1 << (bits - 1)) - 1),
            _ => value.clamp(0, self.all_ones().into()),
        }
    }
}

/// A mnemonic without its unit's prefix, cut into the operation and the one or two types after it.
#[derive(Clone, Copy, Debug)]
pub struct Name<'a> {
    pub stem: &'a str,
    pub result: Type,
    pub source: Type,
}

impl Name<'_> {
    pub fn parse(text: &str) -> Option<Name<'_>> {
        fn cut(text: &str) -> Option<(&str, Type)> {
            let (rest, word) = text.rsplit_once('_')?;
            Some((rest, Type::parse(word)?))
        }
        let (rest, source) = cut(text)?;
        let (stem, result) = cut(rest).unwrap_or((rest, source));
        Some(Name { stem, result, source })
    }
}

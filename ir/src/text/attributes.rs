//! Reads types, and the lists in square brackets.

use super::MAX_LANES;
use super::lexer::{Lexer, Token};
use super::names::{self, Names, lookup};
use crate::{
    AddrSpace, Attributes, Denormal, Error, ErrorKind, FpMode, Inlining, Inst, Op, Param, Rounding, Scalar, Type,
};

pub(super) fn parse_type(word: &str) -> Option<Type> {
    let digits = |text: &str| text.parse::<u16>().ok().filter(|_| !text.starts_with('+'));
    let (element, lanes) = match word.split_once('x') {
        Some((element, lanes)) => (element, digits(lanes).filter(|lanes| (2..=MAX_LANES).contains(lanes))?),
        None => (word, 1),
    };
    let scalar = match element {
        "f16" => Scalar::F16,
        "bf16" => Scalar::BF16,
        "f32" => Scalar::F32,
        "f64" => Scalar::F64,
        "p0" => Scalar::Ptr(AddrSpace::Flat),
        "p1" => Scalar::Ptr(AddrSpace::Global),
        "p3" => Scalar::Ptr(AddrSpace::Local),
        "p4" => Scalar::Ptr(AddrSpace::Constant),
        "p5" => Scalar::Ptr(AddrSpace::Private),
        "p7" => Scalar::Ptr(AddrSpace::BufferFat),
        "p8" => Scalar::Ptr(AddrSpace::BufferResource),
        _ => Scalar::Int(digits(element.strip_prefix('i')?).filter(|bits| (1..=128).contains(bits))? as u8),
    };
    Some(Type { scalar, lanes })
}

/// The fields of a mode that the text names, for f32 and then for the other types.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct ModeChanges {
    input: [Option<Denormal>; 2],
    output: [Option<Denormal>; 2],
    rounding: [Option<Rounding>; 2],
}

impl ModeChanges {
    pub fn applied_to(self, mut mode: FpMode) -> FpMode {
        for (index, group) in [&mut mode.f32, &mut mode.f16_f64].into_iter().enumerate() {
            group.input = self.input[index].unwrap_or(group.input);
            group.output = self.output[index].unwrap_or(group.output);
            group.rounding = self.rounding[index].unwrap_or(group.rounding);
        }
        mode
    }

    /// Reads the value of `key`, if that names a field. A field named for one group wins over one named for both.
    fn read(&mut self, lexer: &mut Lexer<'_>, key: &str) -> Result<bool, Error> {
        fn set<T: Copy>(field: &mut [Option<T>; 2], group: Option<usize>, value: T) {
            match group {
                Some(group) => field[group] = Some(value),
                None => *field = field.map(|named| named.or(Some(value))),
            }
        }
        let (group, field) = match key.split_once('.') {
            Some(("f32", field)) => (Some(0), field),
            Some(("f16_f64", field)) => (Some(1), field),
            _ => (None, key),
        };
        match field {
            "round" => set(&mut self.rounding, group, lexer.choice(names::ROUNDINGS)?),
            "denormal" | "input" | "output" => {
                let denormal = lexer.choice(names::DENORMALS)?;
                if field != "output" {
                    set(&mut self.input, group, denormal);
                }
                if field != "input" {
                    set(&mut self.output, group, denormal);
                }
            }
            _ => return Ok(false),
        }
        Ok(true)
    }
}

impl<'a> Lexer<'a> {
    pub fn ty(&mut self) -> Result<Type, Error> {
        self.word("a type (integers have at most 128 bits, and vectors 1024 lanes)", parse_type)
    }

    /// The types after an arrow, if there is one.
    pub fn results(&mut self) -> Result<Vec<Type>, Error> {
        let mut types = Vec::new();
        while self.eat(if types.is_empty() { Token::Arrow } else { Token::Punctuation(b',') })? {
            types.push(self.ty()?);
        }
        Ok(types)
    }

    /// Reads a list in square brackets, if there is one. `read` takes each key's value, and tells whether it knows it.
    pub fn attributes(
        &mut self,
        owner: &dyn std::fmt::Display,
        mut read: impl FnMut(&mut Self, &'a str) -> Result<bool, Error>,
    ) -> Result<(), Error> {
        if !self.eat_punctuation(b'[')? {
            return Ok(());
        }
        self.list(b']', |lexer| {
            let at = lexer.position;
            let key = lexer.word("an attribute", Some)?;
            match read(lexer, key)? {
                true => Ok(()),
                false => Err(lexer.error_at(ErrorKind::Syntax, at, format!("`{owner}` has no attribute `{key:.40}`"))),
            }
        })
    }

    pub fn assigned<T: std::str::FromStr>(&mut self) -> Result<T, Error> {
        self.expect(b'=')?;
        self.number()
    }

    pub fn alignment(&mut self) -> Result<u64, Error> {
        self.expect(b'=')?;
        self.word("a power of two, up to 2^31", |word| word.parse::<u32>().ok().filter(|n| n.is_power_of_two()))
            .map(u64::from)
    }

    fn choice<T: Copy>(&mut self, names: Names<T>) -> Result<T, Error> {
        self.expect(b'=')?;
        self.word("", |word| lookup(names, word)).map_err(|_| {
            self.expected(&format!("one of {}", names.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(", ")))
        })
    }

    pub fn param_attributes(&mut self, param: &mut Param) -> Result<(), Error> {
        self.attributes(&"parameter", |lexer, key| {
            match key {
                "name" => param.name = Some(lexer.expect(b'=').and_then(|()| lexer.string())?),
                "align" => param.align = lexer.alignment()? as u32,
                "noalias" => param.noalias = true,
                "readonly" => param.readonly = true,
                "writeonly" => param.writeonly = true,
                "inreg" => param.inreg = true,
                "byref" => param.byref = Some(lexer.assigned()?),
                _ => return Ok(false),
            }
            Ok(true)
        })
    }

    pub fn function_attributes(&mut self, attributes: &mut Attributes) -> Result<ModeChanges, Error> {
        let mut mode = ModeChanges::default();
        let owner = if attributes.kernel { "kernel" } else { "function" };
        self.attributes(&owner, |lexer, key| {
            match key {
                "exported" => attributes.exported = true,
                "always_inline" => attributes.inlining = Inlining::Always,
                "never_inline" => attributes.inlining = Inlining::Never,
                "max_workgroup_size" => attributes.max_workgroup_size = lexer.assigned()?,
                "workgroup_size" => {
                    lexer.expect(b'=')?;
                    let sizes =
                        |word: &str| word.split('x').map(|size| size.parse().ok()).collect::<Option<Vec<u32>>>();
                    let sizes = lexer.word("a size like 64x1x1", |word| sizes(word)?.try_into().ok())?;
                    attributes.required_workgroup_size = Some(sizes);
                }
                "uniform_workgroups" => attributes.uniform_workgroups = true,
                "min_waves" => attributes.min_waves = lexer.assigned()?,
                "max_vgprs" => attributes.max_vgprs = Some(lexer.assigned()?),
                "no_ieee_bit" => attributes.ieee = false,
                "no_dx10_clamp" => attributes.dx10_clamp = false,
                _ => return mode.read(lexer, key),
            }
            Ok(true)
        })?;
        Ok(mode)
    }

    /// Also tells whether they name an alignment.
    pub fn instruction_attributes(&mut self, inst: &mut Inst) -> Result<(ModeChanges, bool), Error> {
        let (mut mode, mut aligned, op) = (ModeChanges::default(), false, inst.op);
        self.attributes(&op, |lexer, key| {
            aligned |= key == "align";
            if let Some(flag) = lookup(names::FLAGS, key) {
                inst.flags |= flag;
            } else if key == "ulp" {
                inst.flags |= lexer.choice(names::ULPS)?;
            } else if key == "leading_zeros" {
                inst.leading_zeros = lexer.assigned()?;
            } else if op.has_mode() && mode.read(lexer, key)? {
                return Ok(true);
            } else if let (Op::Alloca { align_log2 }, "align") = (&mut inst.op, key) {
                *align_log2 = lexer.alignment()?.ilog2() as u8;
            } else if let Some(memory) = names::access_mut(&mut inst.op) {
                match (key, lookup(names::MEM_FLAGS, key), lookup(names::ORDERINGS, key)) {
                    ("align", ..) => memory.align_log2 = lexer.alignment()?.ilog2() as u8,
                    ("scope", ..) => memory.scope = lexer.choice(names::SCOPES)?,
                    (_, Some(flag), _) => memory.flags |= flag,
                    (_, _, Some(ordering)) => memory.ordering = ordering,
                    _ => return Ok(false),
                }
            } else {
                return Ok(false);
            }
            Ok(true)
        })?;
        Ok((mode, aligned))
    }
}

//! Attributes of functions and of parameters.

use std::rc::Rc;

use wavelift_ir::{Denormal, Error, ErrorKind, Function, Inlining, MemFlags, Rounding, TypeMode};

use super::cursor::shorten;
use super::metadata::{Item, range_leading_zeros};
use super::types::Ty;
use super::{Reader, Result};
use crate::names;

/// A function's attribute: `key`, `key(value)` or `"key"="value"`.
#[derive(Clone, Copy)]
pub(super) struct Attribute<'t> {
    key: &'t str,
    value: &'t str,
    at: usize,
}

/// The attributes that we use, in the order in which they apply: the one for f32 overrides the general one.
const USED: [&str; 19] = [
    "denormal-fp-math",
    "denormal-fp-math-f32",
    "denormal_fpenv",
    "wavelift-round",
    "wavelift-round-f32",
    "noinline",
    "optnone",
    "alwaysinline",
    "naked",
    "amdgpu-flat-work-group-size",
    "amdgpu-waves-per-eu",
    "amdgpu-num-vgpr",
    "amdgpu-ieee",
    "amdgpu-dx10-clamp",
    "amdgpu-unsafe-fp-atomics",
    "amdgpu-lds-size",
    "uniform-work-group-size",
    "target-cpu",
    "target-features",
];

/// What a function's attributes say that has no place in [`Function`].
#[derive(Clone, Copy, Default)]
pub(super) struct Extras {
    pub names_f32_rounding: bool,
    pub names_other_rounding: bool,
    /// Given to every float atomic.
    pub atomic_flags: MemFlags,
}

/// What is said of a parameter, an argument or a result.
#[derive(Clone, Copy, Default)]
pub(super) struct ValueAttributes {
    pub align: Option<u64>,
    pub noalias: bool,
    pub readonly: bool,
    pub writeonly: bool,
    pub inreg: bool,
    pub byval: Option<Ty>,
    pub byref: Option<Ty>,
    pub leading_zeros: u8,
}

impl<'t> Reader<'t> {
    #[inline]
    pub(super) fn value_attributes(&mut self) -> Result<ValueAttributes> {
        let mut found = ValueAttributes::default();
        while self.cursor.peek().is_ascii_lowercase() || self.cursor.peek() == b'"' {
            if !self.value_attribute(&mut found)? {
                break;
            }
        }
        Ok(found)
    }

    fn value_attribute(&mut self, found: &mut ValueAttributes) -> Result<bool> {
        let mark = self.cursor.mark();
        match self.cursor.word() {
            "" => _ = self.function_attribute()?,
            "align" => found.align = Some(self.alignment()?),
            "noalias" => found.noalias = true,
            "readonly" | "readnone" => found.readonly = true,
            "writeonly" => found.writeonly = true,
            "inreg" => found.inreg = true,
            "byval" => found.byval = Some(self.type_in_parentheses()?),
            "byref" => found.byref = Some(self.type_in_parentheses()?),
            "range" => {
                self.cursor.expect(b'(')?;
                let ty = self.simple_type()?;
                let low = self.literal(ty)?;
                self.cursor.expect(b',')?;
                found.leading_zeros = range_leading_zeros(ty, low, self.literal(ty)?);
                self.cursor.expect(b')')?;
            }
            "noundef"
            | "nonnull"
            | "nocapture"
            | "captures"
            | "zeroext"
            | "signext"
            | "noext"
            | "immarg"
            | "nofree"
            | "returned"
            | "dereferenceable"
            | "dereferenceable_or_null"
            | "sret"
            | "elementtype"
            | "nofpclass"
            | "initializes"
            | "writable"
            | "dead_on_unwind"
            | "dead_on_return"
            | "allocalign"
            | "allocptr"
            | "nest"
            | "alignstack"
            | "nofreeobj" => {
                if self.cursor.peek() == b'(' {
                    self.cursor.skip_group()?;
                }
            }
            word @ ("inalloca" | "preallocated" | "swiftself" | "swifterror" | "swiftasync") => {
                return Err(self.cursor.unsupported_at(mark.at, format_args!("the attribute `{word}`")));
            }
            _ => {
                self.cursor.seek(mark);
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn type_in_parentheses(&mut self) -> Result<Ty> {
        self.cursor.expect(b'(')?;
        let ty = self.value_type()?;
        self.cursor.expect(b')')?;
        Ok(ty)
    }

    /// The number after `align`.
    pub(super) fn alignment(&mut self) -> Result<u64> {
        let (start, bracketed) = (self.cursor.at(), self.cursor.eat(b'('));
        let align = self.cursor.number()?;
        if bracketed {
            self.cursor.expect(b')')?;
        }
        if !align.is_power_of_two() {
            return Err(self.cursor.error_at(start, ErrorKind::Invalid, format!("{align} is not a power of two")));
        }
        Ok(align.min(1 << 31))
    }

    pub(super) fn function_attribute(&mut self) -> Result<Attribute<'t>> {
        let at = self.cursor.at();
        let key = if self.cursor.peek() == b'"' { self.cursor.string()? } else { self.cursor.word() };
        if self.cursor.at() == at {
            return Err(self.cursor.expected("an attribute"));
        }
        let value = match self.cursor.peek() {
            b'=' => {
                self.cursor.advance(1);
                if self.cursor.peek() == b'"' { self.cursor.string()? } else { self.cursor.word() }
            }
            b'(' => {
                let start = self.cursor.at();
                self.cursor.skip_group()?;
                self.cursor.since(start)[1..].split(')').next().unwrap_or("")
            }
            _ => "",
        };
        Ok(Attribute { key, value, at })
    }

    /// Like LLVM, takes a group that is not defined as empty.
    fn attribute_group(&mut self, number: u64) -> Result<Rc<[Attribute<'t>]>> {
        let Some(&mark) = self.outline.attribute_groups.get(&number) else { return Ok(Rc::default()) };
        if let Some(group) = self.cache.attribute_groups.get(&mark.at) {
            return Ok(group.clone());
        }
        let group: Rc<[Attribute]> = self.visit(mark, |this| {
            let mut used = [None; USED.len()];
            this.cursor.expect(b'{')?;
            while !this.cursor.eat(b'}') {
                let attribute = this.function_attribute()?;
                this.note(attribute, &mut used)?;
            }
            Ok(used.into_iter().flatten().collect())
        })?;
        self.cache.attribute_groups.insert(mark.at, group.clone());
        Ok(group)
    }

    fn note(&self, attribute: Attribute<'t>, used: &mut [Option<Attribute<'t>>]) -> Result<()> {
        match USED.iter().position(|&key| key == attribute.key) {
            Some(index) => used[index] = Some(attribute),
            None if attribute.key.starts_with("wavelift-") => {
                let message = "is unknown; wavelift's own are \"wavelift-round\" and \"wavelift-round-f32\"";
                return Err(self.bad_attribute(attribute, message));
            }
            None => {}
        }
        Ok(())
    }

    /// Reads from the end of a definition's parameters to its `{`.
    pub(super) fn function_attributes(&mut self, func: &mut Function) -> Result<Extras> {
        let mut used = [None; USED.len()];
        while self.cursor.peek() != b'{' {
            if self.cursor.eat(b'#') {
                let number = self.cursor.number()?;
                self.attribute_group(number)?.iter().try_for_each(|&attribute| self.note(attribute, &mut used))?;
            } else if self.cursor.eat(b'!') {
                self.function_metadata(func)?;
            } else if self.cursor.peek() == b'"' || self.cursor.peek().is_ascii_lowercase() {
                let attribute = self.function_attribute()?;
                self.note(attribute, &mut used)?;
            } else {
                self.cursor.skip_token()?;
            }
        }
        let mut extras = Extras::default();
        used.into_iter().flatten().try_for_each(|attribute| self.apply(attribute, func, &mut extras))?;
        if let Some(size) = func.attributes.required_workgroup_size {
            func.attributes.max_workgroup_size = size.iter().product();
        }
        if func.attributes.kernel {
            for mode in [&mut func.mode.f32, &mut func.mode.f16_f64] {
                for denormal in [&mut mode.input, &mut mode.output] {
                    *denormal = if *denormal == Denormal::Dynamic { Denormal::Ieee } else { *denormal };
                }
            }
        }
        Ok(extras)
    }

    fn function_metadata(&mut self, func: &mut Function) -> Result<()> {
        let kind = self.cursor.word();
        if kind == "dbg" && self.debug_info {
            return self.function_source(func.loc).map(|loc| func.loc = loc);
        }
        if kind != "reqd_work_group_size" {
            return self.skip_metadata();
        }
        match *self.short_node()? {
            [Item::Number(_, x @ 1..=1024), Item::Number(_, y @ 1..=1024), Item::Number(_, z @ 1..=1024)]
                if x * y * z <= 1024 =>
            {
                func.attributes.required_workgroup_size = Some([x as u32, y as u32, z as u32]);
                Ok(())
            }
            _ => Err(self.invalid("!reqd_work_group_size takes three sizes, for 1 to 1024 work-items in all")),
        }
    }

    fn apply(&mut self, attribute: Attribute, func: &mut Function, extras: &mut Extras) -> Result<()> {
        let Attribute { key, value, at } = attribute;
        let (mode, said) = (&mut func.mode, &mut func.attributes);
        let set = |mode: &mut TypeMode, (output, input)| (mode.output, mode.input) = (output, input);
        match key {
            "denormal-fp-math" => {
                let pair = self.denormals(attribute, value, ',', names::DENORMALS)?;
                set(&mut mode.f32, pair);
                set(&mut mode.f16_f64, pair);
            }
            "denormal-fp-math-f32" => set(&mut mode.f32, self.denormals(attribute, value, ',', names::DENORMALS)?),
            "denormal_fpenv" => {
                for part in value.split(',').map(str::trim) {
                    let f32_only = part.strip_prefix("float").and_then(|rest| rest.trim_start().strip_prefix(':'));
                    let pair = self.denormals(attribute, f32_only.unwrap_or(part), '|', names::FPENV_DENORMALS)?;
                    set(&mut mode.f32, pair);
                    if f32_only.is_none() {
                        set(&mut mode.f16_f64, pair);
                    }
                }
            }
            "wavelift-round" | "wavelift-round-f32" => {
                let rounding: Rounding = self.choice(attribute, value, names::ROUNDINGS)?;
                (mode.f32.rounding, extras.names_f32_rounding) = (rounding, true);
                if key == "wavelift-round" {
                    (mode.f16_f64.rounding, extras.names_other_rounding) = (rounding, true);
                }
            }
            "noinline" => said.inlining = Inlining::Never,
            // An unoptimized build marks everything `noinline optnone`, which says nothing of any one function.
            "optnone" => said.inlining = Inlining::Auto,
            "alwaysinline" => said.inlining = Inlining::Always,
            "naked" => return Err(self.cursor.unsupported_at(at, "a `naked` function")),
            "amdgpu-flat-work-group-size" => match self.numbers(attribute)? {
                (least, Some(most @ 1..=1024)) if least <= most => said.max_workgroup_size = most,
                _ => return Err(self.bad_attribute(attribute, "takes \"least,most\", up to 1024")),
            },
            "amdgpu-waves-per-eu" => said.min_waves = self.numbers(attribute)?.0.max(1),
            "amdgpu-num-vgpr" => said.max_vgprs = Some(self.numbers(attribute)?.0).filter(|&count| count > 0),
            "amdgpu-ieee" => said.ieee = self.switch(attribute)?,
            "amdgpu-dx10-clamp" => said.dx10_clamp = self.switch(attribute)?,
            "amdgpu-unsafe-fp-atomics" if self.switch(attribute)? => {
                extras.atomic_flags = MemFlags::NO_FINE_GRAINED | MemFlags::NO_REMOTE | MemFlags::IGNORE_DENORMAL_MODE;
            }
            "amdgpu-lds-size" if self.numbers(attribute)?.0 > 0 => {
                return Err(self.cursor.unsupported_at(at, "LDS that LLVM has laid out (\"amdgpu-lds-size\")"));
            }
            "uniform-work-group-size" => said.uniform_workgroups = self.switch(attribute)?,
            "target-cpu" if !matches!(value, "" | "generic" | "generic-hsa") => {
                self.module.target.get_or_insert_with(|| value.to_owned());
            }
            "target-features" if said.kernel => self.add_features(attribute)?,
            _ => {}
        }
        Ok(())
    }

    /// Keeps the features that are a choice rather than a fact about the processor.
    fn add_features(&mut self, attribute: Attribute) -> Result<()> {
        for feature in attribute.value.split(',') {
            let (feature, name) = match (feature, feature.strip_prefix(['+', '-'])) {
                ("+tgsplit", _) => {
                    return Err(self.bad_attribute(attribute, "asks for tgsplit, which is not supported"));
                }
                ("+wavefrontsize32" | "-wavefrontsize64", _) => ("+wavefrontsize32", "wavefrontsize"),
                ("+wavefrontsize64" | "-wavefrontsize32", _) => ("+wavefrontsize64", "wavefrontsize"),
                (_, Some(name @ ("cumode" | "xnack" | "sramecc"))) => (feature, name),
                _ => continue,
            };
            let features = &mut self.module.features;
            match features.split(',').find(|known| known.contains(name)) {
                Some(known) if known == feature => {}
                Some(_) => {
                    return Err(
                        self.bad_attribute(attribute, &format!("disagrees with another kernel, or itself, on {name}"))
                    );
                }
                None => features.extend([if features.is_empty() { "" } else { "," }, feature]),
            }
        }
        Ok(())
    }

    /// `output` or `output,input`.
    fn denormals(
        &self,
        attribute: Attribute,
        text: &str,
        separator: char,
        words: &[(&str, Denormal)],
    ) -> Result<(Denormal, Denormal)> {
        let (output, input) = text.split_once(separator).unwrap_or((text, text));
        Ok((self.choice(attribute, output, words)?, self.choice(attribute, input, words)?))
    }

    fn switch(&self, attribute: Attribute) -> Result<bool> {
        Ok(attribute.value.is_empty()
            || self.choice(attribute, attribute.value, &[("true", true), ("false", false)])?)
    }

    fn choice<T: Copy>(&self, attribute: Attribute, word: &str, words: &[(&str, T)]) -> Result<T> {
        names::lookup(words, word.trim()).ok_or_else(|| {
            let message = format!("cannot be {:?}; the choices are {}", shorten(word), names::list(words));
            self.bad_attribute(attribute, &message)
        })
    }

    fn numbers(&self, attribute: Attribute) -> Result<(u32, Option<u32>)> {
        let mut numbers = attribute.value.split(',').map(|number| number.trim().parse());
        match (numbers.next(), numbers.next().transpose()) {
            (Some(Ok(first)), Ok(second)) => Ok((first, second)),
            _ => Err(self.bad_attribute(attribute, "takes whole numbers")),
        }
    }

    fn bad_attribute(&self, attribute: Attribute, problem: &str) -> Error {
        self.cursor.error_at(attribute.at, ErrorKind::Invalid, format!("{:?} {problem}", shorten(attribute.key)))
    }
}

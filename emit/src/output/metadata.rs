//! What the runtime is told of each kernel: MessagePack in a file, YAML in assembly.
//!
//! Keys are listed in alphabetical order, which is how LLVM's assembler writes them.

use std::borrow::Cow;
use std::fmt::Write;

use rmp::encode::{self, ByteBuf};
use wavelift_isa::machine::{KernelArg, Module};
use wavelift_isa::{Features, Target};

use super::Resources;

pub(super) enum Value<'a> {
    Bool(bool),
    Number(u32),
    Text(Cow<'a, str>),
    List(Vec<Value<'a>>),
    Map(Vec<(&'static str, Value<'a>)>),
}

fn number<'a>(value: u32) -> Option<Value<'a>> {
    Some(Value::Number(value))
}

fn text<'a>(value: impl Into<Cow<'a, str>>) -> Option<Value<'a>> {
    Some(Value::Text(value.into()))
}

fn list<'a>(items: impl IntoIterator<Item = Value<'a>>) -> Option<Value<'a>> {
    Some(Value::List(items.into_iter().collect()))
}

/// A map of those entries that have a value.
fn map<'a, const N: usize>(entries: [(&'static str, Option<Value<'a>>); N]) -> Value<'a> {
    let mut present = Vec::with_capacity(N);
    present.extend(entries.into_iter().filter_map(|(key, value)| Some((key, value?))));
    Value::Map(present)
}

pub(super) fn describe<'a>(module: &'a Module, kernels: &[Resources], target: &Target) -> Value<'a> {
    map([
        ("amdhsa.kernels", list(kernels.iter().map(|kernel| describe_kernel(module, kernel, target)))),
        ("amdhsa.target", text(target.full_id())),
        ("amdhsa.version", list([1, 2].map(Value::Number))),
    ])
}

fn describe_kernel<'a>(module: &'a Module, resources: &Resources, target: &Target) -> Value<'a> {
    let (function, kernel) = resources.kernel(module);
    map([
        (".agpr_count", number(resources.agprs).filter(|_| target.supports(Features::AGPRS))),
        (".args", list(kernel.args.iter().map(describe_argument))),
        (".group_segment_fixed_size", number(resources.lds)),
        (".kernarg_segment_align", number(kernel.kernarg_align.max(4))),
        (".kernarg_segment_size", number(kernel.kernarg_size)),
        (".max_flat_workgroup_size", number(kernel.max_workgroup_size)),
        (".name", text(&function.name)),
        (".private_segment_fixed_size", number(resources.scratch)),
        (".reqd_workgroup_size", kernel.required_workgroup_size.and_then(|size| list(size.map(Value::Number)))),
        (".sgpr_count", number(resources.sgprs)),
        (".sgpr_spill_count", number(resources.spilled_sgprs)),
        (".symbol", text(format!("{}.kd", function.name))),
        (".uniform_work_group_size", number(1).filter(|_| kernel.uniform_workgroups)),
        (".uses_dynamic_stack", Some(Value::Bool(resources.uses_dynamic_stack))),
        (".vgpr_count", number(target.total_vgprs(resources.vgprs, resources.agprs))),
        (".vgpr_spill_count", number(resources.spilled_vgprs)),
        (".wavefront_size", number(target.wave_size)),
        (".workgroup_processor_mode", number((!target.cu_mode).into()).filter(|_| target.supports(Features::WAVE32))),
    ])
}

fn describe_argument(argument: &KernelArg) -> Value<'_> {
    map([
        (".actual_access", argument.actual_access.and_then(text)),
        (".address_space", argument.address_space.and_then(text)),
        (".name", argument.name.as_deref().and_then(text)),
        (".offset", number(argument.offset)),
        (".pointee_align", argument.pointee_align.and_then(number)),
        (".size", number(argument.size)),
        (".value_kind", text(argument.kind)),
    ])
}

impl Value<'_> {
    pub fn to_message_pack(&self) -> Vec<u8> {
        let mut out = ByteBuf::with_capacity(2048);
        self.pack(&mut out).expect("writing to memory cannot fail");
        out.into_vec()
    }

    fn pack(&self, out: &mut ByteBuf) -> Result<(), encode::ValueWriteError<std::convert::Infallible>> {
        match self {
            Value::Bool(value) => encode::write_bool(out, *value).map_err(encode::ValueWriteError::InvalidMarkerWrite),
            Value::Number(value) => encode::write_uint(out, u64::from(*value)).map(drop),
            Value::Text(value) => encode::write_str(out, value),
            Value::List(items) => {
                encode::write_array_len(out, items.len() as u32)?;
                items.iter().try_for_each(|item| item.pack(out))
            }
            Value::Map(entries) => {
                encode::write_map_len(out, entries.len() as u32)?;
                entries.iter().try_for_each(|(key, value)| encode::write_str(out, key).and_then(|()| value.pack(out)))
            }
        }
    }

    /// Appends the value to the current line, which is `indent` columns long if the value takes several.
    pub fn write_yaml(&self, out: &mut String, indent: usize) -> std::fmt::Result {
        match self {
            Value::Bool(value) => write!(out, "{value}"),
            Value::Number(value) => write!(out, "{value}"),
            Value::Text(value) => write_yaml_string(out, value),
            Value::List(items) if items.is_empty() => write!(out, "[]"),
            Value::List(items) => items.iter().try_for_each(|item| {
                write!(out, "\n{:indent$}- ", "")?;
                item.write_yaml(out, indent + 2)
            }),
            Value::Map(entries) => entries.iter().enumerate().try_for_each(|(index, (key, value))| {
                if index > 0 {
                    write!(out, "\n{:indent$}", "")?;
                }
                let on_later_lines = matches!(value, Value::List(items) if !items.is_empty());
                write!(out, "{key}:{}", if on_later_lines { "" } else { " " })?;
                value.write_yaml(out, indent + 2)
            }),
        }
    }
}

/// The tag keeps a name such as `1` or `true` a string. The assembler looks for comments even inside the quotes, so
/// all but the plainest characters are escaped.
fn write_yaml_string(out: &mut String, value: &str) -> std::fmt::Result {
    out.push_str("!str \"");
    for character in value.chars() {
        if character.is_ascii_alphanumeric() || "_.:+-".contains(character) {
            out.push(character);
        } else {
            write!(out, "\\U{:08x}", u32::from(character))?;
        }
    }
    out.write_char('"')
}

//! Writes the text form. It copes with IR that does not verify, since that is when it is needed most.

use std::fmt::{self, Display, Formatter, Write};

use cranelift_entity::EntityRef;
use hashbrown::HashSet;

use super::names::{self, name_of};
use super::{VERSION, literal};
use crate::{
    AddrSpace, Attributes, Block, Edge, Exit, FpMode, Function, Global, Inlining, Module, Op, Ordering, Scope, Symbol,
    Type, TypeMode, Value,
};

impl Display for Module {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "wavelift {VERSION}")?;
        if let Some(target) = &self.target {
            writeln!(f, "target {}", Quoted(target))?;
        }
        if !self.features.is_empty() {
            writeln!(f, "features {}", Quoted(&self.features))?;
        }
        if let Some(version) = self.code_object_version {
            writeln!(f, "code_object_version {version}")?;
        }
        if !self.globals.is_empty() {
            writeln!(f)?;
        }
        for global in self.globals.values() {
            write_global(f, self, global)?;
        }
        for func in self.functions.values() {
            writeln!(f)?;
            Printer::new(Some(self), func, f.alternate()).function(f)?;
        }
        Ok(())
    }
}

/// Without its module, a function calls other symbols by their numbers.
impl Display for Function {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Printer::new(None, self, f.alternate()).function(f)
    }
}

struct Quoted<'a>(&'a str);

impl Display for Quoted<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_char('"')?;
        for c in self.0.chars() {
            if c.is_alphanumeric() || c == ' ' || c.is_ascii_graphic() && c != '"' && c != '\\' {
                f.write_char(c)?;
            } else {
                c.encode_utf8(&mut [0; 4]).bytes().try_for_each(|byte| write!(f, "\\{byte:02x}"))?;
            }
        }
        f.write_char('"')
    }
}

fn is_plain(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'$'))
}

fn write_name(f: &mut Formatter<'_>, name: &str) -> fmt::Result {
    if is_plain(name) { write!(f, "@{name}") } else { write!(f, "@{}", Quoted(name)) }
}

fn write_symbol(f: &mut Formatter<'_>, module: Option<&Module>, symbol: Symbol) -> fmt::Result {
    match (module, symbol) {
        (Some(module), Symbol::Function(id)) if module.functions.is_valid(id) => {
            write_name(f, &module.functions[id].name)
        }
        (Some(module), Symbol::Global(id)) if module.globals.is_valid(id) => write_name(f, &module.globals[id].name),
        (_, Symbol::Function(id)) => write!(f, "@{id}"),
        (_, Symbol::Global(id)) => write!(f, "@{id}"),
    }
}

/// Writes `items` with commas between them.
fn write_list<T>(
    f: &mut Formatter<'_>,
    items: impl IntoIterator<Item = T>,
    mut write: impl FnMut(&mut Formatter<'_>, usize, T) -> fmt::Result,
) -> fmt::Result {
    items.into_iter().enumerate().try_for_each(|(index, item)| {
        f.write_str(if index > 0 { ", " } else { "" })?;
        write(f, index, item)
    })
}

fn write_results(f: &mut Formatter<'_>, results: &[Type]) -> fmt::Result {
    f.write_str(if results.is_empty() { "" } else { " -> " })?;
    write_list(f, results, |f, _, ty| write!(f, "{ty}"))
}

/// A list in brackets, which is left out when empty.
#[derive(Default)]
struct Brackets(Vec<String>);

impl Brackets {
    fn flag(&mut self, present: bool, name: &str) {
        if present {
            self.0.push(name.to_owned());
        }
    }

    fn value(&mut self, name: &str, value: Option<impl Display>) {
        self.0.extend(value.map(|value| format!("{name}={value}")));
    }

    /// The fields of `mode` that differ from `base`, or without one, all of them.
    fn mode(&mut self, mode: FpMode, base: Option<FpMode>) {
        let changes = |mode: TypeMode, base: Option<TypeMode>| {
            let mut list = Brackets::default();
            let input = base.is_none_or(|base| base.input != mode.input).then_some(mode.input);
            let output = base.is_none_or(|base| base.output != mode.output).then_some(mode.output);
            let [input, output] = [input, output].map(|side| side.map(|side| name_of(names::DENORMALS, side)));
            if input == output {
                list.value("denormal", input);
            } else {
                list.value("input", input);
                list.value("output", output);
            }
            let rounding = base.is_none_or(|base| base.rounding != mode.rounding).then_some(mode.rounding);
            list.value("round", rounding.map(|rounding| name_of(names::ROUNDINGS, rounding)));
            list.0
        };
        let single = changes(mode.f32, base.map(|base| base.f32));
        let others = changes(mode.f16_f64, base.map(|base| base.f16_f64));
        for change in &single {
            self.0.push(if others.contains(change) { change.clone() } else { format!("f32.{change}") });
        }
        self.0
            .extend(others.iter().filter(|change| !single.contains(change)).map(|change| format!("f16_f64.{change}")));
    }
}

impl Display for Brackets {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if self.0.is_empty() { Ok(()) } else { write!(f, " [{}]", self.0.join(", ")) }
    }
}

fn write_global(f: &mut Formatter<'_>, module: &Module, global: &Global) -> fmt::Result {
    f.write_str("global ")?;
    write_name(f, &global.name)?;
    let mut list = Brackets::default();
    list.value("size", Some(global.size));
    list.value("align", Some(global.align));
    list.flag(global.constant, "constant");
    list.flag(global.exported, "exported");
    list.flag(!global.defined, "external");
    write!(f, ": {}{list}", Type::ptr(global.space))?;
    let mut separator = " = ";
    if !global.bytes.is_empty() {
        write!(f, "{}\"", std::mem::replace(&mut separator, ", "))?;
        global.bytes.iter().try_for_each(|byte| write!(f, "\\{byte:02x}"))?;
        f.write_char('"')?;
    }
    for &(offset, symbol, addend) in &global.pointers {
        f.write_str(std::mem::replace(&mut separator, ", "))?;
        write_symbol(f, Some(module), symbol)?;
        let mut list = Brackets::default();
        list.value("at", Some(offset));
        list.value("plus", (addend != 0).then_some(addend));
        write!(f, "{list}")?;
    }
    writeln!(f)
}

struct Printer<'a> {
    module: Option<&'a Module>,
    func: &'a Function,
    /// The number that each value is printed with.
    numbers: Vec<usize>,
    /// For each of the function's parameters, its own name if that can stand for it.
    param_names: Vec<Option<&'a str>>,
    /// For each value, which of the function's parameters it is.
    param_index: Vec<Option<u32>>,
}

impl<'a> Printer<'a> {
    fn new(module: Option<&'a Module>, func: &'a Function, keep_numbers: bool) -> Printer<'a> {
        let count = func.values.len();
        let mut numbers: Vec<usize> = if keep_numbers { 0..count } else { count..2 * count }.collect();
        if !keep_numbers {
            let placed = func.blocks.values().flat_map(|block| block.params.iter().chain(&block.insts));
            for (number, value) in placed.filter(|&&value| func.ty(value) != Type::VOID).enumerate() {
                numbers[value.index()] = number;
            }
        }
        let mut seen = HashSet::new();
        let names = func.params.iter().map(|param| param.name.as_deref());
        let param_names = names.map(|name| name.filter(|name| is_plain(name) && seen.insert(*name))).collect();
        let mut param_index = vec![None; count];
        for (index, param) in func.blocks.values().take(1).flat_map(|entry| &entry.params).enumerate() {
            param_index[param.index()] = Some(index as u32);
        }
        Printer { module, func, numbers, param_names, param_index }
    }

    fn function(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let func = self.func;
        f.write_str(if func.attributes.kernel { "kernel " } else { "function " })?;
        write_name(f, &func.name)?;
        f.write_char('(')?;
        write_list(f, &func.params, |f, index, param| {
            let value = func.blocks.get(Function::ENTRY).and_then(|entry| entry.params.get(index));
            match self.param_names[index] {
                Some(name) => write!(f, "%{name}"),
                None => write!(f, "%{}", value.map_or(index, |value| self.numbers[value.index()])),
            }?;
            let mut list = Brackets::default();
            list.value("name", param.name.as_deref().filter(|_| self.param_names[index].is_none()).map(Quoted));
            list.value("align", (param.align != 1).then_some(param.align));
            list.flag(param.noalias, "noalias");
            list.flag(param.readonly, "readonly");
            list.flag(param.writeonly, "writeonly");
            list.flag(param.inreg, "inreg");
            list.value("byref", param.byref);
            write!(f, ": {}{list}", param.ty)
        })?;
        f.write_char(')')?;
        write_results(f, &func.results)?;
        write!(f, "{}", self.attributes())?;
        if func.is_declaration() {
            return writeln!(f);
        }
        writeln!(f, " {{")?;
        func.blocks.keys().try_for_each(|block| self.block(f, block))?;
        writeln!(f, "}}")
    }

    fn attributes(&self) -> Brackets {
        let (own, default) = (&self.func.attributes, Attributes::default());
        let changed = |own: u32, default: u32| (own != default).then_some(own);
        let mut list = Brackets::default();
        list.mode(self.func.mode, None);
        list.flag(own.exported, "exported");
        list.flag(own.inlining == Inlining::Always, "always_inline");
        list.flag(own.inlining == Inlining::Never, "never_inline");
        list.value("max_workgroup_size", changed(own.max_workgroup_size, default.max_workgroup_size));
        list.value("workgroup_size", own.required_workgroup_size.map(|[x, y, z]| format!("{x}x{y}x{z}")));
        list.flag(own.uniform_workgroups, "uniform_workgroups");
        list.value("min_waves", changed(own.min_waves, default.min_waves));
        list.value("max_vgprs", own.max_vgprs);
        list.flag(!own.ieee, "no_ieee_bit");
        list.flag(!own.dx10_clamp, "no_dx10_clamp");
        list
    }

    fn block(&self, f: &mut Formatter<'_>, block: Block) -> fmt::Result {
        let data = &self.func.blocks[block];
        if block != Function::ENTRY {
            write!(f, "{block}")?;
            if !data.params.is_empty() {
                f.write_char('(')?;
                write_list(f, &data.params, |f, _, &param| self.definition(f, param))?;
                f.write_char(')')?;
            }
            writeln!(f, ":")?;
        }
        data.insts.iter().try_for_each(|&value| self.instruction(f, value))?;
        let edges = &data.terminator.edges;
        match &data.terminator.exit {
            Exit::Unreachable => f.write_str("  unreachable")?,
            Exit::Return(values) => {
                f.write_str(if values.is_empty() { "  return" } else { "  return " })?;
                write_list(f, values, |f, index, &value| self.operand(f, value, self.func.results.get(index).copied()))?
            }
            Exit::Jump => f.write_str("  jump ")?,
            Exit::Branch(value) | Exit::Switch(value, _) => {
                f.write_str(if matches!(data.terminator.exit, Exit::Branch(_)) { "  branch " } else { "  switch " })?;
                self.operand(f, *value, None)?;
                f.write_str(", ")?;
            }
        }
        write_list(f, edges, |f, index, edge| {
            if let Exit::Switch(value, cases) = &data.terminator.exit {
                match cases.get(index) {
                    Some(&case) => literal::write(f, self.func.ty(*value), case),
                    None => f.write_str("default"),
                }?;
                f.write_str(": ")?;
            }
            self.edge(f, edge)
        })?;
        writeln!(f)
    }

    fn edge(&self, f: &mut Formatter<'_>, edge: &Edge) -> fmt::Result {
        write!(f, "{}", edge.to)?;
        if edge.args.is_empty() {
            return Ok(());
        }
        let params = self.func.blocks.get(edge.to).map_or(&[][..], |block| &block.params);
        f.write_char('(')?;
        write_list(f, &edge.args, |f, index, &arg| self.operand(f, arg, params.get(index).map(|&p| self.func.ty(p))))?;
        f.write_char(')')
    }

    fn definition(&self, f: &mut Formatter<'_>, value: Value) -> fmt::Result {
        write!(f, "%{}: {}", self.numbers[value.index()], self.func.ty(value))
    }

    fn instruction(&self, f: &mut Formatter<'_>, value: Value) -> fmt::Result {
        let (func, op) = (self.func, self.func.op(value));
        f.write_str("  ")?;
        if func.ty(value) != Type::VOID {
            self.definition(f, value)?;
            f.write_str(" = ")?;
        }
        write!(f, "{op}")?;
        let args = func.args(value);
        let operands = |f: &mut Formatter<'_>, first: usize| {
            let named = |index: usize| args.get(index).filter(|&&arg| !func.op(arg).is_constant());
            write_list(f, args.iter().enumerate().skip(first), |f, _, (index, &arg)| {
                let written = |index| named(index).map(|&arg| func.ty(arg));
                self.operand(f, arg, literal::implied_type(self.module, func, value, index, written))
            })
        };
        let in_parentheses = |f: &mut Formatter<'_>, first: usize| {
            f.write_char('(')?;
            operands(f, first)?;
            f.write_char(')')
        };
        if !args.is_empty() || matches!(op, Op::Call(_) | Op::InlineAsm(_)) {
            f.write_char(' ')?;
        }
        match op {
            Op::Call(callee) => {
                write_symbol(f, self.module, Symbol::Function(callee))?;
                in_parentheses(f, 0)?;
            }
            Op::CallIndirect if !args.is_empty() => {
                self.operand(f, args[0], None)?;
                in_parentheses(f, 1)?;
            }
            Op::InlineAsm(index) if (index as usize) < func.inline_asms.len() => {
                let asm = &func.inline_asms[index as usize];
                write!(f, "{}, {}", Quoted(&asm.text), Quoted(&asm.constraints))?;
                in_parentheses(f, 0)?;
                write_results(f, &asm.results)?;
            }
            _ => operands(f, 0)?,
        }
        writeln!(f, "{}", self.instruction_attributes(value))
    }

    fn instruction_attributes(&self, value: Value) -> Brackets {
        let mut inst = self.func.values[value];
        let mut list = Brackets::default();
        if let Op::Alloca { align_log2 } = inst.op {
            list.value("align", Some(1u64.unbounded_shl(align_log2.into())));
        }
        let is_fence = matches!(inst.op, Op::Fence(_));
        if let Some(&mut memory) = names::access_mut(&mut inst.op) {
            list.value("align", (!is_fence).then(|| 1u64.unbounded_shl(memory.align_log2.into())));
            list.flag(memory.ordering != Ordering::NotAtomic, name_of(names::ORDERINGS, memory.ordering));
            list.value("scope", (memory.scope != Scope::System).then(|| name_of(names::SCOPES, memory.scope)));
            names::MEM_FLAGS.iter().for_each(|&(name, flag)| list.flag(memory.flags.contains(flag), name));
        }
        names::FLAGS.iter().for_each(|&(name, flag)| list.flag(inst.flags.contains(flag), name));
        list.value("ulp", names::ULPS.iter().find(|(_, flags)| inst.flags.contains(*flags)).map(|(name, _)| name));
        list.value("leading_zeros", (inst.leading_zeros > 0).then_some(inst.leading_zeros));
        if inst.op.has_mode() && inst.mode != self.func.mode {
            list.mode(inst.mode, Some(self.func.mode));
        }
        list
    }

    fn operand(&self, f: &mut Formatter<'_>, value: Value, implied: Option<Type>) -> fmt::Result {
        let ty = self.func.ty(value);
        let typed = |f: &mut Formatter<'_>, bare: bool| if bare { Ok(()) } else { write!(f, "{ty} ") };
        if let Some(bits) = self.func.as_constant(value) {
            typed(f, literal::reads_back_bare(ty, bits, implied))?;
            return literal::write(f, ty, bits);
        }
        match self.func.op(value) {
            Op::Undef => {
                typed(f, implied == Some(ty))?;
                f.write_str("undef")
            }
            Op::Address(symbol) => {
                let space = match symbol {
                    Symbol::Function(_) => Some(AddrSpace::Flat),
                    Symbol::Global(id) => self.module.and_then(|module| Some(module.globals.get(id)?.space)),
                };
                typed(f, space.map(Type::ptr) == Some(ty))?;
                write_symbol(f, self.module, symbol)
            }
            _ => match self.param_index[value.index()].and_then(|index| *self.param_names.get(index as usize)?) {
                Some(name) => write!(f, "%{name}"),
                None => write!(f, "%{}", self.numbers[value.index()]),
            },
        }
    }
}

//! Typed arrays: their element types, and how they are read from JSON and from `.npy` files.

use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use serde_json::Value;

use crate::float::{Format, Rounding};

/// In all the arrays of a launch file.
const MAX_BYTES: u64 = 256 << 20;
/// The magic, the version, a length of 32 bits, and as much text as 16 bits can count.
const MAX_NPY_HEADER: usize = 12 + u16::MAX as usize;

const STRUCTURED: &str = "structured arrays are not supported";

/// The type of an array's elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Element {
    Integer { bytes: usize, signed: bool },
    Float(Format),
}

impl Element {
    pub const NAMES: &str = "i8, i16, i32, i64, u8, u16, u32, u64, f16, bf16, f32, f64";

    pub fn from_name(name: &str) -> Option<Element> {
        let integer = |bytes| Element::Integer { bytes, signed: name.starts_with('i') };
        Some(match name {
            "i8" | "u8" => integer(1),
            "i16" | "u16" => integer(2),
            "i32" | "u32" => integer(4),
            "i64" | "u64" => integer(8),
            "f16" => Element::Float(Format::F16),
            "bf16" => Element::Float(Format::BF16),
            "f32" => Element::Float(Format::F32),
            "f64" => Element::Float(Format::F64),
            _ => return None,
        })
    }

    pub fn size(self) -> usize {
        match self {
            Element::Integer { bytes, .. } => bytes,
            Element::Float(format) => format.bits() as usize / 8,
        }
    }

    /// The value of an element, rounded if it is a 64-bit integer.
    pub fn number(self, bits: u64) -> f64 {
        match self {
            Element::Integer { .. } => self.integer(bits) as f64,
            Element::Float(format) => format.widen(bits),
        }
    }

    pub fn integer(self, bits: u64) -> i128 {
        let unused = 64 - 8 * self.size();
        match self {
            Element::Integer { signed: true, .. } => i128::from((bits << unused) as i64 >> unused),
            _ => i128::from(bits),
        }
    }

    pub fn show(self, bits: u64) -> String {
        let digits = 2 + 2 * self.size();
        match self {
            Element::Integer { .. } => self.integer(bits).to_string(),
            Element::Float(Format::F64) => format!("{:?} ({bits:#0digits$x})", self.number(bits)),
            Element::Float(_) => format!("{:?} ({bits:#0digits$x})", self.number(bits) as f32),
        }
    }

    /// The bytes of one JSON value. An integer may be spelled signed or unsigned, and `"0x…"` gives any type's bits.
    pub fn encode(self, value: &Value) -> Result<Vec<u8>, String> {
        let width = 8 * self.size();
        let fits = |number: &i128| (-(1 << (width - 1))..1 << width).contains(number);
        let hex = value.as_str().and_then(|text| text.strip_prefix("0x"));
        let bits = match (hex, self) {
            (Some(digits), _) => {
                u64::from_str_radix(digits, 16).ok().filter(|&bits| fits(&bits.into())).ok_or("bits of this type")
            }
            (None, Element::Integer { .. }) => {
                let number = value.as_number().and_then(|number| number.as_i128());
                number.filter(fits).map(|number| number as u64).ok_or("an integer that fits this type")
            }
            (None, Element::Float(format)) => {
                let number = value.as_f64().or_else(|| value.as_str()?.parse().ok());
                let bits = number.map(|number| format.narrow(number, Rounding::Nearest));
                bits.ok_or(r#"a number, "nan", "inf", "-inf" or bits such as "0x3c00""#)
            }
        };
        let bits = bits.map_err(|wanted| format!("{value} is not {wanted}"))?;
        Ok(bits.to_le_bytes()[..self.size()].to_vec())
    }
}

#[derive(Clone, Debug)]
pub(super) struct Array {
    pub element: Element,
    pub bytes: Vec<u8>,
}

/// Reads the arrays of one launch file.
pub(super) struct Arrays<'a> {
    folder: &'a Path,
    bytes: u64,
}

impl<'a> Arrays<'a> {
    pub fn new(folder: &'a Path) -> Arrays<'a> {
        Arrays { folder, bytes: 0 }
    }

    /// Comes before the memory is taken.
    fn count(&mut self, size: u64) -> Result<(), String> {
        self.bytes = self.bytes.saturating_add(size);
        if self.bytes > MAX_BYTES {
            return Err(format!("the arrays exceed the limit of {} MiB in all", MAX_BYTES >> 20));
        }
        Ok(())
    }

    /// Reads a file name, `{"f32": [1, 2]}` or `{"zeros": 4, "type": "f32"}`.
    pub fn read(&mut self, source: &Value) -> Result<Array, String> {
        const FORMS: &str = r#"an array is a .npy file's name, {"f32": [1, 2]} or {"zeros": 4, "type": "f32"}"#;
        let element = |name: &str| {
            Element::from_name(name).ok_or_else(|| format!("unknown type {name:?}; the types are {}", Element::NAMES))
        };
        if let Some(name) = source.as_str() {
            let path = self.folder.join(name);
            return self.read_npy(&path).map_err(|error| format!("{}: {error}", path.display()));
        }
        let fields = source.as_object().ok_or(FORMS)?;
        if let (Some(count), Some(Value::String(name)), 2) = (fields.get("zeros"), fields.get("type"), fields.len()) {
            let element = element(name)?;
            let size = count.as_u64().ok_or("\"zeros\" must count elements")?.saturating_mul(element.size() as u64);
            self.count(size)?;
            return Ok(Array { element, bytes: vec![0; size as usize] });
        }
        let (Some((name, Value::Array(values))), 1) = (fields.iter().next(), fields.len()) else {
            return Err(FORMS.into());
        };
        let mut array = Array { element: element(name)?, bytes: Vec::new() };
        self.count((values.len() * array.element.size()) as u64)?;
        for (index, value) in values.iter().enumerate() {
            array.bytes.extend(array.element.encode(value).map_err(|error| format!("{name}[{index}]: {error}"))?);
        }
        Ok(array)
    }

    fn read_npy(&mut self, path: &Path) -> Result<Array, Box<dyn std::error::Error>> {
        let mut file = BufReader::with_capacity(MAX_NPY_HEADER, std::fs::File::open(path)?);
        check_npy_header(file.fill_buf()?)?;
        let header = npyz::NpyHeader::from_reader(&mut file)?;
        let npyz::DType::Plain(dtype) = header.dtype() else {
            return Err(STRUCTURED.into());
        };
        let bits = dtype.size_field().saturating_mul(8);
        let element = match dtype.type_char() {
            npyz::TypeChar::Int => Element::from_name(&format!("i{bits}")),
            npyz::TypeChar::Uint | npyz::TypeChar::Bool => Element::from_name(&format!("u{bits}")),
            npyz::TypeChar::Float => Element::from_name(&format!("f{bits}")),
            _ => None,
        };
        let element = element.ok_or_else(|| format!("elements of type {dtype} are not supported"))?;
        let is_column_major = header.order() == npyz::Order::Fortran && header.shape().len() > 1;
        if dtype.endianness() == npyz::Endianness::Big || is_column_major {
            return Err("the array must be little-endian and in C order".into());
        }
        let size = header.shape().iter().fold(element.size() as u64, |size, &extent| size.saturating_mul(extent));
        self.count(size)?;
        let mut bytes = Vec::with_capacity(size as usize);
        file.take(size).read_to_end(&mut bytes)?;
        if bytes.len() as u64 != size {
            return Err(format!("the file is truncated: it holds {} of {size} bytes of data", bytes.len()).into());
        }
        Ok(Array { element, bytes })
    }
}

/// npyz allocates whatever length a header claims, and its parser takes exponential time over nested brackets. The
/// header of a plain array has two that open.
fn check_npy_header(start: &[u8]) -> Result<(), &'static str> {
    let text = match start.strip_prefix(b"\x93NUMPY") {
        Some(&[1, _, low, high, ref rest @ ..] | &[_, _, low, high, 0, 0, ref rest @ ..]) => {
            rest.iter().take(u16::from_le_bytes([low, high]).into())
        }
        _ => return Err("it is not a NumPy file, or its header is longer than 64 KiB"),
    };
    if text.filter(|byte| b"([{".contains(byte)).count() > 2 { Err(STRUCTURED) } else { Ok(()) }
}

//! The JSON form of a launch.

use std::io::Read;
use std::path::Path;

use serde::Deserialize;
use serde_json::{Map, Value};

use super::array::{Array, Arrays, Element};
use super::expect::{Expectation, Mismatch, Tolerance};
use super::{Argument, Launch};

const VERSION: u32 = 1;
/// Each number in it takes 32 bytes while it is read. Large arrays belong in `.npy` files.
const MAX_TEXT_BYTES: usize = 16 << 20;

/// Why a launch file cannot be read.
#[derive(Debug, thiserror::Error)]
pub enum LaunchFileError {
    #[error(transparent)]
    Io(#[from] std::io::Error),
    #[error(transparent)]
    Json(#[from] serde_json::Error),
    #[error("it is larger than the limit of {} MiB; put arrays in .npy files", MAX_TEXT_BYTES >> 20)]
    TooLarge,
    #[error("it is not UTF-8, as JSON must be")]
    Encoding,
    #[error("{0}; JSON has no NaN or Infinity, so write \"nan\" or \"inf\"")]
    BareFloat(serde_json::Error),
    #[error("{0}")]
    Grid(String),
    #[error("this is a version {0} launch file, and only version {VERSION} is supported")]
    Version(u32),
    #[error("\"{0}\" must hold one to three sizes, none of them 0")]
    Extent(&'static str),
    #[error("args[{index}]: {problem}")]
    Argument { index: usize, problem: String },
}

/// Read by itself first, since another version may have any other keys.
#[derive(Deserialize)]
struct Versioned {
    version: u32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with \"kernel\", \"grid\", \"block\" and \"args\"")]
struct Document {
    #[serde(rename = "version")]
    _version: Option<u32>,
    kernel: String,
    grid: Vec<u32>,
    block: Vec<u32>,
    #[serde(default)]
    dynamic_lds: u32,
    args: Vec<Map<String, Value>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct BufferFields {
    buffer: Value,
    expect: Option<Value>,
    dtype: Option<String>,
    rtol: Option<f64>,
    atol: Option<f64>,
}

/// A launch, and what its buffers must hold afterwards.
#[derive(Clone, Debug)]
pub struct LaunchFile {
    pub launch: Launch,
    expectations: Vec<Expectation>,
}

impl LaunchFile {
    /// Reads a launch file and the arrays that it names.
    pub fn read(path: &Path) -> Result<LaunchFile, LaunchFileError> {
        let mut bytes = Vec::new();
        if std::fs::File::open(path)?.take(MAX_TEXT_BYTES as u64 + 1).read_to_end(&mut bytes)? > MAX_TEXT_BYTES {
            return Err(LaunchFileError::TooLarge);
        }
        let text = str::from_utf8(&bytes).or(Err(LaunchFileError::Encoding))?;
        LaunchFile::parse(text, path.parent().unwrap_or(Path::new("")))
    }

    /// Reads a launch file's text. Names of arrays are relative to `folder`.
    pub fn parse(text: &str, folder: &Path) -> Result<LaunchFile, LaunchFileError> {
        let text = text.trim_start_matches('\u{feff}');
        if let Ok(Versioned { version }) = serde_json::from_str(text)
            && version != VERSION
        {
            return Err(LaunchFileError::Version(version));
        }
        let document: Document = serde_json::from_str(text).map_err(|error| explain(error, text))?;
        let launch = Launch {
            kernel: document.kernel,
            grid: extent(&document.grid).ok_or(LaunchFileError::Extent("grid"))?,
            block: extent(&document.block).ok_or(LaunchFileError::Extent("block"))?,
            dynamic_lds: document.dynamic_lds,
            args: Vec::new(),
        };
        launch.check_grid().map_err(LaunchFileError::Grid)?;
        let mut arrays = Arrays::new(folder);
        let mut file = LaunchFile { launch, expectations: Vec::new() };
        let mut buffers = 0;
        for (index, fields) in document.args.into_iter().enumerate() {
            let argument = if fields.contains_key("buffer") {
                buffers += 1;
                file.read_buffer(fields, buffers - 1, &mut arrays).map(Argument::Buffer)
            } else {
                read_value(&fields).map(Argument::Value)
            };
            file.launch.args.push(argument.map_err(|problem| LaunchFileError::Argument { index, problem })?);
        }
        Ok(file)
    }

    /// How many buffers have an expectation.
    pub fn expectations(&self) -> usize {
        self.expectations.len()
    }

    /// Compares the final content of each [`Argument::Buffer`], in order, with what is expected of it.
    pub fn check(&self, buffers: &[Vec<u8>]) -> Vec<Mismatch> {
        let content = |index: usize| buffers.get(index).map_or(&[][..], Vec::as_slice);
        self.expectations.iter().filter_map(|expectation| expectation.check(content(expectation.buffer))).collect()
    }

    fn read_buffer(
        &mut self,
        fields: Map<String, Value>,
        buffer: usize,
        arrays: &mut Arrays,
    ) -> Result<Vec<u8>, String> {
        let fields: BufferFields = serde_json::from_value(Value::Object(fields)).map_err(|error| error.to_string())?;
        let mut read = |source: &Value| {
            let mut array = arrays.read(source)?;
            if let Some(name) = &fields.dtype {
                let element = Element::from_name(name).filter(|element| element.size() == array.element.size());
                array.element = element.ok_or(format!("\"dtype\" {name:?} is not a type of the elements' size"))?;
            }
            Ok::<Array, String>(array)
        };
        let content = read(&fields.buffer)?;
        let tolerance = (fields.rtol.is_some() || fields.atol.is_some())
            .then(|| Tolerance { relative: fields.rtol.unwrap_or(0.0), absolute: fields.atol.unwrap_or(0.0) });
        if tolerance.is_some_and(|tolerance| tolerance.relative < 0.0 || tolerance.absolute < 0.0) {
            return Err("\"rtol\" and \"atol\" must not be negative".into());
        }
        match &fields.expect {
            None if tolerance.is_some() => return Err("\"rtol\" and \"atol\" need an \"expect\"".into()),
            None => {}
            Some(source) => {
                let wanted = read(source)?;
                let (has, wants) = (content.bytes.len(), wanted.bytes.len());
                if has != wants {
                    return Err(format!("\"buffer\" has {has} bytes and \"expect\" has {wants}"));
                }
                let (argument, file) = (self.launch.args.len(), fields.buffer.as_str().map(String::from));
                self.expectations.push(Expectation { argument, buffer, file, wanted, tolerance });
            }
        }
        Ok(content.bytes)
    }
}

/// Python's `json` module writes `NaN` and `Infinity` without quotes.
fn explain(error: serde_json::Error, text: &str) -> LaunchFileError {
    let line = text.lines().nth(error.line().saturating_sub(1));
    let rest = line.and_then(|line| line.get(error.column().saturating_sub(1)..)).unwrap_or("");
    let is_bare_float = rest.starts_with("NaN") || rest.starts_with("Infinity");
    if is_bare_float { LaunchFileError::BareFloat(error) } else { LaunchFileError::Json(error) }
}

fn extent(sizes: &[u32]) -> Option<[u32; 3]> {
    ((1..=3).contains(&sizes.len()) && !sizes.contains(&0))
        .then(|| std::array::from_fn(|axis| sizes.get(axis).copied().unwrap_or(1)))
}

fn read_value(fields: &Map<String, Value>) -> Result<Vec<u8>, String> {
    let expected = || format!("expected \"buffer\", or exactly one of null, bytes, {}", Element::NAMES);
    let (Some((key, value)), 1) = (fields.iter().next(), fields.len()) else { return Err(expected()) };
    match (key.as_str(), value) {
        ("null", Value::Bool(true)) => Ok(vec![0; 8]),
        ("null", _) => Err("a null pointer is {\"null\": true}".into()),
        ("bytes", Value::String(digits)) => hex::decode(digits).map_err(|error| format!("\"bytes\": {error}")),
        ("bytes", _) => Err("\"bytes\" must be a string of hexadecimal digits".into()),
        _ => Element::from_name(key).ok_or_else(|| format!("unknown key {key:?}: {}", expected()))?.encode(value),
    }
}

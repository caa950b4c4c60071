//! The part of the MessagePack note that a launch needs.

use serde::Deserialize;

#[derive(Deserialize)]
struct Note {
    #[serde(rename = "amdhsa.kernels")]
    kernels: Vec<KernelMetadata>,
}

#[derive(Clone, Debug, Deserialize)]
pub(crate) struct KernelMetadata {
    #[serde(rename = ".name")]
    pub name: String,
    #[serde(rename = ".symbol")]
    pub symbol: String,
    #[serde(rename = ".args", default)]
    pub parameters: Vec<Parameter>,
    #[serde(rename = ".kernarg_segment_size")]
    pub kernarg_size: u32,
    #[serde(rename = ".group_segment_fixed_size")]
    pub lds_size: u32,
    #[serde(rename = ".private_segment_fixed_size")]
    pub scratch_size: u32,
    #[serde(rename = ".wavefront_size")]
    pub wave_size: u32,
    #[serde(rename = ".max_flat_workgroup_size")]
    pub max_workgroup_size: u32,
    #[serde(rename = ".reqd_workgroup_size")]
    pub required_block: Option<[u32; 3]>,
}

#[derive(Clone, Debug, Deserialize)]
pub(crate) struct Parameter {
    #[serde(rename = ".offset")]
    pub offset: u32,
    #[serde(rename = ".size")]
    pub size: u32,
    #[serde(rename = ".value_kind")]
    pub kind: String,
}

pub(super) fn parse(note: &[u8]) -> Result<Vec<KernelMetadata>, rmp_serde::decode::Error> {
    let mut reader = rmp_serde::Deserializer::from_read_ref(note);
    reader.set_max_depth(32);
    Ok(Note::deserialize(&mut reader)?.kernels)
}

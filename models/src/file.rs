//! Models as safetensors files. A file alone is enough to play: its metadata names the game and the architecture.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use half::bf16;
use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tavola_env::{Error, InputError, Mix, Rules};

use crate::floats::Floats;
use crate::network::{Matrices, Matrix, Network};
use crate::{Architecture, Card, Model};

/// Version 2 adds a model's `mix`. A file that has none is written as version 1.
const VERSION: u32 = 2;
/// All our metadata is one JSON text under this key. The library orders several keys at random, and a model's bytes
/// must depend on the model alone.
const KEY: &str = "tavola";
/// The most bytes that a file of weights may have.
pub const LARGEST: u64 = 1 << 30;

/// How weights are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Precision {
    Full,
    /// bfloat16
    Half,
}

#[derive(Serialize, Deserialize)]
struct Header {
    spec: String,
    /// The other variants that it was trained on.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    mix: Vec<String>,
    encoding: u32,
    architecture: Architecture,
    card: Card,
}

/// What every file of ours has around its own header.
#[derive(Serialize, Deserialize)]
struct Envelope {
    format: String,
    version: u32,
    /// The CRC-32 of `header` as compact JSON, then of the tensors in the order of their names.
    checksum: u32,
    header: serde_json::Value,
}

impl Model {
    pub fn load(path: &Path) -> Result<Model, Error> {
        let model = Model::from_bytes(&tavola_store::read(path, LARGEST)?);
        Ok(model.map_err(|error| one_way_export(path).unwrap_or(error).at(path.display()))?)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        self.to_bytes_in(Precision::Full)
    }

    pub fn to_bytes_in(&self, precision: Precision) -> Vec<u8> {
        let header = Header {
            spec: self.rules().spec().to_string(),
            mix: self.mix().others(),
            encoding: self.mix().encoding().layout().version,
            architecture: self.architecture(),
            card: *self.card(),
        };
        let tensors = self.network.matrices.iter().map(|Matrix { name, span, .. }| {
            (name.as_str(), vec![span.rows, span.columns], &self.weights[span.range()])
        });
        pack(("model", if header.mix.is_empty() { 1 } else { 2 }), &header, precision, tensors)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Model, InputError> {
        Ok(Model::read(bytes)?)
    }

    /// Whether these bytes were spoilt, as against being a sound file that this release cannot use.
    pub fn is_damaged(bytes: &[u8]) -> bool {
        matches!(Model::read(bytes), Err(Unreadable::Damaged(_)))
    }

    /// Whether every weight is a number, as it must be for the model's file to be read.
    pub fn is_finite(&self) -> bool {
        self.weights.iter().all(|weight| weight.is_finite())
    }

    fn read(bytes: &[u8]) -> Result<Model, Unreadable> {
        let (header, tensors): (Header, _) = unpack("model", bytes)?;
        let (network, stored) = header.network().map_err(Unreadable::Unusable)?;
        // Every matrix is found before any memory is set aside, so a header cannot claim more than the file holds.
        let parts = stored
            .iter()
            .map(|Matrix { name, span, .. }| Ok((span.range(), find(&tensors, name, &[span.rows, span.columns])?)));
        let parts = parts.collect::<Result<Vec<_>, Unreadable>>()?;
        if parts.len() != tensors.len() {
            return Err(Unreadable::Damaged("it has tensors that its architecture has no place for".into()));
        }
        let mut weights = Floats::zeros(stored.weight_count());
        parts.into_iter().try_for_each(|(range, bytes)| decode(bytes, &mut weights[range]))?;
        let weights = stored.transplant(&weights, &network.matrices, Floats::zeros(network.matrices.weight_count()));
        Ok(Model::new(Arc::new(network), weights, header.card))
    }
}

/// The refusal of a file whose name says that it was exported for other programs.
fn one_way_export(path: &Path) -> Option<InputError> {
    let what = match path.extension()?.to_ascii_lowercase().to_str()? {
        "onnx" => "an ONNX file, a bare network for other programs",
        "html" => "a page, for a browser",
        "mjs" => "a module, for JavaScript",
        _ => return None,
    };
    let fix = "give the run folder that it was exported from, or a `.safetensors` file";
    Some(InputError::new(format!("this is {what}, which Tavola writes but does not read; {fix}")))
}

impl Header {
    /// The network for the game's present encoding, and the matrices that the file must have.
    fn network(&self) -> Result<(Network, Matrices), InputError> {
        /// A run that goes on from a model adds to its counts, and must not overflow them.
        const MOST: u64 = 1 << 53;
        let rules = Rules::parse(&self.spec).map_err(|error| error.at("the model's game"))?;
        let mix = Mix::new(&rules, &self.mix).map_err(|error| error.at("the model's game"))?;
        self.architecture.check().map_err(|error| error.at("the model's architecture"))?;
        let Card { seconds, games, samples, steps } = self.card;
        if !(0.0..=MOST as f64).contains(&seconds) || games.max(samples).max(steps) > MOST {
            return Err(InputError::new("the model's card has a count that no run can reach; use another copy"));
        }
        let network = Network::new(mix, self.architecture);
        let Some((_, stored)) = network.versions().find(|&(version, _)| version == self.encoding) else {
            return Err(InputError::new(format!(
                "the model has encoding {} of `{}`, and this release has {}; use the release that made it",
                self.encoding,
                rules.spec(),
                rules.encoding().layout().version
            )));
        };
        Ok((network, stored))
    }
}

#[derive(Debug)]
pub enum Unreadable {
    Damaged(String),
    /// It is as it was written, by another release.
    Unusable(InputError),
}

impl From<Unreadable> for InputError {
    fn from(unreadable: Unreadable) -> InputError {
        match unreadable {
            Unreadable::Damaged(why) => {
                InputError::new(format!("it is damaged, or not one of Tavola's models ({why}); use another copy"))
            }
            Unreadable::Unusable(error) => error,
        }
    }
}

pub fn pack<'a>(
    (format, version): (&str, u32),
    header: &impl Serialize,
    precision: Precision,
    tensors: impl Iterator<Item = (&'a str, Vec<usize>, &'a [f32])>,
) -> Vec<u8> {
    let encode = |floats: &[f32]| -> Vec<u8> {
        match precision {
            Precision::Full => floats.iter().flat_map(|float| float.to_le_bytes()).collect(),
            Precision::Half => floats.iter().flat_map(|&float| bf16::from_f32(float).to_le_bytes()).collect(),
        }
    };
    let dtype = if precision == Precision::Full { Dtype::F32 } else { Dtype::BF16 };
    let mut tensors: Vec<_> = tensors.map(|(name, shape, floats)| (name, shape, encode(floats))).collect();
    tensors.sort_by_key(|&(name, ..)| name);
    let header = serde_json::to_value(header).expect("a header is plain data");
    let checksum = checksum(&header, tensors.iter().map(|(.., bytes)| &bytes[..]));
    let envelope = Envelope { format: format.into(), version, checksum, header };
    let metadata = HashMap::from([(KEY.into(), serde_json::to_string(&envelope).expect("a header is plain data"))]);
    let views = tensors.iter().map(|(name, shape, bytes)| {
        (*name, TensorView::new(dtype, shape.clone(), bytes).expect("a shape matches its data"))
    });
    safetensors::serialize(views, Some(metadata)).expect("the tensors are well formed")
}

pub fn unpack<'a, H: DeserializeOwned>(format: &str, bytes: &'a [u8]) -> Result<(H, SafeTensors<'a>), Unreadable> {
    /// Ours have a few kilobytes. Parsing takes several times a header's size in memory.
    const LONGEST_HEADER: u64 = 1 << 20;
    fn brief(why: impl ToString) -> String {
        InputError::quote(&why.to_string()).replace('`', "")
    }
    fn damaged(why: impl ToString) -> Unreadable {
        Unreadable::Damaged(brief(why))
    }
    let unusable = |message: String| Unreadable::Unusable(InputError::new(message));
    if bytes.first_chunk().is_some_and(|length| u64::from_le_bytes(*length) > LONGEST_HEADER) {
        return Err(damaged("it has no safetensors header"));
    }
    let (_, metadata) = SafeTensors::read_metadata(bytes).map_err(damaged)?;
    let text =
        metadata.metadata().as_ref().and_then(|keys| keys.get(KEY)).ok_or_else(|| damaged("it names no game"))?;
    let envelope: serde_json::Value = serde_json::from_str(text).map_err(damaged)?;
    if let Some(version) = envelope["version"].as_u64().filter(|&version| version > VERSION.into()) {
        return Err(unusable(format!(
            "it has format version {version}, and this release reads up to {VERSION}; upgrade Tavola"
        )));
    }
    let envelope: Envelope = serde_json::from_value(envelope).map_err(damaged)?;
    if envelope.format != format || envelope.version == 0 {
        return Err(damaged(format!("its format is {} {}", envelope.format, envelope.version)));
    }
    let tensors = SafeTensors::deserialize(bytes).map_err(damaged)?;
    let mut named = tensors.tensors();
    named.sort_by(|a, b| a.0.cmp(&b.0));
    if checksum(&envelope.header, named.iter().map(|(_, view)| view.data())) != envelope.checksum {
        return Err(damaged("its checksum is wrong"));
    }
    let header = serde_json::from_value(envelope.header).map_err(|why| {
        unusable(format!("this release cannot read its header ({}); use the release that made it", brief(why)))
    });
    Ok((header?, tensors))
}

pub fn find<'a>(tensors: &SafeTensors<'a>, name: &str, shape: &[usize]) -> Result<&'a [u8], Unreadable> {
    let fits = |view: &TensorView| matches!(view.dtype(), Dtype::F32 | Dtype::BF16) && view.shape() == shape;
    let found = tensors.tensor(name).ok().filter(fits);
    found.map(|view| view.data()).ok_or_else(|| Unreadable::Damaged(format!("it has no `{name}` of {shape:?} floats")))
}

/// Reads what [`find`] found, in either precision.
pub fn decode(bytes: &[u8], floats: &mut [f32]) -> Result<(), Unreadable> {
    if bytes.len() == size_of_val(floats) {
        floats.iter_mut().zip(bytes.as_chunks().0).for_each(|(float, bytes)| *float = f32::from_le_bytes(*bytes));
    } else {
        let halves = floats.iter_mut().zip(bytes.as_chunks().0);
        halves.for_each(|(float, bytes)| *float = bf16::from_le_bytes(*bytes).to_f32());
    }
    let finite = floats.iter().all(|float| float.is_finite());
    finite.then_some(()).ok_or_else(|| Unreadable::Damaged("a weight is not a finite number".into()))
}

fn checksum<'a>(header: &serde_json::Value, tensors: impl Iterator<Item = &'a [u8]>) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(header.to_string().as_bytes());
    tensors.for_each(|bytes| hasher.update(bytes));
    hasher.finalize()
}

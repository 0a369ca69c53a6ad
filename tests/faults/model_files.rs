//! Model files that are spoilt or made up, with their checksums left wrong and made right again.

use std::sync::Arc;

use serde_json::{Value, json};
use tavola::{Rng, Rules};
use tavola_fuzz::fuzz;
use tavola_models::{Architecture, Inference, Model, Precision, Quantised};
use tavola_search::{Budget, Puct, PuctSettings};

/// A safetensors file taken apart by the description in `docs/formats.md` alone.
#[derive(Clone)]
pub struct Parts {
    tensors: Value,
    pub envelope: Value,
    pub data: Vec<u8>,
}

impl Parts {
    pub fn of(bytes: &[u8]) -> Parts {
        let (length, rest) = bytes.split_first_chunk().unwrap();
        let (head, data) = rest.split_at(u64::from_le_bytes(*length) as usize);
        let tensors: Value = serde_json::from_slice(head).unwrap();
        let envelope = serde_json::from_str(tensors["__metadata__"]["tavola"].as_str().unwrap()).unwrap();
        Parts { tensors, envelope, data: data.into() }
    }

    /// The file, with the right checksum.
    pub fn sealed(&self) -> Vec<u8> {
        file(&self.head(self.envelope["header"].clone()), &self.data)
    }

    fn head(&self, header: Value) -> String {
        let (mut tensors, mut envelope) = (self.tensors.clone(), self.envelope.clone());
        envelope["checksum"] = crc32fast::hash(&[header.to_string().as_bytes(), &self.data].concat()).into();
        envelope["header"] = header;
        tensors["__metadata__"]["tavola"] = envelope.to_string().into();
        tensors.to_string()
    }
}

fn file(head: &str, data: &[u8]) -> Vec<u8> {
    [&(head.len() as u64).to_le_bytes(), head.as_bytes(), data].concat()
}

fn tiny(channels: usize, precision: Precision) -> Vec<u8> {
    let architecture = Architecture { hidden: 16, dense: 16, channels, patterns: false, blocks: channels / 16 };
    Model::random(&Rules::parse("hex:size=2").unwrap(), architecture, 1).unwrap().to_bytes_in(precision)
}

fn assert_plays(model: Model) {
    let model = Arc::new(model);
    let start = model.rules().start();
    let network = Quantised::of(&model).iter().fold(Inference::new(model), Inference::in_integers);
    let result = Puct::new(PuctSettings::default()).search(&start, &mut [network], Budget::Sims(4), &|| false);
    assert!(start.legal().contains(&result.best));
}

#[test]
fn any_header_is_refused_or_gives_a_model_that_plays() {
    let mut seeds = Vec::new();
    for parts in [tiny(0, Precision::Full), tiny(16, Precision::Half)].map(|bytes| Parts::of(&bytes)) {
        let own = parts.envelope["header"].clone();
        // Our own header gets its checksum repaired. The checksum does not cover the list of tensors.
        for (text, is_own) in [(own.to_string(), true), (parts.head(own), false)] {
            seeds.push((text.clone(), (text, is_own, parts.clone())));
        }
    }
    fuzz(&seeds, |input, (seed, is_own, parts)| {
        let repaired = is_own.then(|| serde_json::from_str(input).ok()).flatten().map(|header| parts.head(header));
        let model = Model::from_bytes(&file(repaired.as_deref().unwrap_or(input), &parts.data))?;
        if input != seed {
            assert_plays(model);
        }
        Ok(())
    });
}

#[test]
fn any_weights_are_refused_or_give_a_legal_step() {
    let (parts, mut rng, mut accepted) = (Parts::of(&tiny(16, Precision::Full)), Rng::with_seed(1), 0);
    for _ in 0..300 {
        let mut parts = parts.clone();
        for _ in 0..1 << rng.u32(..11) {
            *rng.choice(parts.data.as_chunks_mut().0).unwrap() = rng.u32(..).to_le_bytes();
        }
        accepted += Model::from_bytes(&parts.sealed()).map(assert_plays).map_or(0, |()| 1);
    }
    assert!((100..290).contains(&accepted), "{accepted}");
}

#[test]
fn any_flipped_bit_or_lost_end_is_found_to_be_damage() {
    let sound = tiny(0, Precision::Half);
    assert!((0..sound.len()).all(|length| Model::is_damaged(&sound[..length])));
    for bit in 0..8 * sound.len() {
        let mut bytes = sound.clone();
        bytes[bit / 8] ^= 1 << (bit % 8);
        let refusal = Model::from_bytes(&bytes).expect_err("it was read").to_string();
        // A version's digit that has risen cannot be told from a newer release's.
        assert!(refusal.contains("damaged") || refusal.contains("format version"), "bit {bit}: {refusal}");
        assert_eq!(Model::is_damaged(&bytes), refusal.contains("damaged"));
    }
}

#[test]
fn a_model_that_cannot_be_used_is_refused_by_name() {
    let largest = json!({"hidden": 2048, "dense": 512, "channels": 128, "patterns": true, "blocks": 32});
    for (place, value, words) in [
        ("/version", json!(3), "format version 3"),
        ("/format", json!("learner"), "its format is learner"),
        ("/header/spec", json!("chess"), "no game `chess`"),
        ("/header/spec", json!("hex:size=19"), "it has no `features`"),
        ("/header/encoding", json!(99), "encoding 99 of `hex:size=2`"),
        ("/header/architecture", largest, "it has no `features`"),
        ("/header/architecture/hidden", json!(1_u64 << 40), "`hidden` cannot be"),
        ("/header/architecture/blocks", json!(0), "tensors that its architecture has no place for"),
        ("/header/architecture", json!({"heads": 8}), "use the release that made it"),
        ("/header/card/steps", json!(u64::MAX), "no run can reach"),
        ("/header/card/seconds", json!(-1.0), "no run can reach"),
    ] {
        let mut parts = Parts::of(&tiny(16, Precision::Full));
        *parts.envelope.pointer_mut(place).unwrap() = value;
        let refusal = Model::from_bytes(&parts.sealed()).unwrap_err().to_string();
        assert!(refusal.contains(words), "{place}: {refusal}");
    }
}

/// Were a terabyte asked for, the process would end.
#[test]
fn a_header_cannot_claim_more_than_its_file_holds() {
    let tensor = json!({"dtype": "F32", "shape": [1 << 19, 1 << 19], "data_offsets": [0, 1_u64 << 40]});
    let vast =
        [file(&json!({"features": tensor}).to_string(), &[]), [&(1_u64 << 40).to_le_bytes()[..], b"{}"].concat()];
    assert!(vast.iter().chain([&file(&"[".repeat(1 << 19), &[])]).all(|bytes| Model::is_damaged(bytes)));
}

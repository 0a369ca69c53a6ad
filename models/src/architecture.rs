//! The sizes that choose a network.

use serde::{Deserialize, Serialize};
use tavola_env::{Encoding, InputError};

use crate::kernels::{LANES, TAPS};

/// Every network has a trunk: a sum of embeddings of the active features, then one dense layer. With `channels` it
/// also has a tower of per-cell vectors, whose weights all cells share; `patterns` and `blocks` let a cell see its
/// surroundings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Architecture {
    /// The width of the features' embeddings.
    pub hidden: usize,
    /// The width of the dense layer, from which the heads read.
    pub dense: usize,
    /// The width of a cell's vector, or 0 for no tower.
    pub channels: usize,
    /// Whether a cell looks up the lines of five and the 2×2 blocks that it lies in.
    pub patterns: bool,
    /// The number of residual blocks, each a separable 3×3 convolution.
    pub blocks: usize,
}

impl Architecture {
    /// A sound choice for a game that has no config of its own. Training grows into it.
    pub fn automatic(encoding: &Encoding) -> Architecture {
        match encoding.cells_in_play().len() {
            ..=16 => Architecture { hidden: 256, dense: 64, channels: 0, patterns: false, blocks: 0 },
            // With four blocks a cell sees the whole of such a board.
            17..=64 => Architecture { hidden: 64, dense: 64, channels: 64, patterns: true, blocks: 4 },
            _ => Architecture { hidden: 64, dense: 64, channels: 64, patterns: true, blocks: 8 },
        }
    }

    /// This network as it is before it grows.
    pub fn smallest(self) -> Architecture {
        Architecture { channels: self.channels.min(LANES), blocks: 0, ..self }
    }

    /// The next size on the way to `limits`. Blocks come before channels, since a narrow one costs little.
    pub fn next_toward(self, limits: Architecture) -> Option<Architecture> {
        if self.blocks < limits.blocks {
            return Some(Architecture { blocks: limits.blocks.min(self.blocks + 2), ..self });
        }
        (self.channels < limits.channels).then_some(Architecture { channels: self.channels + LANES, ..self })
    }

    /// The work of its tower, where that of the first to have blocks is 1.
    pub fn cost(self) -> f64 {
        let products = |channels: usize, blocks: usize| (blocks.max(2) * channels * (channels + TAPS)) as f64;
        products(self.channels, self.blocks) / products(LANES, 2)
    }

    /// Whether it differs from `limits` only in that its tower may have grown less far.
    pub fn can_grow_into(self, limits: Architecture) -> bool {
        self.smallest() == limits.smallest() && self.channels <= limits.channels && self.blocks <= limits.blocks
    }

    pub fn check(&self) -> Result<(), InputError> {
        let widths = [
            ("hidden", self.hidden, LANES, 2048),
            ("dense", self.dense, LANES, 512),
            ("channels", self.channels, 0, 128),
        ];
        for (name, width, least, most) in widths {
            if width % LANES != 0 || !(least..=most).contains(&width) {
                let accepted = format!("a multiple of {LANES} from {least} to {most}");
                return Err(InputError::new(format!("`{name}` cannot be {width}; it takes {accepted}")));
            }
        }
        if self.blocks > 32 {
            return Err(InputError::new(format!("`blocks` cannot be {}; it takes 0 to 32", self.blocks)));
        }
        if self.channels == 0 && (self.patterns || self.blocks > 0) {
            return Err(InputError::new("`patterns` and `blocks` need `channels` above 0"));
        }
        Ok(())
    }
}

//! The sizes that choose a network.

use serde::{Deserialize, Serialize};
use tavola_env::{Encoding, InputError};

use crate::kernels::LANES;

/// Every network has a trunk: a sum of embeddings of the active features, then one dense layer. With `channels` it
/// also has a branch of per-cell vectors, whose weights all cells share; `patterns` and `convolutions` let a cell see
/// its surroundings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Architecture {
    /// The width of the features' embeddings.
    pub hidden: usize,
    /// The width of the dense layer, from which the heads read.
    pub dense: usize,
    /// The width of a cell's vector, or 0 for no such branch.
    pub channels: usize,
    /// Whether a cell looks up the lines of five and the 2×2 blocks that it lies in.
    pub patterns: bool,
    /// The number of residual 3×3 convolutions.
    pub convolutions: usize,
}

impl Architecture {
    /// A sound choice for a game that has no config of its own.
    pub fn automatic(encoding: &Encoding) -> Architecture {
        if encoding.cell_count() <= 25 {
            Architecture { hidden: 256, dense: 64, channels: 0, patterns: false, convolutions: 0 }
        } else {
            Architecture { hidden: 128, dense: 64, channels: 16, patterns: true, convolutions: 0 }
        }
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
        if self.convolutions > 32 {
            return Err(InputError::new(format!("`convolutions` cannot be {}; it takes 0 to 32", self.convolutions)));
        }
        if self.channels == 0 && (self.patterns || self.convolutions > 0) {
            return Err(InputError::new("`patterns` and `convolutions` need `channels` above 0"));
        }
        Ok(())
    }
}

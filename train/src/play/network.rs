//! The network that plays a round.

use std::sync::{Arc, OnceLock};

use tavola_models::{Inference, Model, Quantised};

/// Enough evaluations for a search to find those of the searches just before it.
const REMEMBERED: usize = 1024;

pub struct PlayingNetwork {
    pub model: Arc<Model>,
    quantised: OnceLock<Option<Quantised>>,
}

impl PlayingNetwork {
    pub fn new(model: Model) -> PlayingNetwork {
        PlayingNetwork { model: Arc::new(model), quantised: OnceLock::new() }
    }

    /// Its tower in integers, where those are quicker. The first call makes it.
    pub fn quantised(&self) -> Option<&Quantised> {
        self.quantised.get_or_init(|| Quantised::of(&self.model)).as_ref()
    }

    /// What one thread evaluates with on the CPU.
    pub fn inference(&self) -> Inference {
        let floats = Inference::new(Arc::clone(&self.model)).remembering(REMEMBERED);
        self.quantised().into_iter().fold(floats, Inference::in_integers)
    }
}

//! A network with its weights, ready to play.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tavola_env::{InputError, Mix, Rng, Rules};

use crate::Architecture;
use crate::floats::Floats;
use crate::network::Network;

/// How much training a model has had.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Card {
    pub seconds: f64,
    pub games: u64,
    pub samples: u64,
    /// The optimiser's steps, with those of any network that it started from.
    pub steps: u64,
}

#[derive(Clone)]
pub struct Model {
    pub(crate) network: Arc<Network>,
    pub(crate) weights: Floats,
    card: Card,
}

impl Model {
    /// Random weights, in the architecture that suits the game, as far as it grows in the first seconds.
    pub fn untrained(rules: &Rules, seed: u64) -> Model {
        let limits = Architecture::automatic(rules.encoding());
        let young = limits.smallest().next_toward(limits).unwrap_or(limits);
        Model::random(rules, young, seed).expect("automatic sizes are in range")
    }

    pub fn random(rules: impl Into<Mix>, architecture: Architecture, seed: u64) -> Result<Model, InputError> {
        architecture.check()?;
        let network = Network::new(rules, architecture);
        let mut rng = Rng::with_seed(seed);
        let mut weights = Floats::zeros(network.matrices.weight_count());
        network.matrices.iter().for_each(|matrix| matrix.initialise(&mut weights, &mut rng));
        Ok(Model::new(Arc::new(network), weights, Card::default()))
    }

    pub(crate) fn new(network: Arc<Network>, weights: Floats, card: Card) -> Model {
        Model { network, weights, card }
    }

    /// Those of its first variant, if it was trained on several.
    pub fn rules(&self) -> &Rules {
        self.mix().first()
    }

    pub fn mix(&self) -> &Mix {
        &self.network.mix
    }

    pub fn architecture(&self) -> Architecture {
        self.network.architecture
    }

    pub fn card(&self) -> &Card {
        &self.card
    }

    pub fn weight_count(&self) -> usize {
        self.weights.len()
    }

    /// All its weights, in the machine's byte order.
    pub fn weight_bytes(&self) -> &[u8] {
        bytemuck::cast_slice(&self.weights)
    }

    pub fn with_card(&self, card: Card) -> Model {
        Model { card, ..self.clone() }
    }

    /// A model plays its own game under any options that bring no feature and no step that it lacks.
    pub fn check_fits(&self, rules: &Rules) -> Result<(), InputError> {
        if self.mix().fits(rules) {
            return Ok(());
        }
        let (own, wanted) = (self.mix(), rules.spec());
        let start = if self.check_game(rules).is_ok() { ", which may start from this one" } else { "" };
        Err(InputError::new(format!("the model plays {own}, not `{wanted}`; train one for `{wanted}`{start}")))
    }

    /// The same network, as a model of just these options, which it fits.
    pub fn for_rules(&self, rules: &Rules) -> Result<Model, InputError> {
        self.check_fits(rules)?;
        self.carried_to(rules)
    }

    /// A network for any options of the same game, even another board, with every weight of this one that means the
    /// same there.
    pub fn carried_to(&self, rules: impl Into<Mix>) -> Result<Model, InputError> {
        let mix = rules.into();
        self.check_game(mix.first())?;
        let network = Network::new(mix, self.architecture());
        let weights = self.network.carry(&self.weights, &network);
        Ok(Model::new(Arc::new(network), weights, self.card))
    }

    /// Refuses the rules of another game, whatever their options.
    pub fn check_game(&self, rules: &Rules) -> Result<(), InputError> {
        let (own, wanted) = (self.rules().spec(), rules.spec());
        if own.entry().name == wanted.entry().name {
            return Ok(());
        }
        Err(InputError::new(format!("the model plays `{own}`, not `{wanted}`; give one of that game")))
    }
}

impl std::fmt::Debug for Model {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Model({}, {:?}, {:?})", self.rules().spec(), self.architecture(), self.card)
    }
}

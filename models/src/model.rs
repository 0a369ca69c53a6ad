//! A network with its weights, ready to play.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use tavola_env::{InputError, Rng, Rules};

use crate::Architecture;
use crate::floats::Floats;
use crate::plan::{Part, Plan};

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
    pub(crate) plan: Arc<Plan>,
    pub(crate) weights: Floats,
    card: Card,
}

impl Model {
    /// Random weights, in the architecture that suits the game, as far as it grows in the first minute or so.
    pub fn untrained(rules: &Rules, seed: u64) -> Model {
        Model::random(rules, Architecture::automatic(rules.encoding()).at_stage(2), seed)
            .expect("automatic sizes are in range")
    }

    pub fn random(rules: &Rules, architecture: Architecture, seed: u64) -> Result<Model, InputError> {
        architecture.check()?;
        let (plan, mut rng) = (Plan::new(rules, architecture), Rng::with_seed(seed));
        let mut weights = Floats::zeros(plan.weight_count);
        plan.layers.iter().for_each(|part| part.initialise(&mut weights, &mut rng));
        Ok(Model::new(Arc::new(plan), weights, Card::default()))
    }

    pub(crate) fn new(plan: Arc<Plan>, weights: Floats, card: Card) -> Model {
        Model { plan, weights, card }
    }

    pub fn rules(&self) -> &Rules {
        &self.plan.rules
    }

    pub fn architecture(&self) -> Architecture {
        self.plan.architecture
    }

    pub fn card(&self) -> &Card {
        &self.card
    }

    pub fn weight_count(&self) -> usize {
        self.plan.weight_count
    }

    /// All its weights, in the machine's byte order.
    pub fn weight_bytes(&self) -> &[u8] {
        bytemuck::cast_slice(&self.weights)
    }

    pub fn with_card(&self, card: Card) -> Model {
        Model { card, ..self.clone() }
    }

    /// A model plays its own game under any options that leave the observation and the actions as they are.
    pub fn check_fits(&self, rules: &Rules) -> Result<(), InputError> {
        let (own, wanted) = (self.rules().encoding(), rules.encoding());
        let same_game = self.rules().spec().entry().name == rules.spec().entry().name;
        if same_game && own.layout() == wanted.layout() && own.steps() == wanted.steps() {
            return Ok(());
        }
        let (own, wanted) = (self.rules().spec(), rules.spec());
        Err(InputError::new(format!(
            "the model plays `{own}`, not `{wanted}`; `tavola train {wanted}` makes one that does"
        )))
    }

    /// The same network, as a model of other options that it fits.
    pub fn for_rules(&self, rules: &Rules) -> Result<Model, InputError> {
        self.check_fits(rules)?;
        Ok(Model::new(Arc::new(Plan::new(rules, self.architecture())), self.weights.clone(), self.card))
    }

    #[inline]
    pub(crate) fn part(&self, part: &Part) -> &[f32] {
        &self.weights[part.range()]
    }
}

impl std::fmt::Debug for Model {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Model({}, {:?}, {:?})", self.rules().spec(), self.architecture(), self.card)
    }
}

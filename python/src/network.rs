//! A Python function in the place of a network.

use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use numpy::{IntoPyArray, PyArrayMethods, PyReadonlyArray1};
use pyo3::prelude::*;
use tavola_env::{Action, Error, Player, Position, Rules, Value};
use tavola_search::{Evaluations, Evaluator, Leaf};

use crate::background::Caller;

/// Leaves, as the function takes them.
#[derive(Default)]
pub struct Leaves {
    observations: Vec<f32>,
    masks: Vec<bool>,
    /// The places in `masks` of the legal actions, in the search's order.
    legal: Vec<usize>,
}

impl Leaves {
    pub fn of(leaves: &[Leaf], rules: &Rules) -> Leaves {
        let size = rules.encoding().shape().iter().product();
        let actions = rules.encoding().action_count();
        let mut observations = vec![0.0; leaves.len() * size];
        let mut masks = vec![false; leaves.len() * actions];
        let mut legal = Vec::new();
        for (row, (leaf, observation)) in leaves.iter().zip(observations.chunks_mut(size)).enumerate() {
            leaf.position.write_observation(leaf.mover, observation);
            legal.extend(leaf.legal.iter().map(|&action| row * actions + usize::from(action)));
        }
        legal.iter().for_each(|&place| masks[place] = true);
        Leaves { observations, masks, legal }
    }

    fn append(&mut self, more: &Leaves) {
        self.legal.extend(more.legal.iter().map(|place| self.masks.len() + place));
        self.observations.extend(&more.observations);
        self.masks.extend(&more.masks);
    }

    /// `function` is a `CheckedNetwork`, whose answers are flat and of the right lengths.
    pub fn evaluate(self, function: &Bound<'_, PyAny>, rules: &Rules) -> PyResult<Evaluations> {
        let py = function.py();
        let [planes, ranks, files] = rules.encoding().shape();
        let actions = rules.encoding().action_count();
        let count = self.masks.len() / actions;
        let observations = self.observations.into_pyarray(py).reshape([count, planes, ranks, files])?;
        let masks = self.masks.into_pyarray(py).reshape([count, actions])?;
        let (logits, values): (PyReadonlyArray1<f32>, PyReadonlyArray1<f32>) =
            function.call1((observations, masks))?.extract()?;
        let logits = logits.as_slice()?;
        Ok(Evaluations {
            values: values.as_slice()?.to_vec(),
            logits: self.legal.iter().map(|&place| logits[place]).collect(),
        })
    }
}

/// All that makes an agent of a function, but for the thread that will call it.
#[derive(Clone)]
pub struct OwnNetwork {
    pub function: Arc<Py<PyAny>>,
    pub name: String,
    pub rules: Rules,
    pub settings: Option<String>,
    pub identity: Option<String>,
}

impl OwnNetwork {
    pub fn for_caller(&self, caller: &Caller) -> Result<tavola::Agent, Error> {
        let identity = caller.identity_of(&self.function, self.identity.as_deref());
        let queue = Queue { network: self.clone(), caller: caller.clone(), waiting: Mutex::default() };
        let queue = Queued(Arc::new(queue));
        tavola::Agent::with_evaluators(&self.name, &self.rules, self.settings.as_deref(), &identity, move || {
            queue.clone()
        })
    }
}

type Waiting = Vec<(Leaves, Sender<Evaluations>)>;

/// The leaves of all the games that come while the calling thread is busy go into its next call.
struct Queue {
    network: OwnNetwork,
    caller: Caller,
    waiting: Mutex<Waiting>,
}

#[derive(Clone)]
struct Queued(Arc<Queue>);

impl Queue {
    fn waiting(&self) -> MutexGuard<'_, Waiting> {
        self.waiting.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn serve(&self, py: Python<'_>) -> PyResult<()> {
        let waiting = std::mem::take(&mut *self.waiting());
        if waiting.is_empty() {
            return Ok(());
        }
        let mut all = Leaves::default();
        waiting.iter().for_each(|(leaf, _)| all.append(leaf));
        let Evaluations { values, logits } = all.evaluate(self.network.function.bind(py), &self.network.rules)?;
        let mut logits = logits.into_iter();
        for ((leaf, reply), value) in waiting.into_iter().zip(values) {
            let _ = reply
                .send(Evaluations { values: vec![value], logits: logits.by_ref().take(leaf.legal.len()).collect() });
        }
        Ok(())
    }
}

impl Evaluator for Queued {
    fn evaluate(&mut self, position: &Position, mover: Player, legal: &[Action], logits: &mut [f32]) -> Value {
        let Queued(queue) = self;
        let leaf = Leaves::of(&[Leaf { position, mover, legal }], &queue.network.rules);
        let (reply, answer) = channel();
        let is_first = {
            let mut waiting = queue.waiting();
            waiting.push((leaf, reply));
            waiting.len() == 1
        };
        let served = Arc::clone(queue);
        if is_first && queue.caller.ask(move |py| served.serve(py)).is_none() {
            queue.waiting().clear();
        }
        let Ok(evaluation) = answer.recv() else {
            // No result may come of this search.
            queue.caller.stop();
            logits.fill(0.0);
            return Value(0.0);
        };
        logits.copy_from_slice(&evaluation.logits);
        Value(evaluation.values[0])
    }
}

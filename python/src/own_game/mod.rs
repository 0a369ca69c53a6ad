//! Games that are written in Python: `tavola.register` and `tavola.check`.

mod description;
mod game;
mod key;
mod numbers;
mod states;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use pyo3::prelude::*;
use tavola_env::scene::{Colour, Side};
use tavola_env::{AnyGame, Entry, Error, InputError, Opt, Options, Rng, Rules, Script, Spec, harness};

use crate::background;
use crate::convert::exception;
use crate::game::Game;
use crate::position::forget_parsed_games;
use crate::raised::{caught, or_raise};
use game::{Definition, PythonGame};

/// The steps of random play with which a game is checked as it is registered.
const QUICK_CHECK: usize = 200;

/// What a class says of itself, whatever its options are. `_rules.py` has checked it.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Card {
    name: String,
    title: String,
    page: String,
    sides: [String; 2],
    options: Vec<(String, Values)>,
    /// From the text of each option's value to a [`description::Description`].
    describe: Py<PyAny>,
}

#[derive(FromPyObject)]
enum Values {
    /// The default, the least and the greatest.
    Numbers(usize, usize, usize),
    /// The default comes first.
    Choices(Vec<String>),
}

/// By the values of the options. Each model that is loaded builds its rules anew, and all share one instance of the class.
#[derive(Default)]
struct Built(Mutex<HashMap<Vec<String>, Arc<Definition>>>);

impl Built {
    fn lock(&self) -> MutexGuard<'_, HashMap<Vec<String>, Arc<Definition>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn clear(&self) {
        self.lock().clear();
    }
}

/// The catalogue keeps an entry for as long as the process lives.
fn lasting(text: String) -> &'static str {
    text.leak()
}

#[pyfunction]
pub fn register(py: Python<'_>, card: Card) -> PyResult<()> {
    tavola::wrap_threads(background::with_thread_state);
    let built = Arc::new(Built::default());
    let entry = entry(card, Arc::clone(&built));
    // Another thread could wait for the import that this one is in.
    let check = || harness::check_rules(&Rules::new(Spec::default_of(entry))?, QUICK_CHECK, 0).map_err(refusal);
    caught(|| py.detach(check).map_err(exception))?;
    // Under a decorator, the class's own name has so far stood for an earlier class.
    built.clear();
    tavola_env::register(entry).map_err(exception)?;
    forget_parsed_games();
    Ok(())
}

#[pyfunction]
pub fn check(py: Python<'_>, game: &Game) -> PyResult<()> {
    game.0.check_is_current().map_err(exception)?;
    caught(|| py.detach(|| harness::check(game.0.spec().entry()).map_err(refusal)).map_err(exception))
}

fn refusal(fault: harness::Fault) -> Error {
    Error::input(fault.to_string())
}

fn entry(Card { name, title, page, sides, options, describe }: Card, built: Arc<Built>) -> &'static Entry {
    let option = |(name, values)| match values {
        Values::Numbers(default, low, high) => Opt::number(lasting(name), default, low, high, ""),
        Values::Choices(choices) => {
            Opt::choice(lasting(name), Vec::from_iter(choices.into_iter().map(lasting)).leak(), "")
        }
    };
    let options: &[Opt] = Vec::from_iter(options.into_iter().map(option)).leak();
    let sides = coloured(sides.map(lasting));
    let build = move |values: &Options| {
        let texts: Vec<String> = options.iter().map(|option| values.text(option.name)).collect();
        let known = built.lock().get(&texts).cloned();
        let definition = known.map_or_else(|| define(&describe, &texts, sides), Ok)?;
        built.lock().entry(texts).or_insert_with(|| Arc::clone(&definition));
        Ok(AnyGame::new(PythonGame(definition)))
    };
    let script = Box::leak(Box::new(Script { revision: Rng::new().u64(..), build: Box::new(build) }));
    Box::leak(Box::new(Entry::scripted(lasting(name), lasting(title), lasting(page), script).with_options(options)))
}

/// `describe` gives text where the class refuses these options. Any other fault is the class's own.
fn define(describe: &Py<PyAny>, options: &[String], sides: [Side; 2]) -> Result<Arc<Definition>, InputError> {
    or_raise(|py| {
        let description = describe.bind(py).call1((options,))?;
        if let Ok(refusal) = description.extract::<String>() {
            return Ok(Err(InputError::new(refusal)));
        }
        Ok(Ok(Arc::new(Definition::new(description.extract()?, sides).map_err(exception)?)))
    })
}

/// Sides that are both named after colours have those.
fn coloured(names: [&'static str; 2]) -> [Side; 2] {
    let known = [Side::BLACK, Side::WHITE, Side::RED, Side::BLUE];
    let colours = match names.map(|name| known.into_iter().find(|side| side.name.eq_ignore_ascii_case(name))) {
        [Some(zero), Some(one)] => [zero.colour, one.colour],
        _ => [Colour::Black, Colour::White],
    };
    [0, 1].map(|side| Side { name: names[side], colour: colours[side] })
}

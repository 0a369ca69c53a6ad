//! What each request means.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};

use hyper::body::Bytes;
use hyper::header::CONTENT_TYPE;
use hyper::{Method, Request, StatusCode};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::json;
use tavola_arena::Stop;
use tavola_env::{Actor, InputError, Position, RecordParser, Rng, derive_seed};

use crate::frame::Frame;
use crate::levels::Level;
use crate::positions::Positions;
use crate::refusal::Refusal;
use crate::roster::Roster;
use crate::runs::Runs;
use crate::searches::Searches;
use crate::{Settings, assets, gallery};

const JSON: &str = "application/json";

#[derive(Clone)]
pub struct Answer {
    pub media_type: &'static str,
    pub body: Bytes,
}

impl Answer {
    pub fn json(data: &impl Serialize) -> Answer {
        Answer { media_type: JSON, body: serde_json::to_vec(data).expect("answers are plain data").into() }
    }
}

/// A game so far, and what is asked about it. Each route reads the fields that concern it.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Question {
    spec: String,
    #[serde(default)]
    steps: Vec<String>,
    /// The game's own, which decides its dice and its agents' choices.
    #[serde(default)]
    seed: u32,
    /// How many of the steps need no description.
    #[serde(default)]
    known: usize,
    /// Whether chance is to make its step.
    #[serde(default)]
    throw: bool,
    #[serde(default)]
    agent: String,
    #[serde(default)]
    level: usize,
    /// Whether a judgement may take a while.
    #[serde(default)]
    deep: bool,
}

#[derive(Deserialize)]
struct Text {
    text: String,
}

pub struct Routes {
    gallery: OnceLock<Answer>,
    positions: Positions,
    roster: Roster,
    searches: Searches,
    seed: u64,
    games_opened: AtomicU64,
}

impl Routes {
    pub fn new(settings: Settings) -> Routes {
        Routes {
            gallery: OnceLock::new(),
            positions: Positions::new(),
            roster: Roster::new(Runs::new(settings.runs), settings.agents),
            searches: Searches::new(settings.threads),
            seed: settings.seed,
            games_opened: AtomicU64::new(0),
        }
    }

    /// `stop` tells when nobody is waiting for the answer any more.
    pub fn answer(&self, request: &Request<Bytes>, stop: Stop) -> Result<Answer, Refusal> {
        let (method, path) = (request.method(), request.uri().path());
        let unknown = || {
            let request = InputError::quote(&format!("{method} {path}"));
            Refusal::new(StatusCode::NOT_FOUND, format!("there is no {request}; the page is at /"))
        };
        match (method, path) {
            (&Method::GET, "/api/games") => Ok(self.gallery.get_or_init(|| Answer::json(&gallery::cards())).clone()),
            (&Method::GET, "/api/runs") => Ok(Answer::json(&self.roster.runs.report())),
            (&Method::GET | &Method::HEAD, _) => assets::find(path).ok_or_else(unknown),
            (&Method::POST, "/api/open") => self.open(parse(request)?),
            (&Method::POST, "/api/position") => self.position(parse(request)?),
            (&Method::POST, "/api/agents") => self.agents(parse(request)?),
            (&Method::POST, "/api/step") => self.step(parse(request)?, stop),
            (&Method::POST, "/api/judge") => self.judge(parse(request)?, stop),
            _ => Err(unknown()),
        }
    }

    /// Reads the first record of a text, and deals it a seed. A bare spec is a new game.
    fn open(&self, Text { text }: Text) -> Result<Answer, Refusal> {
        let (mut parser, mut lines) = (RecordParser::default(), text.lines());
        let record = lines.find_map(|line| parser.parse(line).transpose());
        let empty = || Refusal::input("there is no record here; write a game and then its steps, such as `hex d4 c5`");
        let record = record.ok_or_else(empty)??;
        Positions::check_length(record.steps())?;
        let mut opened = json!(record);
        opened["seed"] = json!(derive_seed(self.seed, self.games_opened.fetch_add(1, Ordering::Relaxed)) as u32);
        opened["more"] = json!(lines.any(|line| !line.trim().is_empty()));
        Ok(Answer::json(&opened))
    }

    fn position(&self, question: Question) -> Result<Answer, Refusal> {
        let Question { spec, mut steps, seed, known, throw, .. } = question;
        let mut log = Vec::new();
        let mut position = self.positions.after(&spec, &steps, known, |position, token| {
            log.push(Frame::describe(position, token));
        })?;
        // A throw of the sticks is shown before the next is made. A deal is made all at once.
        let mut is_throwing = throw;
        while is_throwing && position.actor() == Actor::Chance {
            let action = position.random_action(&mut stream(seed, &steps), &mut Vec::new());
            let token = steps.push_mut(position.token(action));
            is_throwing = log.push_mut(Frame::describe(&position, token)).throw.is_none();
            position.play(action);
        }
        Ok(Answer::json(&Frame::new(&position, log)?))
    }

    fn agents(&self, question: Question) -> Result<Answer, Refusal> {
        Ok(Answer::json(&self.roster.offers(&self.positions.rules(&question.spec)?)))
    }

    fn step(&self, question: Question, stop: Stop) -> Result<Answer, Refusal> {
        let (position, level) = (self.end_of(&question)?, Level::numbered(question.level)?);
        if position.actor().player().is_none() {
            return Err(Refusal::input("no player is to move here, so no agent can"));
        }
        let (agent, notice) = self.roster.find(&question.agent, position.rules())?;
        let rng = &mut stream(question.seed, &question.steps);
        let token = self
            .searches
            .run(stop, |share| level.shortened(share).choose(&agent, &position, &question.steps, rng, stop))?;
        Ok(Answer::json(&json!({"token": token, "notice": notice})))
    }

    fn judge(&self, question: Question, stop: Stop) -> Result<Answer, Refusal> {
        let position = self.end_of(&question)?;
        let (agent, _) = self.roster.find(&question.agent, position.rules())?;
        let (level, rng) = (Level::of_judge(question.deep), &mut stream(question.seed, &question.steps));
        Ok(Answer::json(
            &self
                .searches
                .run(stop, |share| level.shortened(share).judge(&agent, &position, &question.steps, rng, stop))?,
        ))
    }

    fn end_of(&self, question: &Question) -> Result<Position, Refusal> {
        self.positions.after(&question.spec, &question.steps, usize::MAX, |_, _| {})
    }
}

/// Each step has its own stream, so that neither a hint nor an undo changes the dice.
fn stream(seed: u32, steps: &[String]) -> Rng {
    Rng::with_seed(derive_seed(seed.into(), steps.len() as u64))
}

fn parse<T: DeserializeOwned>(request: &Request<Bytes>) -> Result<T, Refusal> {
    // No form on another site can send this type.
    let media_type = request.headers().get(CONTENT_TYPE).and_then(|value| value.to_str().ok()?.split(';').next());
    if !media_type.is_some_and(|media_type| media_type.trim().eq_ignore_ascii_case(JSON)) {
        return Err(Refusal::new(StatusCode::UNSUPPORTED_MEDIA_TYPE, format!("the Content-Type must be {JSON}")));
    }
    serde_json::from_slice(request.body()).map_err(|error| {
        let cause: String = error.to_string().chars().filter(|c| !c.is_control()).take(200).collect();
        Refusal::input(format!("the request is not the JSON that this route takes: {cause}"))
    })
}

//! Other programs' protocols, from both ends. In each, `engine` answers for an agent, and `session` asks an outside
//! engine.

mod command;
mod controller;
mod gomocup;
pub mod gtp;
mod host;
mod line;
mod nboard;
mod process;

use std::fmt;
use std::io::Read;
use std::str::FromStr;

use tavola_env::{Error, InputError, Record, Rules};

use crate::Agent;
use crate::agent::Kind;
use command::Command;
use host::Host;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Protocol {
    Gtp,
    Gomocup,
    NBoard,
}

/// What an engine says at one time.
pub struct Reply {
    /// One line or several, without the last line break.
    pub text: String,
    /// Why a command failed, for a person, where the protocol has no room for that.
    pub note: Option<String>,
}

impl Protocol {
    const ALL: [Protocol; 3] = [Protocol::Gtp, Protocol::Gomocup, Protocol::NBoard];

    /// Answers commands until they end. Each game begins where `opening` ends. `load` gives the agent for a game, and is asked again if the board's size changes.
    pub fn answer(
        self,
        opening: &Record,
        load: impl Fn(&Rules) -> Result<Agent, Error>,
        seed: u64,
        input: impl Read + Send,
        mut say: impl FnMut(Reply) -> Result<(), Error>,
    ) -> Result<(), Error> {
        self.check_carries(opening.rules())?;
        let line = |text| Reply { text, note: None };
        match self {
            Protocol::Gtp => gtp::Engine::new(opening, load, seed)?
                .converse(input, |reply| say(Reply { text: reply.text + "\n", ..reply })),
            Protocol::Gomocup => gomocup::converse(Host::new(opening, load, seed)?, input, |text| say(line(text))),
            Protocol::NBoard => nboard::converse(Host::new(opening, load, seed)?, input, |text| say(line(text))),
        }
    }

    fn check_carries(self, rules: &Rules) -> Result<(), InputError> {
        let spec = rules.spec();
        let only = match self {
            Protocol::Gomocup if !gomocup::carries(spec) => "gomoku, with double threes allowed",
            Protocol::NBoard if !nboard::carries(spec) => "othello, at size 8",
            _ => return Ok(()),
        };
        Err(InputError::new(format!("the protocol {self} carries only {only}; for {spec}, use gtp")))
    }
}

impl fmt::Display for Protocol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Protocol::Gtp => "gtp",
            Protocol::Gomocup => "gomocup",
            Protocol::NBoard => "nboard",
        })
    }
}

impl FromStr for Protocol {
    type Err = InputError;

    fn from_str(name: &str) -> Result<Protocol, InputError> {
        let protocol = Protocol::ALL.into_iter().find(|protocol| name.eq_ignore_ascii_case(&protocol.to_string()));
        protocol.ok_or_else(|| InputError::new("a protocol is gtp, gomocup or nboard"))
    }
}

/// Whether an agent's name is the command of an outside engine.
pub(crate) fn is_named(name: &str) -> bool {
    name.split_once(':').is_some_and(|(protocol, _)| protocol.parse::<Protocol>().is_ok())
}

/// The outside engine that [is named](is_named). No process starts before it is needed.
pub(crate) fn kind(name: &str, rules: &Rules) -> Result<Kind, InputError> {
    let (protocol, command) = name.split_once(':').unwrap_or((name, ""));
    let command = Command::parse(protocol.parse()?, command)?;
    command.protocol.check_carries(rules)?;
    command.check()?;
    Ok(match command.protocol {
        Protocol::Gtp => controller::kind::<gtp::GtpSession>(command, rules),
        Protocol::Gomocup => controller::kind::<gomocup::GomocupSession>(command, rules),
        Protocol::NBoard => controller::kind::<nboard::NBoardSession>(command, rules),
    })
}

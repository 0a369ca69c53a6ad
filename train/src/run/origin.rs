//! The network that a run began from, which tells the same command again from another experiment.

use serde::{Deserialize, Serialize};
use tavola_env::InputError;

use crate::Request;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Origin {
    /// The checkpoint does not say, or the run went on from a network alone.
    #[default]
    Unknown,
    Random,
    Network {
        agent: String,
        checksum: u32,
    },
}

impl Origin {
    pub fn of(request: &Request) -> Origin {
        request.start.as_ref().map_or(Origin::Random, |start| Origin::Network {
            agent: start.agent.clone(),
            checksum: crc32fast::hash(&start.model.to_bytes()),
        })
    }

    /// Refuses a request to start from another network than this.
    pub fn check(&self, request: &Request) -> Result<(), InputError> {
        let Origin::Network { agent: wanted, checksum: wanted_checksum } = Origin::of(request) else { return Ok(()) };
        let began = match self {
            Origin::Unknown => return Ok(()),
            // A run that was the source may have trained on since, and a file may have moved.
            Origin::Network { agent, checksum } if *agent == wanted || *checksum == wanted_checksum => return Ok(()),
            Origin::Network { agent, .. } => InputError::quote(agent),
            Origin::Random => "random weights".into(),
        };
        let wanted = InputError::quote(&wanted);
        let problem =
            InputError::new(format!("a run is here already, which began from {began} and not from {wanted}."));
        let going_on = InputError::new("To go on with this one, give no network to start from.");
        Err(problem.and(crate::config::how_to_start_a_new_run()).and(going_on))
    }
}

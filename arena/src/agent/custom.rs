//! Agents that a program supplies, such as a Python function.

use tavola_env::Rules;
use twox_hash::XxHash64;

use super::{Agent, Kind, Strategy};

impl Agent {
    /// An agent that plays as the strategies do which `strategy` makes, one for each pair of games. It takes no budget. A
    /// stored ladder gives it the games of any earlier agent with the same `identity`.
    #[doc(hidden)]
    pub fn custom<A: Strategy + 'static>(
        name: impl Into<String>,
        identity: &str,
        rules: &Rules,
        strategy: impl Fn() -> A + Send + Sync + 'static,
    ) -> Agent {
        let identity = format!("custom-{:016x}", XxHash64::oneshot(0, identity.as_bytes()));
        Agent::new(name, rules, None, Kind::new(identity, None, strategy))
    }
}

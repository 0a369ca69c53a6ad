//! Agents that a program supplies, such as a Python function.

use tavola_env::Rules;

use super::{Advisor, Agent, Kind};

impl Agent {
    /// An agent that plays as the advisors do which `advisor` makes, one for each pair of games. It takes no budget. A
    /// stored ladder gives it the games of any earlier agent with the same `identity`.
    pub fn custom<A: Advisor + 'static>(
        name: impl Into<String>,
        identity: &str,
        rules: &Rules,
        advisor: impl Fn() -> A + Send + Sync + 'static,
    ) -> Agent {
        Agent::new(name, rules, None, Kind::new(format!("custom-{identity}"), None, advisor))
    }
}

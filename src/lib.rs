//! A self-play reinforcement-learning lab for traditional board games.

pub mod cli;

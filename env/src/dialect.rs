//! How the programs that already play a game speak of it over GTP.

use crate::{Actor, Player, Position, Rules};

/// Steps in order, each with who made it.
pub type Moves = Vec<(Actor, String)>;

/// A token as it is with the board mirrored.
pub type Image = fn(&Rules, &str) -> Option<String>;

/// What a game's programs do otherwise than [`Dialect::PLAIN`], in which every step is sent as its token.
#[derive(Clone, Copy)]
pub struct Dialect {
    /// The game's name in `set_game`, if that is not its spec.
    pub game: Option<&'static str>,
    /// Whether `boardsize` has two numbers even for a square board.
    pub two_sizes: bool,
    /// Commands that a controller needs, and that may be answered with nothing.
    pub empty_commands: &'static [&'static str],
    /// Tokens, and the words that stand for them.
    pub words: &'static [(&'static str, &'static str)],
    /// A forced step that is not sent: the other player just moves again.
    pub unspoken: Option<&'static str>,
    /// What `genmove` answers once the game is over.
    pub when_over: &'static str,
    /// A command that tells an engine the rules, if it knows that command.
    pub setup: fn(&Rules) -> Option<&'static str>,
    /// A step that some controllers take to exchange the players' colours, and leave the board as it is. From then on
    /// their tokens are images of ours.
    pub exchange: Option<(&'static str, Image)>,
    /// Rewrites a game's moves from the start, as an engine expects to be told them.
    pub retell: fn(&Rules, &mut Moves),
    /// Undoes `retell`: the steps that a move out of turn stands for.
    pub out_of_turn: fn(&Position, Player, &str) -> Option<Vec<String>>,
    /// By how much a finished game was won.
    pub margin: fn(&Position) -> Option<i32>,
}

impl Dialect {
    pub const PLAIN: Dialect = Dialect {
        game: None,
        two_sizes: false,
        empty_commands: &[],
        words: &[],
        unspoken: None,
        when_over: "pass",
        setup: |_| None,
        exchange: None,
        retell: |_, _| {},
        out_of_turn: |_, _, _| None,
        margin: |_| None,
    };

    pub fn word(&self, token: &str) -> String {
        self.words.iter().find(|(known, _)| *known == token).map_or(token, |(_, word)| word).into()
    }

    /// The token that a word stands for, in any letter case.
    pub fn token(&self, word: &str) -> String {
        let word = word.to_lowercase();
        self.words.iter().find(|(_, known)| *known == word).map_or(word, |(token, _)| token.to_string())
    }
}

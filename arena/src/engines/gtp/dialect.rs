//! How the programs that already play a game speak of it over GTP.

use tavola_env::formats::mirrored;
use tavola_env::{Player, Position, Rules};

use crate::engines::controller::Moves;

/// A token as it is with the board mirrored.
type Image = fn(&Rules, &str) -> Option<String>;

/// What a game's programs do otherwise than [`Dialect::PLAIN`], in which every step is sent as its token.
pub struct Dialect {
    /// The game's name in `set_game`, if that is not its spec.
    pub game: Option<&'static str>,
    /// Whether `boardsize` has two numbers even for a square board.
    pub two_sizes: bool,
    /// Whether a position can be told as moves, since its stones stay where they are put.
    pub has_stones: bool,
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
    pub fn of(rules: &Rules) -> &'static Dialect {
        match rules.spec().entry().name {
            "hex" => &HEX,
            "othello" => &OTHELLO,
            "gomoku" => &Dialect { has_stones: true, ..Dialect::PLAIN },
            _ => &Dialect::PLAIN,
        }
    }

    const PLAIN: Dialect = Dialect {
        game: None,
        two_sizes: false,
        has_stones: false,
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

/// As GRhino speaks: a pass is never sent, and the empty cells count for the winner.
static OTHELLO: Dialect = Dialect {
    game: Some("Othello"),
    unspoken: Some("pass"),
    margin: |end| Some(end.rules().encoding().cell_count() as i32 - 2 * end.score().into_iter().min()?),
    ..Dialect::PLAIN
};

/// As HexGui speaks. Engines differ on what a swap does to the board, so it sends none: it clears the board, and lets
/// player 1 place the mirrored stone. Older versions send it, leave the stone, and go on with white.
static HEX: Dialect = Dialect {
    game: Some("Hex"),
    two_sizes: true,
    has_stones: true,
    empty_commands: &["hexgui-analyze_commands"],
    words: &[("swap", "swap-pieces")],
    when_over: "resign",
    // Benzene's engines, such as MoHex, never swap unless they are told that they may.
    setup: |rules| rules.spec().options().flag("swap").then_some("param_game allow_swap 1"),
    exchange: Some(("swap", mirrored)),
    retell: |rules, moves| {
        if let [(_, first), (_, second), ..] = &moves[..]
            && let Some(stone) = mirrored(rules, first).filter(|_| second == "swap")
        {
            moves.splice(..2, [(Player::One.into(), stone)]);
        }
    },
    out_of_turn: |position, _, stone| {
        let may_swap = position.turns() == 0
            && position.key() == position.rules().start().key()
            && position.rules().spec().options().flag("swap");
        Some(vec![mirrored(position.rules(), stone).filter(|_| may_swap)?, "swap".into()])
    },
    ..Dialect::PLAIN
};

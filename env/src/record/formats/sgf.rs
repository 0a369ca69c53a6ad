//! The main line of a game of Hex or Gomoku in the Smart Game Format, as HexGui, Benzene and Little Golem write it.

use sgf_parse::unknown_game::Prop;
use sgf_parse::{Color, GameTree, SgfNode, SgfProp, Text};

use super::{Note, bad_step, foreign, mirrored};
use crate::diagram::Sketch;
use crate::{Cause, InputError, Outcome, Player, Record, RecordParser, Rules};

const GOMOKU: i64 = 4;
const HEX: i64 = 11;
/// It stands for a game that gives no number, which the parser would take for Go.
const UNNAMED: i64 = 0;
/// The parser's tree is as deep as the main line is long, and is dropped by recursion.
const MOST_NODES: usize = 2000;

/// The game that begins on a line. GGF's archives put a count in front.
pub fn start_of(line: &str) -> Option<&str> {
    let tree = line.trim_start_matches(|c: char| c.is_ascii_digit()).trim_start();
    tree.strip_prefix('(').map(str::trim_start).filter(|inner| inner.is_empty() || inner.starts_with(';')).map(|_| tree)
}

/// Whether a line begins a game, and not a branch of one.
pub fn is_root(line: &str) -> bool {
    start_of(line).is_some_and(|tree| tree.contains("GM[") || tree.contains("FF["))
}

/// Tells a game's own brackets and semicolons from those in its values.
#[derive(Default)]
pub struct Extent {
    depth: usize,
    is_in_value: bool,
    is_escaped: bool,
}

impl Extent {
    fn is_structure(&mut self, byte: u8) -> bool {
        let is_escaped = std::mem::take(&mut self.is_escaped);
        match byte {
            _ if !self.is_in_value => self.is_in_value = byte == b'[',
            b'\\' => self.is_escaped = !is_escaped,
            b']' => self.is_in_value = is_escaped,
            _ => {}
        }
        !self.is_in_value && matches!(byte, b'(' | b')' | b';')
    }

    /// Where in its next line the game ends, if it does.
    pub fn end_in(&mut self, line: &str) -> Option<usize> {
        self.is_escaped = false;
        let ends = |byte| {
            match byte {
                _ if !self.is_structure(byte) => {}
                b'(' => self.depth += 1,
                b')' => self.depth = self.depth.saturating_sub(1),
                _ => {}
            }
            self.depth == 0
        };
        line.bytes().position(ends).map(|at| line.ceil_char_boundary(at + 1))
    }
}

/// The main line's nodes. It takes the first branch wherever there are several, so it ends at the first closing bracket.
fn main_line(tree: &str) -> Result<SgfNode<Prop>, InputError> {
    let malformed = |cause: &str| InputError::new(format!("this game in SGF is malformed ({cause}); save it again"));
    let mut extent = Extent::default();
    let marks = tree.bytes().enumerate().filter(|&(_, byte)| extent.is_structure(byte));
    let (mut nodes, mut depth) = (0, 0);
    for (at, mark) in marks {
        match mark {
            b'(' => depth += 1,
            b';' => nodes += 1,
            _ => {
                let text = format!("{}{}", &tree[..at], ")".repeat(depth));
                let text = if text.contains("GM[") { text } else { text.replacen(';', &format!(";GM[{UNNAMED}]"), 1) };
                return match sgf_parse::parse(&text).map_err(|error| malformed(&error.to_string()))?.pop() {
                    Some(GameTree::Unknown(root)) => Ok(root),
                    _ => Err(foreign::refusal("a game of Go in SGF")),
                };
            }
        }
        if nodes.max(depth) > MOST_NODES {
            return Err(InputError::new(format!("a game in SGF may have at most {MOST_NODES} nodes in its main line")));
        }
    }
    Err(malformed("it is cut short"))
}

fn text<'a>(root: &'a SgfNode<Prop>, name: &str) -> Option<&'a str> {
    match root.get_property(name)? {
        Prop::PB(value) | Prop::PW(value) | Prop::RE(value) | Prop::EV(value) | Prop::SO(value) => Some(&value.text),
        _ => None,
    }
}

fn moves(root: &SgfNode<Prop>) -> impl Iterator<Item = (Player, &str)> {
    root.main_variation().flat_map(SgfNode::properties).filter_map(move_in)
}

fn move_in(property: &Prop) -> Option<(Player, &str)> {
    match property {
        Prop::B(word) => Some((Player::Zero, word.trim())),
        Prop::W(word) => Some((Player::One, word.trim())),
        _ => None,
    }
}

/// The rules, and whether the file is Little Golem's Hex, in which the first player's moves are written as White's.
fn game_of(parser: &mut RecordParser, root: &SgfNode<Prop>) -> Result<(Rules, bool), InputError> {
    let number = if let Some(&Prop::GM(number)) = root.get_property("GM") { number } else { UNNAMED };
    let given = parser.game.as_ref().map(|game| game.spec().entry().name);
    let of_little_golem = text(root, "SO").is_some_and(|source| source.contains("littlegolem"));
    // Its events are named as in `hex.ch.23.1.1`.
    let event =
        text(root, "EV").and_then(|event| event.split_once('.')).map(|(game, _)| game).filter(|_| of_little_golem);
    let white_begins =
        moves(root).next().is_some_and(|(colour, word)| colour == Player::One && !word.contains(char::is_numeric));
    let name = match (number, event.or(given)) {
        (HEX, _) | (UNNAMED, Some("hex")) => "hex",
        (GOMOKU, _) | (UNNAMED, Some("gomoku")) => "gomoku",
        (UNNAMED, _) if event.is_none() && white_begins => "hex",
        (UNNAMED, _) if event.is_none() => {
            return Err(foreign::refusal(
                "SGF that names no game, which means Go; for Hex add GM[11], and for Gomoku GM[4]",
            ));
        }
        (UNNAMED, _) => {
            return Err(foreign::refusal(format_args!(
                "a game of {} in SGF",
                InputError::quote(event.unwrap_or_default())
            )));
        }
        _ => return Err(foreign::refusal(format_args!("SGF of another game, GM[{number}]"))),
    };
    let size = match root.get_property("SZ") {
        Some(&Prop::SZ((files, ranks))) if files == ranks => files,
        Some(_) => return Err(InputError::new("the board is not square; its size is as in SZ[11]")),
        None if name == "hex" => 11,
        None => 15,
    };
    let mut options = vec![("size", size.to_string())];
    let has_swap = name == "hex" && moves(root).any(|(_, word)| word.to_lowercase().starts_with("swap"));
    options.extend(has_swap.then(|| ("swap", "true".into())));
    Ok((parser.rules_with(name, &options)?, name == "hex" && number == UNNAMED && white_begins))
}

fn is_hex(rules: &Rules) -> bool {
    rules.spec().entry().name == "hex"
}

/// The token of a cell, which may be written as two letters, counted from the top left.
fn cell_name(rules: &Rules, word: &str) -> String {
    let word = word.trim().to_lowercase();
    let ranks = rules.encoding().layout().grid.ranks as i32;
    match *word.as_bytes() {
        [file @ b'a'..=b'z', row @ b'a'..=b'z'] => {
            let row = i32::from(row - b'a');
            format!("{}{}", char::from(file), if is_hex(rules) { row + 1 } else { ranks - row })
        }
        _ => word,
    }
}

struct Reading {
    record: Record,
    /// Stones that are being set up, until a move follows.
    sketch: Option<Sketch>,
    /// Who is to move in the sketch, if the file says.
    mover: Option<Player>,
    /// Whether Black's moves are player 1's.
    colours_are_reversed: bool,
    /// Whether the players have changed colours in place of a swap. The file's board is then a mirror of ours.
    is_mirrored: bool,
}

impl Reading {
    fn player(&self, colour: Player) -> Player {
        if self.colours_are_reversed { colour.other() } else { colour }
    }

    fn token(&self, word: &str) -> String {
        let name = cell_name(self.record.rules(), word);
        mirrored(self.record.rules(), &name).filter(|_| self.is_mirrored).unwrap_or(name)
    }

    fn set_up<'a>(
        &mut self,
        colour: Option<Player>,
        cells: impl IntoIterator<Item = &'a String>,
    ) -> Result<(), InputError> {
        let letter = colour.map(|colour| ['x', 'o'][self.player(colour).index()]);
        let mut sketch = self.sketch.take().map_or_else(|| Sketch::of(self.record.end()), Ok)?;
        let grid = self.record.rules().encoding().layout().grid;
        for word in cells {
            // A rectangle of stones is given by two corners.
            let corners = <[&str; 2]>::from(word.split_once(':').unwrap_or((word, word)));
            let [Some(one), Some(other)] = corners.map(|corner| grid.find(&self.token(corner))) else {
                return Err(InputError::new(format!("the stone {} is not on the board", InputError::quote(word))));
            };
            let spans = |line: usize, ends: [usize; 2]| (ends[0].min(ends[1])..=ends[0].max(ends[1])).contains(&line);
            let [files, ranks] = [[grid.file(one), grid.file(other)], [grid.rank(one), grid.rank(other)]];
            for cell in grid.cells().filter(|&cell| spans(grid.file(cell), files) && spans(grid.rank(cell), ranks)) {
                sketch.put(letter, cell)?;
            }
        }
        self.sketch = Some(sketch);
        Ok(())
    }

    /// The record begins anew at the stones that were set up. Unless it is known who moves, the side with fewer does.
    fn settle(&mut self, next: Option<Player>) -> Result<(), InputError> {
        let Some(mut sketch) = self.sketch.take() else { return Ok(()) };
        let [black, white] = sketch.sides().map(|stones| stones.len());
        let mover = next.or(self.mover.take()).unwrap_or(Player::BOTH[usize::from(white < black)]);
        sketch.set_mover(mover);
        // In a game that is won already, it is the loser's turn.
        if sketch.position().is_err() && next.is_none() {
            sketch.set_mover(mover.other());
        }
        self.record = Record::set_up(self.record.rules(), &sketch.to_string())?;
        Ok(())
    }

    fn play(&mut self, colour: Player, word: &str) -> Result<(), InputError> {
        let word = word.to_lowercase();
        let is_out_of_turn = |reading: &Reading| {
            reading.record.end().actor().player().is_some_and(|mover| mover != reading.player(colour))
        };
        if is_out_of_turn(self) && self.record.steps().last().is_some_and(|last| last == "swap") && !self.is_mirrored {
            self.colours_are_reversed ^= true;
            self.is_mirrored = true;
        }
        if matches!(&*word, "resign" | "forfeit") {
            self.settle(None)?;
            self.record.claim(Outcome::Win(self.player(colour).other()), word == "resign");
            return Ok(());
        }
        if self.record.tokens().is_empty() && self.player(colour) == Player::One {
            self.set_up(None, [])?;
        }
        self.settle(Some(self.player(colour)))?;
        if is_out_of_turn(self) {
            return Err(bad_step(&self.record, &word, "is out of turn; a move before it may be missing"));
        }
        self.record.push_written(&if word.starts_with("swap") { "swap".into() } else { self.token(&word) })
    }
}

pub fn read(parser: &mut RecordParser, tree: &str) -> Result<Record, InputError> {
    let root = main_line(tree)?;
    let (rules, colours_are_reversed) = game_of(parser, &root)?;
    let record = Record::new(&rules);
    let mut reading = Reading { record, sketch: None, mover: None, colours_are_reversed, is_mirrored: false };
    for property in root.main_variation().flat_map(SgfNode::properties) {
        match property {
            Prop::AB(cells) => reading.set_up(Some(Player::Zero), cells)?,
            Prop::AW(cells) => reading.set_up(Some(Player::One), cells)?,
            Prop::AE(cells) => reading.set_up(None, cells)?,
            Prop::PL(colour) => {
                reading.mover = Some(reading.player(Player::BOTH[usize::from(*colour == Color::White)]))
            }
            Prop::Invalid(name, _) if ["B", "W", "AB", "AW", "AE"].contains(&name.as_str()) => {
                return Err(bad_step(&reading.record, &property.identifier(), "has a value that is no move"));
            }
            _ => move_in(property).map_or(Ok(()), |(colour, word)| reading.play(colour, word))?,
        }
    }
    if reading.record.tokens().is_empty() && reading.mover.is_some() {
        reading.set_up(None, [])?;
    }
    reading.settle(None)?;
    let mut record = reading.record;
    // The result, like the names, goes by the colours that the players began with.
    let result = text(&root, "RE").unwrap_or_default().trim().to_lowercase();
    let (winner, how) = result.split_once('+').unwrap_or((&result, ""));
    match winner {
        _ if record.cause() == Some(Cause::Resignation) => {}
        "b" | "w" => record.claim(Outcome::Win(Player::BOTH[usize::from(winner == "w")]), how.starts_with('r')),
        "0" | "draw" => record.set_result(Outcome::Draw),
        _ => {}
    }
    record.name_players(["PB", "PW"].map(|name| text(&root, name)));
    Ok(record)
}

pub fn write(record: &Record, notes: &[Option<Note>]) -> Result<String, InputError> {
    let rules = record.rules();
    let grid = rules.encoding().layout().grid;
    let word = |token: &str| match grid.find(token).filter(|_| !is_hex(rules)) {
        Some(cell) => [grid.file(cell), grid.ranks - 1 - grid.rank(cell)]
            .map(|line| char::from(b'a' + line as u8))
            .iter()
            .collect(),
        None => token.replace("swap", "swap-pieces"),
    };
    let colour = |player: Player| ['B', 'W'][player.index()];
    let mut text = format!("(;FF[4]CA[UTF-8]GM[{}]SZ[{}]", if is_hex(rules) { HEX } else { GOMOKU }, grid.files);
    for (name, player) in ["PB", "PW"].into_iter().zip(record.players().into_iter().flatten()) {
        text += &Prop::new(name.into(), vec![player.clone()]).to_string();
    }
    text += &match record.result() {
        Some(Outcome::Win(winner)) if record.cause() == Some(Cause::Resignation) => format!("RE[{}+R]", colour(winner)),
        Some(Outcome::Win(winner)) => format!("RE[{}+]", colour(winner)),
        Some(Outcome::Draw) => "RE[0]".into(),
        None => String::new(),
    };
    if record.set_up_word().is_some() {
        let sketch = Sketch::of(&record.start())?;
        for (player, stones) in Player::BOTH.into_iter().zip(sketch.sides()).filter(|(_, stones)| !stones.is_empty()) {
            text += &format!("A{}", colour(player));
            text.extend(stones.into_iter().map(|cell| format!("[{}]", word(&grid.name(cell)))));
        }
        text += &format!("PL[{}]", colour(sketch.mover()));
    }
    for (index, (position, token)) in record.course().enumerate() {
        text += &format!(";{}[{}]", colour(position.actor().player().unwrap_or(Player::Zero)), word(token));
        if let Some(Some(note)) = notes.get(index) {
            let judgement =
                [("?!", "DO[]"), ("?", "BM[1]"), ("??", "BM[2]")].into_iter().find(|(sign, _)| *sign == note.sign);
            text += &format!("{}{}\n", judgement.unwrap_or_default().1, Prop::C(Text { text: note.text.clone() }));
        }
    }
    Ok(text + ")")
}

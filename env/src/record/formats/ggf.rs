//! The Generic Game Format, for Othello: `(;GM[Othello]PB[a]PW[b]BO[8 … *]B[F5//1.5]W[D6];)`.

use super::{bad_step, foreign, obf};
use crate::{Cause, InputError, Outcome, Player, Position, Record, RecordParser, Rules};

/// SGF looks much the same, but gives its game as a number.
pub(in crate::record) fn is_game(tree: &str) -> bool {
    let is_named = |game: &str| game.starts_with(|c: char| c.is_ascii_alphabetic());
    tree.split_once("GM[").map_or_else(|| tree.contains("BO[") && tree.ends_with(";)"), |(_, game)| is_named(game))
}

/// Each tag's name and value.
pub fn tags(text: &str) -> Result<Vec<(&str, &str)>, InputError> {
    let inner = text.trim().strip_prefix("(;").and_then(|text| text.strip_suffix(')'));
    let tags = inner.map(|inner| inner.trim_end().trim_end_matches(';').trim_end().split_terminator(']'));
    let tags =
        tags.and_then(|tags| tags.map(|tag| tag.split_once('[').map(|(name, value)| (name.trim(), value))).collect());
    tags.ok_or_else(|| {
        InputError::new("this game in GGF is cut short or malformed; one is as in (;GM[Othello]B[F5]W[F6];)")
    })
}

/// The game before its first move.
pub fn start(rules: &Rules, tags: &[(&str, &str)]) -> Result<Record, InputError> {
    // The letter is that of the game in which fewer discs win.
    if value(tags, "TY").is_some_and(|kind| kind.contains('a')) {
        return Err(InputError::new("anti-Othello is not played"));
    }
    let board = value(tags, "BO").map(|board| board.trim_start_matches(|c: char| c.is_ascii_digit()));
    board.map_or_else(|| Ok(Record::new(rules)), |board| obf::read(rules, board))
}

fn value<'a>(tags: &[(&str, &'a str)], name: &str) -> Option<&'a str> {
    tags.iter().find(|(known, _)| *known == name).map(|(_, value)| value.trim())
}

/// The token of a move, which may be followed by its evaluation and its time.
pub fn token(item: &str) -> String {
    let word = item.trim().split(['/', ' ']).next().unwrap_or_default().to_ascii_lowercase();
    if word == "pa" { "pass".into() } else { word }
}

pub fn word(token: &str) -> String {
    if token == "pass" { "PA".into() } else { token.to_ascii_uppercase() }
}

/// Makes a move such as `F5/-1.5/2.25`, and says who made it. A pass before it may have been left out.
pub fn play(record: &mut Record, player: Option<Player>, item: &str) -> Result<Option<Player>, InputError> {
    let token = token(item);
    if token != "pass" && record.must_pass() {
        record.push("pass")?;
    }
    let mover = record.end().actor().player();
    if player.zip(mover).is_some_and(|(player, mover)| player != mover) {
        return Err(bad_step(record, item, "is out of turn"));
    }
    // Some programs end a game with two passes.
    if mover.is_some() || token != "pass" {
        record.push_written(&token)?;
    }
    Ok(mover)
}

pub(in crate::record) fn read(parser: &mut RecordParser, text: &str) -> Result<Record, InputError> {
    let tags = tags(text)?;
    let game = value(&tags, "GM").unwrap_or("othello");
    if !["othello", "reversi"].iter().any(|known| known.eq_ignore_ascii_case(game)) {
        return Err(foreign::refusal(format_args!("a game of {} in GGF", InputError::quote(game))));
    }
    let size = value(&tags, "BO")
        .or(value(&tags, "TY"))
        .and_then(|text| text.split(|c: char| !c.is_ascii_digit()).find(|digits| !digits.is_empty()));
    let mut record = start(&parser.rules_with("othello", &[("size", size.unwrap_or("8").into())])?, &tags)?;
    for &(name, item) in &tags {
        match name {
            "B" => play(&mut record, Some(Player::Zero), item)?,
            "W" => play(&mut record, Some(Player::One), item)?,
            _ => None,
        };
    }
    // Black's lead in discs, then perhaps `:r` for a resignation or `:t` for a loss on time.
    let (lead, how) = value(&tags, "RE").map_or(("", ""), |result| result.split_once(':').unwrap_or((result, "")));
    if let Ok(lead) = lead.parse::<f32>() {
        record.claim(Outcome::by_score([i32::from(lead > 0.0), i32::from(lead < 0.0)]), how == "r");
    }
    record.name_players(["PB", "PW"].map(|name| value(&tags, name)));
    Ok(record)
}

/// The tags that give the size and the position.
pub fn board(position: &Position) -> Result<String, InputError> {
    let size = position.rules().encoding().layout().grid.files;
    obf::cells_and_mover(position, '*').map(|(cells, mover)| format!("TY[{size}]BO[{size} {cells} {mover}]"))
}

pub(super) fn write(record: &Record) -> Result<String, InputError> {
    let mut text = String::from("(;GM[Othello]PC[Tavola]");
    for (tag, name) in ["PB", "PW"].into_iter().zip(record.players().into_iter().flatten()) {
        // The format has no escapes.
        text += &format!("{tag}[{}]", name.replace('[', "(").replace(']', ")").replace('\\', "/"));
    }
    if let Some(outcome) = record.result() {
        let most = record.rules().encoding().cell_count() as f32 * outcome.value_for(Player::Zero).0;
        let lead = record.end().outcome().and(record.end().margin()).unwrap_or(most as i32);
        text += &format!("RE[{lead:+}{}]", if record.cause() == Some(Cause::Resignation) { ":r" } else { "" });
    }
    text += &board(&record.start())?;
    for (position, token) in record.course() {
        text += &format!("{}[{}]", if position.actor() == Player::Zero.into() { 'B' } else { 'W' }, word(token));
    }
    Ok(text + ";)")
}

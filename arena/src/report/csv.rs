//! The ratings as CSV, by RFC 4180.

use serde::Serialize;

use crate::{Rating, Standings};

#[derive(Serialize)]
struct Row<'a> {
    agent: String,
    elo: f64,
    low: f64,
    high: f64,
    games: u64,
    score: Option<f64>,
    score_as_0: Option<f64>,
    score_as_1: Option<f64>,
    los: Option<f64>,
    mistake_rate: Option<f64>,
    forfeits: u64,
    training_seconds: Option<f64>,
    training_games: Option<u64>,
    identity: String,
    budget: Option<&'a str>,
}

pub fn csv(standings: &Standings) -> String {
    // Text is always quoted, as a spreadsheet that splits at semicolons would find a formula after one.
    let mut writer = csv::WriterBuilder::new()
        .terminator(csv::Terminator::CRLF)
        .quote_style(csv::QuoteStyle::NonNumeric)
        .from_writer(Vec::new());
    standings.ratings.iter().try_for_each(|rating| writer.serialize(row(rating))).expect("a row is plain data");
    String::from_utf8(writer.into_inner().expect("memory takes any write")).expect("the cells are text")
}

fn row(rating: &Rating) -> Row<'_> {
    let tenths = |number: f64| (number * 10.0).round() / 10.0;
    let fraction = |number: Option<f64>| number.map(|number| (number * 1e4).round() / 1e4);
    Row {
        agent: text(&rating.agent),
        elo: tenths(rating.elo),
        low: tenths(rating.low),
        high: tenths(rating.high),
        games: rating.games,
        score: fraction(rating.score),
        score_as_0: fraction(rating.score_by_side[0]),
        score_as_1: fraction(rating.score_by_side[1]),
        los: fraction(rating.los),
        mistake_rate: fraction(rating.mistake_rate),
        forfeits: rating.forfeits,
        training_seconds: rating.training.map(|card| tenths(card.seconds)),
        training_games: rating.training.map(|card| card.games),
        identity: text(&super::printable(&rating.identity)),
        budget: rating.budget.as_deref(),
    }
}

/// A spreadsheet would run a cell that starts like a formula, quoted or not. An apostrophe makes it text.
fn text(name: &str) -> String {
    let guard = if name.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    format!("{guard}{name}")
}

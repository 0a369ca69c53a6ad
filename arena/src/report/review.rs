//! A review as text: a graph of the value, and then each step that has a mark.

use tavola_env::{Player, Record};

use super::printable;
use crate::{Mark, Review, ReviewedStep};

const MOST_COLUMNS: usize = 70;
/// Above the middle, and as many below it.
const ROWS: i32 = 4;
const LINE_SHOWN: usize = 8;

pub fn review(review: &Review, record: &Record) -> String {
    let sides = record.end().scene().sides.map(|side| side.name);
    let names = Player::BOTH.map(|player| match record.players() {
        Some(players) => format!("{} ({})", printable(&players[player.index()]), sides[player.index()]),
        None => sides[player.index()].into(),
    });
    let ending = review.reason.clone().unwrap_or_else(|| record.standing());
    let mut text = format!("{}: {} against {}. {ending}.\n\n{}", review.spec, names[0], names[1], graph(review, sides));
    for (number, step) in (1..).zip(&review.steps) {
        let (Some(mark), Some(mover)) = (step.mark, step.actor.player()) else { continue };
        let made = format!("{}{}", step.step, mark.sign());
        let line = step.line[..step.line.len().min(LINE_SHOWN)].join(" ");
        let side = sides[mover.index()];
        text += &format!("\n{number:>4}. {side:<9} {made:<9} {:<22} better: {line}", step.cost());
    }
    text += "\n";
    for player in Player::BOTH {
        let count =
            |mark| review.steps.iter().filter(|step| step.actor == player.into() && step.mark == Some(mark)).count();
        let counts = Mark::ALL.map(|(mark, _)| format!("{} {}", count(mark), mark.sign()));
        text += &format!("\n{}: {}", names[player.index()], counts.join(", "));
    }
    let inexact = review.steps.iter().rposition(|step: &ReviewedStep| !step.exact).map_or(0, |last| last + 1);
    let exact =
        if inexact < review.steps.len() { format!(", and exactly from step {}", inexact + 1) } else { String::new() };
    format!("{text}\nJudged by {}{exact}.\n", printable(&review.agent))
}

/// Bars of half blocks, which rise for player 0. Below them are a `?` where a step has a mark, and the steps' numbers.
fn graph(review: &Review, sides: [&str; 2]) -> String {
    let stride = review.values.len().div_ceil(MOST_COLUMNS);
    let halves: Vec<i32> = review
        .values
        .chunks(stride)
        .map(|values| (values[values.len() - 1] * 2.0 * ROWS as f32).round() as i32)
        .collect();
    let mut lines = Vec::new();
    for row in (-ROWS..ROWS).rev() {
        let block = |&height: &i32| match if row >= 0 { height - 2 * row } else { 2 * (row + 1) - height } {
            2.. => '█',
            1 if row >= 0 => '▄',
            1 => '▀',
            _ if row == 0 => '_',
            _ => ' ',
        };
        let label = [(ROWS - 1, sides[0]), (0, "even"), (-ROWS, sides[1])].into_iter().find(|label| label.0 == row);
        lines.push(format!("{:>10} │{}", label.unwrap_or_default().1, halves.iter().map(block).collect::<String>()));
    }
    let marks: Vec<Option<Mark>> = [None].into_iter().chain(review.steps.iter().map(|step| step.mark)).collect();
    let tick = |marks: &[Option<Mark>]| if marks.iter().any(Option::is_some) { '?' } else { '─' };
    lines.push(format!("{:>10} └{}", "", marks.chunks(stride).map(tick).collect::<String>()));
    let numbers = (0..halves.len()).step_by(10).map(|column| format!("{:<10}", column * stride));
    lines.push(format!("{:>10}  {}", "step", numbers.collect::<String>()));
    lines.iter().map(|line| format!("{}\n", line.trim_end())).collect()
}

//! The standings for a terminal.

use crate::{Rating, Standings};

/// A crosstable of more agents than this does not fit a screen.
const MOST_IN_CROSSTABLE: usize = 22;

pub fn percent(fraction: Option<f64>) -> String {
    fraction.map_or("-".into(), |fraction| format!("{:.1}%", 100.0 * fraction))
}

/// A time of training.
pub fn span(seconds: f64) -> String {
    let (amount, unit) = if seconds < 120.0 { (seconds, "s") } else { (seconds / 60.0, "min") };
    format!("{} {unit}", (amount * 100.0).round() / 100.0)
}

pub fn table(standings: &Standings) -> String {
    let Standings { spec, games, advantage, first_side_score, draw_rate, .. } = standings;
    let mut parts = vec![format!("{spec}, {games} games"), ratings(&standings.ratings)];
    if let Some(score) = *first_side_score {
        let [zero, one, draws] = [score, 1.0 - score, *draw_rate].map(|fraction| percent(Some(fraction)));
        parts.push(format!(
            "Player 0 scored {zero} and player 1 {one}; being player 0 is worth {advantage} in Elo.\n\
             Draws between equals: {draws}. LOS is the likelihood of being stronger than the next agent."
        ));
        if standings.ratings.iter().any(|rating| rating.mistake_rate.is_some()) {
            parts.push(
                "Mistakes are the fraction of positions, among those where the choice matters, that it gets wrong."
                    .into(),
            );
        }
        parts.push(crosstable(standings));
    }
    parts.join("\n\n")
}

fn ratings(ratings: &[Rating]) -> String {
    let mut rows = vec![
        ["#", "agent", "budget", "Elo", "95% interval", "games", "score", "as 0", "as 1", "LOS", "trained", "mistakes"]
            .map(String::from)
            .to_vec(),
    ];
    rows.extend((1..).zip(ratings).map(|(place, rating): (usize, _)| {
        let [elo, low, high] = [rating.elo, rating.low, rating.high].map(|value| value.round() as i64);
        let trained = rating.training.map(|card| card.seconds.round() as u64);
        let mut row = vec![place.to_string(), rating.agent.clone(), rating.budget.clone().unwrap_or("-".into())];
        row.extend([elo.to_string(), format!("{low} to {high}"), rating.games.to_string()]);
        row.extend([rating.score, rating.score_by_side[0], rating.score_by_side[1], rating.los].map(percent));
        row.push(trained.map_or("-".into(), |time| format!("{}:{:02}:{:02}", time / 3600, time / 60 % 60, time % 60)));
        row.push(percent(rating.mistake_rate));
        row
    }));
    for column in (0..rows[0].len()).rev() {
        if rows[1..].iter().all(|row| row[column] == "-") {
            rows.iter_mut().for_each(|row| drop(row.remove(column)));
        }
    }
    aligned(&rows, Some(1))
}

fn crosstable(standings: &Standings) -> String {
    let count = standings.ratings.len();
    if count > MOST_IN_CROSSTABLE {
        return "The crosstable is too wide to show; the JSON has it.".into();
    }
    let mut rows = vec![vec![".".to_string(); count + 1]; count + 1];
    let headings: Vec<String> = ["#".into()].into_iter().chain((1..=count).map(|place| place.to_string())).collect();
    rows.iter_mut().zip(&headings).for_each(|(row, heading)| row[0].clone_from(heading));
    rows[0] = headings;
    for encounter in &standings.crosstable {
        let [higher, lower] = encounter.places.map(|place| place + 1);
        let score = (100.0 * encounter.score).round();
        rows[higher][lower] = score.to_string();
        rows[lower][higher] = (100.0 - score).to_string();
    }
    format!("The row's score against the column, in %:\n{}", aligned(&rows, None))
}

/// Every column is set to the right, but for the one of `names`.
pub fn aligned(rows: &[Vec<String>], names: Option<usize>) -> String {
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).fold(3, usize::max);
    let widths: Vec<usize> = (0..rows[0].len()).map(width).collect();
    let lines = rows.iter().map(|row| {
        let cells = row.iter().zip(&widths).enumerate().map(|(column, (cell, &width))| match Some(column) == names {
            true => format!("{cell:<width$}"),
            false => format!("{cell:>width$}"),
        });
        cells.collect::<Vec<_>>().join("  ")
    });
    lines.collect::<Vec<_>>().join("\n")
}

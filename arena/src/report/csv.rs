//! The ratings as CSV, by RFC 4180.

use crate::Standings;

const HEADER: &str = "agent,elo,low,high,games,score,score_as_0,score_as_1,los,mistake_rate,forfeits,\
                      training_seconds,training_games,identity,budget\r\n";

pub fn csv(standings: &Standings) -> String {
    let rows = standings.ratings.iter().map(|rating| {
        let [zero, one] = rating.score_by_side;
        let shares = [rating.score, zero, one, rating.los, rating.mistake_rate];
        let shares = shares.map(|share| share.map_or(String::new(), |share| format!("{share:.4}"))).join(",");
        let training = rating.training.map_or(",".into(), |card| format!("{:.1},{}", card.seconds, card.games));
        let (agent, identity) = (text(&rating.agent), text(&super::printable(&rating.identity)));
        let budget = rating.budget.as_deref().unwrap_or_default();
        let (elo, low, high, games, forfeits) = (rating.elo, rating.low, rating.high, rating.games, rating.forfeits);
        format!("{agent},{elo:.1},{low:.1},{high:.1},{games},{shares},{forfeits},{training},{identity},{budget}\r\n")
    });
    std::iter::once(HEADER.to_string()).chain(rows).collect()
}

/// A spreadsheet would run a cell that starts like a formula, quoted or not. An apostrophe makes it text.
fn text(name: &str) -> String {
    let guard = if name.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    format!("\"{guard}{}\"", name.replace('"', "\"\""))
}

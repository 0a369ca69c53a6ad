//! A match's whole result, as the command and Python give it.

use std::fmt;

use serde::Serialize;
use tavola_env::{Error, Outcome, Player, Rules};

use super::{GameRecord, Match, Stop};
use crate::report::{percent, printable};
use crate::{Estimate, Sprt, Tally, Verdict};

/// The result, from the first agent's view.
#[derive(Serialize)]
pub struct MatchSummary {
    pub games: u64,
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    pub score: f64,
    #[serde(flatten)]
    pub elo: Estimate,
    pub score_low: f64,
    pub score_high: f64,
    pub los: f64,
    pub score_by_side: [Option<f64>; 2],
    pub first_side_score: f64,
    pub pairs: [f64; 5],
    pub sprt: Option<Test>,
    pub forfeits: Vec<Forfeited>,
    pub interrupted: bool,
    pub spec: String,
    pub agents: [String; 2],
    pub seed: u64,
}

#[derive(Serialize)]
pub struct Test {
    pub elo0: f64,
    pub elo1: f64,
    pub llr: f64,
    pub bound: f64,
    pub verdict: Option<Verdict>,
}

#[derive(Serialize)]
pub struct Forfeited {
    /// Counted from 1.
    pub game: u64,
    pub agent: String,
    pub reason: String,
}

impl Match {
    /// How many games to play when the user does not say.
    pub fn usual_games(sprt: Option<Sprt>) -> u64 {
        if sprt.is_some() { 100_000 } else { 100 }
    }

    /// Plays as [`Match::play`] does, and adds the games to `records`. `watch` hears of each pair, and its forfeits.
    pub fn summarise(
        &self,
        stop: Stop,
        mut records: Option<&mut Vec<GameRecord>>,
        mut watch: impl FnMut(&Tally, &[Forfeited]) + Send,
    ) -> Result<MatchSummary, Error> {
        let (mut agents, mut forfeits) = (self.agents.clone(), Vec::new());
        // Records and PGN tell the two apart by name.
        if agents[0].name() == agents[1].name() {
            let ([first, second], name) = (agents, self.agents[0].name());
            agents = [first.named(format!("{name} (A)")), second.named(format!("{name} (B)"))];
        }
        let tally = self.play(stop, |pair, tally| {
            let (number, earlier) = ((tally.games() - 1) / 2, forfeits.len());
            for ((game, seat), count) in pair.games.iter().zip(Player::BOTH).zip(2 * number + 1..) {
                let Some(reason) = &game.forfeit else { continue };
                let agent = printable(agents[usize::from(game.outcome == Outcome::Win(seat))].name());
                forfeits.push(Forfeited { game: count, agent, reason: reason.clone() });
            }
            if let Some(records) = &mut records {
                records.extend(GameRecord::of_pair(number, agents.each_ref(), pair));
            }
            watch(tally, &forfeits[earlier..]);
        });
        if tally.games() == 0 {
            return Err(Error::Failure("stopped before a pair of games was complete, so there is no result".into()));
        }
        let ([score_low, score_high], [won, drawn, _]) = (tally.score_interval(), tally.sides());
        Ok(MatchSummary {
            games: tally.games(),
            wins: tally.wins(),
            draws: tally.draws(),
            losses: tally.losses(),
            score: tally.score(),
            elo: tally.elo(),
            score_low,
            score_high,
            los: tally.superiority(),
            score_by_side: tally.score_by_seat(),
            first_side_score: (won as f64 + drawn as f64 / 2.0) / tally.games() as f64,
            pairs: tally.pairs(),
            sprt: self.sprt.map(|sprt| Test::new(sprt, &tally)),
            forfeits,
            interrupted: stop(),
            spec: agents[0].rules().spec().to_string(),
            agents: agents.map(|agent| printable(agent.name())),
            seed: self.seed,
        })
    }
}

impl fmt::Display for Forfeited {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} forfeits game {}: {}", self.agent, self.game, self.reason)
    }
}

impl MatchSummary {
    pub fn text(&self, rules: &Rules) -> String {
        let MatchSummary { games, wins, draws, losses, elo, spec, agents: [a, b], seed, .. } = self;
        let [score, low, high, los, first, second] =
            [self.score, self.score_low, self.score_high, self.los, self.first_side_score, 1.0 - self.first_side_score]
                .map(|share| percent(Some(share)));
        let [as_first, as_second] = self.score_by_side.map(percent);
        let [zero, one] = rules.start().scene().sides.map(|side| side.name);
        let mut lines = vec![
            format!("{a} against {b}, at {spec}, with seed {seed}\n"),
            format!("games     {games}: {wins} won, {draws} drawn, {losses} lost"),
            format!("score     {score} ({low} to {high}); {as_first} as {zero}, {as_second} as {one}"),
            format!("Elo       {elo}"),
            format!("LOS       {los}"),
            format!("sides     {zero} scored {first} and {one} {second}, whoever played them"),
        ];
        lines.extend(self.sprt.as_ref().map(|test| format!("SPRT      {}", test.text())));
        for agent in [a, b] {
            let mut own = self.forfeits.iter().filter(|forfeit| forfeit.agent == *agent);
            let count = own.clone().count();
            lines.extend(own.next().map(|first| format!("forfeits  {count} by {agent}, first: {}", first.reason)));
        }
        lines.join("\n") + "\n\nIntervals are 95%. LOS is the likelihood that the first agent is the stronger."
    }
}

impl Test {
    fn new(sprt: Sprt, tally: &Tally) -> Test {
        let [elo0, elo1] = sprt.hypotheses();
        Test { elo0, elo1, llr: sprt.llr(tally), bound: sprt.bound(), verdict: sprt.verdict(tally) }
    }

    fn text(&self) -> String {
        let Test { elo0, elo1, llr, bound, verdict } = self;
        let finding = match verdict {
            Some(Verdict::H0) => format!("H0 accepted: {elo0:+} Elo rather than {elo1:+}"),
            Some(Verdict::H1) => format!("H1 accepted: {elo1:+} Elo rather than {elo0:+}"),
            None => format!("undecided between {elo0:+} and {elo1:+} Elo"),
        };
        format!("{finding} (LLR {llr:.2}, bounds ±{bound:.2})")
    }
}

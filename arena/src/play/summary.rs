//! A match's whole result, as the command and Python give it.

use std::fmt;

use serde::Serialize;
use tavola_env::{Error, Player, Rules};

use super::{GameRecord, Match, Thinking, half_points};
use crate::report::{percent, printable};
use crate::{Estimate, Sprt, Stop, Tally, TimeControl, Verdict};

/// The result, from the first agent's view. Pairs with a forfeit are left out of every figure.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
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
    pub score_by_side_low: [Option<f64>; 2],
    pub score_by_side_high: [Option<f64>; 2],
    pub first_side_score: f64,
    pub first_side_low: f64,
    pub first_side_high: f64,
    pub pairs: [f64; 5],
    pub sprt: Option<SprtResult>,
    pub forfeits: Vec<Forfeited>,
    /// Each agent's mean time over a step that it was asked for. No seed fixes this.
    pub ms_per_step: [f64; 2],
    pub clock: Option<TimeControl>,
    pub search_threads: [usize; 2],
    pub interrupted: bool,
    pub spec: String,
    pub agents: [String; 2],
    pub seed: u64,
}

#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SprtResult {
    pub elo0: f64,
    pub elo1: f64,
    pub llr: f64,
    pub bound: f64,
    pub verdict: Option<Verdict>,
}

#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Forfeited {
    /// Counted from 1.
    pub game: u64,
    pub agent: String,
    pub reason: String,
}

impl Match {
    /// Plays as [`Match::play`] does, and shows `record` each game. `watch` hears of each pair, and its forfeits.
    pub fn summarise(
        &self,
        stop: Stop,
        record: Option<&(dyn Fn(GameRecord) + Sync)>,
        mut watch: impl FnMut(&Tally, &[Forfeited]) + Send,
    ) -> Result<MatchSummary, Error> {
        let rules = self.agents[0].rules();
        let mut names = self.agents.each_ref().map(|agent| agent.name().to_string());
        // Records and PGN tell the two apart by name.
        if names[0] == names[1] {
            names = ["A", "B"].map(|letter| format!("{} ({letter})", names[0]));
        }
        let mut forfeits = Vec::new();
        let mut pairs = 0;
        // Player 0's results. They are counted by the pair too, as two games from one opening often go the same way.
        let mut first_side = Tally::default();
        let mut thinking = Thinking::default();
        let tally = self.play_timed(stop, |pair, taken, tally| {
            let earlier = forfeits.len();
            forfeits.extend(pair.forfeits().map(|(game, agent, reason)| Forfeited {
                game: 2 * pairs + game as u64 + 1,
                agent: printable(&names[agent]),
                reason: reason.into(),
            }));
            if pair.is_rated() {
                first_side.add(pair.games.iter().map(|game| half_points(game.outcome, Player::Zero)));
                thinking.iter_mut().zip(taken).for_each(|(total, taken)| total.add(taken));
            }
            if let Some(record) = record {
                GameRecord::of_pair(pairs, rules, names.clone(), self.identities(), pair).for_each(record);
            }
            pairs += 1;
            watch(tally, &forfeits[earlier..]);
        })?;
        if tally.games() == 0 {
            return Err(Error::Failure(match forfeits.first() {
                Some(first) => format!("every pair of games had a forfeit, so there is no result; {first}"),
                None => "stopped before a pair of games was complete, so there is no result".into(),
            }));
        }
        let [score_low, score_high] = tally.score_interval();
        let [first_side_low, first_side_high] = first_side.score_interval();
        let by_side = tally.score_intervals_by_seat();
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
            score_by_side_low: by_side.map(|interval| interval.map(|[low, _]| low)),
            score_by_side_high: by_side.map(|interval| interval.map(|[_, high]| high)),
            first_side_score: first_side.score(),
            first_side_low,
            first_side_high,
            pairs: tally.pairs(),
            sprt: self.sprt.map(|sprt| SprtResult::new(sprt, &tally)),
            forfeits,
            ms_per_step: thinking.map(|thinking| thinking.ms_per_step()),
            clock: self.conditions.clock,
            search_threads: self.conditions.threads,
            interrupted: stop(),
            spec: rules.spec().to_string(),
            agents: names.map(|name| printable(&name)),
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
    #[doc(hidden)]
    pub fn text(&self, rules: &Rules) -> String {
        let MatchSummary { games, wins, draws, losses, elo, spec, agents: [a, b], seed, .. } = self;
        let within = |scores: [Option<f64>; 3]| {
            let [score, low, high] = scores.map(percent);
            if scores[0].is_some() { format!("{score} ({low} to {high})") } else { score }
        };
        let score = within([self.score, self.score_low, self.score_high].map(Some));
        let first_side = within([self.first_side_score, self.first_side_low, self.first_side_high].map(Some));
        let [as_zero, as_one] = [0, 1].map(|side| {
            within([self.score_by_side, self.score_by_side_low, self.score_by_side_high].map(|by| by[side]))
        });
        let [zero, one] = rules.start().scene().sides.map(|side| side.name);
        let mut lines = vec![
            format!("{a} against {b}, at {spec}, with seed {seed}\n"),
            format!("games     {games}: {wins} won, {draws} drawn, {losses} lost"),
            format!("score     {score}; {as_zero} as {zero}, {as_one} as {one}"),
            format!("Elo       {elo}"),
            format!("LOS       {}", percent(Some(self.los))),
            format!("sides     {zero} scored {first_side} against {one}, whoever played them"),
        ];
        let [first, second] = [0, 1].map(|agent| match self.search_threads[agent] {
            1 => format!("{:.2} ms", self.ms_per_step[agent]),
            threads => format!("{:.2} ms on {threads} threads", self.ms_per_step[agent]),
        });
        let clock = self.clock.map(|clock| format!(", with a clock of {clock} s")).unwrap_or_default();
        lines.push(format!("thinking  {first} against {second} a step{clock}"));
        lines.extend(self.sprt.as_ref().map(|test| format!("SPRT      {}", test.text())));
        for agent in [a, b] {
            let mut own = self.forfeits.iter().filter(|forfeit| forfeit.agent == *agent);
            let count = own.clone().count();
            lines.extend(own.next().map(|first| {
                format!("forfeits  {count} by {agent}, whose pairs are not rated; first: {}", first.reason)
            }));
        }
        lines.join("\n") + "\n\nIntervals are 95%. LOS is the likelihood that the first agent is the stronger."
    }
}

impl SprtResult {
    fn new(sprt: Sprt, tally: &Tally) -> SprtResult {
        let [elo0, elo1] = sprt.hypotheses();
        SprtResult { elo0, elo1, llr: sprt.llr(tally), bound: sprt.bound(), verdict: sprt.verdict(tally) }
    }

    fn text(&self) -> String {
        let SprtResult { elo0, elo1, llr, bound, verdict } = self;
        let finding = match verdict {
            Some(Verdict::H0) => format!("H0 accepted: {elo0:+} Elo rather than {elo1:+}"),
            Some(Verdict::H1) => format!("H1 accepted: {elo1:+} Elo rather than {elo0:+}"),
            None => format!("undecided between {elo0:+} and {elo1:+} Elo"),
        };
        format!("{finding} (LLR {llr:.2}, bounds ±{bound:.2})")
    }
}

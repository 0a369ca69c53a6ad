//! `tavola match`

use std::sync::atomic::Ordering::Relaxed;

use clap::Args;
use serde::Serialize;
use tavola_arena::report::{percent, printable};
use tavola_arena::{Agent, Estimate, GameRecord, Match, Sprt, Tally, Verdict};
use tavola_env::{Error, Outcome, Player, Rules};

use super::flags::{Seed, Threads};
use super::game_files::GameFiles;
use super::progress::Progress;
use super::{Output, interrupt, output};

const GAMES: u64 = 100;
const GAMES_OF_A_TEST: u64 = 100_000;

#[derive(Args)]
pub struct Arguments {
    /// The game and its options, such as `hex:size=7`
    spec: String,
    /// The agent whose results are given: random, mcts, perfect, zoo, a run folder or a model file, then optionally
    /// `:sims=N` or `:ms=N`; or gtp:COMMAND
    a: String,
    /// Its opponent
    b: String,
    /// How many games to play [default: 100, or with --sprt at most 100000]
    #[arg(long, value_parser = clap::value_parser!(u64).range(1..=100_000_000))]
    games: Option<u64>,
    /// Stop as soon as the games decide whether A is ELO0 or ELO1 stronger, with 5% of errors either way
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true)]
    sprt: Option<Sprt>,
    #[command(flatten)]
    files: GameFiles,
    #[command(flatten)]
    seed: Seed,
    #[command(flatten)]
    threads: Threads,
}

/// The result, from A's view.
#[derive(Serialize)]
struct Summary {
    games: u64,
    wins: u64,
    draws: u64,
    losses: u64,
    score: f64,
    #[serde(flatten)]
    elo: Estimate,
    score_low: f64,
    score_high: f64,
    los: f64,
    score_by_side: [Option<f64>; 2],
    first_side_score: f64,
    pairs: [f64; 5],
    sprt: Option<Test>,
    forfeits: Vec<Forfeit>,
    interrupted: bool,
    spec: String,
    agents: [String; 2],
    seed: u64,
}

#[derive(Serialize)]
struct Test {
    elo0: f64,
    elo1: f64,
    llr: f64,
    bound: f64,
    verdict: Option<Verdict>,
}

#[derive(Serialize)]
struct Forfeit {
    /// Counted from 1.
    game: u64,
    agent: String,
    reason: String,
}

pub fn run(arguments: Arguments, output: &mut Output) -> Result<(), Error> {
    let Arguments { spec, a, b, games, sprt, files, seed, threads } = arguments;
    let (rules, seed) = (Rules::parse(&spec)?, seed.or_random());
    let mut agents = [Agent::load(&a, &rules)?, Agent::load(&b, &rules)?];
    agents.iter().try_for_each(Agent::check_plays_whole_games)?;
    // Records and PGN tell the two apart by name.
    if a.trim() == b.trim() {
        let [first, second] = agents;
        agents = [first.named(format!("{} (A)", a.trim())), second.named(format!("{} (B)", b.trim()))];
    }
    let games = games.unwrap_or(if sprt.is_some() { GAMES_OF_A_TEST } else { GAMES });
    let (stop, mut progress) = (interrupt::flag(), Progress::new());
    let (mut records, mut forfeits) = (Vec::new(), Vec::new());
    let tally = threads.install(|| {
        let contest = Match::new(&agents[0], &agents[1], games, seed).with_sprt(sprt);
        Ok(contest.play(&|| stop.load(Relaxed), |pair, tally| {
            let number = (tally.games() - 1) / 2;
            for ((game, seat), count) in pair.games.iter().zip(Player::BOTH).zip(2 * number + 1..) {
                let Some(reason) = &game.forfeit else { continue };
                let agent = printable(agents[usize::from(game.outcome == Outcome::Win(seat))].name());
                progress.tell(&format!("warning: {agent} forfeits game {count}: {reason}"));
                forfeits.push(Forfeit { game: count, agent, reason: reason.clone() });
            }
            if files.are_wanted() {
                records.extend(GameRecord::of_pair(number, agents.each_ref(), pair));
            }
            progress.show(|| so_far(tally, games, sprt));
        }))
    })?;
    drop(progress);
    if tally.games() == 0 {
        return Err(Error::Failure("stopped before a pair of games was complete, so there is no result".into()));
    }
    let interrupted = stop.load(Relaxed);
    if interrupted {
        output::tell("stopped; this is the result so far");
    }
    let ([score_low, score_high], [won, drawn, _]) = (tally.score_interval(), tally.sides());
    let summary = Summary {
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
        sprt: sprt.map(|sprt| Test::new(sprt, &tally)),
        forfeits,
        interrupted,
        spec: rules.spec().to_string(),
        agents: agents.map(|agent| printable(agent.name())),
        seed,
    };
    // Neither a closed pipe nor a full disk may cost the other half of the result.
    let written = files.write(&records);
    let printed = output.result(&summary, || summary.text(&rules));
    written.and(printed)
}

fn so_far(tally: &Tally, games: u64, sprt: Option<Sprt>) -> String {
    let results = format!("+{} ={} -{}", tally.wins(), tally.draws(), tally.losses());
    let test = sprt.map_or(String::new(), |sprt| format!(", LLR {:.2} of ±{:.2}", sprt.llr(tally), sprt.bound()));
    format!("{} of {games} games: {results}, Elo {}{test}", tally.games(), tally.elo())
}

impl Summary {
    fn text(&self, rules: &Rules) -> String {
        let Summary { games, wins, draws, losses, elo, spec, agents: [a, b], seed, .. } = self;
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

//! `tavola match`

use std::sync::atomic::Ordering::Relaxed;

use clap::Args;
use tavola_arena::{Agent, Match, Sprt, Tally, check_outputs};
use tavola_env::{Error, Rules};

use super::flags::{Seed, Threads};
use super::game_files::GameFiles;
use super::progress::Progress;
use super::{Output, interrupt, output};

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

pub fn run(arguments: Arguments, output: &mut Output) -> Result<(), Error> {
    let Arguments { spec, a, b, games, sprt, files, seed, threads } = arguments;
    let (rules, seed) = (Rules::parse(&spec)?, seed.or_random());
    let agents = [Agent::load(&a, &rules)?, Agent::load(&b, &rules)?];
    check_outputs(&files.paths().collect::<Vec<_>>(), &[agents[0].files(), agents[1].files()].concat(), None)?;
    agents.iter().try_for_each(|agent| agent.check_plays_whole_games(&|| false))?;
    let games = games.unwrap_or(Match::usual_games(sprt));
    let (stop, mut progress, mut records) = (interrupt::flag(), Progress::new(), Vec::new());
    let summary = threads.install(|| {
        let contest = Match::new(&agents[0], &agents[1], games, seed).with_sprt(sprt);
        contest.summarise(&|| stop.load(Relaxed), files.are_wanted().then_some(&mut records), |tally, forfeits| {
            forfeits.iter().for_each(|forfeit| progress.tell(&format!("warning: {forfeit}")));
            progress.show(|| so_far(tally, games, sprt));
        })
    });
    drop(progress);
    // Neither forfeits, a closed pipe nor a full disk may cost the other half of the result.
    let written = if records.is_empty() { Ok(()) } else { files.write(&records) };
    let summary = summary?;
    if summary.interrupted {
        output::tell("stopped; this is the result so far");
    }
    let printed = output.result(&summary, || summary.text(&rules));
    written.and(printed)
}

fn so_far(tally: &Tally, games: u64, sprt: Option<Sprt>) -> String {
    let results = format!("+{} ={} -{}", tally.wins(), tally.draws(), tally.losses());
    let test = sprt.map_or(String::new(), |sprt| format!(", LLR {:.2} of ±{:.2}", sprt.llr(tally), sprt.bound()));
    format!("{} of {games} games: {results}, Elo {}{test}", tally.games(), tally.elo())
}

//! `tavola ladder`

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use clap::{Args, value_parser};
use tavola_arena::{Agent, Effort, Ladder, Standings, checkpoint_files, report};
use tavola_env::{Error, InputError, Rules, Spec};
use tavola_models::Model;
use tavola_search::{Budget, Uct};

use super::flags::{Seed, Threads};
use super::game_files::{GameFiles, file_to_write};
use super::output::tell;
use super::progress::Progress;
use super::{Output, interrupt};

const GAMES_OF_AN_AGENT: u64 = 200;
const TIME: Duration = Duration::from_secs(5 * 60);
const MOST_AGENTS: usize = 1000;
/// For checkpoints that have no games yet.
const BUDGET: Budget = Budget::Sims(32);

#[derive(Args)]
pub struct Arguments {
    /// A run folder, to rate its checkpoints; a game such as `hex:size=7`; or a ladder's folder
    #[arg(value_name = "RUN|SPEC")]
    subject: String,
    /// Agents to rate: random, mcts, perfect, zoo, a run folder or a model file, then optionally `:sims=N` or `:ms=N`;
    /// or gtp:COMMAND
    agents: Vec<String>,
    /// The folder that keeps the games; run again, and the ladder goes on [default: a run's `ladder/`, or else none]
    #[arg(long, value_name = "FOLDER")]
    out: Option<PathBuf>,
    /// How many more games to play, in all; 0 only reports [default: 200 for each agent, within five minutes]
    #[arg(long, value_parser = value_parser!(u64).range(..=100_000_000))]
    games: Option<u64>,
    /// Play for about this long
    #[arg(long, value_parser = minutes)]
    minutes: Option<Duration>,
    /// The simulations of the strongest `mcts` level that the ladder may add
    #[arg(long, value_name = "SIMS", default_value_t = 1000)]
    top: u32,
    /// The simulations of a run's checkpoints [default: as they were rated in training]
    #[arg(long, value_parser = value_parser!(u32).range(..=i64::from(Uct::MOST_SIMS)))]
    sims: Option<u32>,
    /// How many of a run's checkpoints play, evenly spread and ending with the newest
    #[arg(long, value_name = "COUNT", default_value_t = 100)]
    #[arg(value_parser = value_parser!(u16).range(1..=MOST_AGENTS as i64))]
    checkpoints: u16,
    /// Write the ratings to this file as CSV
    #[arg(long, value_name = "FILE", value_parser = file_to_write)]
    csv: Option<PathBuf>,
    /// Write a plot of Elo against training time to this file
    #[arg(long, value_name = "FILE", value_parser = file_to_write)]
    svg: Option<PathBuf>,
    #[command(flatten)]
    files: GameFiles,
    #[command(flatten)]
    seed: Seed,
    #[command(flatten)]
    threads: Threads,
}

fn minutes(text: &str) -> Result<Duration, &'static str> {
    let minutes = text.parse().ok().filter(|&minutes: &f64| minutes > 0.0 && minutes <= 1e6);
    minutes.map(|minutes| Duration::from_secs_f64(60.0 * minutes)).ok_or("give a number above 0, up to a million")
}

/// What the first argument stands for.
struct Subject {
    rules: Rules,
    folder: Option<PathBuf>,
    checkpoints: Vec<PathBuf>,
}

pub fn run(arguments: Arguments, output: &mut Output) -> Result<(), Error> {
    let (subject, seed) = (Subject::find(&arguments)?, arguments.seed.or_random());
    let agents = load_agents(&arguments.agents, &subject.rules)?;
    let folder = arguments.out.clone().or(subject.folder);
    let mut ladder = match &folder {
        Some(folder) => Ladder::open(folder, &subject.rules, seed, warn)?,
        None => Ladder::new(&subject.rules, seed),
    };
    let checkpoints = spread(&subject.checkpoints, arguments.checkpoints.into());
    let count = agents.len() + enter_checkpoints(&mut ladder, &checkpoints, arguments.sims.map(Budget::Sims));
    agents.into_iter().for_each(|agent| ladder.enter(agent));
    match &folder {
        Some(_) if count == 0 && arguments.games != Some(0) => tell("no agent is named, so no games are played"),
        Some(_) => {}
        None if arguments.files.are_wanted() => {}
        None => tell("these games are not kept; with --out FOLDER they are, and the ladder can go on later"),
    }
    let effort = effort(&arguments, count);
    let stop = interrupt::flag();
    let standings = arguments.threads.install(|| {
        if effort.pairs > 0 {
            let (mut progress, started, stop) = (Progress::new(), Instant::now(), &|| stop.load(Relaxed));
            ladder.play(effort, stop, |pairs| progress.show(|| so_far(pairs, effort, started.elapsed())))?;
            let watch = |done, count| progress.show(|| format!("{done} of {count} mistake rates measured"));
            let failures = ladder.measure_mistakes(stop, watch);
            drop(progress);
            failures.into_iter().for_each(warn);
            ladder.save()?;
        }
        Ok(ladder.standings())
    })?;
    if stop.load(Relaxed) {
        tell("stopped; these are the ratings so far");
    }
    let written = write_files(&arguments, &ladder, &standings);
    let printed = output.result(&standings, || report::table(&standings));
    standings.warnings.iter().cloned().for_each(warn);
    written.and(printed)
}

fn warn(text: String) {
    tell(format_args!("warning: {text}"));
}

impl Subject {
    fn find(arguments: &Arguments) -> Result<Subject, Error> {
        let (text, has_agents) = (&arguments.subject, !arguments.agents.is_empty());
        let path = Path::new(text);
        // A folder that happens to be named after the game does not hide the game.
        if path.is_dir() && !(has_agents && Spec::parse(text).is_ok()) {
            return Subject::of_folder(path);
        }
        if path.is_file() && Spec::parse(text).is_err() {
            let problem = "this is a file; give a run folder, or a game and then the agents to rate";
            return Err(InputError::new(problem).at(path.display()).into());
        }
        if text.contains(['/', '\\']) {
            return Err(Error::input(format!("there is no run folder {}", InputError::quote(text))));
        }
        let rules = Rules::parse(text)?;
        if !has_agents && !arguments.out.as_ref().is_some_and(|folder| folder.is_dir()) {
            let spec = rules.spec();
            return Err(Error::input(format!(
                "name the agents to rate, as in `tavola ladder {spec} mcts:sims=50 mcts`"
            )));
        }
        if arguments.sims.is_some() {
            return Err(Error::input("--sims is for a run's checkpoints; write `:sims=N` after an agent's name"));
        }
        Ok(Subject { rules, folder: None, checkpoints: Vec::new() })
    }

    fn of_folder(path: &Path) -> Result<Subject, Error> {
        if let Some(rules) = Ladder::rules_in(path)? {
            return Ok(Subject { rules, folder: Some(path.into()), checkpoints: Vec::new() });
        }
        let checkpoints = checkpoint_files(path)?;
        let mut models = checkpoints.iter().rev().map(|file| Model::load(file));
        let Some(newest) = models.next() else {
            let problem = "this folder has no checkpoints and is no ladder; give one that `tavola train` made";
            return Err(InputError::new(problem).at(path.display()).into());
        };
        let rules = newest.or_else(|error| models.find_map(Result::ok).ok_or(error))?.rules().clone();
        Ok(Subject { rules, folder: Some(path.join(Ladder::FOLDER)), checkpoints })
    }
}

fn load_agents(names: &[String], rules: &Rules) -> Result<Vec<Agent>, Error> {
    if names.len() > MOST_AGENTS {
        return Err(Error::input(format!("at most {MOST_AGENTS} agents play at once; add the rest later, with --out")));
    }
    let (mut agents, mut seen) = (Vec::new(), HashMap::new());
    for name in names {
        let agent = Agent::load(name, rules)?;
        agent.check_plays_whole_games()?;
        let quoted = InputError::quote(name);
        match seen.get(&agent.identity()) {
            Some(first) => warn(format!("{quoted} is the same agent as {first}, and is rated once")),
            None => {
                seen.insert(agent.identity(), quoted);
                agents.push(agent);
            }
        }
    }
    Ok(agents)
}

/// At most `most` of them, evenly spread and ending with the last.
fn spread(files: &[PathBuf], most: usize) -> Vec<&Path> {
    let count = most.min(files.len());
    (1..=count).map(|number| &*files[number * files.len() / count - 1]).collect()
}

/// Gives the number of those that could be read.
fn enter_checkpoints(ladder: &mut Ladder, files: &[&Path], budget: Option<Budget>) -> usize {
    let usual = ladder.checkpoint_budget().or(budget).unwrap_or(BUDGET);
    let (rules, mut count) = (ladder.rules().clone(), 0);
    for file in files {
        let mut name = file.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        if let Some(Budget::Sims(sims)) = budget.filter(|&budget| budget != usual) {
            name += &format!(":sims={sims}");
        }
        match Model::load(file) {
            Ok(model) if model.rules().spec() == rules.spec() => {
                ladder.enter_checkpoint(Agent::from_model(name, Arc::new(model), budget.unwrap_or(usual)));
                count += 1;
            }
            Ok(model) => warn(format!("{} is left out, as it plays {}", file.display(), model.rules().spec())),
            Err(error) => warn(format!("a checkpoint is left out: {error}")),
        }
    }
    count
}

fn effort(arguments: &Arguments, agents: usize) -> Effort {
    let (games, time) = match (arguments.games, arguments.minutes) {
        _ if agents == 0 => (0, None),
        (None, None) => (GAMES_OF_AN_AGENT * (agents as u64 + 1), Some(TIME)),
        (games, time) => (games.unwrap_or(u64::MAX), time),
    };
    Effort { pairs: games.div_ceil(2), time, top: arguments.top }
}

fn so_far(pairs: u64, effort: Effort, elapsed: Duration) -> String {
    let by_games = elapsed.as_secs_f64() * (effort.pairs - pairs) as f64 / pairs as f64;
    let left = effort.time.map_or(by_games, |time| time.saturating_sub(elapsed).as_secs_f64().min(by_games)) as u64;
    format!("{} games played, about {}:{:02} left", 2 * pairs, left / 60, left % 60)
}

fn write_files(arguments: &Arguments, ladder: &Ladder, standings: &Standings) -> Result<(), Error> {
    let mut games = Vec::new();
    if arguments.files.are_wanted() {
        ladder.for_each_game(|game| games.push(game))?;
    }
    let [csv, svg] = [(&arguments.csv, report::csv as fn(_) -> String), (&arguments.svg, report::svg)]
        .map(|(path, text)| path.as_ref().map_or(Ok(()), |path| tavola_store::write(path, text(standings).as_bytes())));
    arguments.files.write(&games).and(csv).and(svg)
}

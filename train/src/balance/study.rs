//! The work on one set of rules: solve it if that is quick, and train and play in stages.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use tavola_arena::{Agent, Match, Openings, RunFolder, Stop, playing_threads};
use tavola_env::{Error, Record, Rules, derive_seed};
use tavola_models::{Model, ZooNetwork};
use tavola_search::{Budget, Solver, SolverBudget};

use super::first_steps::FirstChoice;
use super::games::{Games, Series};
use super::{BalanceNews, BalanceOptions, BalanceStage, Fairness, SideResults, Tell};
use crate::config::Start;
use crate::{Report, Request, TrainOptions, stage};

/// The parts of the time that go to training, to the stages' games, and to the values of the first steps.
const TRAINING: f64 = 0.55;
const PLAYING: f64 = 0.4;
const FIRST_STEPS: f64 = 0.05;
/// For each stage: the part of the training that it has had, and its part of the playing.
const STAGES: [(f64, f64); 4] = [(0.125, 0.025), (0.25, 0.075), (0.5, 0.225), (1.0, 0.675)];
/// The first stage has at least so many simulations, and each other at least twice those of the one before.
const FEWEST_SIMS: u32 = 8;
const MOST_SIMS: u32 = 100_000;
/// A stage has this many games for the square root of the minutes, so that more time buys both depth and certainty.
const GAMES_OF_A_MINUTE: f64 = 200.0;
const RANDOM_GAMES: u64 = 200;
/// The solver's budget, and the least time after which it is stopped.
const SOLVER_GIGABYTES: f64 = 0.4;
const SOLVER_TIME: Duration = Duration::from_secs(10);

pub struct Study<'a> {
    pub start: &'a Record,
    pub options: &'a BalanceOptions,
    pub tables: Option<&'a Path>,
    pub stop: Stop<'a>,
    pub tell: Tell<'a>,
}

/// What the solver has found.
struct Truth {
    score: f64,
    solver: Solver,
}

/// The last stage's network, and the games of the strongest play.
struct Strongest {
    agent: Agent,
    pace: Pace,
    games: Games,
}

impl Study<'_> {
    /// It fails if it is told to stop.
    pub fn run(&self) -> Result<Fairness, Error> {
        let random = self.play(&Agent::yardstick(self.rules(), 0), RANDOM_GAMES, None)?;
        let zoo = self.helpful_zoo()?;
        let folder = self.folder(&random, zoo.as_deref());
        tavola_store::create_folder(&folder)?;
        let truth = self.solve();
        let mut trend = vec![BalanceStage::new("random", None, SideResults::of(&random))];
        let request = self.request(&folder, zoo.clone())?;
        let mut strongest = self.climb(&request, &folder, &mut trend)?;
        if let Some(Truth { score, solver }) = &truth {
            // The way to the end may be beyond the budget, though the result was not.
            if let Ok(games) = self.play(&Agent::of_solver(solver), self.games(), Some(self.part(FIRST_STEPS))) {
                trend.push(BalanceStage::new("perfect", None, SideResults::of(&games).with_exact_score(*score)));
                strongest.games = games;
            }
        }
        self.say(&"judging the first steps");
        let choice = FirstChoice::after(self.start, self.options.seed);
        let sims = strongest.pace.sims_within(self.part(FIRST_STEPS), choice.searches(), 1.0).max(FEWEST_SIMS);
        let (score, solver) = truth.map(|Truth { score, solver }| (score, solver)).unzip();
        let choice = choice.judged(solver, &strongest.agent.with_budget(Budget::Sims(sims)), self.stop)?;
        self.check_goes_on()?;
        // A short call must not replace what a long one has found.
        let file = |ending: &str| folder.join(format!("in-{}s.{ending}", self.options.time.as_millis() as f64 / 1e3));
        let fairness = Fairness::new(self.start, trend, score, choice, zoo.is_some(), file("svg"));
        tavola_store::write(&file("txt"), strongest.games.text(self.start).as_bytes())?;
        tavola_store::write(&file("json"), serde_json::json!(fairness).to_string().as_bytes())?;
        tavola_store::write(&fairness.picture, super::picture::svg(std::slice::from_ref(&fairness)).as_bytes())?;
        Ok(fairness)
    }

    /// Trains and plays each stage, and adds it to `trend`.
    fn climb(&self, request: &Request, folder: &Path, trend: &mut Vec<BalanceStage>) -> Result<Strongest, Error> {
        let mut strongest = None;
        let mut fewest_sims = FEWEST_SIMS;
        for (age, share) in STAGES {
            let model = self.model_at(request, folder, self.part(TRAINING * age))?;
            let seconds = model.card().seconds;
            let agent = Agent::from_model("the network", model, Budget::Sims(FEWEST_SIMS));
            let threads = playing_threads(self.rules()) as u64;
            let pace = Pace::of(&self.play(&agent, 2 + threads, None)?, threads);
            let time = self.part(PLAYING * share);
            let sims = pace.sims_within(time, self.games(), pace.searches).max(fewest_sims);
            fewest_sims = 2 * sims;
            let games = self.play(&agent.clone().with_budget(Budget::Sims(sims)), self.games(), Some(time))?;
            trend.push(BalanceStage::new("network", Some((seconds, sims)), SideResults::of(&games)));
            strongest = Some(Strongest { agent, pace, games });
        }
        Ok(strongest.expect("there is a stage"))
    }

    fn rules(&self) -> &Rules {
        self.start.rules()
    }

    fn part(&self, share: f64) -> Duration {
        self.options.time.mul_f64(share)
    }

    fn games(&self) -> u64 {
        let minutes = self.options.time.as_secs_f64() / 60.0;
        self.options.games.unwrap_or((GAMES_OF_A_MINUTE * minutes.sqrt()).clamp(100.0, 2000.0) as u64)
    }

    fn say(&self, what: &dyn Display) {
        (self.tell)(BalanceNews::Progress(&format_args!("{}: {what}", self.start)));
    }

    fn check_goes_on(&self) -> Result<(), Error> {
        if (self.stop)() { Err(Error::Failure("it was stopped".into())) } else { Ok(()) }
    }

    /// Games that are expected to take `time` are cut short at twice that, unless their number was asked for.
    fn play(&self, agent: &Agent, games: u64, time: Option<Duration>) -> Result<Games, Error> {
        let time = time.filter(|_| self.options.games.is_none()).map(|time| 2 * time);
        // Each budget has games of its own, so that the stages are independent.
        let seed = derive_seed(self.options.seed, crc32fast::hash(agent.identity().as_bytes()).into());
        let watch = |done: u64| self.say(&format_args!("{done} of {games} games of {}", agent.name()));
        let played = Series { start: self.start, agent, games, time, seed }.play(self.stop, &watch)?;
        self.check_goes_on().map(|()| played)
    }

    /// The zoo's network for the game, if it fits these options, and what it knows is still of use under them.
    fn helpful_zoo(&self) -> Result<Option<Arc<Model>>, Error> {
        const GAMES: u64 = 60;
        let Ok(model) = ZooNetwork::nearest_to(self.rules()).and_then(|zoo| zoo.model.for_rules(self.rules())) else {
            return Ok(None);
        };
        let model = Arc::new(model);
        let bare = Agent::from_model("zoo", Arc::clone(&model), Budget::Sims(0));
        let tally = Match::new(&bare, &Agent::yardstick(self.rules(), 0), GAMES, 0).play(self.stop, |_, _| {})?;
        self.check_goes_on()?;
        Ok((tally.score_interval()[0] > 0.5).then_some(model))
    }

    /// Other rules under the same name play other random games, and so get another folder. More time does not.
    fn folder(&self, random: &Games, zoo: Option<&Model>) -> PathBuf {
        let zoo = zoo.map(|zoo| crc32fast::hash(zoo.weight_bytes()));
        let revision = self.rules().spec().entry().revision();
        let (release, seed) = (env!("CARGO_PKG_VERSION"), self.options.seed);
        let identity = format!("{release} {seed} {zoo:?} {revision:?} {}", random.text(self.start));
        let parent = self.options.out.clone().unwrap_or_else(|| Path::new(RunFolder::PARENT).join("balance"));
        parent.join(stage::folder_name(&self.rules().spec().to_string(), &identity))
    }

    fn request(&self, folder: &Path, zoo: Option<Arc<Model>>) -> Result<Request, Error> {
        let openings = (!self.start.tokens().is_empty()).then(|| Openings::Records(vec![self.start.to_string()]));
        let request = Request::new(&self.rules().spec().to_string(), &TrainOptions { openings, ..Default::default() })?;
        let start = zoo.map(|model| Start { agent: "zoo".into(), model });
        Ok(request.starting_from(start).for_run(folder.join("run"), self.options.seed))
    }

    fn model_at(&self, request: &Request, folder: &Path, age: Duration) -> Result<Arc<Model>, Error> {
        let file = folder.join(format!("after-{}ms.safetensors", age.as_millis()));
        let notify = |notice| (self.tell)(BalanceNews::Notice(notice));
        if !stage::is_kept(&file, &notify)? {
            let report = |report| match report {
                Report::Notice(notice) => notify(notice),
                _ => self.say(&format_args!("training, up to {:.0} s", age.as_secs_f64())),
            };
            stage::reach(request, age.max(Duration::from_millis(1)), &file, self.stop, &report)?;
            self.check_goes_on()?;
        }
        Ok(Arc::new(Model::load(&file)?))
    }

    fn solve(&self) -> Option<Truth> {
        self.say(&"trying to solve it");
        let deadline = Instant::now() + self.part(0.1).max(SOLVER_TIME);
        let budget = SolverBudget::of_gigabytes(SOLVER_GIGABYTES);
        let mut solver = Solver::new(self.rules(), budget, self.tables.map(Path::to_path_buf));
        let solution = solver.solve(self.start.end(), &|| (self.stop)() || Instant::now() > deadline).ok()?;
        let score = (1.0 + solution.value) / 2.0;
        let (start, per_cent) = (self.start, (1e4 * score).round() / 100.0);
        let notice =
            format!("{start} is solved: player 0 scores {per_cent}%. What follows shows how weaker play differs.");
        (self.tell)(BalanceNews::Notice(notice));
        Some(Truth { score, solver })
    }
}

/// What an agent's play costs on one thread.
struct Pace {
    seconds_per_sim: f64,
    /// Those of a game.
    searches: f64,
    /// How many can play at once.
    threads: u64,
}

impl Pace {
    /// From games at [`FEWEST_SIMS`].
    fn of(games: &Games, threads: u64) -> Pace {
        let searches = games.searches().max(1) as f64;
        let seconds_per_sim = games.thinking().as_secs_f64() / searches / f64::from(FEWEST_SIMS + 1);
        Pace { seconds_per_sim, searches: searches / games.count() as f64, threads }
    }

    /// For so many jobs, each of so many searches.
    fn sims_within(&self, time: Duration, jobs: u64, searches: f64) -> u32 {
        let rounds = jobs.div_ceil(self.threads) as f64;
        ((time.as_secs_f64() / (rounds * searches).max(1.0) / self.seconds_per_sim) as u32).min(MOST_SIMS)
    }
}

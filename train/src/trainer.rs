//! The training loop: play and learn, save, rate.

use std::time::Duration;

use tavola_arena::Stop;
use tavola_env::Error;
use tavola_models::Model;

use crate::incumbent::Incumbent;
use crate::round::{Rounds, diverged};
use crate::run::{Curves, Progress, Run, State, is_milestone};
use crate::strength::Rater;
use crate::timetable::{Timetable, rating_time};
use crate::{Assessment, Checkpoint, Metrics, Report, Request, Strength, Summary};

/// Trains on the current rayon pool, going on from what is in the folder. The time counts from now, and the games over
/// the whole run, so that the same request after a crash ends at the same place. A `stop` saves and ends it.
pub fn train(request: &Request, stop: Stop, report: &(dyn Fn(Report) + Sync)) -> Result<Summary, Error> {
    let mut timetable = Timetable::start(request.until, stop);
    let trainer = Trainer::open(request, &timetable, report)?;
    let notify = |notice| report(Report::Notice(notice));
    if request.start.is_some() && trainer.state.progress.games > 0 {
        notify("This run goes on from its own network. To start from the one given, use a new folder.".into());
    }
    let rater = Rater::open(trainer.run.folder(), &request.rules, trainer.seed, &notify)?;
    let mut rated = Rated { trainer, rater, stop };
    let mut assessment = rated.resume()?;
    timetable.begin_training();
    let Progress { games, checkpoints, .. } = rated.trainer.state.progress;
    let mut is_done = games >= timetable.most_games() && checkpoints > 0;
    while !is_done {
        let channels = rated.trainer.state.learner.architecture().channels;
        is_done = rated.trainer.play_and_learn(&mut timetable)?;
        match request.until.games {
            // Timed games would make such a run irreproducible.
            Some(_) => rated.trainer.state.progress.incumbent = None,
            None => rated.choose_model(rated.trainer.state.learner.architecture().channels > channels)?,
        }
        let mut strength = rated.save_and_rate(is_done)?;
        if is_done {
            assessment = rated.assess(timetable.assessment_time())?;
            strength = rated.newest_strength(&assessment).or(strength);
        }
        rated.publish(strength)?;
        let Progress { checkpoints: number, seconds, games, metrics, .. } = rated.trainer.state.progress;
        report(Report::Checkpoint(Checkpoint { number, seconds, games, metrics, strength }));
    }
    let Trainer { run, state, .. } = rated.trainer;
    if let Some((number, _)) = run.incumbent(&state.progress) {
        let why = "The wider network that has followed is not yet stronger at equal time.";
        notify(format!("The run's model is that of checkpoint {number}. {why}"));
    }
    let Progress { games, samples, checkpoints, seconds, .. } = state.progress;
    let spec = request.rules.spec().to_string();
    Ok(Summary { spec, games, samples, checkpoints, seconds, model: run.folder().model(), assessment })
}

/// Trains until the run has trained for so long in all, and spends none of that on ratings.
pub fn train_to_age(
    request: &Request,
    age: Duration,
    stop: Stop,
    report: &(dyn Fn(Report) + Sync),
) -> Result<(), Error> {
    let mut trainer = Trainer::open(request, &Timetable::unrated(age, stop), report)?;
    let left = age.saturating_sub(Duration::from_secs_f64(trainer.state.progress.seconds));
    let mut timetable = Timetable::unrated(left, stop);
    let mut is_done = left.is_zero();
    while !is_done {
        is_done = trainer.play_and_learn(&mut timetable)?;
        trainer.run.save(&mut trainer.state, is_done)?;
        trainer.curves.add(trainer.state.progress.games, trainer.state.progress.metrics.scalars())?;
    }
    Ok(())
}

struct Trainer<'a> {
    run: Run,
    state: State,
    rounds: Rounds,
    curves: Curves,
    seed: u64,
    games_at_start: u64,
    report: &'a (dyn Fn(Report) + Sync),
}

impl<'a> Trainer<'a> {
    fn open(
        request: &Request,
        timetable: &Timetable,
        report: &'a (dyn Fn(Report) + Sync),
    ) -> Result<Trainer<'a>, Error> {
        let (run, config) = Run::open(request)?;
        let mut state = run.resume(&config, request, &|notice| report(Report::Notice(notice)))?;
        let book = run.settle_openings(request, &|notice| report(Report::Notice(notice)))?;
        let request = &request.with_book(book);
        state.learner = state.learner.on(&request.device);
        Ok(Trainer {
            curves: run.curves(&state.progress)?,
            rounds: Rounds::new(&config, request, &state, timetable.most_games())?,
            seed: config.seed,
            games_at_start: state.progress.games,
            run,
            state,
            report,
        })
    }

    /// Goes on until a checkpoint is due, and tells whether that is the last.
    fn play_and_learn(&mut self, timetable: &mut Timetable) -> Result<bool, Error> {
        let interval = timetable.next_interval(&self.state.progress);
        self.state.progress.metrics = Metrics::default();
        while !interval.is_over() && self.state.progress.games < timetable.most_games() {
            self.rounds.run(&mut self.state, &|| interval.is_over(), &|| interval.is_final())?;
            let games = self.state.progress.games - self.games_at_start;
            (self.report)(Report::Round { elapsed: timetable.elapsed(), games });
        }
        self.state.progress.metrics.seconds = interval.seconds();
        let is_last = interval.is_final() || self.state.progress.games >= timetable.most_games();
        timetable.add_elapsed(&mut self.state.progress);
        Ok(is_last)
    }
}

/// A trainer whose checkpoints are rated.
struct Rated<'a> {
    trainer: Trainer<'a>,
    rater: Rater,
    stop: Stop<'a>,
}

impl Rated<'_> {
    /// Tells of a run that has been here before, and completes its newest checkpoint's curves if a crash cut them off.
    fn resume(&mut self) -> Result<Assessment, Error> {
        let Progress { checkpoints: number, games, metrics, .. } = self.trainer.state.progress;
        if number == 0 {
            return Ok(Assessment::default());
        }
        (self.trainer.report)(Report::Notice(format!("Going on from checkpoint {number}, after {games} games.")));
        let mut assessment = self.assess(Duration::ZERO)?;
        if !self.trainer.curves.reach(games) {
            let mut strength = self.newest_strength(&assessment);
            if strength.is_none() {
                let model = self.trainer.state.model();
                strength = self.rater.rate(number, model, rating_time(metrics.seconds), self.stop)?;
                assessment = self.assess(Duration::ZERO)?;
            }
            self.publish(strength)?;
        }
        Ok(assessment)
    }

    /// An assessment is of the run's model, which may be an earlier checkpoint.
    fn newest_strength(&self, assessment: &Assessment) -> Option<Strength> {
        assessment.strength.filter(|_| self.trainer.state.progress.incumbent.is_none())
    }

    /// Settles whether the checkpoint that is due becomes the run's model.
    fn choose_model(&mut self, has_widened: bool) -> Result<(), Error> {
        let Trainer { run, state, .. } = &mut self.trainer;
        if has_widened {
            state.progress.incumbent.get_or_insert(Incumbent::new(state.progress.checkpoints));
        }
        let time = rating_time(state.progress.metrics.seconds);
        state.progress.incumbent = match state.progress.incumbent.zip(run.incumbent(&state.progress)) {
            Some(_) if !state.model().is_finite() => return Err(diverged()),
            Some((incumbent, (_, model))) => incumbent.defend([model, state.model()], time, self.stop)?,
            None => None,
        };
        Ok(())
    }

    /// Saves a checkpoint, and meanwhile rates it if it is a milestone or the last.
    fn save_and_rate(&mut self, is_last: bool) -> Result<Option<Strength>, Error> {
        let Trainer { run, state, .. } = &mut self.trainer;
        let number = state.progress.checkpoints + 1;
        let time = rating_time(state.progress.metrics.seconds);
        let model = (is_last || is_milestone(number)).then(|| state.model()).filter(Model::is_finite);
        let rate = || model.map_or(Ok(None), |model| self.rater.rate(number, model, time, self.stop));
        let (saved, rated) = rayon::join(|| run.save(state, is_last), rate);
        saved.and(rated)
    }

    fn assess(&mut self, time: Duration) -> Result<Assessment, Error> {
        let (number, model) = self.trainer.run.best(&self.trainer.state);
        self.rater.assess(number, model, time, self.stop)
    }

    /// Stores the newest checkpoint's rated games, and its point on each curve.
    fn publish(&mut self, strength: Option<Strength>) -> Result<(), Error> {
        self.rater.save()?;
        let elo = strength.into_iter().flat_map(|strength| {
            [("strength/elo", strength.elo), ("strength/low", strength.low), ("strength/high", strength.high)]
        });
        let Trainer { curves, state, .. } = &mut self.trainer;
        curves.add(state.progress.games, state.progress.metrics.scalars().chain(elo))
    }
}

//! The training loop: play and learn, save, rate.

use std::time::Duration;

use tavola_arena::Stop;
use tavola_env::Error;
use tavola_models::Model;

use crate::round::Rounds;
use crate::run::{Curves, Progress, Run, State, is_milestone};
use crate::strength::Rater;
use crate::timetable::{Timetable, rating_time};
use crate::{Assessment, Checkpoint, Metrics, Report, Request, Summary};

/// Trains on the current rayon pool, going on from what is in the folder. The time counts from now, and the games over
/// the whole run, so that the same request after a crash ends at the same place. A `stop` saves and ends it.
pub fn train(request: &Request, stop: Stop, report: &(dyn Fn(Report) + Sync)) -> Result<Summary, Error> {
    let mut timetable = Timetable::start(request.until, stop);
    let mut trainer = Trainer::open(request, &timetable, stop, report)?;
    let mut assessment = trainer.resume()?;
    timetable.begin_training();
    let mut is_done = trainer.state.progress.games >= timetable.most_games() && trainer.state.progress.checkpoints > 0;
    while !is_done {
        is_done = trainer.play_and_learn(&timetable)?;
        timetable.add_elapsed(&mut trainer.state.progress);
        assessment = trainer.save_and_rate(is_done)?;
        if is_done {
            assessment = trainer.assess(timetable.assessment_time())?;
        }
        trainer.publish(&assessment)?;
        report(Report::Checkpoint(trainer.checkpoint(&assessment)));
    }
    let Progress { games, samples, checkpoints, seconds, .. } = trainer.state.progress;
    let spec = request.rules.spec().to_string();
    Ok(Summary { spec, games, samples, checkpoints, seconds, model: trainer.run.folder().model(), assessment })
}

struct Trainer<'a> {
    run: Run,
    state: State,
    rounds: Rounds,
    rater: Rater,
    curves: Curves,
    games_at_start: u64,
    stop: Stop<'a>,
    report: &'a (dyn Fn(Report) + Sync),
}

impl<'a> Trainer<'a> {
    fn open(
        request: &Request,
        timetable: &Timetable,
        stop: Stop<'a>,
        report: &'a (dyn Fn(Report) + Sync),
    ) -> Result<Trainer<'a>, Error> {
        let notify = |notice| report(Report::Notice(notice));
        let (run, config) = Run::open(request)?;
        let mut state = run.resume(&config, request, &notify)?;
        state.learner.device = request.device.clone();
        Ok(Trainer {
            rater: Rater::open(run.folder(), &request.rules, config.seed, &notify)?,
            curves: run.curves(&state.progress)?,
            rounds: Rounds::new(&config, request, &state.progress, timetable.most_games()),
            games_at_start: state.progress.games,
            run,
            state,
            stop,
            report,
        })
    }

    /// Tells of a run that has been here before, and completes its newest checkpoint's curves if a crash cut them off.
    fn resume(&mut self) -> Result<Assessment, Error> {
        let Progress { checkpoints: number, games, metrics, .. } = self.state.progress;
        if number == 0 {
            return Ok(Assessment::default());
        }
        (self.report)(Report::Notice(format!("Going on from checkpoint {number}, after {games} games.")));
        let mut assessment = self.assess(Duration::ZERO)?;
        if !self.curves.reach(games) {
            if assessment.strength.is_none() {
                assessment.strength =
                    self.rater.rate(number, self.state.model(), rating_time(metrics.seconds), self.stop)?;
            }
            self.publish(&assessment)?;
        }
        Ok(assessment)
    }

    /// Goes on until a checkpoint is due, and tells whether that is the last.
    fn play_and_learn(&mut self, timetable: &Timetable) -> Result<bool, Error> {
        let interval = timetable.next_interval(&self.state.progress);
        self.state.progress.metrics = Metrics::default();
        while !interval.is_over() && self.state.progress.games < timetable.most_games() {
            self.rounds.run(&mut self.state, &|| interval.is_over(), &|| interval.is_final())?;
            let games = self.state.progress.games - self.games_at_start;
            (self.report)(Report::Round { elapsed: timetable.elapsed(), games });
        }
        self.state.progress.metrics.seconds = interval.seconds();
        Ok(interval.is_final() || self.state.progress.games >= timetable.most_games())
    }

    /// Saves a checkpoint, and meanwhile rates it if it is a milestone or the last.
    fn save_and_rate(&mut self, is_last: bool) -> Result<Assessment, Error> {
        let number = self.state.progress.checkpoints + 1;
        let time = rating_time(self.state.progress.metrics.seconds);
        let model = (is_last || is_milestone(number)).then(|| self.state.model()).filter(Model::is_finite);
        let rate = || model.map_or(Ok(None), |model| self.rater.rate(number, model, time, self.stop));
        let (saved, rated) = rayon::join(|| self.run.save(&mut self.state, is_last), rate);
        saved?;
        Ok(Assessment { strength: rated?, ..Assessment::default() })
    }

    fn assess(&mut self, time: Duration) -> Result<Assessment, Error> {
        self.rater.assess(self.state.progress.checkpoints, self.state.model(), time, self.stop)
    }

    /// Stores the newest checkpoint's rated games, and its point on each curve.
    fn publish(&mut self, assessment: &Assessment) -> Result<(), Error> {
        self.rater.save()?;
        let elo = assessment.strength.into_iter().flat_map(|strength| {
            [("strength/elo", strength.elo), ("strength/low", strength.low), ("strength/high", strength.high)]
        });
        let progress = &self.state.progress;
        self.curves.add(progress.games, progress.metrics.scalars().chain(elo))
    }

    fn checkpoint(&self, assessment: &Assessment) -> Checkpoint {
        let Progress { checkpoints: number, seconds, games, metrics, .. } = self.state.progress;
        Checkpoint { number, seconds, games, metrics, strength: assessment.strength }
    }
}

//! The balance of rules as SVG: a row for each, with its trend and its first steps.

use tavola_arena::Estimate;
use tavola_arena::report::{Curve, Plot, Point};

use super::first_steps::FirstChoice;
use super::text::best_and_worst;
use super::{Balance, Fairness, SideResults};

/// The room for a board, and the space around it.
const BOARD: f64 = 440.0;
const MARGIN: f64 = 20.0;

impl Balance {
    pub fn svg(&self) -> String {
        svg(&self.specs)
    }
}

pub fn svg(specs: &[Fairness]) -> String {
    let [plot, row] = Plot::SIZE;
    let [width, height] = [plot + BOARD + MARGIN, row * specs.len() as f64];
    let rows = specs.iter().zip(0..).map(|(fairness, number)| {
        let (board, [board_width, board_height]) = &fairness.board;
        let scale = (BOARD / f64::from(board_width.max(*board_height))).min(1.3);
        let board = format!(r#"<g transform="translate({plot} {MARGIN}) scale({scale:.3})">{board}</g>"#);
        format!("<g transform=\"translate(0 {})\">\n{}{board}</g>\n", row * f64::from(number), trend(fairness).svg())
    });
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}">
<rect width="100%" height="100%" fill="white"/>
{}</svg>
"#,
        rows.collect::<String>()
    )
}

pub fn board(choice: &FirstChoice, heading: &str) -> (String, [f32; 2]) {
    let scores = choice.steps.iter().map(|first| (first.step.as_str(), first.score));
    choice.position.scene().svg_with_scores(scores, &[format!("{heading}:"), best_and_worst(&choice.steps)])
}

fn trend(fairness: &Fairness) -> Plot {
    let per_cent = |[share, low, high]: [f64; 3]| Estimate { elo: 100.0 * share, low: 100.0 * low, high: 100.0 * high };
    let score = |results: &SideResults| per_cent(results.score());
    let draws = |results: &SideResults| per_cent(results.drawn());
    let curve = |name: String, measure: &dyn Fn(&SideResults) -> Estimate| {
        let points = fairness.trend.iter().filter_map(|stage| {
            Some(Point { name: stage.label(fairness.from_zoo), seconds: stage.seconds?, elo: measure(&stage.results) })
        });
        Curve { name, points: points.collect() }
    };
    let others = fairness.trend.iter().filter(|stage| stage.seconds.is_none());
    let doubt = fairness.doubt.as_ref().map(|doubt| format!(" Not settled: {doubt}."));
    Plot {
        title: fairness.name.clone(),
        caption: fairness.verdict() + &doubt.unwrap_or_default(),
        measure: "per cent",
        curves: vec![curve(format!("score of {}", fairness.sides[0]), &score), curve("draws".into(), &draws)],
        levels: others.map(|stage| (format!("score in {} play", stage.agent), score(&stage.results))).collect(),
    }
}

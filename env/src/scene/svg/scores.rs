//! A board with the worth of each legal step written on it.

use std::collections::HashSet;

use super::canvas::{INK, Paint};
use super::{BORDER, THIN};
use crate::scene::{Point, Scene, SpotId};

/// Only so many moves get a line from where they begin, as more would hide the board.
const LINES: usize = 3;
/// The fill and the ink of each fifth of the scores, from the worst. They are told apart with any colour vision.
const SHADES: [[&str; 2]; 5] =
    [["#b35806", "white"], ["#fdb863", INK], ["#f7f7f7", INK], ["#b2abd2", INK], ["#542788", "white"]];

impl Scene {
    /// An SVG document, with its width and height. `scores` are tokens with a share from 0 to 1, the best first. A spot
    /// shows the best of the steps that end on it, in per cent.
    #[doc(hidden)]
    pub fn svg_with_scores<'a>(
        &self,
        scores: impl Iterator<Item = (&'a str, f64)>,
        caption: &[String],
    ) -> (String, [f32; 2]) {
        let place = |id: &SpotId| self.spots.iter().find(|spot| spot.id == *id).map(|spot| spot.at);
        let mut taken = HashSet::new();
        let ways = scores.filter_map(|(token, score)| {
            let clicks = &self.choices.iter().find(|choice| choice.token == token)?.clicks;
            let way: Vec<Point> = clicks.iter().filter_map(place).collect();
            Some((*way.last()?, way, score)).filter(|_| taken.insert(clicks.last()))
        });
        let ways: Vec<_> = ways.collect();
        let mut canvas = self.figures();
        for (_, way, _) in ways.iter().take(LINES) {
            canvas.polyline(way.clone(), Paint::line(SHADES[4][0], BORDER));
        }
        for (end, _, score) in ways {
            let [fill, ink] = SHADES[((score * 5.0) as usize).min(4)];
            canvas.circle(end, 0.66, Paint::fill(fill).edged(INK, THIN));
            canvas.text(end, 0.27, &format!("{:.0}", 100.0 * score), ink);
        }
        canvas.finish(caption, None)
    }
}

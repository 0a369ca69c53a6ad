//! Elo against training time: the checkpoints as a curve in its 95% band, and every other agent as a level line.

use std::collections::BTreeMap;

use crate::{Rating, Standings};

const SIZE: [f64; 2] = [820.0, 480.0];
/// The edges of the plot.
const LEFT: f64 = 70.0;
const RIGHT: f64 = 620.0;
const TOP: f64 = 56.0;
const BOTTOM: f64 = 424.0;
const LINE_HEIGHT: f64 = 14.0;
const LONGEST_LABEL: usize = 26;
/// Told apart with any colour vision.
const COLOURS: [&str; 4] = ["#0072b2", "#d55e00", "#009e73", "#cc79a7"];

/// A range of values with round ticks, and the pixels that it spans.
struct Axis {
    ticks: Vec<f64>,
    pixels: [f64; 2],
}

impl Axis {
    fn new(values: impl Iterator<Item = f64>, least_span: f64, pixels: [f64; 2]) -> Axis {
        let (low, high) =
            values.fold((0.0, least_span), |(low, high): (f64, f64), value| (low.min(value), high.max(value)));
        let rough = (high - low) / 8.0;
        let unit = 10f64.powf(rough.log10().floor());
        let step = unit * [1.0, 2.0, 5.0].into_iter().find(|times| unit * times >= rough).unwrap_or(10.0);
        let ticks = ((low / step).floor() as i64..=(high / step).ceil() as i64).map(|tick| tick as f64 * step);
        Axis { ticks: ticks.map(|tick| (tick * 1e6).round() / 1e6).collect(), pixels }
    }

    fn at(&self, value: f64) -> f64 {
        let low = self.ticks[0];
        let high = self.ticks[self.ticks.len() - 1];
        ((self.pixels[0] + (value - low) / (high - low) * (self.pixels[1] - self.pixels[0])) * 10.0).round() / 10.0
    }
}

/// A name at the right edge.
struct Label<'a> {
    height: f64,
    name: String,
    colour: &'a str,
}

pub fn svg(standings: &Standings) -> String {
    let rated = || standings.ratings.iter().filter(|rating| rating.games > 0 && !rating.superseded);
    let seconds = |rating: &Rating| rating.training.map_or(0.0, |card| card.seconds.clamp(0.0, 1e9));
    let (unit, unit_name) = match rated().map(seconds).fold(0.0, f64::max) {
        ..120.0 => (1.0, "seconds"),
        ..7200.0 => (60.0, "minutes"),
        _ => (3600.0, "hours"),
    };
    let x = Axis::new(rated().map(|rating| seconds(rating) / unit), 1.0, [LEFT, RIGHT]);
    let y = Axis::new(rated().flat_map(|rating| [rating.low, rating.high]), 100.0, [BOTTOM, TOP]);

    // Checkpoints that search alike make one curve.
    let mut curves = BTreeMap::<&str, Vec<(f64, &Rating)>>::new();
    let mut levels = Vec::new();
    for rating in rated() {
        match rating.budget.as_deref().filter(|_| rating.training.is_some()) {
            Some(budget) => curves.entry(budget).or_default().push((x.at(seconds(rating) / unit), rating)),
            None => levels.push(rating),
        }
    }
    let mut parts = frame(standings, &y);
    if !curves.is_empty() {
        parts.extend(x.ticks.iter().map(|&tick| text([x.at(tick), BOTTOM + 18.0], "middle", "", &tick.to_string())));
        parts.push(text(
            [LEFT.midpoint(RIGHT), BOTTOM + 42.0],
            "middle",
            "",
            &format!("training time, in {unit_name}"),
        ));
    }
    let mut labels = Vec::new();
    for (number, rating) in levels.iter().enumerate() {
        // With no curve to make way for, the bars of the intervals spread over the plot.
        let spread = (levels.len() - number) as f64 / (levels.len() + 1) as f64;
        let bar = if curves.is_empty() { LEFT + spread * (RIGHT - LEFT) } else { LEFT + 4.0 + (1.0 - spread) * 60.0 };
        parts.push(line(
            [LEFT, y.at(rating.elo)],
            [RIGHT, y.at(rating.elo)],
            r##"stroke="#888" stroke-dasharray="4 4""##,
        ));
        parts.push(line([bar, y.at(rating.low)], [bar, y.at(rating.high)], r##"stroke="#888" stroke-width="2""##));
        parts.push(format!(r##"<circle cx="{bar:.1}" cy="{}" r="3" fill="#888"/>"##, y.at(rating.elo)));
        labels.push(Label { height: y.at(rating.elo), name: rating.agent.clone(), colour: "#555" });
    }
    for ((budget, mut points), colour) in curves.into_iter().zip(COLOURS.into_iter().cycle()) {
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        parts.extend(curve(&points, &y, colour));
        labels.push(Label {
            height: y.at(points[points.len() - 1].1.elo),
            name: format!("checkpoints, {budget}"),
            colour,
        });
    }
    parts.extend(legend(labels));
    parts.join("\n") + "\n</svg>\n"
}

fn frame(standings: &Standings, y: &Axis) -> Vec<String> {
    let [width, height] = SIZE;
    let mut parts = vec![
        format!(
            r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="12" fill="#222">"##
        ),
        r#"<rect width="100%" height="100%" fill="white"/>"#.into(),
        text([LEFT, 24.0], "start", r#"font-size="16" font-weight="bold""#, &standings.spec),
        text(
            [LEFT, 42.0],
            "start",
            "",
            &format!("Elo above random with 95% intervals, from {} games", standings.games),
        ),
        text([-TOP.midpoint(BOTTOM), 20.0], "middle", r#"transform="rotate(-90)""#, "Elo"),
    ];
    for &tick in &y.ticks {
        parts.push(line([LEFT, y.at(tick)], [RIGHT, y.at(tick)], r##"stroke="#eee""##));
        parts.push(text([LEFT - 8.0, y.at(tick) + 4.0], "end", "", &tick.to_string()));
    }
    parts
}

fn curve(points: &[(f64, &Rating)], y: &Axis, colour: &str) -> Vec<String> {
    let along =
        |value: fn(&Rating) -> f64| points.iter().map(move |&(x, rating)| format!("{x},{} ", y.at(value(rating))));
    let band: String = along(|rating| rating.high).chain(along(|rating| rating.low).rev()).collect();
    let middle: String = along(|rating| rating.elo).collect();
    let dots = points.iter().map(|&(x, rating)| {
        let height = y.at(rating.elo);
        let title = escaped(&format!("{}: {:.0}", rating.agent, rating.elo));
        format!(r#"<circle cx="{x}" cy="{height}" r="2.5" fill="{colour}"><title>{title}</title></circle>"#)
    });
    let lines = [
        format!(
            r#"<polygon points="{band}" fill="{colour}" fill-opacity="0.18" stroke="{colour}" stroke-opacity="0.3"/>"#
        ),
        format!(r#"<polyline points="{middle}" fill="none" stroke="{colour}" stroke-width="2"/>"#),
    ];
    lines.into_iter().chain(dots).collect()
}

/// Labels that would overlap move apart, and a short line leads to each. Those that find no room are left out.
fn legend(mut labels: Vec<Label>) -> Vec<String> {
    labels.sort_by(|a, b| a.height.total_cmp(&b.height));
    labels.truncate(((BOTTOM - TOP) / LINE_HEIGHT) as usize);
    let count = labels.len();
    let mut above = f64::NEG_INFINITY;
    let parts = labels.into_iter().enumerate().flat_map(|(number, Label { height, name, colour })| {
        above = height
            .max(above + LINE_HEIGHT)
            .min(BOTTOM + LINE_HEIGHT * (number + 2) as f64 - LINE_HEIGHT * count as f64);
        let name = super::shortened(&name.chars().collect::<Vec<_>>(), LONGEST_LABEL);
        [
            line([RIGHT, height], [RIGHT + 12.0, above], &format!(r#"stroke="{colour}" stroke-width="0.5""#)),
            text([RIGHT + 15.0, above + 4.0], "start", &format!(r#"fill="{colour}""#), &name),
        ]
    });
    parts.collect()
}

fn line([x1, y1]: [f64; 2], [x2, y2]: [f64; 2], style: &str) -> String {
    format!(r#"<line x1="{x1:.1}" y1="{y1:.1}" x2="{x2:.1}" y2="{y2:.1}" {style}/>"#)
}

fn text([x, y]: [f64; 2], anchor: &str, style: &str, content: &str) -> String {
    format!(r#"<text x="{x:.1}" y="{y:.1}" text-anchor="{anchor}" {style}>{}</text>"#, escaped(content))
}

fn escaped(content: &str) -> String {
    super::printable(content).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}

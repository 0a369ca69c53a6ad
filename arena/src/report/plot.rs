//! Elo or another measure against training time, as SVG: curves in their 95% bands, and level lines.

use crate::Estimate;

/// The edges of the plot.
const LEFT: f64 = 70.0;
const RIGHT: f64 = 620.0;
const TOP: f64 = 56.0;
const BOTTOM: f64 = 424.0;
const LINE_HEIGHT: f64 = 14.0;
const LONGEST_LABEL: usize = 26;
/// Told apart with any colour vision.
const COLOURS: [&str; 9] =
    ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#882255", "#999933"];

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

pub struct Plot {
    pub title: String,
    pub caption: String,
    /// What the height stands for.
    pub measure: &'static str,
    pub curves: Vec<Curve>,
    /// Agents that have no training time, the best first.
    pub levels: Vec<(String, Estimate)>,
}

pub struct Curve {
    pub name: String,
    /// At least one, in the order of time.
    pub points: Vec<Point>,
}

pub struct Point {
    pub name: String,
    pub seconds: f64,
    pub elo: Estimate,
}

impl Plot {
    pub const SIZE: [f64; 2] = [820.0, 480.0];

    pub fn svg(&self) -> String {
        let Plot { curves, levels, .. } = self;
        let points = || curves.iter().flat_map(|curve| &curve.points);
        let (unit, unit_name) = match points().map(|point| point.seconds).fold(0.0, f64::max) {
            ..120.0 => (1.0, "seconds"),
            ..7200.0 => (60.0, "minutes"),
            _ => (3600.0, "hours"),
        };
        let x = Axis::new(points().map(|point| point.seconds / unit), 1.0, [LEFT, RIGHT]);
        let estimates = points().map(|point| point.elo).chain(levels.iter().map(|&(_, elo)| elo));
        let y = Axis::new(estimates.flat_map(|elo| [elo.low, elo.high]), 100.0, [BOTTOM, TOP]);

        let mut parts = self.frame(&y);
        if !curves.is_empty() {
            let tick = |&tick: &f64| text([x.at(tick), BOTTOM + 18.0], "middle", "", &tick.to_string());
            parts.extend(x.ticks.iter().map(tick));
            let name = format!("training time, in {unit_name}");
            parts.push(text([LEFT.midpoint(RIGHT), BOTTOM + 42.0], "middle", "", &name));
        }
        let mut labels = Vec::new();
        for (number, (name, Estimate { elo, low, high })) in levels.iter().enumerate() {
            // With no curve to make way for, the bars of the intervals spread over the plot.
            let spread = (levels.len() - number) as f64 / (levels.len() + 1) as f64;
            let bar =
                if curves.is_empty() { LEFT + spread * (RIGHT - LEFT) } else { LEFT + 4.0 + (1.0 - spread) * 60.0 };
            let height = y.at(*elo);
            parts.push(line([LEFT, height], [RIGHT, height], r##"stroke="#888" stroke-dasharray="4 4""##));
            parts.push(line([bar, y.at(*low)], [bar, y.at(*high)], r##"stroke="#888" stroke-width="2""##));
            parts.push(format!(r##"<circle cx="{bar:.1}" cy="{height}" r="3" fill="#888"/>"##));
            labels.push(Label { height, name: name.clone(), colour: "#555" });
        }
        for (Curve { name, points }, colour) in curves.iter().zip(COLOURS.into_iter().cycle()) {
            let placed: Vec<_> = points.iter().map(|point| (x.at(point.seconds / unit), point)).collect();
            parts.extend(curve(&placed, &y, colour));
            labels.extend(points.last().map(|last| Label { height: y.at(last.elo.elo), name: name.clone(), colour }));
        }
        parts.extend(legend(labels));
        parts.join("\n") + "\n</svg>\n"
    }

    fn frame(&self, y: &Axis) -> Vec<String> {
        let [width, height] = Plot::SIZE;
        let mut parts = vec![
            format!(
                r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="12" fill="#222">"##
            ),
            r#"<rect width="100%" height="100%" fill="white"/>"#.into(),
            text([LEFT, 24.0], "start", r#"font-size="16" font-weight="bold""#, &self.title),
            text([LEFT, 42.0], "start", "", &self.caption),
            text([-TOP.midpoint(BOTTOM), 20.0], "middle", r#"transform="rotate(-90)""#, self.measure),
        ];
        for &tick in &y.ticks {
            parts.push(line([LEFT, y.at(tick)], [RIGHT, y.at(tick)], r##"stroke="#eee""##));
            parts.push(text([LEFT - 8.0, y.at(tick) + 4.0], "end", "", &tick.to_string()));
        }
        parts
    }
}

fn curve(points: &[(f64, &Point)], y: &Axis, colour: &str) -> Vec<String> {
    let along =
        |value: fn(Estimate) -> f64| points.iter().map(move |&(x, point)| format!("{x},{} ", y.at(value(point.elo))));
    let band: String = along(|elo| elo.high).chain(along(|elo| elo.low).rev()).collect();
    let middle: String = along(|elo| elo.elo).collect();
    let dots = points.iter().map(|&(x, point)| {
        let height = y.at(point.elo.elo);
        let title = escaped(&format!("{}: {:.0}", point.name, point.elo.elo));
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

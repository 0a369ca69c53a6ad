//! Standings and games in the forms that people and other programs read. An agent's name stays text in all of them.

mod csv;
mod pgn;
mod plot;
mod review;
mod svg;
mod table;

pub use csv::csv;
pub use pgn::pgn;
pub use plot::{Curve, Plot, Point};
pub use review::review;
pub use svg::svg;
pub use table::{aligned, percent, span, table};

/// A name on one line and of a bounded length, with nothing that a terminal would obey or XML would refuse.
pub fn printable(text: &str) -> String {
    // Ordo copies a name into a buffer of a fixed size, unchecked.
    const LONGEST: usize = 200;
    let is_hidden = |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{fffe}' | '\u{ffff}');
    let shown: Vec<char> = text.chars().map(|c| if is_hidden(c) { '\u{fffd}' } else { c }).collect();
    shortened(&shown, LONGEST)
}

/// Cuts out the middle, as a path says most at its ends.
fn shortened(text: &[char], longest: usize) -> String {
    if text.len() <= longest {
        return text.iter().collect();
    }
    text[..longest / 3].iter().chain(&['…']).chain(&text[text.len() + 1 + longest / 3 - longest..]).collect()
}

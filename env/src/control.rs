//! Continuous steps: the controls that a game declares, and the token that spells their values.

use serde::Serialize;

use crate::InputError;

/// One number of a continuous step, such as a shot's angle.
///
/// A step's token is each control's letter followed by its value, in the order declared: `x-3.50a90.00f75.0`. Values
/// are rounded to `decimals` places before they are played, so that the token is exact.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Control {
    pub name: &'static str,
    /// A lower-case ASCII letter.
    pub letter: char,
    pub about: &'static str,
    pub low: f64,
    pub high: f64,
    pub decimals: u8,
}

impl Control {
    pub const fn new(name: &'static str, letter: char, about: &'static str, range: [f64; 2], decimals: u8) -> Control {
        Control { name, letter, about, low: range[0], high: range[1], decimals }
    }

    /// `value` as a whole number of the control's smallest steps.
    pub fn ticks(&self, value: f64) -> i32 {
        (value * self.ticks_per_unit()).round() as i32
    }

    pub fn value(&self, ticks: i32) -> f64 {
        f64::from(ticks) / self.ticks_per_unit()
    }

    fn ticks_per_unit(&self) -> f64 {
        f64::from(10_u32.pow(self.decimals.into()))
    }
}

/// Checks that there is one value in range for each control, and gives them in ticks.
pub(crate) fn ticks(controls: &[Control], values: &[f64]) -> Result<Vec<i32>, InputError> {
    if values.len() != controls.len() {
        let given = values.len();
        let form = form(controls);
        return Err(InputError::new(format!("a step takes {} values, not {given}: {form}", controls.len())));
    }
    let checked = controls.iter().zip(values).map(|(control, &value)| {
        let Control { name, low, high, .. } = *control;
        let refusal = || InputError::new(format!("the {name} is out of range; it takes {low} to {high}"));
        (low..=high).contains(&value).then(|| control.ticks(value)).ok_or_else(refusal)
    });
    checked.collect()
}

pub(crate) fn token(controls: &[Control], ticks: &[i32]) -> String {
    let part = |(c, &ticks): (&Control, _)| format!("{}{:.*}", c.letter, c.decimals.into(), c.value(ticks));
    controls.iter().zip(ticks).map(part).collect()
}

/// The values in a lower-case token, if it has the form of a continuous step.
pub(crate) fn values(controls: &[Control], mut token: &str) -> Option<Vec<f64>> {
    let mut values = Vec::new();
    for control in controls {
        let rest = token.strip_prefix(control.letter)?;
        let (number, rest) = rest.split_at(rest.find(char::is_alphabetic).unwrap_or(rest.len()));
        values.push(number.parse().ok()?);
        token = rest;
    }
    (token.is_empty() && !values.is_empty()).then_some(values)
}

/// How a token is made, for messages.
pub(crate) fn form(controls: &[Control]) -> String {
    let part = |c: &Control| format!("`{}` and the {} ({} to {})", c.letter, c.name, c.low, c.high);
    controls.iter().map(part).collect::<Vec<_>>().join(", then ")
}

//! A solved position as JSON.

use serde_json::{Value, json};
use tavola_env::{Action, Position};
use tavola_search::Solution;

/// `steps` led to the position. The `values` of its steps, if there are any, are put in order, the best first.
pub fn solution(
    position: &Position,
    steps: &[String],
    solution: &Solution,
    values: Option<&mut [(Action, f64)]>,
) -> Value {
    let mut data = json!({
        "value": solution.value,
        "result": solution.outcome,
        "turns": solution.turns,
        "method": solution.method.name(),
        "positions": solution.positions,
        "spec": position.rules().spec().to_string(),
        "steps": steps,
    });
    if let Some(values) = values {
        values.sort_by(|a, b| b.1.total_cmp(&a.1));
        data["values"] = values.iter().map(|&(action, value)| (position.token(action), value)).collect();
    }
    data
}

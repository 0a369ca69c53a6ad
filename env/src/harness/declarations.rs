//! What a game says of itself before any step is made.

use super::{Verdict, repeated};
use crate::{Action, Entry, Rules, catalog};

pub fn check_entry(entry: &'static Entry) -> Verdict {
    for name in entry.names() {
        if let Some(other) = catalog::lookup(name).filter(|&found| !std::ptr::eq(found, entry)) {
            return Err(format!("the name `{name}` already belongs to `{}`", other.name));
        }
    }
    if let Some(name) = repeated(entry.options.iter().map(|opt| opt.name)) {
        return Err(format!("the option `{name}` is declared twice"));
    }
    for name in entry.options.iter().map(|opt| opt.name) {
        let named = ['=', '`'].iter().any(|after| entry.rules.contains(&format!("`{name}{after}")));
        ensure!(named, "the rule page does not name the option `{name}`");
    }
    Ok(())
}

pub fn check_action_space(rules: &Rules) -> Verdict {
    let steps = rules.encoding().steps();
    let cells = rules.encoding().cell_count();
    ensure!(steps.len() <= usize::from(Action::MAX), "there are {} steps, too many to number", steps.len());
    let tokens = || steps.iter().map(|step| &step.token).chain(rules.throws());
    if let Some(token) = repeated(tokens()) {
        return Err(format!("two steps have the token `{token}`"));
    }
    for token in tokens() {
        let unfit = |c: char| c.is_whitespace() || c.is_uppercase() || ",;#".contains(c);
        ensure!(
            !token.is_empty() && !token.contains(unfit),
            "the token `{token}` cannot stand in a record; use lower case, without spaces, `,`, `;` or `#`"
        );
    }
    let on_cells = steps.iter().filter(|step| step.from.or(step.to).is_some());
    if let Some(parts) = repeated(on_cells.map(|step| (step.kind, step.from, step.to))) {
        return Err(format!("two steps have the same (kind, from, to): {parts:?}"));
    }
    for step in steps {
        let on_grid = step.from.into_iter().chain(step.to).all(|cell| cell < cells);
        ensure!(on_grid, "the step `{}` touches a cell outside the grid", step.token);
    }
    for kind in 0..steps.iter().map(|step| step.kind).max().unwrap_or(0) {
        ensure!(steps.iter().any(|step| step.kind == kind), "no step is of kind {kind}; kinds must have no gaps");
    }
    Ok(())
}

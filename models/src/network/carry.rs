//! A network's weights, laid out for other options of its game or for another board. Each goes where it means the same,
//! and what is new starts at zero.

use tavola_env::geometry::Grid;
use tavola_env::{Action, Cell, Encoding, Mix, Step};

use super::policy_map::PolicyMap;
use super::{Network, Span};
use crate::floats::Floats;
use crate::kernels::LANES;

/// For each of the target's planes, rows and so on, the source's that it takes over.
type Origins = Vec<Option<usize>>;

impl Network {
    /// `target` has the same architecture. On the same board, it computes the same from what both can see.
    pub fn carry(&self, weights: &[f32], target: &Network) -> Floats {
        let (old, new) = (self.mix.encoding(), target.mix.encoding());
        let mut copy = Transfer { from: weights, to: Floats::zeros(target.matrices.weight_count()) };
        let pairs = self.matrices.iter().zip(target.matrices.iter()).map(|(old, new)| [old.span, new.span]);
        for spans in pairs.filter(|[old, new]| [old.rows, old.columns] == [new.rows, new.columns]) {
            copy.rows(spans, (0..spans[0].rows).map(Some), 1.0);
        }

        let [planes, mut globals] = new.features_in(old);
        let fixed = match_options(&self.mix, &target.mix, &mut globals);
        let cells: Vec<Cell> =
            target.sites.grid.cells().map(|cell| like(cell, target.sites.grid, self.sites.grid)).collect();
        let sites: Origins = target.sites.cells.iter().map(|&cell| self.sites.at(cells[cell])).collect();
        // Sums over the board keep their size.
        let sparsity = self.sites.len() as f32 / target.sites.len() as f32;

        let [from, to] =
            [(self, old), (target, new)].map(|(own, its)| own.features.with_bias().split(its.first_global()));
        let on_board =
            planes.iter().flat_map(|plane| cells.iter().map(|cell| Some((*plane)? * old.cell_count() + cell)));
        copy.rows([from[0], to[0]], on_board, sparsity);
        copy.rows([from[1], to[1]], globals.iter().copied().chain([Some(from[1].rows - 1)]), 1.0);
        fixed.iter().for_each(|&global| copy.add([from[1], to[1]], global, globals.len()));

        let policy = PolicyOrigins::new(&self.policy.map, &target.policy.map, &like_actions(old, new, &cells));
        copy.rows([self.policy.keys, target.policy.keys], policy.keys.into_iter(), 1.0);
        let channels = self.architecture.channels;
        let queries =
            policy.queries.iter().flat_map(|query| (0..channels).map(|c| Some(LANES + (*query)? * channels + c)));
        copy.columns(
            [self.heads.with_bias(), target.heads.with_bias()],
            &(0..LANES).map(Some).chain(queries).collect(),
        );

        if let Some(((old_tower, old_pool), (new_tower, new_pool))) = self.tower.as_ref().zip(target.tower.as_ref()) {
            copy.rows([self.policy.readers, target.policy.readers], policy.shapes.into_iter(), 1.0);
            copy.rows([old_pool.weights, new_pool.weights], sites.iter().copied(), sparsity.sqrt());
            let [from, to] = [old_tower, new_tower].map(|tower| tower.embedding.parts());
            let origins = [(0..to[0].rows).map(Some).collect(), sites, planes, globals];
            (0..4).zip(origins).for_each(|(part, origins)| copy.rows([from[part], to[part]], origins.into_iter(), 1.0));
            fixed.iter().for_each(|&global| (0..to[1].rows).for_each(|site| copy.add([from[3], to[1]], global, site)));
        }
        copy.to
    }
}

struct Transfer<'a> {
    from: &'a [f32],
    to: Floats,
}

impl Transfer<'_> {
    fn rows(&mut self, [old, new]: [Span; 2], origins: impl Iterator<Item = Option<usize>>, factor: f32) {
        for (row, origin) in self.to[new.range()].chunks_exact_mut(new.columns).zip(origins) {
            let origin = origin.map(|origin| &self.from[old.range()][origin * old.columns..]);
            (0..row.len()).for_each(|column| row[column] = origin.map_or(0.0, |origin| origin[column] * factor));
        }
    }

    fn columns(&mut self, [old, new]: [Span; 2], origins: &Origins) {
        let old_rows = self.from[old.range()].chunks_exact(old.columns);
        for (row, old_row) in self.to[new.range()].chunks_exact_mut(new.columns).zip(old_rows) {
            row.iter_mut().zip(origins).for_each(|(weight, origin)| *weight = origin.map_or(0.0, |at| old_row[at]));
        }
    }

    fn add(&mut self, [old, new]: [Span; 2], old_row: usize, new_row: usize) {
        let row = &mut self.to[new.range()][new_row * new.columns..][..new.columns];
        row.iter_mut().zip(&self.from[old.range()][old_row * old.columns..]).for_each(|(sum, weight)| *sum += weight);
    }
}

/// Gives the target's options their origins. The source's that are left are on in all the target's variants, and so
/// become part of a bias.
fn match_options(source: &Mix, target: &Mix, globals: &mut Origins) -> Vec<usize> {
    let mut fixed = Vec::new();
    for variant in target.variants() {
        let own = target.option_globals(&variant.rules);
        for (name, origin) in source.option_globals(&variant.rules) {
            match own.iter().find(|(own, _)| *own == name) {
                Some(&(_, global)) => globals[global] = Some(origin),
                None if fixed.contains(&origin) => {}
                None => fixed.push(origin),
            }
        }
    }
    fixed
}

/// The cell of the `old` grid that is as far from the same edges. Further in than any of those, it is a middle one of the
/// same colour.
fn like(cell: Cell, grid: Grid, old: Grid) -> Cell {
    let along = |place: usize, length: usize, old: usize| {
        let depth = place.min(length - 1 - place);
        let depth = depth.saturating_sub(depth.saturating_sub((old - 1) / 2).next_multiple_of(2));
        if 2 * place < length { depth } else { old - 1 - depth }
    };
    old.cell(along(grid.file(cell), grid.files, old.files), along(grid.rank(cell), grid.ranks, old.ranks))
}

/// For each new action, an old one of the same kind and shape that touches a like cell.
fn like_actions(old: &Encoding, new: &Encoding, cells: &[Cell]) -> Vec<Option<Action>> {
    let by_token = new.actions_in(old);
    let (grid, old_grid) = (new.layout().grid, old.layout().grid);
    if grid == old_grid {
        return by_token;
    }
    let beyond = |anchor: Cell, end: Cell| {
        let offset = |place: fn(Grid, Cell) -> usize| place(grid, end) as i32 - place(grid, anchor) as i32;
        old_grid.neighbour(cells[anchor], (offset(|grid, cell| grid.file(cell)), offset(|grid, cell| grid.rank(cell))))
    };
    let like = |(&Step { kind, from, to, .. }, by_token): (&Step, Option<Action>)| match (from, to) {
        (None, None) => by_token,
        (Some(from), Some(to)) => [[Some(cells[from]), beyond(from, to)], [beyond(to, from), Some(cells[to])]]
            .into_iter()
            .find_map(|[from, to]| old.action_with(kind, Some(from?), Some(to?))),
        _ => old.action_with(kind, from.map(|cell| cells[cell]), to.map(|cell| cells[cell])),
    };
    new.steps().iter().zip(by_token).map(like).collect()
}

struct PolicyOrigins {
    keys: Origins,
    queries: Origins,
    shapes: Origins,
}

impl PolicyOrigins {
    fn new(old: &PolicyMap, new: &PolicyMap, actions: &[Option<Action>]) -> PolicyOrigins {
        let [mut keys, mut queries, mut shapes] = [new.keys, new.queries, new.shapes].map(|count| vec![None; count]);
        let note = |origins: &mut Origins, new: u16, old: u16| {
            origins[usize::from(new)].get_or_insert(old.into());
        };
        for (new, action) in new.entries.iter().zip(actions) {
            let old = action.map(|action| &old.entries[usize::from(action)]);
            let Some(old) = old.filter(|old| old.ends == new.ends) else { continue };
            (0..3).for_each(|nth| note(&mut keys, new.keys[nth], old.keys[nth]));
            (2 - usize::from(new.ends)..2).for_each(|end| note(&mut queries, new.queries[end], old.queries[end]));
            if new.ends == 2 {
                note(&mut shapes, new.shape, old.shape);
            }
        }
        PolicyOrigins { keys, queries, shapes }
    }
}

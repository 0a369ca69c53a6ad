//! The tower in ONNX. It works on the whole grid, channels first, and keeps the cells out of play at zero.

use super::Export;
use super::graph::Attribute::{Int, Ints};
use super::graph::{BOOL, FLOAT, INT64, Wire};
use crate::kernels::{LANES, POOLS, Reading};
use crate::patterns::{self, MARGIN, OFF_BOARD, SHAPES, STATES};
use crate::plan::TowerLayers;
use crate::sites::Sites;

impl Export<'_> {
    /// Batch × channels × cells.
    pub(super) fn climb(&mut self, tower: &TowerLayers, observation: Wire, features: Wire) -> Wire {
        let (model, sites, width) = (self.model, &self.model.plan.sites, tower.embeddings.columns);
        let (encoding, embedding) =
            (model.rules().encoding(), |row, channel| model.entry(&tower.embeddings, row, channel));
        let ([planes, ranks, files], on_board) = (encoding.shape(), encoding.layout().planes.len());
        let (first_plane, first_site) = (tower.embeddings.rows - planes, tower.embeddings.rows - planes - sites.len());

        let of_plane = |channel, plane| if plane < on_board { embedding(first_plane + plane, channel) } else { 0.0 };
        let by_plane = self.matrix([width, planes, 1, 1], of_plane);
        let mut board = self.graph.node("Conv", &[observation, by_plane], &[]);
        let own = |channel, cell| sites.at(cell).map_or(0.0, |site| embedding(first_site + site, channel));
        let own = self.matrix([width, ranks, files], own);
        board = self.add(board, own);
        let of_siteless = |feature: usize, channel| match sites.places[feature] {
            (row, site) if usize::from(site) == sites.len() => embedding(first_plane + usize::from(row), channel),
            _ => 0.0,
        };
        let siteless = self.matrix([encoding.feature_count(), width], of_siteless);
        let everywhere = self.graph.node("MatMul", &[features, siteless], &[]);
        let everywhere = self.graph.reshape(everywhere, &[width, 1, 1]);
        board = self.add(board, everywhere);
        let in_play = self.matrix([1, ranks, files], |_, cell| f32::from(sites.at(cell).is_some()));
        if model.architecture().patterns {
            let shapes = self.look_up_patterns(tower, observation, in_play);
            board = self.add(board, shapes);
        }
        let activate = |export: &mut Self, sum| {
            let board = export.relu(sum);
            if sites.len() < ranks * files { export.times(board, in_play) } else { board }
        };
        board = activate(self, board);

        for (number, block) in tower.blocks.iter().enumerate() {
            let spacing = Sites::spacing(number) as i64;
            let taps = self.matrix([width, 1, 3, 3], |channel, tap| model.entry(&block.taps, tap, channel));
            let spread = [Int("group", width as i64), Ints("dilations", &[spacing; 2]), Ints("pads", &[spacing; 4])];
            let filtered = self.graph.node("Conv", &[board, taps], &spread);
            let mix = self.matrix([width, width, 1, 1], |output, input| model.entry(&block.mix, input, output));
            let bias = self.matrix([width], |channel, _| model.entry(&block.mix, width, channel));
            let mixed = self.graph.node("Conv", &[filtered, mix, bias], &[]);
            let sum = self.add(board, mixed);
            board = activate(self, sum);
        }
        self.graph.reshape(board, &[width, ranks * files])
    }

    /// A convolution works out the codes. Its padding is zeros, so states are counted from that of being off the board.
    fn look_up_patterns(&mut self, tower: &TowerLayers, observation: Wire, in_play: Wire) -> Wire {
        const SIDE: usize = 2 * MARGIN + 1;
        let (model, shapes, off_board) = (self.model, patterns::shapes(), f32::from(OFF_BOARD));
        let planes = model.rules().encoding().layout().planes.len().min(2);
        let pieces = self.graph.gather(observation, 1, 0..planes.max(1));
        let pieces = self.graph.node("Cast", &[pieces], &[Int("to", BOOL)]);
        let pieces = self.graph.node("Cast", &[pieces], &[Int("to", FLOAT)]);
        let bits = self.matrix([1, planes.max(1), 1, 1], |_, plane| f32::from(u8::from(plane < planes) << plane));
        let shift = self.graph.floats(&[1], [-off_board]);
        let states = self.graph.node("Conv", &[pieces, bits, shift], &[]);
        let states = self.times(states, in_play);

        let digit = |shape: usize, tap: usize| {
            let way = ((tap % SIDE) as i32 - MARGIN as i32, (tap / SIDE) as i32 - MARGIN as i32);
            shapes[shape].iter().position(|&cell| cell == way).map_or(0.0, |place| STATES.pow(place as u32) as f32)
        };
        let digits = self.matrix([SHAPES, 1, SIDE, SIDE], digit);
        // All off the board is a shape's last code.
        let last_row =
            |shape: usize, _| shapes[..=shape].iter().map(|s| STATES.pow(s.len() as u32)).sum::<usize>() as f32 - 1.0;
        let last_rows = self.matrix([SHAPES], last_row);
        let codes = self.graph.node("Conv", &[states, digits, last_rows], &[Ints("pads", &[MARGIN as i64; 4])]);
        let codes = self.graph.node("Round", &[codes], &[]);
        let codes = self.graph.node("Cast", &[codes], &[Int("to", INT64)]);
        let table =
            self.matrix([patterns::ROWS, tower.embeddings.columns], |row, c| model.entry(&tower.embeddings, row, c));
        let rows = self.graph.node("Gather", &[table, codes], &[]);
        let sum = self.graph.sum(rows, 1);
        self.graph.node("Transpose", &[sum], &[Ints("perm", &[0, 3, 1, 2])])
    }

    /// What the pools add to the trunk's hidden layer.
    pub(super) fn pool(&mut self, tower: &TowerLayers, board: Wire) -> Wire {
        let (model, plan, width) = (self.model, &self.model.plan, tower.embeddings.columns);
        let cells = plan.sites.of_cell.len();
        // The kernels keep the pools of each vector of channels together.
        let unit = |pool: usize, channel: usize| (channel / LANES * POOLS + pool) * LANES + channel % LANES;
        let weight = |pool, index: usize| {
            plan.sites.at(index % cells).map_or(0.0, |site| model.entry(&tower.pools, site, unit(pool, index / cells)))
        };
        let weights = self.matrix([POOLS, width, cells], |pool, index| weight(pool, index) * plan.pool_scale());
        let board = self.graph.reshape(board, &[1, width, cells]);
        let weighted = self.times(board, weights);
        let pooled = self.graph.sum(weighted, 3);
        let pooled = self.graph.reshape(pooled, &[POOLS * width]);
        let row = |row: usize, column| model.entry(&tower.pooled, unit(row / width, row % width), column);
        let weights = self.matrix([POOLS * width, tower.pooled.columns], row);
        self.graph.node("MatMul", &[pooled, weights], &[])
    }

    /// Adds to each action's logit what it reads of its cells.
    pub(super) fn read(&mut self, tower: &TowerLayers, board: Wire, heads: Wire, mut policy: Wire) -> Wire {
        let (model, plan, width) = (self.model, &self.model.plan, tower.embeddings.columns);
        let (readings, queries, cells) = (&plan.readings.of_action, plan.readings.queries, plan.sites.of_cell.len());
        let cell = |reading: &Reading, end: usize| plan.sites.cells[usize::from(reading.sites[end])];
        let ends = readings.iter().map(|reading| usize::from(reading.ends)).max().unwrap_or(0);
        if ends > 0 {
            let asked = self.graph.gather(heads, 1, LANES..LANES + queries * width);
            let asked = self.graph.reshape(asked, &[queries, width]);
            let answers = self.graph.node("MatMul", &[asked, board], &[]);
            let answers = self.graph.reshape(answers, &[queries * cells]);
            for end in 2 - ends..2 {
                let places =
                    readings.iter().map(|reading| usize::from(reading.queries[end]) * cells + cell(reading, end));
                let answers = self.graph.gather(answers, 1, places);
                let touches =
                    self.matrix([1, readings.len()], |_, a| f32::from(usize::from(readings[a].ends) + end >= 2));
                let answers = self.times(answers, touches);
                policy = self.add(policy, answers);
            }
        }
        if ends == 2 {
            let [from, to] = [0, 1].map(|end| self.graph.gather(board, 2, readings.iter().map(|r| cell(r, end))));
            let [of_from, of_to, of_both] = [0, 1, 2].map(|nth| {
                self.matrix([width, readings.len()], |channel, action| match readings[action] {
                    Reading { ends: 2, shape, .. } => model.entry(&tower.readers, shape.into(), nth * width + channel),
                    _ => 0.0,
                })
            });
            let reader = self.times(to, of_both);
            let reader = self.add(reader, of_from);
            let [from, to] = [(from, reader), (to, of_to)].map(|(cell, reader)| self.times(cell, reader));
            let read = self.add(from, to);
            let read = self.graph.sum(read, 1);
            policy = self.add(policy, read);
        }
        policy
    }
}

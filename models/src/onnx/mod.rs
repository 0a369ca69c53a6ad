//! A model as an ONNX graph of standard operators: observations in, every action's logit and the value out.

mod graph;
mod tower;

use serde_json::json;
use tavola_env::{Action, Player};

use crate::Model;
use crate::plan::{LEAD, Part};
use graph::{Attribute, Graph, Wire};

const VERSION: u32 = 1;

impl Model {
    pub fn to_onnx(&self) -> Vec<u8> {
        let (plan, layers, encoding) = (&*self.plan, &self.plan.layers, self.rules().encoding());
        let (cells, actions, first_global) = (encoding.cell_count(), encoding.action_count(), encoding.first_global());
        let mut export = Export { model: self, graph: Graph::default() };
        let observation = export.graph.input("observation", &encoding.shape());

        // A global fills its plane, so its first cell speaks for it.
        let flat = export.graph.reshape(observation, &[encoding.shape().iter().product()]);
        let globals = (0..encoding.layout().globals.len()).map(|global| first_global + global * cells);
        let features = export.graph.gather(flat, 1, (0..first_global).chain(globals));
        let mut hidden = export.linear(&layers.features, features);
        let board = layers.tower.as_ref().map(|tower| (tower, export.climb(tower, observation, features)));
        if let Some((tower, board)) = board {
            let pooled = export.pool(tower, board);
            hidden = export.add(hidden, pooled);
        }
        let hidden = export.relu(hidden);
        let dense = export.linear(&layers.dense, hidden);
        let dense = export.relu(dense);
        let heads = export.linear(&layers.heads, dense);

        let key = |unit: usize, action: usize| {
            plan.readings.of_action[action].keys().iter().map(|&key| self.entry(&layers.keys, key.into(), unit)).sum()
        };
        let keys = export.matrix([layers.keys.columns, actions], key);
        let mut policy = export.graph.node("MatMul", &[dense, keys], &[]);
        if let Some((tower, board)) = board {
            policy = export.read(tower, board, heads, policy);
        }
        let outcome = export.graph.gather(heads, 1, 0..LEAD);
        let outcome = export.graph.node("Softmax", &[outcome], &[Attribute::Int("axis", 1)]);
        let points = export.graph.floats(&[LEAD], [1.0, 0.0, -1.0]);
        let value = export.graph.node("MatMul", &[outcome, points], &[]);

        export.graph.output("policy", &[actions], policy);
        export.graph.output("value", &[], value);
        export.graph.output("outcome", &[LEAD], outcome);
        let tokens = Player::BOTH
            .map(|player| (0..actions).map(|a| &encoding.step_of(player, a as Action).token).collect::<Vec<_>>());
        let planes: Vec<_> = encoding.layout().planes.iter().chain(&encoding.layout().globals).collect();
        export.graph.into_file(&[
            ("tavola.version", VERSION.to_string()),
            ("tavola.spec", self.rules().spec().to_string()),
            ("tavola.encoding", encoding.layout().version.to_string()),
            ("tavola.planes", json!(planes).to_string()),
            ("tavola.actions", json!(tokens).to_string()),
        ])
    }

    fn entry(&self, part: &Part, row: usize, column: usize) -> f32 {
        self.part(part)[row * part.columns + column]
    }
}

struct Export<'a> {
    model: &'a Model,
    graph: Graph,
}

impl Export<'_> {
    /// A constant whose first axis is the rows, and whose others together are the columns.
    fn matrix<const N: usize>(&mut self, shape: [usize; N], entry: impl Fn(usize, usize) -> f32) -> Wire {
        let columns: usize = shape[1..].iter().product();
        self.graph.floats(&shape, (0..shape[0] * columns).map(|index| entry(index / columns, index % columns)))
    }

    fn linear(&mut self, part: &Part, input: Wire) -> Wire {
        let [weights, bias] = part.weights_and_bias().map(|range| self.model.weights[range].iter().copied());
        let weights = self.graph.floats(&[part.rows - 1, part.columns], weights);
        let bias = self.graph.floats(&[part.columns], bias);
        self.graph.node("Gemm", &[input, weights, bias], &[])
    }

    fn add(&mut self, a: Wire, b: Wire) -> Wire {
        self.graph.node("Add", &[a, b], &[])
    }

    fn times(&mut self, a: Wire, b: Wire) -> Wire {
        self.graph.node("Mul", &[a, b], &[])
    }

    fn relu(&mut self, wire: Wire) -> Wire {
        self.graph.node("Relu", &[wire], &[])
    }
}

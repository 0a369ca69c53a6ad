use tavola_env::geometry::Grid;
use tavola_env::{Feature, Rng};

use super::*;
use crate::kernels::TAPS;

const SITES: usize = 7;

/// Its weights are so large that the boards saturate in every way.
fn wild_tower(channels: usize, rng: &mut Rng) -> IntegerTower {
    let width = channels / LANES;
    let mut shorts = |rows: usize, most: i16| -> Vec<Shorts> {
        (0..rows * width).map(|_| Shorts([(); LANES].map(|()| rng.i16(-most..=most)))).collect()
    };
    let table = shorts(SITES + 2, 20_000);
    let taps = [500, 8000, i16::MAX].map(|most| shorts(TAPS, most));
    let blocks = taps.into_iter().enumerate().map(|(number, taps)| {
        // In the last block all weights have one sign, which gives the largest sums.
        let shift = if number == 2 { 0.0 } else { 0.5 };
        let size = [30.0, 3000.0, 200.0][number];
        let weights: Vec<f32> = (0..channels * channels).map(|_| size * (rng.f32() - shift)).collect();
        let mix = Mix::new(channels, |input, output| weights[input * channels + output], |output| weights[output]);
        IntegerBlock { dilation: 1 + number % 2, taps, mix }
    });
    let layout = Margined::new(Grid::square(3), &[0, 1, 2, 4, 5, 6, 8]);
    IntegerTower { layout, table, blocks: blocks.collect(), scales: vec![0.5; channels] }
}

#[test]
fn every_instruction_set_gives_the_portable_result_to_the_bit() {
    let mut rng = Rng::with_seed(1);
    let places: Vec<(u16, u16)> = (0..=SITES as u16).map(|site| (site % 2, site)).collect();
    for channels in (LANES..=128).step_by(LANES) {
        for depth in 0..=3 {
            let mut tower = wild_tower(channels, &mut rng);
            tower.blocks.truncate(depth);
            let features: Vec<_> = (0..8).map(|index| Feature { index, value: 2.0 * rng.f32() - 1.0 }).collect();
            let output = |kernels: IntegerKernels| {
                let board = Board { features: &features, places: &places, sites: SITES, coder: None };
                let mut output = vec![0.0; (SITES + 1) * channels];
                kernels.tower(&tower, board, &mut IntegerBoards::new(&tower), &mut output);
                output
            };
            let outputs: Vec<_> = IntegerKernels::available().into_iter().map(output).collect();
            assert!(outputs[0].iter().any(|&cell| cell > 0.0 && cell < 16_000.0));
            assert!(outputs.iter().all(|output| *output == outputs[0]), "{channels} channels, {depth} blocks");
        }
    }
}

//! What the endgame solver works out at every node, on a board of 8×8 bits. A smaller board lies in its middle.

const FILE: u64 = 0x0101_0101_0101_0101;
const SIDE_FILES: u64 = FILE | FILE << 7;
const END_RANKS: u64 = 0xff | 0xff << 56;

/// The sets that belong to a cell, in one cache line. Each includes the cell.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub struct Around {
    diagonals: [u64; 2],
    pub neighbours: u64,
    pub quadrant: u64,
}

pub static AROUND: [Around; 64] = {
    let mut table = [Around { diagonals: [0; 2], neighbours: 0, quadrant: 0 }; 64];
    let mut pair = 0_i32;
    while pair < 64 * 64 {
        let (cell, other) = (pair / 64, pair % 64);
        let (files, ranks) = (other % 8 - cell % 8, other / 8 - cell / 8);
        let around = &mut table[cell as usize];
        around.diagonals[0] |= ((files == ranks) as u64) << other;
        around.diagonals[1] |= ((files == -ranks) as u64) << other;
        around.neighbours |= ((files * files + ranks * ranks <= 2) as u64) << other;
        around.quadrant |= (((cell ^ other) & 0o44 == 0) as u64) << other;
        pair += 1;
    }
    table
};

/// Tables for one line of eight cells, by the place of the new disc and by a pattern of discs.
struct Lines {
    /// For the enemy's discs: the cells just beyond their runs from the new disc.
    ends: [[u8; 256]; 8],
    /// For the mover's discs: the cells between the new disc and the nearest of them on each side.
    between: [[u8; 256]; 8],
    between_count: [[u8; 256]; 8],
    /// A pattern stood up along the first file.
    upright: [u64; 256],
}

static LINES: Lines = {
    /// The cells from beside `place` to before the first of `stops`, and that stop. Both are empty if there is none.
    const fn run(place: usize, step: isize, stops: usize) -> (u8, u8) {
        let mut cells = 0;
        let mut at = place.wrapping_add_signed(step);
        while at < 8 && stops >> at & 1 == 0 {
            cells |= 1 << at;
            at = at.wrapping_add_signed(step);
        }
        if at < 8 { (cells, 1 << at) } else { (0, 0) }
    }
    let blank = [[0; 256]; 8];
    let mut lines = Lines { ends: blank, between: blank, between_count: blank, upright: [0; 256] };
    let mut pair = 0;
    while pair < 8 * 256 {
        let (place, pattern) = (pair / 256, pair % 256);
        lines.ends[place][pattern] = run(place, 1, !pattern).1 | run(place, -1, !pattern).1;
        lines.between[place][pattern] = run(place, 1, pattern).0 | run(place, -1, pattern).0;
        lines.between_count[place][pattern] = lines.between[place][pattern].count_ones() as u8;
        lines.upright[pattern] |= (pattern as u64 >> place & 1) << (8 * place);
        pair += 1;
    }
    lines
};

/// The discs on the rank, the file and the two diagonals through `cell`, each gathered into a byte.
#[inline(always)]
fn patterns(cell: usize, discs: u64) -> [usize; 4] {
    let [rising, falling] = AROUND[cell].diagonals.map(|diagonal| (discs & diagonal).wrapping_mul(FILE) >> 56);
    let file = (discs >> (cell % 8) & FILE).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    [discs >> (cell & 56) & 0xff, file, rising, falling].map(|pattern| pattern as usize)
}

#[inline(always)]
pub fn flips(cell: usize, own: u64, enemy: u64) -> u64 {
    let (file, rank) = (cell % 8, cell / 8);
    let (own, enemy) = (patterns(cell, own), patterns(cell, enemy));
    let closed = |line: usize, place: usize| {
        u64::from(LINES.between[place][usize::from(LINES.ends[place][enemy[line]]) & own[line]])
    };
    let [rising, falling] = AROUND[cell].diagonals;
    closed(0, file) << (cell & 56)
        | LINES.upright[closed(1, rank) as usize] << file
        | (closed(2, file) * FILE) & rising
        | (closed(3, file) * FILE) & falling
}

/// How many discs flip when `cell` is the only empty one.
#[inline(always)]
pub fn last_flips(cell: usize, own: u64) -> i32 {
    let own = patterns(cell, own);
    let count = |line: usize, place: usize| i32::from(LINES.between_count[place][own[line]]);
    count(0, cell % 8) + count(1, cell / 8) + count(2, cell % 8) + count(3, cell % 8)
}

/// The unbroken runs of `enemy` that start next to `seeds`, going the way of `step`.
#[inline(always)]
pub fn runs(seeds: u64, enemy: u64, step: impl Fn(u64) -> u64) -> u64 {
    let pairs = enemy & step(enemy);
    let mut run = step(seeds) & enemy;
    run |= step(run) & enemy;
    run |= step(step(run)) & pairs;
    run | step(step(run)) & pairs
}

#[inline(always)]
pub fn moves(own: u64, enemy: u64, empty: u64) -> u64 {
    let inner = enemy & !SIDE_FILES;
    let along = |stride: u32, enemy: u64| {
        let up = runs(own, enemy, |cells| cells << stride) << stride;
        up | runs(own, enemy, |cells| cells >> stride) >> stride
    };
    // Towards the last file, a carry runs through the enemy's discs.
    let across = inner.wrapping_add(own << 1 & inner) | runs(own, inner, |cells| cells >> 1) >> 1;
    (across | along(8, enemy) | along(7, inner) | along(9, inner)) & empty
}

/// `cells` and all their neighbours.
#[inline(always)]
pub fn spread(cells: u64) -> u64 {
    let wide = cells | (cells & !FILE) >> 1 | (cells << 1) & !FILE;
    wide | wide << 8 | wide >> 8
}

/// Some of the `discs` that can never flip: along each line, they have no empty cell, or a rim or such a disc beside.
pub fn stable(discs: u64, empty: u64) -> u64 {
    let full = |stride: u32, first: u64, last: u64| {
        let (mut up, mut down) = (empty, empty);
        let (mut may_rise, mut may_fall) = (!first, !last);
        for shift in [stride, 2 * stride, 4 * stride] {
            up |= up << shift & may_rise;
            down |= down >> shift & may_fall;
            may_rise &= may_rise << shift;
            may_fall &= may_fall >> shift;
        }
        !(up | down)
    };
    let rim = SIDE_FILES | END_RANKS;
    let safe = [
        (1, full(1, FILE, FILE << 7) | SIDE_FILES),
        (8, full(8, 0, 0) | END_RANKS),
        (7, full(7, FILE << 7, FILE) | rim),
        (9, full(9, FILE, FILE << 7) | rim),
    ];
    let mut stable = 0;
    loop {
        let more = safe.iter().fold(discs, |more, &(stride, safe)| more & (safe | stable << stride | stable >> stride));
        if more == stable {
            return stable;
        }
        stable = more;
    }
}

/// The cells of a set, the lowest first.
#[inline(always)]
pub fn cells(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let cell = (set != 0).then(|| set.trailing_zeros() as usize % 64);
        set &= set.wrapping_sub(1);
        cell
    })
}

//! Both belief propagations. Each function gives `None` for parameters that must be refused.

use gpumat::stereo::{BpParams, CsbpParams, MessageType};
use gpumat::{HostMat, Size};

/// Left, right, above and below. `side ^ 1` is the opposite one.
const STEPS: [(isize, isize); 4] = [(-1, 0), (1, 0), (0, -1), (0, 1)];

fn even(value: f64) -> i64 {
    value.round_ties_even() as i64
}

/// The parameters as whole numbers at one scale.
struct Terms {
    scale: f64,
    cap: i64,
    weight: i64,
    max_cost: i64,
    limit: i64,
    jump: i64,
}

impl Terms {
    fn new(params: &BpParams, stated_max_cost: Option<f64>) -> Option<Self> {
        let (scales, bound) = match params.messages {
            MessageType::F32 => (vec![1000.0, 100.0, 10.0, 1.0], 1 << 24),
            MessageType::I16 => (vec![10.0, 1.0], 1 << 15),
        };
        let at = |scale: f64| {
            let mut terms = Self {
                scale,
                cap: even(1000.0 * params.max_data_term),
                weight: even(100.0 * scale * params.data_weight),
                max_cost: 0,
                limit: even(scale * params.max_disc_term),
                jump: even(scale * params.disc_single_jump),
            };
            terms.max_cost = stated_max_cost.map_or(terms.weigh(terms.cap), |it| even(scale * it));
            terms
        };
        let terms = scales.into_iter().map(at).find(|terms| {
            let peak = 4_i64.pow(params.levels as u32 - 1) * terms.max_cost + 4 * terms.limit;
            peak < bound && (stated_max_cost.is_some() || terms.cap * terms.weight < 1 << 32)
        })?;
        let wanted = stated_max_cost.unwrap_or(params.max_data_term * params.data_weight);
        (terms.max_cost > 0 || wanted == 0.0).then_some(terms)
    }

    fn weigh(&self, difference: i64) -> i64 {
        even((difference.min(self.cap) * self.weight) as f64 / 100_000.0)
    }

    fn pixel_cost<const N: usize>(&self, left: [u8; N], right: Option<[u8; N]>) -> i64 {
        let weights: &[i64] = if N == 1 { &[1000] } else { &[299, 587, 114] };
        let Some(right) = right else { return self.max_cost };
        let steps = (0..N).map(|channel| i64::from(left[channel].abs_diff(right[channel])));
        self.weigh(steps.zip(weights).map(|(steps, weight)| steps * weight).sum())
    }

    /// For each of the neighbour's labels, from the sender's labels and their values.
    fn message(&self, values: &[(usize, i64)], labels: &[usize]) -> Vec<i64> {
        let least = values.iter().map(|it| it.1).min().unwrap();
        let to = |k: usize| values.iter().map(move |&(j, h)| h + self.jump * j.abs_diff(k) as i64);
        labels.iter().map(|&k| (to(k).min().unwrap() - least).min(self.limit)).collect()
    }
}

#[derive(Clone)]
struct Entry {
    label: usize,
    cost: i64,
    received: [i64; 4],
}

impl Entry {
    fn belief(&self) -> i64 {
        self.cost + self.received.iter().sum::<i64>()
    }
}

#[derive(Clone, Default)]
struct Cell {
    entries: Vec<Entry>,
    /// The latest message toward each side.
    sent: [Vec<i64>; 4],
}

/// The cells of one level, as `[y][x]`.
struct Grid(Vec<Vec<Cell>>);

impl Grid {
    /// `cell` gets a cell's place, and a function that sums its pixels' costs for a label.
    fn new(
        image: Size,
        level: usize,
        pixel_cost: &impl Fn(usize, usize, usize) -> i64,
        cell: impl Fn(usize, usize, &dyn Fn(usize) -> i64) -> Cell,
    ) -> Self {
        let side = 1 << level;
        let pixels = |at: usize, end: usize| at * side..end.min((at + 1) * side);
        let make = |x: usize, y: usize| {
            let row = |y, label| pixels(x, image.width).map(move |x| pixel_cost(x, y, label));
            cell(x, y, &|label| pixels(y, image.height).flat_map(|y| row(y, label)).sum())
        };
        let row = |y| (0..image.width.div_ceil(side)).map(|x| make(x, y)).collect();
        Self((0..image.height.div_ceil(side)).map(row).collect())
    }

    fn inner_cells(&self) -> Vec<(usize, usize)> {
        let (width, height) = (self.0[0].len(), self.0.len());
        (1..height - 1).flat_map(|y| (1..width - 1).map(move |x| (x, y))).collect()
    }

    fn neighbour(&mut self, x: usize, y: usize, side: usize) -> Option<&mut Cell> {
        let row = self.0.get_mut(y.checked_add_signed(STEPS[side].1)?)?;
        row.get_mut(x.checked_add_signed(STEPS[side].0)?)
    }

    fn send(&mut self, x: usize, y: usize, side: usize, message: Vec<i64>) {
        if let Some(neighbour) = self.neighbour(x, y, side) {
            for (entry, &value) in neighbour.entries.iter_mut().zip(&message) {
                entry.received[side ^ 1] = value;
            }
        }
        self.0[y][x].sent[side] = message;
    }

    fn sweeps(&mut self, terms: &Terms, iterations: u32, centres: bool) {
        let cells = self.inner_cells();
        for sweep in 0..iterations as usize {
            for &(x, y) in cells.iter().filter(|(x, y)| (x + y + sweep) % 2 == 0) {
                for side in 0..4 {
                    let value = |it: &Entry| (it.label, it.belief() - it.received[side]);
                    let values: Vec<_> = self.0[y][x].entries.iter().map(value).collect();
                    let theirs = &self.neighbour(x, y, side).unwrap().entries;
                    let labels: Vec<_> = theirs.iter().map(|it| it.label).collect();
                    let mut message = terms.message(&values, &labels);
                    if centres {
                        let (count, sum) = (message.len() as i64, message.iter().sum::<i64>());
                        message
                            .iter_mut()
                            .for_each(|value| *value = (count * *value - sum) / count);
                    }
                    self.send(x, y, side, message);
                }
            }
        }
    }

    fn disparities(&self, size: Size, min_disparity: i32) -> HostMat<i16> {
        let disparity = |x: usize, y: usize| {
            let cell = &self.0[y.clamp(1, size.height - 2)][x.clamp(1, size.width - 2)];
            let best = cell.entries.iter().min_by_key(|entry| entry.belief()).unwrap();
            (min_disparity + best.label as i32) as i16
        };
        HostMat::from_fn(size, disparity).unwrap()
    }
}

fn hierarchical(
    size: Size,
    params: &BpParams,
    terms: &Terms,
    pixel_cost: impl Fn(usize, usize, usize) -> i64,
) -> HostMat<i16> {
    let mut parent: Option<Grid> = None;
    for level in (0..params.levels).rev() {
        let mut grid = Grid::new(size, level, &pixel_cost, |_, _, cost| {
            let entry = |label| Entry { label, cost: cost(label), received: [0; 4] };
            Cell { entries: (0..params.disparities).map(entry).collect(), ..Cell::default() }
        });
        if let Some(parent) = &parent {
            for (y, x) in (0..grid.0.len())
                .flat_map(|y| std::iter::repeat(y).zip(0..size.width.div_ceil(1 << level)))
            {
                for (side, message) in parent.0[y / 2][x / 2].sent.iter().enumerate() {
                    grid.send(x, y, side, message.clone());
                }
            }
        }
        grid.sweeps(terms, params.iterations, params.messages == MessageType::I16);
        parent = Some(grid);
    }
    parent.unwrap().disparities(size, params.min_disparity)
}

fn image_costs<'a, const N: usize>(
    [left, right]: &'a [HostMat<[u8; N]>; 2],
    terms: &'a Terms,
    min_disparity: i32,
    first_column: i64,
) -> impl Fn(usize, usize, usize) -> i64 + 'a {
    move |x, y, label| {
        let column = x as i64 - i64::from(min_disparity) - label as i64;
        let matched = if column < first_column { None } else { right.get(column as usize, y) };
        terms.pixel_cost(left.get(x, y).unwrap(), matched)
    }
}

/// Hierarchical belief propagation on a pair.
pub fn bp<const N: usize>(pair: &[HostMat<[u8; N]>; 2], params: &BpParams) -> Option<HostMat<i16>> {
    let terms = Terms::new(params, None)?;
    let costs = image_costs(pair, &terms, params.min_disparity, 1);
    Some(hierarchical(pair[0].size(), params, &terms, costs))
}

/// Hierarchical belief propagation on planes of costs.
pub fn bp_of_costs(
    planes: &HostMat<f32>,
    max_cost: f64,
    params: &BpParams,
) -> Option<HostMat<i16>> {
    let terms = Terms::new(params, Some(max_cost))?;
    let size = Size::new(planes.width(), planes.height() / params.disparities);
    Some(hierarchical(size, params, &terms, |x, y, label| {
        let value = terms.scale as f32 * planes.get(x, label * size.height + y).unwrap();
        if value.is_nan() { terms.max_cost } else { even(value.into()).clamp(0, terms.max_cost) }
    }))
}

/// Constant-space belief propagation.
pub fn csbp<const N: usize>(
    pair: &[HostMat<[u8; N]>; 2],
    params: &CsbpParams,
) -> Option<HostMat<i16>> {
    let CsbpParams { disparities, max_data_term, data_weight, max_disc_term, messages, .. } =
        *params;
    let levels = params.levels.min((disparities as f64).log2().floor().max(1.0) as usize);
    let costs = BpParams {
        levels,
        max_data_term,
        data_weight,
        max_disc_term,
        messages,
        disc_single_jump: params.disc_single_jump,
        ..BpParams::default()
    };
    let terms = Terms::new(&costs, None)?;
    let (size, pixel_cost) = (pair[0].size(), image_costs(pair, &terms, params.min_disparity, 0));
    let mut parent: Option<Grid> = None;
    for level in (0..levels).rev() {
        let mut grid = Grid::new(size, level, &pixel_cost, |x, y, cost| {
            let mut entries: Vec<_>;
            if let Some(parent) = &parent {
                let inherited = parent.0[y / 2][x / 2].entries.iter();
                entries = inherited.map(|it| Entry { cost: cost(it.label), ..*it }).collect();
                entries.sort_by_key(Entry::belief);
            } else {
                let costs: Vec<_> = (0..disparities).map(cost).collect();
                let is_minimum = |k: usize| {
                    0 < k && k < disparities - 1 && costs[k] < costs[k - 1].min(costs[k + 1])
                };
                let entry = |label| Entry { label, cost: costs[label], received: [0; 4] };
                entries = (0..disparities).map(entry).collect();
                entries.sort_by_key(|it| {
                    (!(params.local_minima_first && is_minimum(it.label)), it.cost)
                });
            }
            entries.truncate(params.planes.saturating_mul(1 << level));
            Cell { entries, ..Cell::default() }
        });
        grid.sweeps(&terms, params.iterations, false);
        parent = Some(grid);
    }
    Some(parent?.disparities(size, params.min_disparity))
}

//! From a weight for each candidate to a set of candidates that uses no point twice.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hint::select_unpredictable;

use super::candidates::offset;
use super::maxima::Maxima;
use crate::vectorized;

/// A run that pairs fewer than one in this many of the points in its way skips a true difference.
const SPARSEST_RUN: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rule {
    /// The heaviest candidate that is still free, again and again (Leordeanu and Hebert, 2005).
    Greedy,
    /// The largest total.
    Hungarian,
    /// The largest total that holds the heaviest candidate and keeps the order round both outlines.
    Ordered,
}

/// Candidates as (row, column) `pairs` within a table of some `shape`, with finite weights of
/// which the largest is not tiny.
#[derive(Clone, Copy)]
pub struct Weighted<'a> {
    pub pairs: &'a [[usize; 2]],
    pub weights: &'a [f64],
    pub shape: [usize; 2],
}

impl Weighted<'_> {
    /// The chosen candidates, in the order of their rows. All have a positive weight.
    pub fn assign(self, rule: Rule) -> Vec<usize> {
        let mut chosen = match rule {
            Rule::Greedy => self.greedy(),
            Rule::Hungarian => self.hungarian(),
            Rule::Ordered => self.ordered(),
        };
        chosen.sort_by_key(|&candidate| self.pairs[candidate][0]);
        chosen
    }

    fn positive(self) -> impl Iterator<Item = usize> {
        (0..self.pairs.len()).filter(move |&candidate| self.weights[candidate] > 0.0)
    }

    /// The positive candidates sorted by row, and where each row's begin.
    fn by_row(self) -> (Vec<usize>, Vec<usize>) {
        // The others are counted in a spare row, since a branch on the sign would be unpredictable.
        let spare = self.shape[0];
        let row = |(&[row, _], &weight): (&[usize; 2], &f64)| {
            select_unpredictable(weight > 0.0, row, spare)
        };
        let rows: Vec<usize> = self.pairs.iter().zip(self.weights).map(row).collect();
        let (mut sorted, mut firsts) = (vec![0; rows.len()], vec![0; spare + 1]);
        rows.iter().for_each(|&row| firsts[row] += 1);
        (0..spare).for_each(|row| firsts[row + 1] += firsts[row]);
        for (candidate, &row) in rows.iter().enumerate().rev() {
            firsts[row] -= 1;
            sorted[firsts[row]] = candidate;
        }
        (sorted, firsts)
    }

    fn greedy(self) -> Vec<usize> {
        let mut queue: Vec<usize> = self.positive().collect();
        // Positive floats order as their bits do.
        queue.sort_by_key(|&candidate| Reverse(self.weights[candidate].to_bits()));
        let [mut rows, mut columns] = self.shape.map(|count| vec![true; count]);
        queue.retain(|&candidate| {
            let [row, column] = self.pairs[candidate];
            let free = rows[row] && columns[column];
            if free {
                (rows[row], columns[column]) = (false, false);
            }
            free
        });
        queue
    }

    /// Shortest augmenting paths (Jonker and Volgenant, 1987) over the candidates alone. Each
    /// row has one more column of its own, of weight 0, in which it stays unmatched.
    fn hungarian(self) -> Vec<usize> {
        let ([rows, columns], (sorted, firsts)) = (self.shape, self.by_row());
        let edges = |row: usize| {
            let real = sorted[firsts[row]..firsts[row + 1]].iter();
            real.map(|&c| (self.pairs[c][1], self.weights[c], Some(c))).chain([(
                columns + row,
                0.0,
                None,
            )])
        };
        // Profit plus price covers every edge's weight, and equals it on the matched ones.
        let (mut profits, mut prices) = (vec![0.0; rows], vec![0.0; columns + rows]);
        let mut owners: Vec<Option<usize>> = vec![None; columns + rows];
        let mut held: Vec<(usize, Option<usize>)> = vec![(0, None); rows];
        let mut came_by = vec![(0, None); columns + rows];
        for root in 0..rows {
            profits[root] =
                edges(root).map(|(column, weight, _)| weight - prices[column]).fold(0.0, f64::max);
            let (mut slack, mut reached) = (vec![f64::INFINITY; columns + rows], vec![]);
            let (mut queue, mut row, mut length) = (BinaryHeap::new(), root, 0.0);
            // No path longer than one that ends at a free column is worth queueing.
            let mut bound = f64::INFINITY;
            let mut column = loop {
                for (column, weight, candidate) in edges(row) {
                    let through = length + (profits[row] + prices[column] - weight).max(0.0).abs();
                    if through < bound && through < slack[column] {
                        bound = if owners[column].is_none() { through } else { bound };
                        (slack[column], came_by[column]) = (through, (row, candidate));
                        queue.push(Reverse((through.to_bits(), owners[column].is_some(), column)));
                    }
                }
                let current = |&Reverse((bits, _, column)): &Reverse<(u64, bool, usize)>| {
                    bits == slack[column].to_bits()
                };
                let Reverse((_, _, column)) = std::iter::from_fn(|| queue.pop())
                    .find(current)
                    .expect("the root's own column is free");
                length = slack[column];
                let Some(owner) = owners[column] else { break column };
                reached.push((owner, column));
                row = owner;
            };
            profits[root] -= length;
            for (row, column) in reached {
                profits[row] -= length - slack[column];
                prices[column] += length - slack[column];
            }
            loop {
                let (row, candidate) = came_by[column];
                owners[column] = Some(row);
                (column, _) = std::mem::replace(&mut held[row], (column, candidate));
                if row == root {
                    break;
                }
            }
        }
        held.into_iter().filter_map(|(_, candidate)| candidate).collect()
    }

    /// The heaviest chain that rises in row and column, counted from the heaviest candidate.
    fn ordered(self) -> Vec<usize> {
        let Some(anchor) = self.positive().min_by_key(|&c| Reverse(self.weights[c].to_bits()))
        else {
            return Vec::new();
        };
        let ([rows, columns], [top, left]) = (self.shape, self.pairs[anchor]);
        let places: Vec<_> =
            self.pairs.iter().map(|pair| offset([left, pair[1]], columns)).collect();
        let (sorted, firsts) = self.by_row();
        // A chain is its total, in whole numbers, above the bits of its last candidate.
        let shift = usize::BITS - self.pairs.len().leading_zeros();
        let last = |chain: i64| (chain & ((1 << shift) - 1)) as usize;
        let unit = (1_i64 << 60 >> shift) as f64 / rows as f64 / self.weights[anchor];
        let start = 1 << 60 | anchor as i64;
        let (mut chains, mut before) = (Maxima::new(columns, start), vec![start; self.pairs.len()]);
        vectorized!(simd => for row in (top + 1..rows).chain(0..top) {
            let candidates = &sorted[firsts[row]..firsts[row + 1]];
            for &candidate in candidates {
                before[candidate] = chains.before(places[candidate]);
            }
            for &candidate in candidates.iter().filter(|&&candidate| places[candidate] > 0) {
                let total = (before[candidate] >> shift) + (self.weights[candidate] * unit) as i64 + 1;
                chains.raise(simd, places[candidate], total << shift | candidate as i64);
            }
        });
        let end = last(chains.before(columns));
        std::iter::successors(Some(end), |&c| (c != anchor).then(|| last(before[c]))).collect()
    }
}

/// An ordered assignment between outlines of `points` points, with each `run` of its pairs spread
/// evenly up to the next. A run that leaves out most of the points in its way stays as it is.
pub fn evened(chain: &[[usize; 2]], run: usize, points: usize) -> Vec<[usize; 2]> {
    let mut pairs = Vec::with_capacity(points);
    for (run, to) in chain.chunks(run).zip(chain.iter().step_by(run).cycle().skip(1)) {
        let from = run[0];
        let ways = [0, 1].map(|side| offset([from[side], to[side]], points));
        let steps = ways[0].min(ways[1]);
        if steps == 0 || ways[0].max(ways[1]) > SPARSEST_RUN * run.len() {
            pairs.extend(run);
        } else {
            let along = |step, side: usize| (from[side] + step * ways[side] / steps) % points;
            pairs.extend((0..steps).map(|step: usize| [along(step, 0), along(step, 1)]));
        }
    }
    pairs.sort();
    pairs
}

//! From a weight for each candidate to a set of candidates that uses no point twice.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::candidates::offset;

#[derive(Clone, Copy, Debug)]
pub enum Rule {
    /// The heaviest candidate that is still free, again and again (Leordeanu and Hebert, 2005).
    Greedy,
    /// The largest total.
    Hungarian,
    /// The largest total that holds the heaviest candidate and keeps the order round both outlines.
    Ordered,
}

/// Candidates as (row, column) `pairs` within a table of some `shape`, with finite weights.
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

    fn positive(self) -> impl DoubleEndedIterator<Item = usize> + Clone {
        (0..self.pairs.len()).filter(move |&candidate| self.weights[candidate] > 0.0)
    }

    /// The positive candidates sorted by row, and where each row's begin.
    fn by_row(self) -> (Vec<usize>, Vec<usize>) {
        let mut firsts = vec![0; self.shape[0] + 1];
        self.positive().for_each(|candidate| firsts[self.pairs[candidate][0]] += 1);
        (0..self.shape[0]).for_each(|row| firsts[row + 1] += firsts[row]);
        let mut sorted = vec![0; firsts[self.shape[0]]];
        for candidate in self.positive().rev() {
            let first = &mut firsts[self.pairs[candidate][0]];
            *first -= 1;
            sorted[*first] = candidate;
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
            let mut column = loop {
                for (column, weight, candidate) in edges(row) {
                    let through = length + (profits[row] + prices[column] - weight).max(0.0).abs();
                    if through < slack[column] {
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

    /// The heaviest chain that rises in row and column, counted from the heaviest candidate. A
    /// Fenwick tree holds the best chain that ends before each column.
    fn ordered(self) -> Vec<usize> {
        let Some(anchor) = self.positive().min_by_key(|&c| Reverse(self.weights[c].to_bits()))
        else {
            return Vec::new();
        };
        let ([rows, columns], [top, left]) = (self.shape, self.pairs[anchor]);
        let place = |candidate: usize| offset([left, self.pairs[candidate][1]], columns);
        let (sorted, firsts) = self.by_row();
        // A chain is its total, in whole numbers, above the bits of its last candidate.
        let shift = usize::BITS - self.pairs.len().leading_zeros();
        let (last, unit) = (
            |chain: u64| (chain & ((1 << shift) - 1)) as usize,
            (u64::MAX >> 2 >> shift) as f64 / rows as f64,
        );
        // Walks of a fixed length, which idle in the tree's first or last slot, never mispredict.
        let depth = usize::BITS - columns.leading_zeros();
        let mut tree = vec![anchor as u64; columns + 2];
        let best_before = |tree: &[u64], mut at: usize| {
            let mut best = anchor as u64;
            for _ in 0..depth {
                best = best.max(tree[at]);
                at &= at.wrapping_sub(1);
            }
            best
        };
        let mut before = vec![anchor as u64; self.pairs.len()];
        for row in (top + 1..rows).chain(0..top) {
            let free = || sorted[firsts[row]..firsts[row + 1]].iter().filter(|&&c| place(c) > 0);
            for &candidate in free() {
                before[candidate] = best_before(&tree, place(candidate) - 1);
            }
            for &candidate in free() {
                let weight =
                    (self.weights[candidate] / self.weights[anchor] * unit) as i64 as u64 + 1;
                let chain = ((before[candidate] >> shift) + weight) << shift | candidate as u64;
                let mut at = place(candidate);
                for _ in 0..depth {
                    let slot = &mut tree[at.min(columns + 1)];
                    *slot = chain.max(*slot);
                    at += at & at.wrapping_neg();
                }
            }
        }
        let end = last(best_before(&tree, columns));
        std::iter::successors(Some(end), |&c| (c != anchor).then(|| last(before[c]))).collect()
    }
}

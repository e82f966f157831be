//! The largest eigenvalue of a symmetric matrix, and its vector, by the Lanczos method.
//!
//! Power iteration swings for ever on a bipartite matrix, and crawls where the two largest values
//! are close. Lanczos makes the same products, but takes the best vector in all that they span,
//! and knows its residual |A x - value x| for free. It is exact after as many steps as rows.

use ndarray::{Array1, ArrayView1};

use crate::vectorized;

/// Rounding skews the basis only as the residual nears it, so a search that ends at
/// this residual or sooner need not remove it.
const COARSE: f64 = 0.01;

pub struct Lanczos {
    /// Orthonormal.
    basis: Vec<Vec<f64>>,
    /// The matrix in that basis is tridiagonal: its diagonal, and what follows each entry of it.
    diagonal: Vec<f64>,
    beside: Vec<f64>,
    value: f64,
    /// The vector so far, in that basis.
    weights: Vec<f64>,
    /// What the last product had beyond the basis, which the next step adds to it.
    beyond: Vec<f64>,
    tolerance: f64,
}

impl Lanczos {
    /// `start` is neither zero nor square to the vector sought. For a matrix with no negative
    /// entry, any positive vector will do. The search ends at a residual of `tolerance` times the value.
    pub fn new(start: Array1<f64>, tolerance: f64) -> Self {
        let (basis, diagonal, beside, weights) = Default::default();
        Self { basis, diagonal, beside, value: 0.0, weights, beyond: start.to_vec(), tolerance }
    }

    /// Makes one more product, and says whether the search has ended.
    pub fn step(&mut self, multiply: impl FnOnce(ArrayView1<f64>) -> Array1<f64>) -> bool {
        let mut last = std::mem::take(&mut self.beyond);
        let length = vectorized!(_ => {
            let length = dot(&last, &last).sqrt();
            for entry in &mut last {
                *entry *= length.recip();
            }
            length
        });
        if !self.basis.is_empty() {
            self.beside.push(length);
        }
        (self.beyond, _) = multiply(ArrayView1::from(&last)).into_raw_vec_and_offset();
        let left = vectorized!(_ => {
            self.diagonal.push(dot(&last, &self.beyond));
            self.basis.push(last);
            // The last two hold all but the rounding, which a pass over every one then removes.
            let rounding = if self.tolerance < COARSE { &self.basis[..] } else { &[] };
            for known in self.basis.iter().rev().take(2).chain(rounding) {
                let along = dot(known, &self.beyond);
                add(&mut self.beyond, -along, known);
            }
            dot(&self.beyond, &self.beyond).sqrt()
        });
        self.solve_tridiagonal();
        let residual = left * self.weights[self.weights.len() - 1];
        residual <= self.tolerance * self.value.abs() || self.basis.len() == self.beyond.len()
    }

    /// Steps until the search ends, or `most` times, which is at least once.
    pub fn run(
        mut self,
        most: usize,
        mut multiply: impl FnMut(ArrayView1<f64>) -> Array1<f64>,
    ) -> Self {
        (0..most).any(|_| self.step(&mut multiply));
        self
    }

    pub fn value(&self) -> f64 {
        self.value
    }

    /// Of length 1, and within a right angle of the start.
    pub fn vector(&self) -> Array1<f64> {
        let mut vector = vec![0.0; self.beyond.len()];
        vectorized!(_ => for (known, &weight) in self.basis.iter().zip(&self.weights) {
            add(&mut vector, weight, known);
        });
        vector.into()
    }

    /// The matrix times the [`vector`](Self::vector), which needs no further product.
    pub fn product(&self) -> Array1<f64> {
        let mut product = self.vector() * self.value;
        product.scaled_add(self.weights[self.weights.len() - 1], &ArrayView1::from(&self.beyond));
        product
    }

    /// The value by bisection, then its vector by inverse iteration from just above it.
    fn solve_tridiagonal(&mut self) {
        let size = self.diagonal.len();
        let Some(&coupling) = self.beside.last() else {
            (self.value, self.weights) = (self.diagonal[0], vec![1.0]);
            return;
        };
        let mut low = self.value.max(self.diagonal[size - 1]);
        let scale = low.abs() + coupling;
        let mut high = low + scale;
        let precision = (0.01 * self.tolerance).max(4.0 * f64::EPSILON) * scale;
        let mut pivots = vec![0.0; size];
        while high - low > precision {
            let middle = low.midpoint(high);
            *(if self.factor(middle, &mut pivots) { &mut high } else { &mut low }) = middle;
        }
        self.value = low;
        self.factor(high + precision, &mut pivots);
        let mut x = vec![1.0; size];
        for _ in 0..3 {
            for k in 1..size {
                x[k] += x[k - 1] * self.beside[k - 1] / pivots[k - 1];
            }
            x[size - 1] /= pivots[size - 1];
            for k in (0..size - 1).rev() {
                x[k] = (x[k] + x[k + 1] * self.beside[k]) / pivots[k];
            }
            let length = x.iter().map(|x| x * x).sum::<f64>().sqrt();
            x.iter_mut().for_each(|x| *x /= length);
        }
        self.weights = x;
    }

    /// The pivots of `shift` I - T, and whether all are positive: `shift` is above every eigenvalue.
    fn factor(&self, shift: f64, pivots: &mut [f64]) -> bool {
        pivots[0] = shift - self.diagonal[0];
        for k in 1..pivots.len() {
            pivots[k] = shift - self.diagonal[k] - self.beside[k - 1].powi(2) / pivots[k - 1];
        }
        pivots.iter().all(|&pivot| pivot > 0.0)
    }
}

/// In the same order on every instruction set, and on the lanes of the one that it is inlined for.
#[inline(always)]
pub fn dot(a: &[f64], b: &[f64]) -> f64 {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<16>(), b.as_chunks::<16>());
    let mut sums = [0.0; 16];
    for (a, b) in a.iter().zip(b) {
        for lane in 0..16 {
            sums[lane] += a[lane] * b[lane];
        }
    }
    a_rest.iter().zip(b_rest).map(|(a, b)| a * b).chain(sums).sum()
}

#[inline(always)]
fn add(sum: &mut [f64], weight: f64, vector: &[f64]) {
    for (sum, entry) in sum.iter_mut().zip(vector) {
        *sum += weight * entry;
    }
}

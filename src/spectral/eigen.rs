//! The largest eigenvalue of a symmetric matrix, and its vector, by the Lanczos method.
//!
//! Power iteration swings for ever on a bipartite matrix, and crawls where the two largest values
//! are close. Lanczos makes the same products, but takes the best vector in all that they span,
//! and knows its residual |A x - value x| for free. It is exact after as many steps as rows.

use ndarray::{Array1, ArrayView1};

pub struct Lanczos {
    /// Orthonormal. The last one is multiplied next.
    basis: Vec<Array1<f64>>,
    /// The matrix in that basis is tridiagonal: its diagonal, and what follows each entry of it.
    diagonal: Vec<f64>,
    beside: Vec<f64>,
    value: f64,
    /// The vector so far, in that basis.
    weights: Vec<f64>,
    tolerance: f64,
}

impl Lanczos {
    /// `start` is neither zero nor square to the vector sought. For a matrix with no negative
    /// entry, any positive vector will do. The search ends at a residual of `tolerance` times the value.
    pub fn new(start: Array1<f64>, tolerance: f64) -> Self {
        let basis = vec![&start / start.dot(&start).sqrt()];
        Self { basis, diagonal: vec![], beside: vec![], value: 0.0, weights: vec![1.0], tolerance }
    }

    /// Makes one more product, and says whether the search has ended.
    pub fn step(&mut self, multiply: impl FnOnce(ArrayView1<f64>) -> Array1<f64>) -> bool {
        let last = &self.basis[self.diagonal.len()];
        let mut next = multiply(last.view());
        self.diagonal.push(last.dot(&next));
        // The last two hold all but the rounding, which a pass over every one then removes.
        for known in self.basis.iter().rev().take(2).chain(&self.basis) {
            let along = known.dot(&next);
            next.scaled_add(-along, known);
        }
        let length = next.dot(&next).sqrt();
        self.solve_tridiagonal();
        let residual = length * self.weights[self.weights.len() - 1];
        let ended = residual <= self.tolerance * self.value.abs() || self.basis.len() == next.len();
        if !ended {
            self.beside.push(length);
            self.basis.push(next / length);
        }
        ended
    }

    /// Steps until the search ends, or `most` times.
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
        let mut vector = Array1::zeros(self.basis[0].len());
        for (known, &weight) in self.basis.iter().zip(&self.weights) {
            vector.scaled_add(weight, known);
        }
        vector
    }

    /// The value by bisection, then its vector by inverse iteration from just above it.
    fn solve_tridiagonal(&mut self) {
        let size = self.diagonal.len();
        let Some(&coupling) = self.beside.last() else {
            self.value = self.diagonal[0];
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

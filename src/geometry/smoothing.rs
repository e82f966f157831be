//! Gaussian smoothing of a sequence of points or of numbers.

use std::ops::{Add, Mul};

use crate::vectorized;

/// The Gaussian is cut off at this many standard deviations.
const REACH: f64 = 3.0;

/// Values that are smoothed together, with their sums in registers.
const BLOCK: usize = 16;

pub struct Gaussian {
    weights: Vec<f64>,
}

impl Gaussian {
    /// For `count` values, with a standard deviation of `smoothing` times that many.
    pub fn new(smoothing: f64, count: usize) -> Self {
        let sigma = smoothing * count as f64;
        let reach = ((REACH * sigma).ceil() as usize).min(count - 1);
        let mut weights = vec![1.0; 2 * reach + 1];
        for away in 1..=reach {
            let bell = (-0.5 * (away as f64 / sigma).powi(2)).exp();
            (weights[reach - away], weights[reach + away]) = (bell, bell);
        }
        let total: f64 = weights.iter().sum();
        weights.iter_mut().for_each(|weight| *weight /= total);
        Self { weights }
    }

    /// How many values it takes in on either side: fewer than there are.
    pub fn reach(&self) -> usize {
        self.weights.len() / 2
    }

    /// Writes the smoothed values. `padded` has [`reach`](Self::reach) more at either end.
    pub fn smooth<T>(&self, padded: &[T], smoothed: &mut [T])
    where
        T: Copy + Default + Add<Output = T> + Mul<f64, Output = T>,
    {
        let (blocks, rest) = smoothed.as_chunks_mut::<BLOCK>();
        vectorized!(_ => for (i, block) in blocks.iter_mut().enumerate() {
            let mut sums = [T::default(); BLOCK];
            for (window, &weight) in padded[i * BLOCK..].windows(BLOCK).zip(&self.weights) {
                for (sum, &value) in sums.iter_mut().zip(window) {
                    *sum = *sum + value * weight;
                }
            }
            *block = sums;
        });
        for (sum, at) in rest.iter_mut().zip(blocks.len() * BLOCK..) {
            let terms = padded[at..].iter().zip(&self.weights);
            *sum = terms.fold(T::default(), |sum, (&value, &weight)| sum + value * weight);
        }
    }
}

//! Stretches of outlines, one outline to a lane, and how alike two stretches are.
//!
//! A *window* is a stretch, seen as the mean points of a few runs in a row. With points as complex
//! numbers, centred and of norm 1, the squared modulus of two windows' inner product is the share
//! that the best similarity transform explains. Splitting the points into their even and odd parts
//! gives both directions and both reflections from one set of products.

use fearless_simd::prelude::*;

use super::Description;
use crate::describe::trace::locate;
use crate::geometry::Freedom;
use crate::lanes::{MAX_LANES, each, gather};

/// Runs in a window of an open part, and of a closed one. More tell places apart better, and need
/// a finer sweep. A closed part has many windows, so each may say less.
pub const OPEN_RUNS: usize = 8;
pub const CLOSED_RUNS: usize = 6;

/// The ways to lay one window on another: forward and backward, then both reflected.
pub const VIEWS: usize = 4;

/// A stretch of a trace.
#[derive(Clone, Copy, Debug)]
pub struct Window {
    pub middle: f32,
    pub length: f32,
}

/// The traces of one shape a lane, all closed or all open.
pub struct Side<S: Simd> {
    sums: Vec<[S::f32s; 2]>,
    /// The unit of each trace's frame, in any unit that both sides share.
    size: S::f32s,
    /// All bits are set for a trace that is the mirror image of its shape.
    pub flipped: S::i32s,
    pub closed: bool,
    /// The lanes that are in use.
    pub shapes: usize,
}

/// What is left of a window's points once they are centred.
#[derive(Clone, Copy)]
pub struct Modes<S: Simd, const RUNS: usize> {
    /// The odd parts, then the even, at norm 1. The last is spare.
    parts: [[S::f32s; 2]; RUNS],
    /// The norm that they had.
    size: S::f32s,
}

impl<S: Simd> Side<S> {
    /// The last shape fills any lanes that are left.
    pub fn new(simd: S, shapes: &[&Description], unit: f64) -> Self {
        let shape = |lane: usize| shapes[lane.min(shapes.len() - 1)];
        let count = shapes[0].trace.sums().len() / 2;
        let traces: [&[[f32; 4]]; MAX_LANES] = std::array::from_fn(|lane| {
            &shape(lane).trace.sums().as_flattened().as_chunks().0[..count]
        });
        simd.vectorize(
            #[inline(always)]
            || {
                let mut sums = vec![[S::f32s::splat(simd, 0.0); 2]; 2 * count + 1];
                for (i, two) in (0..count).zip(sums.as_flattened_mut().as_chunks_mut().0) {
                    *two = gather(
                        simd,
                        #[inline(always)]
                        |lane| traces[lane][i],
                    );
                }
                Self {
                    sums,
                    size: each(simd, shapes, |shape| (shape.size / unit).clamp(1e-6, 1e6) as f32),
                    flipped: S::i32s::from_fn(simd, |lane| -i32::from(shape(lane).flipped)),
                    closed: shapes[0].is_closed(),
                    shapes: shapes.len(),
                }
            },
        )
    }

    /// The mean points of `count` runs, `stride` apart and each `strides` of that long.
    #[inline(always)]
    pub fn runs(
        &self,
        (from, stride): (f32, f32),
        strides: usize,
        count: usize,
        to: &mut Vec<[S::f32s; 2]>,
    ) {
        let (sums, points) = (&self.sums, self.sums.len() as i32 - 1);
        to.resize(count + strides, sums[0]);
        for (to, step) in to.iter_mut().zip(0_i32..) {
            let (i, share) = locate(from + step as f32 * stride, points, self.closed);
            let (a, b) = (sums[i], sums[i + 1]);
            *to = [(b[0] - a[0]).mul_add(share, a[0]), (b[1] - a[1]).mul_add(share, a[1])];
        }
        let each = self.size * (1.0 / (stride * strides as f32));
        for i in 0..count {
            let (a, b) = (to[i], to[i + strides]);
            to[i] = [(b[0] - a[0]) * each, (b[1] - a[1]) * each];
        }
    }
}

impl<S: Simd, const RUNS: usize> Modes<S, RUNS> {
    #[inline(always)]
    pub fn blank(simd: S) -> Self {
        let zero = S::f32s::splat(simd, 0.0);
        Self { parts: [[zero; 2]; RUNS], size: zero }
    }

    /// Becomes the window whose runs are every `strides`-th of `runs`.
    #[inline(always)]
    pub fn set(&mut self, simd: S, runs: &[[S::f32s; 2]], strides: usize) {
        let zero = S::f32s::splat(simd, 0.0);
        let (mut parts, mut norms) = ([[zero; 2]; RUNS], [zero + 1e-24; 2]);
        for axis in 0..2 {
            let mut total = zero;
            for k in 0..RUNS / 2 {
                let (a, b) = (runs[k * strides][axis], runs[(RUNS - 1 - k) * strides][axis]);
                parts[k][axis] = a - b;
                // Helmert's contrasts: an orthonormal basis that leaves out the mean.
                if k > 0 {
                    let contrast = (a + b).mul_sub(k as f32, total);
                    parts[RUNS / 2 + k - 1][axis] = contrast * (1.0 / ((k * k + k) as f32).sqrt());
                }
                total = if k == 0 { a + b } else { total + (a + b) };
            }
            for part in &parts[..RUNS - 1] {
                norms[axis] = part[axis].mul_add(part[axis], norms[axis]);
            }
        }
        self.size = (norms[0] + norms[1]).sqrt();
        let inverse = self.size.recip();
        for (to, part) in self.parts.iter_mut().zip(&parts[..RUNS - 1]) {
            *to = [part[0] * inverse, part[1] * inverse];
        }
    }

    /// The share of one window that the other explains, in each of the [`VIEWS`].
    #[inline(always)]
    pub fn likeness(&self, other: &Self, freedom: Freedom) -> [S::f32s; VIEWS] {
        let mut products = [[self.size; 4]; 2];
        for (sums, modes) in products.iter_mut().zip([0..RUNS / 2, RUNS / 2..RUNS - 1]) {
            for k in modes.clone() {
                for (c, sum) in sums.iter_mut().enumerate() {
                    let (a, b) = (self.parts[k][c / 2], other.parts[k][c % 2]);
                    *sum = if k == modes.start { a * b } else { a.mul_add(b, *sum) };
                }
            }
        }
        // A view and its reflection run backward have the same terms, up to their signs.
        let [[oxx, oxy, oyx, oyy], [exx, exy, eyx, eyy]] = products;
        let mut views = [self.size; VIEWS];
        for (view, [a, b, c, d]) in [
            (0, [eyy + oxx, exx + oyy, exy - oyx, oxy - eyx]),
            (1, [eyy - oxx, exx - oyy, exy + oyx, -oxy - eyx]),
        ] {
            for (view, real, imaginary) in [(view, a + b, c + d), (3 - view, a - b, c - d)] {
                views[view] = if freedom.rotation {
                    real.mul_add(real, imaginary * imaginary)
                } else {
                    real * real.abs() * if freedom.opposite_y { -1.0 } else { 1.0 }
                };
            }
        }
        if !freedom.scale {
            let (a, b) = (self.size, other.size);
            let agreement = a * b * 2.0 / a.mul_add(a, b * b);
            for view in &mut views {
                *view *= agreement * agreement;
            }
        }
        views
    }
}

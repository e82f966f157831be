//! A closed outline as running sums of a few points: enough to tell whether an arc may lie on it.

use crate::geometry::{Outline, Point, Samples};

/// The equal stretches into which an outline is cut. More tell places apart better, and make
/// the sweep slower.
pub const CELLS: usize = 96;

/// The x and then the y of the sum of the cells before each. The sum of all is zero.
pub type Sketch = [[f32; CELLS]; 2];

const STEPS_A_CELL: usize = 3;

/// The Gaussian under which length is measured, in cells. It keeps noise from adding length.
const SMOOTHING: f64 = 0.25;

/// The mean point of each of `count` equal stretches, centred.
pub fn cells(outline: &Outline, count: usize) -> Vec<Point> {
    let points = STEPS_A_CELL * count + usize::from(!outline.is_closed());
    let samples =
        Samples::unsmoothed(outline, points).smoothed(SMOOTHING / count as f64).resampled(points);
    let middle = |step: usize| samples.points[step].lerp(samples.extended(step as isize + 1), 0.5);
    let mean = |cell: usize| {
        (0..STEPS_A_CELL).map(|i| middle(STEPS_A_CELL * cell + i)).sum::<Point>()
            / STEPS_A_CELL as f64
    };
    let means: Vec<Point> = (0..count).map(mean).collect();
    let centre = means.iter().copied().sum::<Point>() / count as f64;
    means.into_iter().map(|mean| mean - centre).collect()
}

pub fn sketch(outline: &Outline) -> Sketch {
    let (mut sums, mut sum) = ([[0.0; CELLS]; 2], Point::default());
    for (at, cell) in cells(outline, CELLS).into_iter().enumerate() {
        (sums[0][at], sums[1][at]) = (sum.x as f32, sum.y as f32);
        sum = sum + cell;
    }
    sums
}

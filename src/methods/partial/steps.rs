//! Single steps of the method, for one pair, so that each can be checked on its own.

use fearless_simd::prelude::*;

use super::overlay::{Overlay, Probes};
use super::placement::{Pair, Placement};
use super::plan::Depth;
use super::seeds::{Seed, sweep};
use super::sides;
use crate::geometry::{Freedom, Pose};
use crate::vectorized;

/// The window of the second shape that is most like the whole of the first.
pub fn best_seed([part, whole]: Pair) -> Option<Seed> {
    #[inline(always)]
    fn run<S: Simd>(simd: S, [part, whole]: Pair) -> Vec<Vec<Seed>> {
        let baits = Depth::Full.baits(false, part.points());
        let sides = sides(simd, part, &[whole]);
        sweep(simd, sides.each_ref(), (&baits[..1], Depth::Full.grid(part.points())), Freedom::ALL)
    }
    vectorized!(simd => run(simd, [part, whole]))[0].first().copied()
}

/// The evidence for a pose of the first shape on all of the second, between their own frames.
pub fn evidence(pair: Pair, pose: Pose) -> f32 {
    let (mut probes, mut overlay, count) =
        (Probes::default(), Overlay::default(), pair[0].points());
    let mut at = Placement { part: 0, pose, backward: false, anchors: [0.0; 2], score: 0.0 };
    vectorized!(simd => {
        probes.draw(simd, pair[0], count);
        overlay.draw_within(simd, pair, &at, count, f32::INFINITY);
        let forward = overlay.look(simd, pair, &probes, &at);
        at.backward = true;
        forward.max(overlay.look(simd, pair, &probes, &at))
    })
}

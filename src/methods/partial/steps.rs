//! Single steps of the method, for one pair, so that each can be checked on its own.
//! The shapes are described [as given](super::Description::as_given).

use super::overlay::{Overlay, Sight};
use super::placement::{Pair, Placement};
use super::plan::Depth;
use super::seeds::{Seed, Sweep};
use super::windows::Side;
use crate::geometry::{Flip, Freedom};
use crate::vectorized;

/// The window of the second shape that is most like the whole of the first.
pub fn best_seed([part, whole]: Pair) -> Option<Seed> {
    let baits = Depth::Full.baits(false, part.points());
    let seeds = vectorized!(simd => {
        let [baited, swept] = &[part, whole].map(|shape| Side::new(simd, &[shape], shape.size));
        let sweep = Sweep { baited, swept, freedom: Freedom::ALL };
        sweep.seeds(simd, &baits[..1], Depth::Full.grid(false, part.points()))
    });
    seeds.first().copied()
}

/// The evidence for the first shape on all of the second, once it is resized and shifted from its
/// own frame to the other's.
pub fn evidence([part, whole]: Pair, scale: f32, shift: [f32; 2]) -> f32 {
    let share = scale * part.trace.length() / whole.trace.length();
    let (turn, flip) = ([scale, 0.0], Flip::default());
    let mut ways = [share, -share].map(|pace| Placement {
        part,
        whole,
        swapped: false,
        flip,
        turn,
        shift,
        pace,
        anchors: [0.5; 2],
        score: 0.0,
    });
    let sight = Sight { probes: part.points(), everywhere: true };
    vectorized!(simd => Overlay::new(simd, Freedom::ALL).look(simd, &mut ways, sight));
    ways[0].score.max(ways[1].score)
}

//! The outer outlines of the regions of a mask or label image.
//!
//! A region is a set of pixels with one value other than zero, connected at sides or corners. Its
//! outline is a cycle of cracks: sides of its pixels that face something else. The two pixels ahead
//! of a crack decide which crack is next, and the middles of the cracks are the points. So the
//! outline runs between pixels, and beyond one pass over the picture the work is in proportion to
//! the outlines' length.

use std::cmp::Reverse;
use std::collections::HashSet;

use crate::geometry::Point;

/// A dead end one pixel wide is a spur from this many pixels. Fewer are the tip of a sharp corner.
const SPUR_PIXELS: usize = 3;

/// If dead ends are more than this share of a region, they are the drawing and not noise on it.
const SPUR_SHARE: f64 = 0.25;

/// Pixels compared at once with those above them. Nearly all such blocks are equal.
const BLOCK: usize = 16;

/// Pixels between two looks at whether to stop: up to 50 ms of noise.
const POLLED_PIXELS: usize = 1 << 21;

/// Column and row.
type Pixel = (isize, isize);

/// The neighbours of a pixel, clockwise as drawn from the one above. Even ones share a side.
const AROUND: [Pixel; 8] = [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)];
const TOP: usize = 0;

fn neighbour((x, y): Pixel, direction: usize) -> Pixel {
    let (dx, dy) = AROUND[direction % 8];
    (x + dx, y + dy)
}

/// The side of `pixel` that faces its neighbour in the direction `side`.
#[derive(Clone, Copy, PartialEq)]
struct Crack {
    pixel: Pixel,
    side: usize,
}

impl Crack {
    /// The next crack, clockwise around the region.
    fn next(self, inside: impl Fn(Pixel) -> bool) -> Self {
        let Self { pixel, side } = self;
        let (diagonal, ahead) = (neighbour(pixel, side + 1), neighbour(pixel, side + 2));
        if inside(diagonal) {
            Self { pixel: diagonal, side: (side + 6) % 8 }
        } else if inside(ahead) {
            Self { pixel: ahead, side }
        } else {
            Self { pixel, side: (side + 2) % 8 }
        }
    }

    /// The whole cycle, starting with this crack.
    fn cycle(self, inside: impl Fn(Pixel) -> bool) -> impl Iterator<Item = Self> {
        std::iter::successors(Some(self), move |crack| {
            Some(crack.next(&inside)).filter(|&next| next != self)
        })
    }

    fn middle(self) -> Point {
        let ((x, y), (dx, dy)) = (self.pixel, AROUND[self.side]);
        Point::new(x as f64 + 0.5 * dx as f64, y as f64 + 0.5 * dy as f64)
    }

    /// Its term in the area of its cycle: a column's bottom edge less its top edge.
    fn area(self) -> i64 {
        let down = AROUND[self.side].1;
        (down * self.pixel.1 + down.max(0)) as i64
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Region {
    /// The index of its first pixel, row by row.
    pub start: usize,
    /// Pixels within its outer outline, holes included.
    pub area: usize,
}

/// Which regions of a mask are worth tracing.
#[derive(Clone, Copy)]
pub struct Wanted {
    /// Those with this share of the largest one's area,
    pub share: f64,
    /// or with more pixels than this.
    pub pixels: usize,
    /// If given, only so many of them, the largest first.
    pub most: Option<usize>,
}

/// The outlines of a mask's wanted regions, each with its first pixel, and how many others it has.
pub struct Traced {
    pub outlines: Vec<(usize, Vec<Point>)>,
    pub left_out: usize,
}

/// Pixels row by row. Zero is the backdrop.
pub struct Picture<'a, T> {
    pixels: &'a [T],
    width: usize,
}

impl<'a, T: Copy + Default + Eq> Picture<'a, T> {
    /// `None` unless the pixels fill whole rows.
    pub fn new(pixels: &'a [T], width: usize) -> Option<Self> {
        (width > 0 && pixels.len().is_multiple_of(width)).then_some(Self { pixels, width })
    }

    /// Every region, in the order of their first pixels. An error from `poll` stops the search.
    pub fn regions<E>(&self, poll: impl Fn() -> Result<(), E>) -> Result<Vec<Region>, E> {
        let mut regions = Vec::new();
        let mut top_seen = vec![0u64; self.pixels.len().div_ceil(64)];
        let backdrop = vec![T::default(); self.width];
        let (mut above, mut next_poll) = (&backdrop[..], POLLED_PIXELS);
        for (y, row) in self.pixels.chunks_exact(self.width).enumerate() {
            differences(row, above, |x| {
                let start = y * self.width + x;
                if start >= next_poll {
                    next_poll = start + POLLED_PIXELS;
                    poll()?;
                }
                if row[x] == T::default() || top_seen[start / 64] >> (start % 64) & 1 == 1 {
                    return Ok(());
                }
                let mut area = 0;
                for crack in self.top_of(start).cycle(|pixel| self.at(pixel) == row[x]) {
                    area += crack.area();
                    if crack.side == TOP {
                        let index = crack.pixel.1 as usize * self.width + crack.pixel.0 as usize;
                        top_seen[index / 64] |= 1 << (index % 64);
                    }
                }
                // The outline of a hole runs the other way round, so its area is negative.
                regions.extend(usize::try_from(area).map(|area| Region { start, area }));
                Ok(())
            })?;
            above = row;
        }
        Ok(regions)
    }

    /// Traces those of the picture's `regions` that are wanted.
    pub fn trace<E>(
        &self,
        mut regions: Vec<Region>,
        wanted: Wanted,
        poll: impl Fn() -> Result<(), E>,
    ) -> Result<Traced, E> {
        let count = regions.len();
        let largest = regions.iter().map(|region| region.area).max().unwrap_or(0) as f64;
        regions.retain(|r| r.area > wanted.pixels || r.area as f64 >= wanted.share * largest);
        if let Some(most) = wanted.most {
            regions.sort_by_key(|region| Reverse(region.area));
            regions.truncate(most);
        }
        let starts = regions.iter().map(|region| region.start);
        Ok(Traced { outlines: self.outlines(starts, poll)?, left_out: count - regions.len() })
    }

    /// The [`outline`](Self::outline) at each of `starts` that has one.
    pub fn outlines<E>(
        &self,
        starts: impl Iterator<Item = usize>,
        poll: impl Fn() -> Result<(), E>,
    ) -> Result<Vec<(usize, Vec<Point>)>, E> {
        let mut outlines = Vec::new();
        for (done, start) in starts.enumerate() {
            if done % 1024 == 1023 {
                poll()?;
            }
            outlines.extend(self.outline(start).map(|points| (start, points)));
        }
        Ok(outlines)
    }

    /// Whether a region has the area that a rectangle with its top and left sides would have.
    pub fn may_be_rectangle(&self, region: Region) -> bool {
        let (x, y) = self.top_of(region.start).pixel;
        let side = |dx: isize, dy: isize| {
            (0isize..).take_while(move |i| self.at((x + i * dx, y + i * dy)) != T::default())
        };
        side(1, 0).count() * side(0, 1).count() == region.area
    }

    /// The outline of the region at `start`, less its spurs. Pixel centres are at whole numbers.
    ///
    /// `None` unless the pixel at `start` is on the top edge of a region.
    fn outline(&self, start: usize) -> Option<Vec<Point>> {
        let value = *self.pixels.get(start).filter(|&&value| value != T::default())?;
        let inside = |pixel| self.at(pixel) == value;
        let first = Some(self.top_of(start)).filter(|top| !inside(neighbour(top.pixel, TOP)))?;
        let cracks: Vec<Crack> = first.cycle(inside).collect();

        let spurs = spurs(&cracks, inside);
        let area: i64 = cracks.iter().map(|crack| crack.area()).sum();
        let is_noise = !spurs.is_empty() && spurs.len() as f64 <= SPUR_SHARE * area as f64;
        Some(match cracks.iter().find(|crack| !spurs.contains(&crack.pixel)) {
            Some(first) if is_noise => {
                let kept = |pixel| inside(pixel) && !spurs.contains(&pixel);
                first.cycle(kept).map(Crack::middle).collect()
            }
            _ => cracks.into_iter().map(Crack::middle).collect(),
        })
    }

    fn at(&self, (x, y): Pixel) -> T {
        if (0..self.width as isize).contains(&x) && y >= 0 {
            self.pixels.get(y as usize * self.width + x as usize).copied().unwrap_or_default()
        } else {
            T::default()
        }
    }

    fn top_of(&self, index: usize) -> Crack {
        Crack { pixel: ((index % self.width) as isize, (index / self.width) as isize), side: TOP }
    }
}

/// Calls `visit` with each column in which two rows differ.
fn differences<T: Eq, E>(
    row: &[T],
    above: &[T],
    mut visit: impl FnMut(usize) -> Result<(), E>,
) -> Result<(), E> {
    let ((blocks, rest), (blocks_above, _)) = (row.as_chunks::<BLOCK>(), above.as_chunks());
    for (i, (a, b)) in blocks.iter().zip(blocks_above).enumerate().filter(|(_, (a, b))| a != b) {
        let mut bits = (0..BLOCK).fold(0u32, |bits, x| bits | u32::from(a[x] != b[x]) << x);
        while bits != 0 {
            visit(i * BLOCK + bits.trailing_zeros() as usize)?;
            bits &= bits - 1;
        }
    }
    (row.len() - rest.len()..row.len()).filter(|&x| row[x] != above[x]).try_for_each(visit)
}

/// The pixels of the dead ends along an outline, found by eating inward from their tips.
fn spurs(cracks: &[Crack], inside: impl Fn(Pixel) -> bool) -> HashSet<Pixel> {
    let two_on = cracks[2..].iter().chain(cracks);
    let tips = cracks.iter().zip(two_on).filter(|(a, b)| a.pixel == b.pixel);
    let mut pending: Vec<Pixel> = tips.map(|(tip, _)| tip.pixel).collect();
    let mut eaten = HashSet::new();
    let mut order = Vec::new();
    while let Some(pixel) = pending.pop() {
        let left = |pixel| inside(pixel) && !eaten.contains(&pixel);
        let around: [bool; 8] = std::array::from_fn(|i| left(neighbour(pixel, i)));
        if left(pixel) && is_loose_end(around) {
            eaten.insert(pixel);
            order.push(pixel);
            pending.extend((0..8).filter(|&i| around[i]).map(|i| neighbour(pixel, i)));
        }
    }

    let mut spurs = HashSet::new();
    for seed in order {
        let mut piece = Vec::from_iter(eaten.take(&seed));
        let mut done = 0;
        while let Some(&pixel) = piece.get(done) {
            piece.extend((0..8).filter_map(|i| eaten.take(&neighbour(pixel, i))));
            done += 1;
        }
        if piece.len() >= SPUR_PIXELS {
            spurs.extend(piece);
        }
    }
    spurs
}

/// Whether a pixel with these neighbours is in no full 2 x 2 block, and joins nothing together.
fn is_loose_end(around: [bool; 8]) -> bool {
    let corners = [0, 2, 4, 6].map(|i| [around[i], around[i + 1], around[(i + 2) % 8]]);
    // Yokoi's connectivity number: how many separate groups the neighbours form.
    let groups = corners.iter().filter(|[side, corner, next]| !side && (*corner || *next)).count();
    groups == 1 && !corners.contains(&[true; 3])
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The area and outline of each region of a picture drawn in digits.
    fn traced(rows: &[&str]) -> Vec<(usize, Vec<Point>)> {
        let pixels: Vec<u8> = rows.concat().bytes().map(|b| b.saturating_sub(b'0')).collect();
        let picture = Picture::new(&pixels, rows[0].len()).unwrap();
        let regions = picture.regions(|| Ok::<_, ()>(())).unwrap();
        regions.iter().map(|r| (r.area, picture.outline(r.start).unwrap())).collect()
    }

    #[test]
    fn one_pixel_is_the_middles_of_its_sides() {
        let middles = [(1.0, -0.5), (1.5, 0.0), (1.0, 0.5), (0.5, 0.0)];
        assert_eq!(traced(&[".1"]), [(1, middles.map(|(x, y)| Point::new(x, y)).to_vec())]);
    }

    #[test]
    fn corners_connect_holes_count_as_area_and_labels_stay_apart() {
        let regions = traced(&["111.22", "1.1222", "111...", "...1.."]);
        assert_eq!(regions.iter().map(|region| region.0).collect::<Vec<_>>(), [10, 5]);
    }

    #[test]
    fn a_forked_spur_goes_but_a_bridge_and_a_bare_stroke_stay() {
        let plain = ["111111.....", "111111.....", "111111.....", "111111.....", "111111....."];
        let spur = ["111111.....", "111111...1.", "111111111..", "111111...1.", "111111....."];
        assert_eq!(traced(&spur)[0].1, traced(&plain)[0].1);
        assert_eq!(traced(&["11....11", "11111111"])[0].1.len(), 22);
        assert_eq!(traced(&["11111111"])[0].1.len(), 18);
    }

    #[test]
    fn a_start_off_a_top_edge_has_no_outline() {
        let picture = Picture::new(&[1u8, 0, 1, 0], 2).unwrap();
        assert_eq!([1, 2, 9].map(|start| picture.outline(start)), [None, None, None]);
    }
}

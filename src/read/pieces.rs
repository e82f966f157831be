//! The connected pieces of a mask, from its runs of pixels and a union-find forest over them.

use std::ops::Range;

/// Runs between two looks at whether to stop: a few milliseconds.
const POLLED_RUNS: usize = 1 << 18;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Piece {
    pub pixels: usize,
    pub on_border: bool,
}

/// The sets of pixels with one value that touch at sides or corners.
pub fn pieces<E>(
    mask: &[u8],
    width: usize,
    value: u8,
    poll: impl Fn() -> Result<(), E>,
) -> Result<Vec<Piece>, E> {
    // For each run, its parent and, if it is a root, what its whole tree comes to.
    let mut forest: Vec<(usize, Piece)> = Vec::new();
    let mut above: Vec<(Range<usize>, usize)> = Vec::new();
    for (y, row) in mask.chunks_exact(width).enumerate() {
        let (mut here, mut first) = (Vec::new(), 0);
        for run in runs(row, value) {
            let is_outer_row = y == 0 || (y + 1) * width == mask.len();
            let on_border = is_outer_row || run.start == 0 || run.end == width;
            let (own, mut piece) = (forest.len(), Piece { pixels: run.len(), on_border });
            forest.push((own, piece));
            first += above[first..].iter().take_while(|(other, _)| other.end < run.start).count();
            for (_, other) in above[first..].iter().take_while(|(other, _)| other.start <= run.end)
            {
                let root = root(&mut forest, *other);
                if root != own {
                    piece.pixels += forest[root].1.pixels;
                    piece.on_border |= forest[root].1.on_border;
                    forest[root].0 = own;
                }
            }
            forest[own].1 = piece;
            here.push((run, own));
            if forest.len().is_multiple_of(POLLED_RUNS) {
                poll()?;
            }
        }
        above = here;
    }
    Ok(forest.iter().enumerate().filter(|(i, run)| *i == run.0).map(|(_, run)| run.1).collect())
}

fn runs(row: &[u8], value: u8) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end + row[end..].iter().position(|&pixel| pixel == value)?;
        end = start + row[start..].iter().take_while(|&&pixel| pixel == value).count();
        Some(start..end)
    })
}

/// Halves the path as it goes.
fn root(forest: &mut [(usize, Piece)], mut run: usize) -> usize {
    while forest[run].0 != run {
        forest[run].0 = forest[forest[run].0].0;
        run = forest[run].0;
    }
    run
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arms_join_corners_connect_and_a_hole_is_inland() {
        let mask = ["1.1.111", "1.1.1.1", ".1..111", ".......", "..11...", "......."].concat();
        let found = |value| {
            let pieces = pieces(mask.as_bytes(), 7, value, || Ok::<_, ()>(())).unwrap();
            pieces.iter().map(|piece| (piece.pixels, piece.on_border)).collect::<Vec<_>>()
        };
        assert_eq!(found(b'1'), [(5, true), (8, true), (2, false)]);
        assert_eq!(found(b'.'), [(1, false), (26, true)]);
    }
}

//! Which value of a mask of 0 and 1 is the backdrop, going by what lies along its border.

use super::pieces::pieces;

/// A value with this share of the border, and most corners, is the backdrop without more ado.
pub const CLEAR_BORDER: f64 = 0.85;

/// When nothing else decides, this share of the border does. Lower favours objects that run off the
/// picture; higher, masks cropped to their bounding box.
pub const MOST_BORDER: f64 = 0.62;

/// A piece under this share of its colour's area says nothing about which colour is the object.
pub const SLIGHT_PIECE: f64 = 0.02;

/// The value that the border alone shows to be the backdrop, if it shows one.
pub fn clear_backdrop(mask: &[u8], width: usize) -> Option<u8> {
    (0..2).find(|&value| {
        let (share, corners) = border(mask, width, value);
        share >= CLEAR_BORDER && corners >= 3
    })
}

/// The value that is the backdrop, or `None` if it is a close call.
pub fn backdrop<E>(
    mask: &[u8],
    width: usize,
    poll: impl Fn() -> Result<(), E>,
) -> Result<Option<u8>, E> {
    if let Some(value) = clear_backdrop(mask, width) {
        return Ok(Some(value));
    }
    // An object that fills the picture is still one piece, and cuts the backdrop into several.
    // Many objects, some of them on the border, differ from that in having islands among them.
    let layout = |value| {
        let (mut outer, mut largest, mut inland) = (0, 0, 0);
        for piece in pieces(mask, width, value, &poll)? {
            if piece.on_border {
                (outer, largest) = (outer + piece.pixels, largest.max(piece.pixels));
            } else {
                inland += piece.pixels;
            }
        }
        let counts = |pixels: usize| pixels as f64 > SLIGHT_PIECE * (outer + inland) as f64;
        Ok((i32::from(counts(outer - largest) && !counts(inland)), i32::from(counts(inland))))
    };
    let ((one_cut, one_islands), (zero_cut, zero_islands)) = (layout(1)?, layout(0)?);
    let (share, corners) = border(mask, width, 1);
    let votes = corners - 2
        + share.total_cmp(&0.5) as i32
        + 4 * (one_cut - zero_cut)
        + 2 * (zero_islands - one_islands);
    let is_backed = one_cut != zero_cut || share.max(1.0 - share) >= MOST_BORDER;
    Ok((votes.abs() > 2 || (votes != 0 && is_backed)).then_some(u8::from(votes > 0)))
}

/// The share of the border that has a value, and how many corners do.
fn border(mask: &[u8], width: usize, value: u8) -> (f64, i32) {
    let (top, bottom) = (&mask[..width], &mask[mask.len() - width..]);
    let sides = mask.chunks_exact(width).flat_map(|row| [&row[0], &row[width - 1]]);
    let count = top.iter().chain(bottom).chain(sides).filter(|&&pixel| pixel == value).count();
    let corners = [top[0], top[width - 1], bottom[0], bottom[width - 1]];
    (
        count as f64 / (2 * (width + mask.len() / width)) as f64,
        corners.iter().map(|&corner| i32::from(corner == value)).sum(),
    )
}

//! The plain kind of picture, which most masks are: two colours, one of them along the border.
//!
//! Such a picture becomes a mask a row at a time, as it is decoded, and the first row with a third
//! colour shows that it is not one. Every other picture is left to the facade, which weighs noise,
//! blur and frames, and which would find the same mask in these.

use std::io::Cursor;

use png::{BitDepth, ColorType, Decoder, Transformations};

use super::backdrop::{backdrop, clear_backdrop};
use super::{Picture, Traced, Wanted};

/// Larger PNGs are left to a decoder that Ctrl-C can stop.
const MOST_PNG_PIXELS: usize = 1 << 24;

/// The keywords of the text in which a PNG can say that it is to be shown turned.
const MAY_TURN: [&str; 3] = ["XML:com.adobe.xmp", "Raw profile type exif", "exif"];

/// A picture of at most two colours.
pub struct Silhouette {
    /// For each pixel, the place of its colour in `colours`.
    mask: Vec<u8>,
    width: usize,
    colours: Vec<Vec<u8>>,
}

impl Silhouette {
    /// From rows of grey or RGB bytes, with or without alpha.
    pub fn of_pixels(pixels: &[u8], width: usize, channels: usize) -> Option<Self> {
        let mut found = Self::empty(width, pixels.len().checked_div(width * channels)?);
        pixels.chunks_exact(width * channels).try_for_each(|row| found.push(row, channels))?;
        (!found.mask.is_empty()).then_some(found)
    }

    /// From a sound PNG file that is one upright picture of up to 8 bits a channel.
    pub fn of_png(file: &[u8]) -> Option<Self> {
        let mut decoder = Decoder::new(Cursor::new(file));
        decoder.set_ignore_iccp_chunk(true);
        let header = decoder.read_header_info().ok()?;
        // Having the decoder look up every pixel's colour would take longer than all the rest.
        let packed = header.bit_depth == BitDepth::One;
        let indexed = header.color_type == ColorType::Indexed
            && (packed || header.bit_depth == BitDepth::Eight);
        let (width, height) = (header.width as usize, header.height as usize);
        if header.interlaced
            || header.bit_depth == BitDepth::Sixteen
            || width.checked_mul(height)? > MOST_PNG_PIXELS
        {
            return None;
        }
        if !(indexed || packed) {
            decoder.set_transformations(Transformations::EXPAND);
        }
        let mut reader = decoder.read_info().ok().filter(|reader| !reader.info().is_animated())?;
        let channels = reader.output_color_type().0.samples();
        let (mut found, mut bits) = (Self::empty(width, height), Vec::new());
        for _ in 0..height {
            let mut row = reader.next_row().ok()??.data();
            if packed {
                bits.clear();
                bits.extend(row.iter().map(|&byte| unpacked(byte)));
                row = &bits.as_flattened()[..width];
            }
            found.push(row, channels)?;
        }
        reader.finish().ok()?;

        let info = reader.info();
        let mut keywords = (info.uncompressed_latin1_text.iter().map(|text| &text.keyword))
            .chain(info.compressed_latin1_text.iter().map(|text| &text.keyword))
            .chain(info.utf8_text.iter().map(|text| &text.keyword));
        if packed && !indexed && info.trns.is_some() {
            return None;
        }
        if info.exif_metadata.is_some() || keywords.any(|word| MAY_TURN.contains(&word.as_str())) {
            return None;
        }
        for colour in found.colours.iter_mut().filter(|_| indexed) {
            let index = usize::from(colour[0]);
            let alpha = info.trns.as_ref().and_then(|alphas| alphas.get(index)).unwrap_or(&u8::MAX);
            *colour = [info.palette.as_ref()?.get(3 * index..3 * index + 3)?, &[*alpha]].concat();
        }
        Some(found)
    }

    /// The outlines of its objects, or `None` if it is not plain what they are.
    pub fn trace<E>(
        mut self,
        wanted: Wanted,
        poll: impl Fn() -> Result<(), E>,
    ) -> Result<Option<Traced>, E> {
        // Between other colours than greys, the facade also weighs how far apart they are.
        let is_grey = |colour: &Vec<u8>| colour.len() < 3 || colour[..3] == [colour[0]; 3];
        let backdrop = if self.colours.iter().all(is_grey) {
            backdrop(&self.mask, self.width, &poll)?
        } else {
            clear_backdrop(&self.mask, self.width)
        };
        let Some(picture) = backdrop.and_then(|value| self.without(value)) else { return Ok(None) };
        let regions = picture.regions(&poll)?;
        // A rectangle may be a sheet within a frame, and the objects may be on the sheet.
        if regions.first().is_none_or(|&first| picture.may_be_rectangle(first)) {
            return Ok(None);
        }
        picture.trace(regions, wanted, poll).map(Some)
    }

    fn empty(width: usize, height: usize) -> Self {
        Self { mask: Vec::with_capacity(width * height), width, colours: Vec::new() }
    }

    fn push(&mut self, row: &[u8], channels: usize) -> Option<()> {
        match channels {
            1 => self.push_pixels(row.as_chunks::<1>().0),
            2 => self.push_pixels(row.as_chunks::<2>().0),
            3 => self.push_pixels(row.as_chunks::<3>().0),
            4 => self.push_pixels(row.as_chunks::<4>().0),
            _ => None,
        }
    }

    fn push_pixels<const N: usize>(&mut self, row: &[[u8; N]]) -> Option<()> {
        if self.colours.is_empty() {
            self.colours.push(row.first()?.to_vec());
        }
        let first: [u8; N] = *self.colours[0].first_chunk()?;
        if self.colours.len() == 1 {
            self.colours.extend(row.iter().find(|&&pixel| pixel != first).map(|p| p.to_vec()));
        }
        let second: [u8; N] = *self.colours.last()?.first_chunk()?;
        // Neither loop has a branch, so both run on SIMD lanes.
        self.mask.extend(row.iter().map(|&pixel| u8::from(pixel != first)));
        let third = |&pixel: &[u8; N]| u8::from((pixel != first) & (pixel != second));
        (row.iter().map(third).fold(0, |any, is| any | is) == 0).then_some(())
    }

    /// The mask with the backdrop as zero, unless transparency says otherwise.
    fn without(&mut self, backdrop: u8) -> Option<Picture<'_, u8>> {
        let [ground, object] = [backdrop, 1 - backdrop].map(|i| self.colours.get(usize::from(i)));
        let (ground, object) = (ground?, object?);
        let alpha = |colour: &[u8]| match colour {
            [_, alpha] | [_, _, _, alpha] => *alpha,
            _ => u8::MAX,
        };
        if ground == object || !matches!((alpha(ground), alpha(object)), (0 | u8::MAX, u8::MAX)) {
            return None;
        }
        if backdrop == 1 {
            self.mask.iter_mut().for_each(|pixel| *pixel ^= 1);
        }
        Picture::new(&self.mask, self.width)
    }
}

/// A byte for each bit, the highest first. The product holds eight copies, each shifted by one more.
fn unpacked(byte: u8) -> [u8; 8] {
    (u64::from(byte).wrapping_mul(0x8040_2010_0804_0201) >> 7 & 0x0101_0101_0101_0101).to_le_bytes()
}

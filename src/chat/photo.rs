//! Making a photo fit to publish: upright, of a sensible size, and with no metadata.

use crate::limits;
use crate::site::content::photos::Image;
use image::codecs::jpeg::JpegEncoder;
use image::error::{LimitError, LimitErrorKind};
use image::{
    DynamicImage, GenericImageView, ImageDecoder, ImageError, ImageFormat, ImageReader, Rgba,
};
use std::io::Cursor;

/// Sharp in a blog's column on a dense screen.
const LONGEST_SIDE: u32 = 1600;
/// Above this, files grow much faster than they improve.
const JPEG_QUALITY: u8 = 85;
/// Red, green and blue. The limit on pixels is there to bound memory, so it is applied in bytes.
const BYTES_PER_PIXEL: u64 = 3;
/// A picture more than this many times as tall as it is wide is a scrolled screenshot.
const LONG_SCREENSHOT_RATIO: u32 = 3;
/// A screenshot stays sharp as a PNG. Anything larger than this is a photograph, and becomes a JPEG.
const PNG_BYTES: usize = 700 * 1024;

/// Only pixels are carried over, so location and every other tag are left behind.
pub fn prepare(file: &[u8]) -> Result<Image, ImageError> {
    let reader = ImageReader::new(Cursor::new(file)).with_guessed_format()?;
    let is_jpeg = reader.format() == Some(ImageFormat::Jpeg);
    let mut most_bytes = limits::PHOTO_PIXELS * BYTES_PER_PIXEL;
    // These decoders hold the whole picture a second time, or a third.
    if is_jpeg && is_progressive(file)?
        || matches!(reader.format(), Some(ImageFormat::WebP | ImageFormat::Gif))
    {
        most_bytes /= 2;
    }
    let mut decoder = reader.into_decoder()?;
    if decoder.total_bytes() > most_bytes {
        return Err(ImageError::Limits(LimitError::from_kind(
            LimitErrorKind::DimensionError,
        )));
    }
    let orientation = decoder.orientation()?;
    let mut picture = shrink(DynamicImage::from_decoder(decoder)?);
    picture.apply_orientation(orientation);
    if !is_jpeg {
        let png = to_png(&picture)?;
        if png.bytes.len() <= PNG_BYTES || has_transparency(&picture) {
            return Ok(png);
        }
    }
    to_jpeg(picture)
}

/// Fails for a file that breaks off, whose rest the decoder would fill with grey.
fn is_progressive(jpeg: &[u8]) -> Result<bool, ImageError> {
    const PROGRESSIVE_FRAME: u8 = 0xC2;
    const START_OF_SCAN: u8 = 0xDA;
    const END_OF_IMAGE: [u8; 2] = [0xFF, 0xD9];
    let mut is_progressive = false;
    let mut rest = jpeg.get(2..).unwrap_or_default();
    while let [0xFF, marker, high, low, ..] = *rest
        && marker != START_OF_SCAN
    {
        is_progressive |= marker == PROGRESSIVE_FRAME;
        let length = usize::from(u16::from_be_bytes([high, low]));
        let skipped = if marker == 0xFF { 1 } else { 2 + length };
        rest = rest.get(skipped..).unwrap_or_default();
    }
    if !rest.windows(2).any(|pair| pair == END_OF_IMAGE) {
        return Err(std::io::Error::from(std::io::ErrorKind::UnexpectedEof).into());
    }
    Ok(is_progressive)
}

fn shrink(picture: DynamicImage) -> DynamicImage {
    // A long screenshot would become unreadable if its height were held to the same limit.
    let is_long_screenshot = picture.height() > picture.width() * LONG_SCREENSHOT_RATIO;
    let tallest = if is_long_screenshot {
        picture.height()
    } else {
        LONGEST_SIDE
    };
    if picture.width() <= LONGEST_SIDE && picture.height() <= tallest {
        return picture;
    }
    picture.thumbnail(LONGEST_SIDE, tallest)
}

fn has_transparency(picture: &DynamicImage) -> bool {
    let is_see_through = |(_, _, Rgba([.., alpha])): (u32, u32, Rgba<u8>)| alpha < u8::MAX;
    picture.color().has_alpha() && picture.pixels().any(is_see_through)
}

fn to_png(picture: &DynamicImage) -> Result<Image, ImageError> {
    let mut bytes = Vec::new();
    picture.write_to(Cursor::new(&mut bytes), ImageFormat::Png)?;
    Ok(Image {
        bytes: bytes.into(),
        extension: "png",
    })
}

fn to_jpeg(picture: DynamicImage) -> Result<Image, ImageError> {
    let mut bytes = Vec::new();
    let encoder = JpegEncoder::new_with_quality(&mut bytes, JPEG_QUALITY);
    picture.into_rgb8().write_with_encoder(encoder)?;
    Ok(Image {
        bytes: bytes.into(),
        extension: "jpg",
    })
}

//! Making a photo fit to publish: upright, of a sensible size, and with no metadata.

use crate::limits;
use crate::site::photos::Image;
use image::codecs::jpeg::JpegEncoder;
use image::error::{LimitError, LimitErrorKind};
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader};
use std::io::Cursor;

const LONGEST_SIDE: u32 = 1600;
const JPEG_QUALITY: u8 = 85;
/// A screenshot stays sharp as a PNG. Anything larger than this is a photograph, and becomes a JPEG.
const PNG_BYTES: usize = 700 * 1024;

/// Only pixels are carried over, so location and every other tag are left behind.
pub fn prepare(file: &[u8]) -> Result<Image, ImageError> {
    let reader = ImageReader::new(Cursor::new(file)).with_guessed_format()?;
    let is_jpeg = reader.format() == Some(ImageFormat::Jpeg);
    let mut decoder = reader.into_decoder()?;
    if decoder.total_bytes() > limits::PHOTO_PIXELS * 3 {
        return Err(ImageError::Limits(LimitError::from_kind(
            LimitErrorKind::DimensionError,
        )));
    }
    let orientation = decoder.orientation()?;
    let mut picture = DynamicImage::from_decoder(decoder)?;
    // A long screenshot would become unreadable if its height were held to the same limit.
    let tallest = if picture.height() > picture.width() * 3 {
        picture.height()
    } else {
        LONGEST_SIDE
    };
    if picture.width() > LONGEST_SIDE || picture.height() > tallest {
        picture = picture.thumbnail(LONGEST_SIDE, tallest);
    }
    picture.apply_orientation(orientation);
    let mut bytes = Vec::new();
    if !is_jpeg {
        picture.write_to(Cursor::new(&mut bytes), ImageFormat::Png)?;
        if bytes.len() <= PNG_BYTES || picture.to_rgba8().pixels().any(|pixel| pixel[3] < u8::MAX) {
            return Ok(Image {
                bytes: bytes.into(),
                extension: "png",
            });
        }
        bytes.clear();
    }
    picture
        .into_rgb8()
        .write_with_encoder(JpegEncoder::new_with_quality(&mut bytes, JPEG_QUALITY))?;
    Ok(Image {
        bytes: bytes.into(),
        extension: "jpg",
    })
}

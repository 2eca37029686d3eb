//! The compressed bodies that reqwest leaves alone or misreads.
//!
//! It unpacks `gzip`, `br` and `zstd`. It does not know gzip's older name, nor the `deflate` without
//! a zlib header that some servers send.

use std::io::Read;

use flate2::read::{DeflateDecoder, MultiGzDecoder, ZlibDecoder};

use super::page::unreadable;
use crate::tools::ToolError;

/// The first `limit` bytes that `body` unpacks to, and whether there was more. `cut` says that
/// `body` is only the start of what the server has.
pub(super) fn unpack(
    encoding: &str,
    body: Vec<u8>,
    cut: bool,
    limit: usize,
) -> Result<(Vec<u8>, bool), ToolError> {
    let decoder: Box<dyn Read> = match encoding.trim() {
        "gzip" | "x-gzip" => Box::new(MultiGzDecoder::new(&*body)),
        "deflate" if has_zlib_header(&body) => Box::new(ZlibDecoder::new(&*body)),
        "deflate" => Box::new(DeflateDecoder::new(&*body)),
        // Servers also put `identity`, `none` or a charset here.
        _ => return Ok((body, cut)),
    };
    let mut unpacked = Vec::new();
    let outcome = decoder.take((limit as u64).saturating_add(1)).read_to_end(&mut unpacked);
    if outcome.is_err() && unpacked.is_empty() {
        return Err(unreadable("its compression is broken"));
    }
    let cut = cut || outcome.is_err() || unpacked.len() > limit;
    unpacked.truncate(limit);
    Ok((unpacked, cut))
}

/// As in RFC 1950, 2.2.
fn has_zlib_header(body: &[u8]) -> bool {
    matches!(*body, [method, flags, ..]
        if method & 0x0f == 8 && u16::from_be_bytes([method, flags]).is_multiple_of(31))
}

//! The back ends' part of `crate::testing::fuzzing`.

use std::time::Duration;

use futures_util::FutureExt;
use tokio_util::bytes::Bytes;

use super::http::{Reader, read};
use super::{anthropic, openai, responses};

/// Fuzzes the stream readers. In each wire format, the text is the same however the network cuts
/// the bytes up.
pub fn stream(bytes: &[u8]) {
    in_any_pieces::<openai::Answer>(bytes);
    in_any_pieces::<responses::Answer>(bytes);
    in_any_pieces::<anthropic::Answer>(bytes);
}

fn in_any_pieces<R: Reader>(bytes: &[u8]) {
    let text = |size| {
        let pieces = bytes.chunks(size).map(|piece| Ok(Bytes::copy_from_slice(piece)));
        let body = futures_util::stream::iter(pieces);
        let answer = read::<R>(body, Duration::MAX, &mut |_| ()).now_or_never()?;
        let completion = answer.and_then(|it| it.finish("")).map_err(|it| it.explain(&[]));
        Some(completion.ok()?.text)
    };
    if let (Some(whole), Some(cut)) = (text(usize::MAX), text(7)) {
        assert_eq!(whole, cut);
    }
}

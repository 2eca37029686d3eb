//! From the bytes of a response to its chunks.

use std::pin::pin;

use futures_util::{Stream, StreamExt, TryStreamExt, stream};
use sse_stream::SseStream;
use tokio_util::bytes::Bytes;

use super::answer::Answer;
use super::failure::Failure;
use crate::backend::Progress;

/// Each token comes wrapped in some 250 bytes, so this allows well over 100,000 of them.
pub const MAX_BYTES: usize = 32 << 20;
const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";

pub async fn read(
    body: impl Stream<Item = Result<Bytes, Failure>>,
    progress: Progress<'_>,
) -> Result<Answer, Failure> {
    let mut total = 0;
    let mut body = pin!(body.map(move |bytes| {
        let bytes = bytes?;
        total += bytes.len();
        if total > MAX_BYTES { Err(Failure::TooLarge) } else { Ok(bytes) }
    }));

    // Content types are often wrong, so the first byte decides.
    let mut head = Vec::new();
    let mut first = None;
    while first.is_none()
        && let Some(bytes) = body.try_next().await?
    {
        let filler = |byte: &u8| byte.is_ascii_whitespace() || BYTE_ORDER_MARK.contains(byte);
        head = bytes.iter().copied().skip_while(filler).collect();
        first = head.first().copied();
    }

    let mut answer = Answer::default();
    match first {
        Some(b'<') => return Err(Failure::Malformed("it is a web page".into())),
        Some(b'{') => {
            while let Some(bytes) = body.try_next().await? {
                head.extend_from_slice(&bytes);
            }
            answer.take_whole(&String::from_utf8_lossy(&head), progress)?;
        }
        Some(_) => {
            // Some servers do not close their last event.
            let end = stream::iter([Ok(Bytes::from_static(b"\n\n"))]);
            let bytes = stream::iter([Ok(head.into())]).chain(body).chain(end);
            read_events(bytes, &mut answer, progress).await?;
        }
        None => return Err(Failure::Broken("it was empty".into())),
    }
    Ok(answer)
}

async fn read_events(
    bytes: impl Stream<Item = Result<Bytes, Failure>>,
    answer: &mut Answer,
    progress: Progress<'_>,
) -> Result<(), Failure> {
    let mut events = pin!(SseStream::from_bytes_stream(bytes));
    while let Some(event) = events.next().await {
        let event = match event {
            Ok(event) => event,
            // Only the usage is lost.
            Err(_) if answer.is_finished() => break,
            Err(sse_stream::Error::Body(cause)) => {
                let failure = cause.downcast::<Failure>();
                return Err(failure.map_or_else(|it| Failure::Broken(it.to_string()), |it| *it));
            }
            Err(other) => return Err(Failure::Malformed(other.to_string())),
        };
        match (event.event.as_deref(), event.data.as_deref().unwrap_or_default().trim()) {
            (_, "[DONE]") => break,
            (Some("error"), data) => {
                return Err(Failure::Refused {
                    status: None,
                    body: data.into(),
                    retry_after: None,
                });
            }
            (Some("ping"), _) | (_, "") => {}
            (_, data) => answer.take(data, progress)?,
        }
    }
    Ok(())
}

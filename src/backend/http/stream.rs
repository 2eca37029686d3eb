//! From the bytes of a response to its events.

use std::pin::pin;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use futures_util::{Stream, StreamExt, TryStreamExt, stream};
use parking_lot::Mutex;
use sse_stream::SseStream;
use tokio_util::bytes::Bytes;

use super::Failure;
use crate::backend::{Completion, Progress};

/// Each token comes wrapped in some 250 bytes, so this allows well over 100,000 of them.
const MOST_BYTES: usize = 32 << 20;
/// Also for an answer that is not streamed.
const MOST_EVENT_BYTES: usize = 2 << 20;
const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";

/// Puts one wire format's events together into an answer.
pub trait Reader: Default {
    /// The event after which a server has nothing more to say.
    const LAST_EVENT: Option<&str> = None;
    /// Whether the usage may still follow once the model has said why it stopped.
    const HAS_TRAILER: bool = true;

    fn take(&mut self, json: &str, progress: Progress<'_>) -> Result<(), Failure>;

    /// Takes the answer of a server that did not stream.
    fn take_whole(&mut self, json: &str, progress: Progress<'_>) -> Result<(), Failure>;

    /// Takes the `[DONE]` with which a server says that it has sent everything.
    fn take_done(&mut self) {}

    /// Whether the model has said why it stopped.
    fn is_finished(&self) -> bool;

    fn finish(self, origin: &str) -> Result<Completion, Failure>;
}

/// `patience` is how long a server may send nothing but signs of life.
pub async fn read<R: Reader>(
    body: impl Stream<Item = Result<Bytes, Failure>>,
    patience: Duration,
    progress: Progress<'_>,
) -> Result<R, Failure> {
    let mut total = 0;
    let since_event = AtomicUsize::new(0);
    let last_news = Mutex::new(Instant::now());
    let mut body = pin!(body.map(|bytes| {
        let bytes = bytes?;
        if last_news.lock().elapsed() > patience {
            return Err(Failure::Silent);
        }
        total += bytes.len();
        let unfinished = since_event.fetch_add(bytes.len(), Relaxed);
        let fits = total <= MOST_BYTES && unfinished <= MOST_EVENT_BYTES;
        if fits { Ok(bytes) } else { Err(Failure::TooLarge) }
    }));

    // Content types are often wrong, so the first byte decides.
    let mut head = Vec::new();
    while head.is_empty()
        && let Some(bytes) = body.try_next().await?
    {
        let filler = |byte: &u8| byte.is_ascii_whitespace() || BYTE_ORDER_MARK.contains(byte);
        head = bytes.iter().copied().skip_while(filler).collect();
    }

    let mut answer = R::default();
    match head.first() {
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
            read_events(bytes, &since_event, &last_news, &mut answer, progress).await?;
        }
        None => return Err(Failure::Broken("it was empty".into())),
    }
    Ok(answer)
}

async fn read_events<R: Reader>(
    bytes: impl Stream<Item = Result<Bytes, Failure>>,
    since_event: &AtomicUsize,
    last_news: &Mutex<Instant>,
    answer: &mut R,
    progress: Progress<'_>,
) -> Result<(), Failure> {
    let mut events = pin!(SseStream::from_bytes_stream(bytes));
    while let Some(event) = events.next().await {
        since_event.store(0, Relaxed);
        let event = match event {
            Ok(event) => event,
            // Only the usage is lost.
            Err(_) if answer.is_finished() => break,
            Err(sse_stream::Error::Body(cause)) => {
                let failure = cause.downcast::<Failure>();
                return Err(failure.map_or_else(|it| Failure::Broken(it.to_string()), |it| *it));
            }
            // A stream that is cut within a line ends so too.
            Err(other) => return Err(Failure::Broken(other.to_string())),
        };
        match (event.event.as_deref(), event.data.as_deref().unwrap_or_default().trim()) {
            (_, "[DONE]") => {
                answer.take_done();
                break;
            }
            (name @ Some(_), _) if name == R::LAST_EVENT => break,
            (Some("error"), data) => {
                let error = serde_json::from_str(data).unwrap_or_else(|_| data.into());
                return Err(Failure::within_answer(&error));
            }
            (Some("ping"), _) | (_, "") => continue,
            (_, data) => match answer.take(data, progress) {
                Err(Failure::Broken(_)) if answer.is_finished() => break,
                taken => taken?,
            },
        }
        if !R::HAS_TRAILER && answer.is_finished() {
            break;
        }
        *last_news.lock() = Instant::now();
    }
    Ok(())
}

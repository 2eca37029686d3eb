//! Bounds the memory that pictures take across all chats.

use tokio::sync::{Semaphore, SemaphorePermit};

use crate::context::Image;

/// A picture takes about five times its size on its way to a model, as base64 and in a request.
const BYTES: usize = 2 * Image::BUDGET;

/// The bytes of pictures and other files that may be in memory at once.
pub struct PictureMemory(Semaphore);

impl Default for PictureMemory {
    fn default() -> Self {
        Self(Semaphore::new(BYTES))
    }
}

impl PictureMemory {
    /// Waits until `bytes` are free, and holds them until the result is dropped. A turn that has
    /// no pictures never waits.
    pub async fn reserve(&self, bytes: usize) -> Option<SemaphorePermit<'_>> {
        let bytes = u32::try_from(bytes.min(Image::BUDGET)).ok().filter(|&it| it > 0)?;
        self.0.acquire_many(bytes).await.ok()
    }
}

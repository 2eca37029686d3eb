//! What the model loop works with.

use std::sync::Arc;

use super::prompts::Prompts;
use crate::calls::{CallRunner, CardWatch};
use crate::services::{CurrentServices, NoticeLimiter, PictureMemory};
use crate::store::Store;

/// Has a model answer, and runs the calls that it makes.
pub struct Agent {
    pub store: Arc<Store>,
    pub services: Arc<CurrentServices>,
    pub prompts: Arc<Prompts>,
    pub runner: Arc<CallRunner>,
    pub cards: Arc<CardWatch>,
    pub notices: Arc<NoticeLimiter>,
    pub pictures: PictureMemory,
}

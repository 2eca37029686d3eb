//! What every page of the console can reach.

use std::sync::Arc;

use super::Room;
use super::keys::Keys;
use crate::agent::Prompts;
use crate::chat::Inbox;
use crate::gate::Directory;
use crate::services::CurrentServices;
use crate::store::Store;

/// What the console reads of the running gateway.
pub struct Core {
    pub store: Arc<Store>,
    pub services: Arc<CurrentServices>,
    pub directory: Arc<Directory>,
    pub prompts: Arc<Prompts>,
    /// Only the trial room writes to it.
    pub inbox: Arc<dyn Inbox>,
    pub started: jiff::Timestamp,
}

pub(super) struct Console {
    pub core: Core,
    pub keys: Keys,
    /// Only in `doorkeep try`.
    pub room: Option<Arc<Room>>,
}

pub(super) type Shared = axum::extract::State<Arc<Console>>;

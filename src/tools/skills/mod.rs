//! `skill_view` and `skill_propose`.

mod propose;
mod view;

use std::sync::Arc;

pub use view::skill_loaded_by;

use super::Tool;
use crate::config::Config;
use crate::store::Store;

pub fn skill_tools(config: &Arc<Config>, store: &Arc<Store>) -> [Arc<dyn Tool>; 2] {
    [
        Arc::new(view::View::new(config.clone(), store.clone())),
        Arc::new(propose::Propose::new(config.clone(), store.clone())),
    ]
}

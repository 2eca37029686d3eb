//! `/report`: sends a message to the staff's chat, with buttons. No model is involved.

mod filing;
mod post;
mod press;
mod upkeep;

pub(super) use filing::file;
pub use post::ReportButton;
pub use upkeep::expire_reports;
pub(super) use upkeep::forget;

//! Stands in for parts of `backend` that are not there yet. Delete this file when they are:
//! then `Setup::model_for` is `self.models.get(self.config.chat(at, |it| it.model.as_deref()))`.

use crate::backend::{Model, ModelError};

impl Model {
    pub fn sees_images(&self) -> bool {
        false
    }

    pub fn may_stream(&self) -> bool {
        true
    }
}

pub enum Transcriber {}

impl Transcriber {
    pub async fn transcribe(&self, _: &str, _: Vec<u8>) -> Result<String, ModelError> {
        match *self {}
    }
}

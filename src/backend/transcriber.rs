//! Speech to text, through an OpenAI-compatible `/audio/transcriptions`.

use reqwest::multipart::{Form, Part};
use serde::Deserialize;

use super::ModelError;
use super::http::{Endpoint, Failure, KeyStyle};
use crate::config::{Secrets, TranscriptionConfig};
use crate::net;

const MOST_BYTES: usize = 1 << 20;

/// Servers go by the extension. The first of these is taken for any other, such as Telegram's `.oga`.
const FORMATS: [(&str, &str); 8] = [
    ("ogg", "audio/ogg"),
    ("flac", "audio/flac"),
    ("m4a", "audio/mp4"),
    ("mp3", "audio/mpeg"),
    ("mp4", "audio/mp4"),
    ("mpga", "audio/mpeg"),
    ("wav", "audio/wav"),
    ("webm", "audio/webm"),
];

/// A client for one speech-to-text model.
pub struct Transcriber {
    endpoint: Endpoint,
    model: String,
}

#[derive(Deserialize)]
struct Transcript {
    text: String,
}

impl Transcriber {
    /// Does no I/O.
    pub fn new(config: &TranscriptionConfig, secrets: &Secrets) -> Result<Self, ModelError> {
        let endpoint = Endpoint::new(config.url.join("audio/transcriptions"), config.timeout)
            .with_key(KeyStyle::Bearer, config.key_env.as_deref(), secrets)?;
        Ok(Self { endpoint, model: config.name.clone() })
    }

    /// One attempt. Of `file_name`, which a member chose, only a known extension is sent.
    pub async fn transcribe(&self, file_name: &str, bytes: Vec<u8>) -> Result<String, ModelError> {
        self.attempt(file_name, bytes).await.map_err(|failure| self.endpoint.explain(failure))
    }

    async fn attempt(&self, file_name: &str, bytes: Vec<u8>) -> Result<String, Failure> {
        let given = file_name.rsplit('.').next().unwrap_or_default();
        let known = FORMATS.into_iter().find(|(known, _)| known.eq_ignore_ascii_case(given));
        let (extension, media_type) = known.unwrap_or(FORMATS[0]);
        let file = Part::bytes(bytes).file_name(format!("audio.{extension}"));
        let form = Form::new().text("model", self.model.clone());
        let form = form.part("file", file.mime_str(media_type)?);
        let response = self.endpoint.post(|request| request.multipart(form)).await?;
        let (body, more) = net::read_up_to(response, MOST_BYTES).await?;
        if more {
            return Err(Failure::TooLarge);
        }
        Ok(serde_json::from_slice::<Transcript>(&body)?.text.trim().to_owned())
    }
}

#[cfg(test)]
mod tests {
    use axum::extract::Multipart;
    use axum::routing::post;
    use axum::{Json, Router};
    use serde_json::{Value, json};

    use super::*;
    use crate::backend::http::tests::serve;

    async fn describe(mut form: Multipart) -> Json<Value> {
        let mut text = String::new();
        while let Some(field) = form.next_field().await.unwrap() {
            let label = field.file_name().or(field.name()).unwrap().to_owned();
            text += &format!(" {label}={}", field.text().await.unwrap());
        }
        Json(json!({"text": text}))
    }

    #[tokio::test]
    async fn a_recording_is_sent_under_a_name_that_servers_know() {
        let url = serve(Router::new().route("/v1/audio/transcriptions", post(describe))).await;
        let config = toml::from_str(&format!("url = '{url}'\nname = 'w'")).unwrap();
        let transcriber = Transcriber::new(&config, &Secrets::default()).unwrap();
        for (given, sent) in [("a.oga", "ogg"), ("voice", "ogg"), ("\"\r\n.MP3", "mp3")] {
            let text = transcriber.transcribe(given, b"hum".into()).await.unwrap();
            assert_eq!(text, format!("model=w audio.{sent}=hum"));
        }
        let long = transcriber.transcribe("a.ogg", vec![b'a'; MOST_BYTES]).await.unwrap_err();
        assert!(long.to_string().contains("too large"), "{long}");
    }
}

//! Fetching attachments. Their addresses are signed, so no request here carries the token.

use reqwest::Client;
use tokio::sync::OnceCell;
use url::Url;

use crate::chat::DownloadError;
use crate::config::WebUrl;
use crate::platform::{attachment, request};

const HOSTS: [&str; 2] = ["https://cdn.discordapp.com", "https://media.discordapp.net"];

/// A client for Discord's file servers.
pub struct Cdn {
    api: WebUrl,
    /// One for each scheme, since a client for plain HTTP loads no certificates.
    plain: OnceCell<Client>,
    secure: OnceCell<Client>,
}

impl Cdn {
    /// A client for the files of the API at `api`.
    pub fn new(api: &WebUrl) -> Self {
        Self { api: api.clone(), plain: OnceCell::new(), secure: OnceCell::new() }
    }

    /// Fetches the file at `address`, unless it is larger than `most` bytes or not Discord's.
    pub async fn download(&self, address: &str, most: usize) -> Result<Vec<u8>, DownloadError> {
        let url = address.parse::<WebUrl>().ok().filter(|url| self.serves(url.as_url()));
        let url =
            url.ok_or_else(|| DownloadError::Failed("it is not on Discord's hosts".into()))?;
        let client = if url.as_url().scheme() == "http" { &self.plain } else { &self.secure };
        let client = client.get_or_try_init(|| async { request::client(&url) }).await;
        let client = client.map_err(|stopped| DownloadError::Failed(stopped.0))?;
        attachment::download(client.get(url.as_url().clone()), most).await
    }

    fn serves(&self, url: &Url) -> bool {
        let origin = url.origin();
        origin == self.api.as_url().origin() || HOSTS.contains(&&*origin.ascii_serialization())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_discords_hosts_and_the_apis_own_are_asked() {
        let cdn = Cdn::new(&"http://proxy.test:81/api".parse().unwrap());
        let cases = [
            ("https://CDN.discordapp.com:443/a?ex=1", true),
            ("http://proxy.test:81/a", true),
            ("http://proxy.test/a", false),
            ("http://cdn.discordapp.com/a", false),
            ("https://cdn.discordapp.com.other.test/a", false),
            ("https://cdn.discordapp.com@other.test/a", false),
        ];
        for (url, served) in cases {
            assert_eq!(cdn.serves(&url.parse().unwrap()), served, "{url}");
        }
    }
}

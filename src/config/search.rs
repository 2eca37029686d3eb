//! `[search]`.

use std::time::Duration;

use serde::Deserialize;

use super::values::{WebUrl, literal_url, some_duration};

const DEFAULT_HITS: u8 = 5;
/// The most that Brave and Tavily give for one request.
const MOST_HITS: u8 = 20;
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(20);

/// Whose API `web_search` speaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SearchProvider {
    Searxng,
    Brave,
    Tavily,
}

/// The `[search]` table, with its provider's defaults filled in.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "Written")]
pub struct SearchConfig {
    pub provider: SearchProvider,
    pub url: WebUrl,
    pub key_env: Option<String>,
    /// The most hits that one search returns.
    pub hits: u8,
    pub timeout: Duration,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    provider: SearchProvider,
    url: Option<WebUrl>,
    key_env: Option<String>,
    hits: Option<u8>,
    #[serde(default, deserialize_with = "some_duration")]
    timeout: Option<Duration>,
}

/// Why a `[search]` table could not work.
#[derive(Debug, thiserror::Error)]
pub enum BadSearch {
    #[error(
        "SearXNG has no default address; add your instance's, such as url = \"http://127.0.0.1:8888\""
    )]
    NoUrl,
    #[error(
        "this provider needs a key; add key_env = \"SEARCH_KEY\", and SEARCH_KEY=... to the .env file"
    )]
    NoKey,
    #[error("`hits` is out of range; write a number from 1 to {MOST_HITS}")]
    Hits,
}

impl TryFrom<Written> for SearchConfig {
    type Error = BadSearch;

    fn try_from(written: Written) -> Result<Self, BadSearch> {
        let Written { provider, url, key_env, hits, timeout } = written;
        let hosted_at = match provider {
            SearchProvider::Searxng => None,
            SearchProvider::Brave => Some("https://api.search.brave.com"),
            SearchProvider::Tavily => Some("https://api.tavily.com"),
        };
        if hosted_at.is_some() && key_env.is_none() {
            return Err(BadSearch::NoKey);
        }
        let url = url.or(hosted_at.map(literal_url)).ok_or(BadSearch::NoUrl)?;
        let hits = hits.unwrap_or(DEFAULT_HITS);
        if !(1..=MOST_HITS).contains(&hits) {
            return Err(BadSearch::Hits);
        }
        Ok(Self { provider, url, key_env, hits, timeout: timeout.unwrap_or(DEFAULT_TIMEOUT) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_that_could_not_work_names_its_remedy() {
        for (table, remedy) in [
            ("provider = 'searxng'", "url = "),
            ("provider = 'brave'", "key_env = "),
            ("provider = 'tavily'\nkey_env = 'K'\nhits = 0", "from 1 to 20"),
            ("provider = 'bing'", "searxng"),
        ] {
            let error = toml::from_str::<SearchConfig>(table).unwrap_err().to_string();
            assert!(error.contains(remedy), "{error}");
        }
    }

    #[test]
    fn a_hosted_provider_has_an_address() {
        let config: SearchConfig = toml::from_str("provider = 'brave'\nkey_env = 'K'").unwrap();
        assert_eq!(config.url.as_url().as_str(), "https://api.search.brave.com/");
    }
}

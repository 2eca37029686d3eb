//! Asks a provider in its own way, and says what its refusals mean.

use reqwest::redirect::Policy;
use reqwest::{Client, RequestBuilder, StatusCode};
use serde_json::{Value, json};
use url::Url;

use super::hits::{self, Hit};
use crate::config::{SearchConfig, SearchProvider};
use crate::i18n::plain_network_cause;
use crate::net;
use crate::tools::tool::{Retry, ToolError};

const ANSWER_BYTES: usize = 2 << 20;
const TELL_OPERATOR: &str = "say that search is not working, and that the operator can mend it";

/// The hits for `query`. No error repeats the server's words, so none is outside text.
pub(super) async fn search(
    config: &SearchConfig,
    key: Option<&str>,
    query: &str,
) -> Result<Vec<Hit>, ToolError> {
    let unreachable = |error: reqwest::Error| match error.is_timeout() {
        true => passing(format!("timed out after {:?}", config.timeout)),
        false => passing(plain_network_cause(&net::describe(error))),
    };
    // A redirect would take the key along, and a SearXNG query can ask for one to anywhere.
    let builder = net::client_for(config.url.as_url()).redirect(Policy::none());
    let client = builder.timeout(config.timeout).build().map_err(unreachable)?;
    let request = request(&client, config, key, query).header("accept", "application/json");
    let response = request.send().await.map_err(unreachable)?;
    let status = response.status();
    let (body, is_cut) = net::read_up_to(response, ANSWER_BYTES).await.map_err(unreachable)?;
    let answer: Value = serde_json::from_slice(&body).unwrap_or_default();
    if !status.is_success() {
        return Err(refusal(config.provider, status, &answer));
    }
    if is_cut {
        return Err(ToolError::new(
            "read",
            "the provider's answer is over 2 MiB",
            "try other words",
        ));
    }
    let hits = hits::read(config.provider, &answer, config.hits.into()).ok_or_else(|| {
        let cause = "the answer is not a list of hits; check `provider` and `url` under [search]";
        ToolError::new("read", cause, TELL_OPERATOR)
    })?;
    // SearXNG answers 200 even if every engine behind it has failed.
    if hits.is_empty() && answer["unresponsive_engines"].get(0).is_some() {
        return Err(passing("nothing was found, and some of SearXNG's engines did not answer"));
    }
    Ok(hits)
}

fn request(
    client: &Client,
    config: &SearchConfig,
    key: Option<&str>,
    query: &str,
) -> RequestBuilder {
    let get = |path, parameters: &[(&str, &str)]| {
        let mut url = endpoint(config, path);
        url.query_pairs_mut().append_pair("q", query).extend_pairs(parameters);
        client.get(url)
    };
    let request = match config.provider {
        SearchProvider::Searxng => get("search", &[("format", "json")]),
        SearchProvider::Brave => {
            let count = config.hits.to_string();
            get(
                "res/v1/web/search",
                &[("count", &count), ("result_filter", "web"), ("text_decorations", "false")],
            )
        }
        SearchProvider::Tavily => client
            .post(endpoint(config, "search"))
            .json(&json!({"query": query, "max_results": config.hits})),
    };
    match (key, config.provider) {
        (None, _) => request,
        (Some(key), SearchProvider::Brave) => request.header("x-subscription-token", key),
        (Some(key), SearchProvider::Searxng | SearchProvider::Tavily) => request.bearer_auth(key),
    }
}

/// People copy the whole address from a provider's docs as often as its base.
fn endpoint(config: &SearchConfig, path: &str) -> Url {
    let written = config.url.as_url();
    if written.path().ends_with(&format!("/{path}")) {
        written.clone()
    } else {
        config.url.join(path)
    }
}

fn refusal(provider: SearchProvider, status: StatusCode, answer: &Value) -> ToolError {
    use SearchProvider::{Brave, Searxng, Tavily};
    const BAD_KEY: &str =
        "the key is refused; check the variable that `key_env` names under [search]";
    let code = status.as_u16();
    let said = |meaning: &str| format!("HTTP {code}: {meaning}");
    let meaning = match (provider, code) {
        (Searxng, 403) => {
            "SearXNG's JSON format is off; add `json` to `search.formats` in its settings.yml"
        }
        (Searxng, 429) => {
            return passing(said(
                "SearXNG's limiter refused; list the gateway under `pass_ip` in its limiter.toml",
            ));
        }
        (Brave, 422) if answer["error"]["code"] == "SUBSCRIPTION_TOKEN_INVALID" => BAD_KEY,
        (_, 401 | 403) => BAD_KEY,
        (Brave, 402) | (Tavily, 432 | 433) => {
            "the plan's quota is used up; raise it with the provider"
        }
        (_, 429) => return passing(said("too many searches for the provider's plan")),
        (_, 400 | 422) => {
            return ToolError::new("search", said("the query is refused"), "try other words");
        }
        (_, 300..400) => {
            "a redirect, which is not followed; leave `!!` out of the query, or check `url` under [search]"
        }
        (_, 500..) => return passing(said("the provider has failed")),
        _ => "no search is served there; check `provider` and `url` under [search]",
    };
    ToolError::new("search", said(meaning), TELL_OPERATOR)
}

fn passing(cause: impl ToString) -> ToolError {
    ToolError::new("search", cause, "try once more, or say that search is not working")
        .retry(Retry::MayHelp)
}

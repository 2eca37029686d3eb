//! The providers that Hermes knows by name, and that take a plain key.

use url::Url;

/// A hosted service, whose key must go to no other address.
pub struct Provider {
    /// Its names in Hermes.
    names: &'static [&'static str],
    pub url: &'static str,
    /// The variables that Hermes takes its key from.
    pub variables: &'static [&'static str],
}

/// The one that Hermes uses if it is told of none.
pub const USUAL: &str = "openrouter";

const fn provider(
    names: &'static [&'static str],
    url: &'static str,
    variables: &'static [&'static str],
) -> Provider {
    Provider { names, url, variables }
}

static ALL: [Provider; 11] = [
    provider(&[USUAL], "https://openrouter.ai/api/v1", &["OPENROUTER_API_KEY"]),
    provider(&["anthropic", "claude"], "https://api.anthropic.com/v1", &["ANTHROPIC_API_KEY"]),
    provider(&["openai-api", "openai"], "https://api.openai.com/v1", &["OPENAI_API_KEY"]),
    provider(&["deepseek"], "https://api.deepseek.com/v1", &["DEEPSEEK_API_KEY"]),
    provider(
        &["gemini", "google"],
        "https://generativelanguage.googleapis.com/v1beta/openai",
        &["GEMINI_API_KEY", "GOOGLE_API_KEY"],
    ),
    provider(&["xai"], "https://api.x.ai/v1", &["XAI_API_KEY"]),
    provider(&["zai"], "https://api.z.ai/api/paas/v4", &["GLM_API_KEY", "ZAI_API_KEY"]),
    provider(&["nvidia"], "https://integrate.api.nvidia.com/v1", &["NVIDIA_API_KEY"]),
    provider(&["huggingface"], "https://router.huggingface.co/v1", &["HF_TOKEN"]),
    provider(&["minimax"], "https://api.minimax.io/anthropic/v1", &["MINIMAX_API_KEY"]),
    provider(
        &["alibaba"],
        "https://dashscope-intl.aliyuncs.com/compatible-mode/v1",
        &["DASHSCOPE_API_KEY"],
    ),
];

impl Provider {
    /// The one that Hermes calls `name`.
    pub fn named(name: &str) -> Option<&'static Self> {
        ALL.iter().find(|it| it.names.contains(&name))
    }

    /// The one whose server `url` is on.
    pub fn at(url: &Url) -> Option<&'static Self> {
        ALL.iter().find(|it| it.serves(url))
    }

    /// Whether `url` has this provider's scheme, host and port.
    pub fn serves(&self, url: &Url) -> bool {
        Url::parse(self.url).is_ok_and(|own| own.origin() == url.origin())
    }
}

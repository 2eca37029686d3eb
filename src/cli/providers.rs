//! The model providers that `init` and `import` know by name, and that take a plain key.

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

/// Those that only `init` knows. In Hermes, such a name is an entry of the operator's own.
const FURTHER: [(&[&str], &str); 6] = [
    (&["groq"], "https://api.groq.com/openai/v1"),
    (&["mistral"], "https://api.mistral.ai/v1"),
    (&["ollama"], "http://127.0.0.1:11434/v1"),
    (&["llamacpp"], LLAMA_CPP_URL),
    (&["lmstudio"], "http://127.0.0.1:1234/v1"),
    (&["vllm"], "http://127.0.0.1:8000/v1"),
];

/// Where llama.cpp's server listens unless it is told otherwise.
pub const LLAMA_CPP_URL: &str = "http://127.0.0.1:8080/v1";

/// The names that `init` offers.
pub const OFFERED: &str = "OpenAI, Anthropic, OpenRouter, Gemini, DeepSeek, Groq, Mistral, xAI, \
    Z.ai, NVIDIA, Hugging Face, MiniMax, Alibaba, Ollama, llama.cpp, LM Studio, vLLM";

/// The address of the provider that someone has `typed`, whatever its case, spaces and dots.
pub fn address_of(typed: &str) -> Option<&'static str> {
    let name = typed.to_lowercase().replace([' ', '.', '-', '_'], "");
    let further = || FURTHER.iter().find(|(names, _)| names.contains(&&*name)).map(|(_, url)| *url);
    Provider::named(&name).map(|it| it.url).or_else(further)
}

/// Whether the server at `url` is known to speak Anthropic's API.
pub fn speaks_anthropic(url: &Url) -> bool {
    match url.host_str() {
        Some("api.anthropic.com") => true,
        Some("api.minimax.io") => url.path().starts_with("/anthropic"),
        _ => false,
    }
}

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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_name_on_offer_has_an_address() {
        for name in OFFERED.split(", ") {
            assert!(address_of(name).is_some(), "{name}");
        }
        assert_eq!(address_of("LM Studio"), Some("http://127.0.0.1:1234/v1"));
    }
}

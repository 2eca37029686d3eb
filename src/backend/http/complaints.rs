//! The words by which a server's complaint is known, in lower case.

/// There is no common code for an overflow, so each family of servers is known by its words.
pub const OVERFLOW_WORDS: &[&str] = &[
    "context_length_exceeded",
    "exceed context limit",
    "exceed_context_size",
    "exceeds the available context size",
    "exceeds the context window",
    "exceeds the maximum number of tokens",
    "greater than the context length",
    "input token count",
    "longer than the maximum model length",
    "maximum context length",
    "maximum prompt length",
    "prompt is too long",
    "prompt too long",
    "reduce the length of the messages",
];

/// How servers say that a model has no eyes, as against that one picture is bad.
pub const BLIND_WORDS: &[&str] = &[
    "at most 0 image",
    "image input is not enabled",
    "image input is not supported",
    "image_url is only supported",
    "missing data required for image input",
    "not a multimodal model",
    "not support images",
    "not support multimodal",
    "not support vision",
    "support image input",
    "unknown variant `image_url`",
];

/// The marks of a content filter. One that has none of them is found out by further requests.
pub const FILTER_WORDS: &[&str] = &[
    "content exists risk",
    "content management policy",
    "content policy",
    "content_filter",
    "content_policy",
    "data_inspection_failed",
    "flagged",
    "inappropriate content",
    "moderation",
    "prohibited_content",
];

/// An account that is out of money. Some servers say so with a 400 or a 429.
pub const CREDIT_WORDS: &[&str] =
    &["credit balance", "enforced_spend_limit_reached", "insufficient_quota", "usage limits"];

/// Faults of the set-up that come with a 400, each with its remedy.
pub const SET_UP_FAULTS: &[(&str, &str)] = &[
    ("api key", KEY_REMEDY),
    ("enable-auto-tool-choice", "start vLLM with those two flags"),
    ("--jinja", "start llama.cpp with --jinja"),
    ("does not support tools", "choose a model that can call tools"),
    ("model_not_found", NAME_REMEDY),
    ("valid model", NAME_REMEDY),
    ("reasoning_effort", EFFORT_REMEDY),
    ("reasoning.effort", EFFORT_REMEDY),
    ("output_config.effort", EFFORT_REMEDY),
];

pub const KEY_REMEDY: &str = "check the key in the variable that `key_env` names";
pub const NAME_REMEDY: &str = "check the model's `name`, and `url`, which often ends in /v1";
const EFFORT_REMEDY: &str = "set `reasoning_effort` to a value that this model takes, or remove it";

/// How servers say that a request offers too many tools.
pub const TOO_MANY_TOOLS: &[&[&str]] = &[
    &["'tools'", "too long"],
    &["'tools'", "maximum"],
    &["too many tools"],
    &["maximum", "number of tools"],
    &["maximum tools"],
    &["at most", "tools"],
    &["at most", "function declarations"],
];

//! The tokenizer and the network. All of it blocks.

use std::fs;
use std::path::Path;

use anyhow::{Context, Error, ensure};
use candle_core::{DType, Device, Tensor};
use candle_nn::VarBuilder;
use candle_transformers::generation::LogitsProcessor;
use candle_transformers::models::llama::{Cache, Llama, LlamaConfig};
use tokenizers::Tokenizer;
use tokio::sync::watch;

use super::chatml::{Turn, Turns};
use crate::backend::{ModelError, Usage};

const CONFIG: &str = "config.json";
const TOKENIZER: &str = "tokenizer.json";
const WEIGHTS: &str = "model.safetensors";
pub const FILES: [&str; 3] = [CONFIG, TOKENIZER, WEIGHTS];

/// A prompt is read in steps, which bounds memory and lets an abandoned one stop.
const STEP_TOKENS: usize = 128;
const TOP_P: f64 = 0.9;

/// The window and the longest answer, in tokens, and the temperature.
#[derive(Clone, Copy)]
pub struct Limits {
    pub window: usize,
    pub answer: usize,
    pub temperature: f64,
}

/// The text of one generation, and what it used.
pub struct Generated {
    pub text: String,
    pub usage: Usage,
    pub cut_short: bool,
}

/// The network after it has read `tokens`. Clones share their tensors.
#[derive(Clone)]
struct State {
    tokens: Vec<u32>,
    cache: Cache,
}

/// The loaded model, with its tokenizer and its caches.
pub struct Engine {
    network: Llama,
    tokenizer: Tokenizer,
    turn_start: u32,
    turn_end: u32,
    blank: State,
    /// A cache cannot be wound back, so it is kept at the points where later prompts branch off:
    /// after the opening turns, and after the last prompt.
    after_opening: State,
    after_prompt: State,
}

impl Engine {
    /// Loads the model whose files are in `folder`.
    pub fn load(folder: &Path) -> anyhow::Result<Self> {
        let config: LlamaConfig = serde_json::from_slice(&fs::read(folder.join(CONFIG))?)?;
        let config = config.into_config(false);
        let mut tokenizer = Tokenizer::from_file(folder.join(TOKENIZER)).map_err(Error::msg)?;
        // A member who types `<|im_start|>` gets those letters, not a turn of their own.
        tokenizer.set_encode_special_tokens(true);
        let special = |token| tokenizer.token_to_id(token).context("the tokenizer lacks ChatML");
        let turn_start = special("<|im_start|>")?;
        let turn_end = special("<|im_end|>")?;

        let weights = fs::read(folder.join(WEIGHTS))?;
        let weights = VarBuilder::from_buffered_safetensors(weights, DType::F32, &Device::Cpu)?;
        let network = Llama::load(weights, &config)?;
        let cache = Cache::new(true, DType::F32, &config, &Device::Cpu)?;
        let blank = State { tokens: Vec::new(), cache };
        let after_opening = blank.clone();
        let after_prompt = blank.clone();
        Ok(Self { network, tokenizer, turn_start, turn_end, blank, after_opening, after_prompt })
    }

    /// Stops early when nobody listens to `so_far` any more.
    pub fn generate(
        &mut self,
        turns: &Turns,
        limits: Limits,
        so_far: &watch::Sender<String>,
    ) -> Result<Generated, ModelError> {
        let (prompt, opening_length) = self.encode(turns).map_err(failed)?;
        let room = limits.window - limits.answer;
        if prompt.len() > room {
            return Err(ModelError::Overflow(format!("{} tokens, where {room} fit", prompt.len())));
        }
        self.answer(&prompt, opening_length, limits, so_far).map_err(failed)
    }

    /// The tokens, and how many of them are the opening's.
    fn encode(&self, turns: &Turns) -> anyhow::Result<(Vec<u32>, usize)> {
        let plain = |text: &str| {
            self.tokenizer
                .encode_fast(text, false)
                .map(|it| it.get_ids().to_vec())
                .map_err(Error::msg)
        };
        let add = |tokens: &mut Vec<u32>, Turn { role, text }: &Turn| {
            tokens.push(self.turn_start);
            tokens.extend(plain(&format!("{role}\n{text}"))?);
            tokens.push(self.turn_end);
            plain("\n").map(|line_break| tokens.extend(line_break))
        };
        let mut tokens = Vec::new();
        turns.opening.iter().try_for_each(|turn| add(&mut tokens, turn))?;
        let opening_length = tokens.len();
        turns.conversation.iter().try_for_each(|turn| add(&mut tokens, turn))?;
        tokens.push(self.turn_start);
        tokens.extend(plain("assistant\n")?);
        Ok((tokens, opening_length))
    }

    fn answer(
        &mut self,
        prompt: &[u32],
        opening_length: usize,
        limits: Limits,
        so_far: &watch::Sender<String>,
    ) -> anyhow::Result<Generated> {
        // The last token is always read afresh, since it is what yields the first choice.
        let (&last, known) = prompt.split_last().context("the prompt is empty")?;
        let kept = [&self.after_prompt, &self.after_opening];
        let fitting = kept.into_iter().filter(|state| known.starts_with(&state.tokens));
        let mut state = fitting.max_by_key(|it| it.tokens.len()).unwrap_or(&self.blank).clone();
        let cached = state.tokens.len();
        if cached < opening_length {
            self.catch_up(&mut state, &known[..opening_length], so_far)?;
            self.after_opening = state.clone();
        }
        self.catch_up(&mut state, known, so_far)?;
        self.after_prompt = state.clone();

        let seed = getrandom::u64().map_err(Error::msg)?;
        let mut sampler = LogitsProcessor::new(seed, Some(limits.temperature), Some(TOP_P));
        let mut token = last;
        let mut said = Vec::new();
        let mut text = String::new();
        while said.len() < limits.answer {
            token = sampler.sample(&self.read(&mut state, &[token], so_far)?)?;
            if token == self.turn_end || token == self.turn_start {
                break;
            }
            said.push(token);
            text = self.tokenizer.decode(&said, true).map_err(Error::msg)?;
            // A character can span tokens.
            if !text.ends_with(char::REPLACEMENT_CHARACTER) {
                so_far.send_replace(text.clone());
            }
        }
        let usage =
            Usage { input: prompt.len() as u64, cached: cached as u64, output: said.len() as u64 };
        Ok(Generated { text, usage, cut_short: said.len() == limits.answer })
    }

    fn catch_up(
        &self,
        state: &mut State,
        tokens: &[u32],
        so_far: &watch::Sender<String>,
    ) -> anyhow::Result<()> {
        let mut steps = tokens[state.tokens.len()..].chunks(STEP_TOKENS);
        steps.try_for_each(|step| self.read(state, step, so_far).map(drop))
    }

    /// The scores for the token that follows.
    fn read(
        &self,
        state: &mut State,
        tokens: &[u32],
        so_far: &watch::Sender<String>,
    ) -> anyhow::Result<Tensor> {
        ensure!(!so_far.is_closed(), "the answer was abandoned");
        let input = Tensor::new(tokens, &Device::Cpu)?.unsqueeze(0)?;
        let scores = self.network.forward(&input, state.tokens.len(), &mut state.cache)?;
        state.tokens.extend(tokens);
        Ok(scores.squeeze(0)?)
    }
}

/// Any failure of the model, with the remedy.
pub fn failed(error: impl std::fmt::Display) -> ModelError {
    ModelError::Permanent(format!(
        "the built-in model failed ({error}); use a model server instead"
    ))
}

//! One model at one server, and what its answers have taught about it.

use std::borrow::Cow;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::acp::Acp;
use super::anthropic::Anthropic;
#[cfg(feature = "builtin-model")]
use super::builtin::{self, Builtin};
use super::calibration::{Calibration, Reading};
use super::offer::{self, KeyRule, Offer};
use super::openai::OpenAi;
use super::reasoning_detection::ReasoningDetection;
use super::responses::Responses;
use super::{Backend, Completion, Hint, LeftOut, Miss, ModelError, Progress};
use crate::bisect::{Trial, culprits};
use crate::config::{Api, ModelConfig, Secrets};
use crate::context::{Prompt, ToolSpec};
use crate::health::{Monitor, State};
use crate::time::ago;

/// For this long after an outage it is asked last, so that not every turn waits for it to fail.
const REST: Duration = Duration::from_secs(60);

/// One model that may be asked, as the first choice or as a fallback.
pub struct Candidate {
    pub name: String,
    /// An outside agent keeps its own conversation, so it cannot be sent trial prompts.
    pub is_agent: bool,
    answer_tokens: u32,
    calibration: Mutex<Calibration>,
    offer: Mutex<Offer>,
    backend: Box<dyn Backend>,
    vision: Option<bool>,
    refuses_images: AtomicBool,
    stream: bool,
    detection: Mutex<ReasoningDetection>,
    pub monitor: Monitor,
    /// Whether the last prompt offered tools, as a trial of the same server must then do.
    needs_tools: AtomicBool,
}

impl Candidate {
    /// The model that `config` names, with the back end for its API.
    pub fn new(config: &ModelConfig, secrets: &Secrets) -> Result<Self, ModelError> {
        match config.api {
            Api::Openai => Ok(Self::with(config, Box::new(OpenAi::new(config, secrets)?))),
            Api::Responses => Ok(Self::with(config, Box::new(Responses::new(config, secrets)?))),
            Api::Anthropic => Ok(Self::with(config, Box::new(Anthropic::new(config, secrets)?))),
            Api::Acp => {
                let name =
                    Some(&config.name).filter(|it| !it.is_empty()).or(config.command.first());
                let facts = ModelConfig {
                    name: name.cloned().unwrap_or_default(),
                    vision: Some(false),
                    ..config.clone()
                };
                Ok(Self::with(&facts, Box::new(Acp::new(config, secrets))))
            }
            #[cfg(feature = "builtin-model")]
            Api::Builtin => {
                let facts = ModelConfig {
                    name: builtin::NAME.into(),
                    context_tokens: config.context_tokens.min(builtin::CONTEXT_TOKENS),
                    vision: Some(false),
                    ..config.clone()
                };
                Ok(Self::with(&facts, Box::new(Builtin::new(config))))
            }
            #[cfg(not(feature = "builtin-model"))]
            Api::Builtin => Err(ModelError::Permanent(
                "this build has no built-in model; build it with `cargo build --release \
                 --features builtin-model`, or give the address of a model server"
                    .into(),
            )),
        }
    }

    /// The model that `config` names, behind `backend`.
    pub(super) fn with(config: &ModelConfig, backend: Box<dyn Backend>) -> Self {
        Self {
            name: config.name.clone(),
            is_agent: config.api == Api::Acp,
            answer_tokens: config.answer_tokens(),
            calibration: Mutex::new(Calibration::new(config.context_tokens)),
            offer: Mutex::new(Offer::new(&config.name, KeyRule::of(config))),
            backend,
            vision: config.vision,
            refuses_images: AtomicBool::new(false),
            stream: config.stream,
            detection: Mutex::new(ReasoningDetection::guess(&config.name)),
            monitor: Monitor::default(),
            needs_tools: AtomicBool::new(false),
        }
    }

    /// The configured window, or a smaller one that the server has shown.
    pub fn context_tokens(&self) -> u32 {
        self.calibration.lock().window()
    }

    /// The window less the room for an answer.
    pub fn prompt_budget(&self) -> u32 {
        let window = self.context_tokens();
        window - self.answer_tokens.min(window / 2)
    }

    /// How many tokens the server has counted in `conversation` for each that was estimated.
    pub fn undercount(&self, conversation: i64) -> f64 {
        self.calibration.lock().undercount(conversation)
    }

    /// The tools that this model has not been offered so far, and why.
    pub fn tools_left_out(&self) -> Vec<LeftOut> {
        self.offer.lock().left_out()
    }

    /// Whether it takes images: as configured, or else until its server refuses one.
    pub fn sees_images(&self) -> bool {
        self.vision.unwrap_or_else(|| !self.refuses_images.load(Relaxed))
    }

    /// Whether its answer may be shown while it grows.
    pub fn may_stream(&self) -> bool {
        self.stream && self.detection.lock().allows_streaming()
    }

    /// Whether it failed a short while ago.
    pub fn failed_lately(&self) -> bool {
        let condition = self.monitor.condition();
        condition.state == State::Failing
            && condition.last_error.is_some_and(|it| it.at > ago(REST))
    }

    /// Does the back end's slow set-up.
    pub async fn prepare(&self) -> Result<(), ModelError> {
        self.backend.prepare().await
    }

    /// Tells the back end that the turn of `conversation` is over.
    pub fn end_turn(&self, conversation: i64) {
        self.backend.end_turn(conversation);
    }

    /// Asks for one answer, with no retry after a passing failure.
    pub async fn attempt(
        &self,
        prompt: &Prompt,
        progress: Progress<'_>,
    ) -> Result<Completion, ModelError> {
        let mut unseen = |_: &str| ();
        let progress: Progress<'_> = if self.may_stream() { progress } else { &mut unseen };
        self.needs_tools.store(!prompt.tools.is_empty(), Relaxed);
        let began = Instant::now();
        let outcome = self.ask_fitted(prompt, progress).await;
        let mut completion = outcome.inspect_err(|error| self.report(error))?;
        self.monitor.worked();
        self.monitor.took(began.elapsed());
        self.detection.lock().review(&mut completion);
        Ok(Completion { model: self.name.clone(), ..completion })
    }

    /// Sends a trial with nobody's words, so that its monitor shows whether it works now.
    pub async fn probe(&self) {
        if self.is_agent {
            return;
        }
        let tools = Vec::from_iter(self.needs_tools.load(Relaxed).then(offer::plain_tool));
        match self
            .backend
            .complete(&Prompt { tools, ..Prompt::trial("Be brief.") }, &mut |_| ())
            .await
        {
            Ok(_) => self.monitor.worked(),
            Err(miss) => self.report(&miss.error),
        }
    }

    fn report(&self, error: &ModelError) {
        match error {
            ModelError::Transient { .. } => self.monitor.failed(error),
            ModelError::Permanent(_) => self.monitor.broke(error),
            ModelError::Overflow(_) | ModelError::Refused(_) | ModelError::Rejected(_) => {
                self.monitor.erred(error.in_brief())
            }
        }
    }

    /// Asks with what the server is known to take, and again whenever its complaint teaches more.
    async fn ask_fitted(
        &self,
        prompt: &Prompt,
        progress: Progress<'_>,
    ) -> Result<Completion, ModelError> {
        loop {
            let sent = self.fitted(prompt);
            let Miss { error, hint } = match self.backend.complete(&sent, progress).await {
                Ok(completion) => return self.calibrate(&sent, completion),
                Err(miss) => miss,
            };
            match (hint, error) {
                (Some(Hint::NoImages), error) if self.vision.is_some() => {
                    let remedy = "it takes no images, so remove `vision = true`";
                    return Err(ModelError::Permanent(format!("{error}; {remedy}")));
                }
                (Some(Hint::NoImages), error) => {
                    tracing::warn!(model = self.name, "{error}; asking again without images");
                    self.refuses_images.store(true, Relaxed);
                }
                (Some(Hint::MostTools(most)), _) => self.offer.lock().limit_to(most),
                // The answer to a trial is wanted as it is.
                (None, ModelError::Rejected(reason)) if prompt.output_cap.is_none() => {
                    Box::pin(self.leave_out_refused_tools(&sent, reason)).await?;
                }
                (None, error) => return Err(error),
            }
        }
    }

    fn fitted<'a>(&self, prompt: &'a Prompt) -> Cow<'a, Prompt> {
        let mut sent = Cow::Borrowed(prompt);
        if !self.sees_images() && prompt.has_images() {
            sent = Cow::Owned(prompt.without_images());
        }
        if let Some(tools) = self.offer.lock().fit(&prompt.tools) {
            sent.to_mut().tools = tools;
        }
        sent
    }

    /// Finds out by trials, which hold nobody's words, why the server rejected `sent`. It succeeds
    /// if tools were at fault, which are then left out.
    async fn leave_out_refused_tools(
        &self,
        sent: &Prompt,
        reason: String,
    ) -> Result<(), ModelError> {
        let tools = &sent.tools;
        if self.try_with(sent, tools.clone()).await? == Trial::Passed {
            return Err(ModelError::Rejected(reason));
        }
        if tools.is_empty()
            || self.try_with(sent, vec![offer::plain_tool()]).await? == Trial::Failed
        {
            return Err(ModelError::Permanent(reason));
        }
        let refused =
            culprits(0..tools.len(), |some| self.try_with(sent, tools[some].to_vec())).await?;
        let mut offer = self.offer.lock();
        match refused.as_slice() {
            // Each is taken alone, so it is their number that is refused.
            [] if tools.len() > 1 => offer.limit_to(1 << (tools.len() - 1).ilog2()),
            [] => return Err(ModelError::Permanent(reason)),
            refused => refused.iter().for_each(|&index| offer.refuse(&tools[index].name, &reason)),
        }
        Ok(())
    }

    async fn try_with(
        &self,
        sent: &Prompt,
        tools: Vec<Arc<ToolSpec>>,
    ) -> Result<Trial, ModelError> {
        let trial = Prompt { tools, ..Prompt::trial(&sent.system) };
        match self.backend.complete(&trial, &mut |_| ()).await.map_err(|miss| miss.error) {
            Ok(_) => Ok(Trial::Passed),
            Err(ModelError::Rejected(_)) => Ok(Trial::Failed),
            Err(error) => Err(error),
        }
    }

    /// An answer to a prompt that the server cut is thrown away, so that one that fits is sent.
    fn calibrate(&self, sent: &Prompt, completion: Completion) -> Result<Completion, ModelError> {
        let Some(usage) = completion.usage.filter(|_| !self.is_agent) else {
            return Ok(completion);
        };
        let reading = self.calibration.lock().take(sent, usage.input);
        let Reading::SmallerWindow(window) = reading else { return Ok(completion) };
        let cause = format!("its server silently kept only {window} tokens of the prompt");
        tracing::warn!(
            model = self.name,
            "{cause}, so prompts are made to fit that; give the server a larger window (for Ollama, \
             OLLAMA_CONTEXT_LENGTH), and set `context_tokens` to the same size"
        );
        Err(ModelError::Overflow(cause))
    }
}

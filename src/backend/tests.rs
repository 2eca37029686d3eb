use std::collections::VecDeque;
use std::sync::Arc;

use parking_lot::Mutex;

use super::candidate::Candidate;
use super::*;
use crate::config::ModelConfig;
use crate::context::Message;

type Outcome = Result<Completion, Miss>;

/// Plays its outcomes, then says "fine".
#[derive(Clone)]
struct Scripted {
    outcomes: Arc<Mutex<VecDeque<Outcome>>>,
    prompts: Arc<Mutex<Vec<Prompt>>>,
}

#[async_trait]
impl Backend for Scripted {
    async fn complete(&self, prompt: &Prompt, progress: Progress<'_>) -> Outcome {
        self.prompts.lock().push(prompt.clone());
        let outcome = self.outcomes.lock().pop_front().unwrap_or_else(|| says("fine"));
        outcome.inspect(|completion| progress(&completion.text))
    }
}

impl Scripted {
    fn new(outcomes: impl IntoIterator<Item = Outcome>) -> Self {
        let outcomes = Arc::new(Mutex::new(outcomes.into_iter().collect()));
        Self { outcomes, prompts: Arc::default() }
    }

    fn candidate(&self, config: &str) -> Arc<Candidate> {
        let config: ModelConfig = toml::from_str(config).unwrap();
        Arc::new(Candidate::with(&config, Box::new(self.clone())))
    }

    fn model(&self, config: &str) -> Model {
        Model::new(self.candidate(config), Vec::new())
    }

    fn asked(&self) -> usize {
        self.prompts.lock().len()
    }

    fn got_images(&self) -> Vec<bool> {
        self.prompts.lock().iter().map(Prompt::has_images).collect()
    }
}

fn says(text: &str) -> Outcome {
    Ok(Completion { text: text.into(), ..Completion::default() })
}

fn cut(text: &str) -> Outcome {
    says(text).map(|whole| Completion { cut_short: true, ..whole })
}

fn busy() -> Outcome {
    Err(ModelError::Transient { reason: "busy".into(), retry_after: Some(Duration::ZERO) }.into())
}

fn refuses(hint: Option<Hint>) -> Outcome {
    Err(Miss { error: ModelError::Permanent("no".into()), hint })
}

async fn ask(model: &Model) -> Result<Completion, ModelError> {
    let images = vec![Image { media_type: "image/png", bytes: Arc::new([1]) }];
    let messages = vec![Message::User { text: "look".into(), images }];
    model.complete(&Prompt { messages, ..Prompt::default() }, &mut |_| ()).await
}

#[tokio::test]
async fn only_passing_failures_are_retried_and_each_candidate_gets_its_tries() {
    let first = Scripted::new([refuses(None)]);
    let second = Scripted::new((0..9).map(|_| busy()));
    ask(&Model::new(first.candidate(""), vec![second.candidate("")])).await.unwrap_err();
    assert_eq!((first.asked(), second.asked()), (1, 4));
}

#[tokio::test]
async fn an_overflow_goes_back_to_the_caller() {
    let first = Scripted::new([Err(ModelError::Overflow("".into()).into())]);
    let second = Scripted::new([]);
    let model = Model::new(first.candidate(""), vec![second.candidate("context_tokens = 8000")]);
    assert!(matches!(ask(&model).await, Err(ModelError::Overflow(_))));
    assert_eq!((second.asked(), model.context_tokens(), model.room(0).prompt), (0, 8000, 7000));
}

#[tokio::test]
async fn a_model_that_was_down_is_asked_last() {
    let first = Scripted::new([busy()]);
    let second = Scripted::new([says("1"), says("2"), busy()]);
    let model = Model::new(first.candidate("name = 'a'"), vec![second.candidate("name = 'b'")]);
    for expected in ["b", "b", "a", "a"] {
        assert_eq!(ask(&model).await.unwrap().model, expected);
    }
}

#[tokio::test]
async fn a_server_that_takes_no_images_is_sent_no_more() {
    let server = Scripted::new([refuses(Some(Hint::NoImages))]);
    let model = server.model("");
    assert!(model.sees_images());
    ask(&model).await.unwrap();
    assert!(!model.sees_images());
    ask(&model).await.unwrap();
    assert_eq!(server.got_images(), [true, false, false]);
    assert!(server.prompts.lock()[1].messages[0].text().contains("cannot see"));
}

#[tokio::test]
async fn what_the_config_says_of_vision_stands() {
    let server = Scripted::new([refuses(Some(Hint::NoImages))]);
    let error = ask(&server.model("vision = true")).await.unwrap_err();
    assert!(error.to_string().contains("remove `vision = true`"));
    ask(&server.model("vision = false")).await.unwrap();
    assert_eq!(server.got_images(), [true, false]);
}

#[tokio::test]
async fn a_model_streams_only_while_its_reasoning_can_be_told_from_its_answer() {
    let after = async |config, answers: &[&str]| {
        let model = Scripted::new(answers.iter().map(|it| says(it))).model(config);
        for _ in answers {
            ask(&model).await.unwrap();
        }
        model.may_stream()
    };
    assert!(after("", &["<think>x</think>y", "Write `</think>`."]).await);
    assert!(!after("", &["x</think>y", "z"]).await);
    assert!(!after("stream = false", &["y"]).await);
    assert!(!after("name = 'Qwen/QwQ-32B'", &[""]).await);
    assert!(after("name = 'Qwen/QwQ-32B'", &["y"]).await);
}

#[tokio::test]
async fn reasoning_that_was_cut_before_its_closing_tag_is_no_answer() {
    let model =
        Scripted::new([cut("a"), says("x</think>y"), cut("x"), cut("x</think>y")]).model("");
    for expected in ["a", "x</think>y", "", "x</think>y"] {
        assert_eq!(ask(&model).await.unwrap().text, expected);
    }
}

#[tokio::test]
async fn a_fallback_that_may_not_stream_reports_no_progress() {
    let second = Scripted::new([says("x</think>y")]).candidate("name = 'deepseek-r1'");
    let model = Model::new(Scripted::new([busy()]).candidate(""), vec![second]);
    assert!(model.may_stream());
    model.complete(&Prompt::default(), &mut |text| panic!("showed {text}")).await.unwrap();
}

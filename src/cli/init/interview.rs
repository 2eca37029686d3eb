//! The order of the questions, and the way back after a mistake.

use std::collections::BTreeSet;

use clap::ValueEnum;
use url::Url;

use super::answers::{self, Answers, MODEL_KEY, Service};
use super::options::Options;
use super::prompt::Prompt;
use super::trials::{self, Rejection};
use crate::cli::files::CONFIG;
use crate::cli::{Failure, providers};

/// The questions, in the order in which a pipe answers them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Question {
    Platform,
    Token,
    Provider,
    Model,
    Key,
    Name,
    Documents,
    Moderation,
}

use Question::{Documents, Key, Model, Moderation, Name, Platform, Provider, Token};

const ORDER: [Question; 8] = [Platform, Token, Provider, Model, Key, Name, Documents, Moderation];

impl Question {
    /// The first of the questions whose answers are tried together with this one's.
    fn topic(self) -> Self {
        match self {
            Token => Platform,
            Model | Key => Provider,
            other => other,
        }
    }

    /// The earlier question that `answer` can only be meant for. A pipe may start a topic over.
    fn meant_by(self, answer: &str) -> Self {
        match self {
            Token if Service::from_str(answer, true).is_ok() => Platform,
            Model | Key if origin(answer).is_some() => Provider,
            other => other,
        }
    }

    /// The answer that is most likely at fault, when this one's trial has failed with `cause`.
    fn to_blame(self, cause: &str) -> Self {
        let cause = cause.to_lowercase();
        let says = |words: &[&str]| words.iter().any(|it| cause.contains(it));
        match self {
            Key if says(&["http 401", "http 402", "http 403", "api key"]) => Key,
            Key if says(&["http 400", "http 404", "http 422"]) => Model,
            Key if says(&["`url`", "with http", "silent", "broke off"]) => Provider,
            other => other,
        }
    }
}

/// The questions of one `doorkeep init`, with the answers so far.
pub struct Interview<'a> {
    options: &'a Options,
    /// The platforms that the folder has already.
    present: &'a [Service],
    answers: Answers,
    /// Those that were answered on standard input, which are the ones that `back` returns to.
    typed: BTreeSet<Question>,
    /// Those whose answer was rejected. A variable is tried once, and asked for after that.
    rejected: BTreeSet<Question>,
    /// Whether the key stands, while only the model's name is asked again.
    keeps_key: bool,
}

impl<'a> Interview<'a> {
    /// An interview for a folder that has the `present` platforms already.
    pub fn new(options: &'a Options, present: &'a [Service]) -> Self {
        Self {
            options,
            present,
            answers: Answers::new(options.api_url.clone()),
            typed: BTreeSet::new(),
            rejected: BTreeSet::new(),
            keeps_key: false,
        }
    }

    /// Asks every question up to `last`, until all of the answers work.
    pub async fn hold(mut self, last: Question) -> Result<Answers, Failure> {
        let mut next = Some(Platform);
        while let Some(asked) = next.filter(|it| *it <= last) {
            let given = self.given(asked);
            let (question, answer) = match given {
                Some(given) => (asked, given.trim().to_owned()),
                None => {
                    let answer = self.ask(asked)?;
                    if answer == "back" {
                        self.keeps_key = false;
                        next = self.typed.range(..asked).next_back().copied().or(next);
                        continue;
                    }
                    (asked.meant_by(&answer), answer)
                }
            };
            if question == Platform {
                self.refuse_if_present(&answer)?;
            }
            next = match self.take(question, answer).await {
                Ok(()) => ORDER.into_iter().find(|it| *it > question),
                Err(rejection) => Some(self.go_back(question, &rejection)?),
            };
        }
        Ok(self.answers)
    }

    fn flag(&self, question: Question) -> Option<String> {
        let options = self.options;
        match question {
            Platform => options.platform.map(|it| answers::table(it).to_owned()),
            Token => options.token.clone(),
            Provider => options.model_url.clone(),
            Model => options.model.clone(),
            Key => options.model_key.clone(),
            Name => options.name.clone(),
            Documents => options.docs.clone(),
            Moderation => options.moderation.then(|| "yes".to_owned()),
        }
    }

    /// The answer that needs no asking: a flag's, a variable's, or one that another flag implies.
    fn given(&self, question: Question) -> Option<String> {
        let variable = |name: &str| std::env::var(name).ok().filter(|it| !it.trim().is_empty());
        let implied_by = |flag| self.flag(flag).map(|_| String::new());
        self.flag(question).or_else(|| match question {
            Key if self.keeps_key => Some(self.answers.model_key.clone()),
            _ if self.rejected.contains(&question) => None,
            Token => variable(&self.answers.token_variable()),
            Key => variable(MODEL_KEY).or_else(|| implied_by(Provider)),
            Documents | Moderation => implied_by(Name),
            _ => None,
        })
    }

    /// Asks `question`, with the earlier answer as the default.
    fn ask(&mut self, question: Question) -> Result<String, Failure> {
        if self.typed.is_empty() {
            eprintln!("Type `back` at any question to return to the one before.");
        }
        let is_again = !self.typed.insert(question);
        let answers = &self.answers;
        let prompt = match question {
            Platform => {
                let default = match self.present {
                    [Service::Telegram] => answers::table(Service::Discord),
                    [Service::Discord] => answers::table(Service::Telegram),
                    _ if is_again => answers::table(answers.service),
                    _ => "",
                };
                Prompt::new("--platform", "Platform, telegram or discord").or(default)
            }
            Token => {
                let source = match answers.service {
                    Service::Telegram => "@BotFather's /newbot",
                    Service::Discord => {
                        "the Bot page at https://discord.com/developers/applications"
                    }
                };
                let text = format!("The bot's token, from {source}");
                Prompt::new("--token", &text).secret().or(&answers.token)
            }
            Provider => {
                eprintln!("Providers that are known by name: {}.", providers::OFFERED);
                Prompt::new("--model-url", "The provider's name, or the model server's address")
                    .or(&answers.model_url)
            }
            Model => Prompt::new("--model", "The model's name").or(&answers.model),
            Key => Prompt::new("--model-key", "Its key, if it needs one")
                .secret()
                .or(&answers.model_key)
                .or_blank(),
            Name => Prompt::new("--name", "The agent's name").or(&answers.name),
            Documents => {
                let text = "A folder of documents that every member may read, if you have one";
                let earlier = answers.documents.clone().unwrap_or_default();
                Prompt::new("--docs", text).or(&earlier.to_string_lossy()).optional()
            }
            Moderation => {
                let text = "May moderators have the bot time out, ban, delete and pin? yes or no";
                Prompt::new("--moderation", text).or("no").optional()
            }
        };
        prompt.ask()
    }

    fn refuse_if_present(&self, answer: &str) -> Result<(), Failure> {
        match Service::from_str(answer, true).ok().filter(|it| self.present.contains(it)) {
            Some(service) => Err(Failure::fault(format!(
                "{} exists already and has a [{}] table, so nothing was written; name the other \
                 platform to add it, or name another folder",
                self.options.dir.join(CONFIG).display(),
                answers::table(service)
            ))),
            None => Ok(()),
        }
    }

    /// Tries `answer`, and keeps it unless it is wrong by itself.
    async fn take(&mut self, question: Question, answer: String) -> Result<(), Rejection> {
        let offline = self.options.offline;
        let mut new = self.answers.clone();
        match question {
            Platform => {
                new.service = Service::from_str(&answer, true)
                    .map_err(|_| Rejection("answer telegram or discord".into()))?;
                // A secret goes only to the service that it was given for.
                if new.service != self.answers.service {
                    new.token.clear();
                }
            }
            Token => {
                new.token = answer;
                trials::token(&new, offline).await?;
            }
            Provider => {
                new.model_url = providers::address_of(&answer).map_or(answer, str::to_owned);
                let Some(server) = origin(&new.model_url) else {
                    return Err(Rejection(format!(
                        "that is not a web address, such as {}, nor one of these names: {}",
                        providers::LLAMA_CPP_URL,
                        providers::OFFERED
                    )));
                };
                if Some(server) != origin(&self.answers.model_url) {
                    new.model_key.clear();
                }
                self.keeps_key = false;
                new.load()?;
            }
            Model | Name if answer.is_empty() => return Err(Rejection("the name is empty".into())),
            Model => new.model = answer,
            Key => {
                self.keeps_key = false;
                // It is kept meanwhile, since the address or the name may be what is wrong.
                self.answers.model_key = answer;
                return trials::model(&self.answers, offline).await;
            }
            Name => {
                new.name = answer;
                new.load()?;
            }
            Documents if answer.is_empty() => new.documents = None,
            Documents => new.documents = Some(trials::folder(&answer)?),
            Moderation => {
                new.moderates = match &*answer.to_lowercase() {
                    "y" | "yes" => true,
                    "n" | "no" | "" => false,
                    _ => return Err(Rejection("answer yes or no".into())),
                };
            }
        }
        self.answers = new;
        Ok(())
    }

    /// Says why the answer to `question` failed, and returns what to ask again. It fails if nothing
    /// on that topic was typed, since then there may be nobody to ask.
    fn go_back(
        &mut self,
        question: Question,
        Rejection(cause): &Rejection,
    ) -> Result<Question, Failure> {
        let Some(&last_typed) = self.typed.range(question.topic()..=question).next_back() else {
            return Err(Failure::mistake(format!(
                "{cause}\nNothing was written. --offline skips the checks that need the network."
            )));
        };
        let blamed = question.to_blame(cause);
        let again = if self.flag(blamed).is_some() { last_typed } else { blamed };
        if again == Key && blamed == Key {
            self.answers.model_key.clear();
        }
        self.keeps_key = question == Key && again == Model;
        self.rejected.insert(again);
        eprintln!("{cause}\n");
        Ok(again)
    }
}

/// The scheme, host and port of `text`, if it is a web address.
fn origin(text: &str) -> Option<url::Origin> {
    Url::parse(text)
        .ok()
        .filter(|it| ["http", "https"].contains(&it.scheme()))
        .map(|it| it.origin())
}

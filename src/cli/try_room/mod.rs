//! `doorkeep try`: the whole gateway, with a terminal or a browser for its one room.

mod editor;
mod keyboard;
mod room;
mod screen;

use std::io::{self, ErrorKind};
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tracing::Level;

use self::room::Room;
use super::output::print;
use super::signals::StopSignals;
use super::{Failure, logs, rehearsal};
use crate::app::Gateway;
use crate::chat::Platform;
use crate::config::{Api, Config, Purpose, WebUrl};
use crate::identity::Persona;
use crate::platform::{Cast, Local};
use crate::{console, token};

const NO_MODEL: &str = "this build has no built-in model; pass --model-url URL or --config FILE, \
                        or build it with `--features builtin-model`";

/// The arguments of `doorkeep try`.
#[derive(clap::Args)]
pub struct Options {
    /// Take the persona, model, tools and rules from this config, but not its platforms or data
    #[arg(short, long, value_name = "FILE", conflicts_with_all = ["model_url", "model"])]
    config: Option<PathBuf>,
    /// An OpenAI-compatible server, such as http://127.0.0.1:8080/v1
    #[arg(long, value_name = "URL")]
    model_url: Option<WebUrl>,
    /// The name that the server knows the model by
    #[arg(long, value_name = "NAME", requires = "model_url")]
    model: Option<String>,
    /// Open the room in a browser, with the console beside it
    #[arg(long)]
    web: bool,
    /// Where --web listens
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:0", requires = "web")]
    listen: SocketAddr,
}

/// Runs a gateway with one local room until the person leaves.
pub async fn run(options: Options) -> Result<(), Failure> {
    // First, so that no signal leaves the folder behind.
    let mut signals = StopSignals::watch()?;
    let folder = rehearsal::folder("doorkeep-try-")?;
    let web = options.web.then_some(options.listen);
    let mut config = options.into_config(folder.path())?;
    let cast = Cast::new(&mut config.settings.roles);
    let masker = config.masker.clone();
    logs::start(&masker, Level::WARN);
    config.skills.log_warnings();

    let (local, updates) = Local::new();
    let local = Arc::new(local);
    let gateway = Gateway::open(config, &[Arc::clone(&local) as Arc<dyn Platform>])
        .map_err(|cause| Failure::fault(cause).masked(&masker))?;
    gateway.start_indexing();
    let visit = async {
        gateway.services.get().model().prepare().await.map_err(Failure::fault)?;
        let Some(listen) = web else {
            return departure(Room::new(&gateway, &local, cast).host(updates).await);
        };
        let room = console::Room::new(local.clone(), cast);
        let token = token::random(32);
        let address = gateway
            .start_console(listen, &token, Some(room.clone()))
            .await
            .map_err(Failure::fault)?;
        print(format_args!(
            "Open http://{address}/signin#{token}\nCtrl-C ends it, and nothing is kept."
        ));
        room.follow(updates).await;
        Ok(Departure::Finished)
    };
    // Nothing is kept, so an interrupted answer is not worth waiting for.
    let outcome = signals.interrupt(visit).await.unwrap_or(Ok(Departure::Interrupted));
    if !matches!(outcome, Ok(Departure::Interrupted)) {
        signals.interrupt(gateway.shut_down()).await;
    }
    outcome.map(drop).map_err(|failure| failure.masked(&masker))
}

/// How a visit to the room ended.
enum Departure {
    Finished,
    /// By Ctrl-C or a signal.
    Interrupted,
}

fn departure(hosted: io::Result<()>) -> Result<Departure, Failure> {
    match hosted {
        Err(error) if error.kind() == ErrorKind::Interrupted => Ok(Departure::Interrupted),
        // A broken pipe only means that the reader has left.
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(Failure::fault(error)),
        _ => Ok(Departure::Finished),
    }
}

impl Options {
    /// A config that reaches no platform and keeps its data in `folder`.
    fn into_config(self, folder: &Path) -> Result<Config, Failure> {
        let mut config = match &self.config {
            Some(file) => Config::load(file, Purpose::Rehearse)?,
            None => example_config(folder)?,
        };
        let settings = &mut config.settings;
        if let Some(url) = self.model_url {
            settings.model.api = Api::Openai;
            settings.model.url = Some(url);
            // A server with one model takes any name.
            settings.model.name = self.model.unwrap_or_else(|| "default".into());
        }
        if settings.model.api == Api::Builtin && !cfg!(feature = "builtin-model") {
            return Err(Failure::mistake(NO_MODEL));
        }
        rehearsal::confine(settings, folder);
        Ok(config)
    }
}

fn example_config(folder: &Path) -> Result<Config, Failure> {
    // One folder down, or `../skills` would be in the temporary folder that all users share.
    let file = folder.join("config/room.toml");
    let mut config = Config::parse(&file, include_str!("room.toml"), Purpose::Rehearse)?;
    config.persona =
        Persona::new(&config.settings.persona, super::files::DEFAULT_PERSONA, config.guard.clone());
    Ok(config)
}

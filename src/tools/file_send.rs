//! `file_send`, which puts a workspace file in the outbox.

use std::borrow::Cow;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::files::{failed, in_workspace, inside};
use super::workspace::{Workspace, WorkspacePath, Workspaces};
use super::{BuiltIn, Output, Retry, ToolContext, ToolError};
use crate::chat::{OutgoingFile, UserId};
use crate::config::Config;
use crate::domain::{Call, Detail, Effect, Effects, NewPost};
use crate::i18n::Phrase;
use crate::policy::Masker;

/// Uploads a workspace file to the chat that asks.
pub struct FileSend {
    pub workspaces: Arc<Workspaces>,
    /// Spends from a requester's allowance of posts, and says whether there was enough.
    pub admits: Box<dyn Fn(UserId) -> bool + Send + Sync>,
}

/// The arguments of `file_send`.
#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FileToSend {
    /// A relative path, such as notes.txt
    path: String,
}

/// A file that may leave.
struct Screened {
    file: OutgoingFile,
    is_masked: bool,
}

impl BuiltIn for FileSend {
    type Arguments = FileToSend;
    const NAME: &str = "file_send";
    const EFFECTS: Effects = Effects::of(&[Effect::Speaks]);

    fn description(&self) -> String {
        "Upload a file from this chat's workspace to this chat.".into()
    }

    fn normalise(&self, arguments: &mut FileToSend, _: &Config) -> Result<(), ToolError> {
        arguments.path = inside(&arguments.path)?.to_string();
        Ok(())
    }

    async fn inspect(
        &self,
        arguments: FileToSend,
        call: &Call,
        context: &ToolContext<'_>,
    ) -> Result<Vec<Detail>, ToolError> {
        self.load(&arguments.path, call, context).await.map(|_| Vec::new())
    }

    async fn run(
        &self,
        arguments: FileToSend,
        call: &Call,
        context: &ToolContext<'_>,
    ) -> Result<Output, ToolError> {
        let later = |cause| ToolError::new("send", cause, "wait a minute").retry(Retry::MayHelp);
        let to = call.address();
        if !(self.admits)(call.requester.id()) {
            return Err(later("too many messages were sent for this requester"));
        }
        // Each file that waits takes its size in the database.
        if context.store.read(|db| db.outbox().is_behind(to))? {
            return Err(later("earlier posts to this chat have not gone out yet"));
        }
        let Screened { file, is_masked } = self.load(&arguments.path, call, context).await?;
        let head = NewPost::written(to, call.transcript, call.requester.id());
        context.store.write(|db| db.uploads().post(head, &file))?;
        let masking = if is_masked { ", with secrets masked" } else { "" };
        Ok(Output::own(format!("It is on its way{masking}. If it fails, the chat is told why.")))
    }
}

impl FileSend {
    /// The file at `path` as it would go out, or why it cannot.
    async fn load(
        &self,
        path: &str,
        call: &Call,
        context: &ToolContext<'_>,
    ) -> Result<Screened, ToolError> {
        let platform = context.platforms.get(call.address().chat.network);
        let most = platform.and_then(|it| it.messenger().largest_upload()).ok_or_else(|| {
            ToolError::new("check", "this chat takes no files", "put the text in your answer")
        })?;
        let masker = context.config.masker.clone();
        let work = move |workspace: &Workspace, path: &WorkspacePath| {
            screen(path, read_whole(workspace, path, most)?, &masker)
        };
        in_workspace(&self.workspaces, call, path, work).await
    }
}

fn read_whole(
    workspace: &Workspace,
    path: &WorkspacePath,
    most: u64,
) -> Result<Vec<u8>, ToolError> {
    let (bytes, _) = workspace.read(path, most + 1).map_err(|it| failed("read", path, &it))?;
    if bytes.len() as u64 > most {
        let cause = format!("{path} is over the {most} bytes that this platform takes");
        return Err(ToolError::new("check", cause, "send a smaller file").phrased(
            Phrase::ErrorLargeFile { path: &path.to_string(), count: &most.to_string() },
        ));
    }
    if bytes.is_empty() {
        return Err(ToolError::new("check", format!("{path} is empty"), "write it first")
            .phrased(Phrase::ErrorEmptyFile { path: &path.to_string() }));
    }
    Ok(bytes)
}

/// Masks the secrets in a text and in its name. Masking would break any other file, so one that
/// holds a secret is refused.
fn screen(path: &WorkspacePath, bytes: Vec<u8>, masker: &Masker) -> Result<Screened, ToolError> {
    let text = String::from_utf8_lossy(&bytes);
    let is_text = matches!(text, Cow::Borrowed(_)) && !bytes.contains(&0);
    let masked = match masker.mask(&text) {
        Cow::Borrowed(_) => None,
        Cow::Owned(masked) if is_text => Some(masked.into_bytes()),
        Cow::Owned(_) => {
            let cause =
                format!("{path} holds a key or a token, and is not text that can be masked");
            return Err(ToolError::new("check", cause, "make the file without it"));
        }
    };
    let path = path.to_string();
    let name = masker.mask(path.rsplit('/').next().unwrap_or_default());
    let is_masked = masked.is_some() || matches!(name, Cow::Owned(_));
    let file = OutgoingFile { name: name.into_owned(), bytes: masked.unwrap_or(bytes) };
    Ok(Screened { file, is_masked })
}

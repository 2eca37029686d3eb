//! `file_read`, `file_write` and `file_list`.

use std::io::{self, ErrorKind};
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::workspace::{BadPath, Workspace, WorkspacePath, Workspaces};
use super::{BuiltIn, Output, Retry, Tool, ToolContext, ToolError};
use crate::config::Config;
use crate::domain::{Call, Detail, Effect, Effects};
use crate::i18n::{Phrase, plain_io_cause};

const READ_BYTES: u64 = 32 * 1024;
const WRITE_BYTES: usize = 1 << 20;
const LISTED_NAMES: usize = 200;

/// The three tools, over `workspaces`.
pub fn file_tools(workspaces: &Arc<Workspaces>) -> Vec<Arc<dyn Tool>> {
    vec![
        FileRead(workspaces.clone()).into_tool(),
        FileWrite(workspaces.clone()).into_tool(),
        FileList(workspaces.clone()).into_tool(),
    ]
}

struct FileRead(Arc<Workspaces>);

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct FileToRead {
    /// A relative path, such as notes.txt
    path: String,
}

impl BuiltIn for FileRead {
    type Arguments = FileToRead;
    const NAME: &str = "file_read";
    const EFFECTS: Effects = Effects::READS;

    fn description(&self) -> String {
        "Read a text file in this chat's workspace.".into()
    }

    fn normalise(&self, arguments: &mut FileToRead, _: &Config) -> Result<(), ToolError> {
        arguments.path = inside(&arguments.path)?.to_string();
        Ok(())
    }

    async fn run(
        &self,
        arguments: FileToRead,
        call: &Call,
        _: &ToolContext<'_>,
    ) -> Result<Output, ToolError> {
        in_workspace(&self.0, call, &arguments.path, read).await
    }
}

struct FileWrite(Arc<Workspaces>);

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct FileToWrite {
    /// A relative path, such as notes.txt
    path: String,
    text: String,
}

impl BuiltIn for FileWrite {
    type Arguments = FileToWrite;
    const NAME: &str = "file_write";
    const EFFECTS: Effects = Effects::of(&[Effect::Writes]);

    fn description(&self) -> String {
        "Create or replace a text file in this chat's workspace.".into()
    }

    fn normalise(&self, arguments: &mut FileToWrite, _: &Config) -> Result<(), ToolError> {
        if arguments.text.len() > WRITE_BYTES {
            let cause = format!("`text` must be a string of at most {WRITE_BYTES} bytes");
            return Err(ToolError::new("check", cause, "split it over several files"));
        }
        arguments.path = inside(&arguments.path)?.to_string();
        Ok(())
    }

    async fn inspect(
        &self,
        arguments: FileToWrite,
        call: &Call,
        _: &ToolContext<'_>,
    ) -> Result<Vec<Detail>, ToolError> {
        in_workspace(&self.0, call, &arguments.path, |workspace, path| {
            match workspace.read(path, 0) {
                Err(error) if error.kind() != ErrorKind::NotFound => {
                    Err(failed("write", path, &error))
                }
                _ => Ok(Vec::new()),
            }
        })
        .await
    }

    async fn run(
        &self,
        arguments: FileToWrite,
        call: &Call,
        _: &ToolContext<'_>,
    ) -> Result<Output, ToolError> {
        let FileToWrite { path, text } = arguments;
        let work = move |workspace: &Workspace, path: &WorkspacePath| write(workspace, path, &text);
        in_workspace(&self.0, call, &path, work).await
    }
}

struct FileList(Arc<Workspaces>);

#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct FolderToList {
    /// A relative path, such as notes.txt
    path: Option<String>,
}

impl FolderToList {
    fn path(&self) -> &str {
        self.path.as_deref().unwrap_or(".")
    }
}

impl BuiltIn for FileList {
    type Arguments = FolderToList;
    const NAME: &str = "file_list";
    const EFFECTS: Effects = Effects::READS;

    fn description(&self) -> String {
        "List a folder in this chat's workspace.".into()
    }

    fn normalise(&self, arguments: &mut FolderToList, _: &Config) -> Result<(), ToolError> {
        arguments.path = Some(inside(arguments.path())?.to_string());
        Ok(())
    }

    async fn run(
        &self,
        arguments: FolderToList,
        call: &Call,
        _: &ToolContext<'_>,
    ) -> Result<Output, ToolError> {
        in_workspace(&self.0, call, arguments.path(), list).await
    }
}

/// Does `work` on a thread that may block, in the workspace of the call's audience.
pub(super) async fn in_workspace<T: Send + 'static>(
    workspaces: &Arc<Workspaces>,
    call: &Call,
    path: &str,
    work: impl FnOnce(&Workspace, &WorkspacePath) -> Result<T, ToolError> + Send + 'static,
) -> Result<T, ToolError> {
    let workspaces = workspaces.clone();
    let audience = call.place.audience();
    let path = inside(path)?;
    let done = tokio::task::spawn_blocking(move || {
        let workspace = workspaces.open(audience).map_err(|error| {
            ToolError::of_machine("open", error, "the operator must check the data folder")
        })?;
        work(&workspace, &path)
    });
    done.await.map_err(|stopped| {
        ToolError::of_machine("run", stopped, "look at the file first").retry(Retry::OutcomeUnknown)
    })?
}

/// `path` in normal form, unless it leaves the workspace.
pub(super) fn inside(path: &str) -> Result<WorkspacePath, ToolError> {
    WorkspacePath::parse(path).map_err(|why| {
        let phrase = match why {
            BadPath::Absolute | BadPath::Escapes => Phrase::ErrorPathOutside,
            BadPath::TooLong | BadPath::OddCharacter => Phrase::ErrorPathOdd,
        };
        ToolError::new("check", why, "give a path within the workspace, such as notes/todo.txt")
            .phrased(phrase)
    })
}

fn read(workspace: &Workspace, path: &WorkspacePath) -> Result<Output, ToolError> {
    let (bytes, size) = workspace.read(path, READ_BYTES).map_err(|it| failed("read", path, &it))?;
    if bytes.contains(&0) {
        return Err(ToolError::new("read", format!("{path} is not text"), "choose a text file")
            .phrased(Phrase::ErrorNotText { path: &path.to_string() }));
    }
    let text = String::from_utf8_lossy(&bytes);
    if size <= READ_BYTES {
        return Ok(outside(text.into_owned()));
    }
    // The cut may have split a character.
    let text = text.trim_end_matches(char::REPLACEMENT_CHARACTER);
    Ok(outside(format!("{text}\n[cut: these are the first {READ_BYTES} of {size} bytes]")))
}

fn write(workspace: &Workspace, path: &WorkspacePath, text: &str) -> Result<Output, ToolError> {
    workspace.write(path, text.as_bytes()).map_err(|it| failed("write", path, &it))?;
    Ok(Output::own(format!("Wrote {} bytes to {path}.", text.len())))
}

fn list(workspace: &Workspace, path: &WorkspacePath) -> Result<Output, ToolError> {
    let (mut lines, count) =
        workspace.list(path, LISTED_NAMES).map_err(|it| failed("list", path, &it))?;
    if count == 0 {
        lines.push("[the folder is empty]".into());
    } else if count > LISTED_NAMES {
        lines.push(format!("[cut: these are the first {LISTED_NAMES} of {count} names]"));
    }
    Ok(outside(lines.join("\n")))
}

/// A result that is outside text: anyone in the audience may have chosen a file's name or words.
fn outside(text: String) -> Output {
    Output::new(text, true)
}

/// `error` with a hint for the model.
pub(super) fn failed(step: &'static str, path: &WorkspacePath, error: &io::Error) -> ToolError {
    let hint = match error.kind() {
        ErrorKind::NotFound => "file_list shows what there is",
        ErrorKind::IsADirectory => "name a file, not a folder",
        ErrorKind::NotADirectory => "file_list shows which names are folders",
        ErrorKind::StorageFull | ErrorKind::PermissionDenied => "tell the operator",
        _ => "choose another path",
    };
    let failure = ToolError::new(step, format!("{path}: {}", plain_io_cause(error)), hint);
    let path = &path.to_string();
    match error.kind() {
        ErrorKind::NotFound => failure.phrased(Phrase::ErrorNoFile { path }),
        ErrorKind::IsADirectory => failure.phrased(Phrase::ErrorIsFolder { path }),
        ErrorKind::NotADirectory => failure.phrased(Phrase::ErrorNotFolder { path }),
        ErrorKind::InvalidFilename => failure.phrased(Phrase::ErrorPathOdd),
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge => {
            failure.phrased(Phrase::ErrorDiskFull)
        }
        ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem => {
            failure.phrased(Phrase::ErrorOwnMachine)
        }
        _ => failure,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::super::workspace::tests::{at, scratch};
    use super::*;
    use crate::config::Purpose;

    #[test]
    fn rules_see_the_plain_path() {
        let tools = file_tools(&Arc::new(Workspaces::new("unused".into())));
        let (folder, _) = scratch();
        let source = "persona.name = 'Juniper'\nmodel = { url = 'http://127.0.0.1:1', name = 'x' }";
        let file = folder.path().join("doorkeep.toml");
        let config = Config::parse(&file, source, Purpose::Inspect).unwrap();
        let normalised = |tool: usize, mut arguments: Value| {
            tools[tool]
                .normalise(arguments.as_object_mut().unwrap(), &config)
                .ok()
                .map(|()| arguments)
        };
        assert_eq!(normalised(0, json!({"path": "open/../shut"})), Some(json!({"path": "shut"})));
        assert_eq!(normalised(0, json!({"path": "../x"})), None);
        assert_eq!(normalised(1, json!({"path": "x", "text": "x".repeat(WRITE_BYTES + 1)})), None);
        assert_eq!(normalised(2, json!({})), Some(json!({"path": "."})));
    }

    #[test]
    fn long_output_says_what_was_cut() {
        let (folder, workspace) = scratch();
        write(&workspace, &at("long"), &"€".repeat(20_000)).unwrap();
        let text = read(&workspace, &at("long")).unwrap().text;
        assert!(text.raw().ends_with("€\n[cut: these are the first 32768 of 60000 bytes]"));

        for number in 0..LISTED_NAMES {
            std::fs::create_dir(folder.path().join(format!("{number:03}"))).unwrap();
        }
        let names = list(&workspace, &at(".")).unwrap().text;
        assert!(names.raw().ends_with("198/\n199/\n[cut: these are the first 200 of 201 names]"));
    }

    #[test]
    fn what_a_file_holds_is_outside_text() {
        let (_folder, workspace) = scratch();
        let output = write(&workspace, &at("a"), "b").unwrap();
        assert!(output.voices.is_empty());
        let output = read(&workspace, &at("a")).unwrap();
        assert_eq!((output.text.raw(), output.voices.len()), ("b", 1));
    }
}

//! `file_read`, `file_write` and `file_list`.

use std::io::{self, ErrorKind};
use std::sync::Arc;

use async_trait::async_trait;
use serde_json::json;

use super::workspace::{Inside, Workspace, Workspaces};
use super::{Output, Retry, Tool, ToolError};
use crate::context::ToolSpec;
use crate::gate::{Arguments, Permit};
use crate::json::Fields;

const READ_BYTES: u64 = 32 * 1024;
const WRITE_BYTES: usize = 1 << 20;
const LISTED_NAMES: usize = 200;

pub fn file_tools(workspaces: Arc<Workspaces>) -> Vec<Arc<dyn Tool>> {
    let tool = |action: Action| -> Arc<dyn Tool> {
        Arc::new(FileTool { action, spec: Arc::new(action.spec()), workspaces: workspaces.clone() })
    };
    [Action::Read, Action::Write, Action::List].map(tool).into()
}

#[derive(Clone, Copy, PartialEq)]
enum Action {
    Read,
    Write,
    List,
}

impl Action {
    fn spec(self) -> ToolSpec {
        let (name, description, required): (_, _, &[&str]) = match self {
            Self::Read => ("file_read", "Read a text file in this chat's workspace.", &["path"]),
            Self::Write => (
                "file_write",
                "Create or replace a text file in this chat's workspace.",
                &["path", "text"],
            ),
            Self::List => ("file_list", "List a folder in this chat's workspace.", &[]),
        };
        let mut schema = json!({
            "type": "object",
            "properties": {"path": {"type": "string", "description": "A relative path, such as notes.txt"}},
            "required": required,
            "additionalProperties": false,
        });
        if self == Self::Write {
            schema["properties"]["text"] = json!({"type": "string"});
        }
        ToolSpec { name: name.into(), description: description.into(), schema }
    }

    fn perform(self, workspace: &Workspace, arguments: &Arguments) -> Result<Output, ToolError> {
        let path = path_in(arguments)?;
        let text = match self {
            Self::Read => read(workspace, &path)?,
            Self::Write => write(workspace, &path, text_in(arguments)?)?,
            Self::List => list(workspace, &path)?,
        };
        // Anyone in the audience may have chosen a file's words, or its name.
        Ok(Output::new(text, self != Self::Write))
    }
}

struct FileTool {
    action: Action,
    spec: Arc<ToolSpec>,
    workspaces: Arc<Workspaces>,
}

#[async_trait]
impl Tool for FileTool {
    fn spec(&self) -> &Arc<ToolSpec> {
        &self.spec
    }

    fn only_reads(&self) -> bool {
        self.action != Action::Write
    }

    fn normalise(&self, arguments: &mut Arguments) -> Result<(), ToolError> {
        if self.action == Action::Write {
            text_in(arguments)?;
        }
        arguments.insert("path".into(), path_in(arguments)?.to_string().into());
        Ok(())
    }

    async fn run(&self, permit: Permit) -> Result<Output, ToolError> {
        let (action, workspaces) = (self.action, self.workspaces.clone());
        let work = tokio::task::spawn_blocking(move || {
            let workspace = workspaces.open(permit.place().audience()).map_err(|error| {
                ToolError::new("open", error, "the operator must check the data folder")
            })?;
            action.perform(&workspace, permit.arguments())
        });
        work.await.map_err(|stopped| {
            ToolError::new("run", stopped, "look at the file first").retry(Retry::OutcomeUnknown)
        })?
    }
}

fn path_in(arguments: &Arguments) -> Result<Inside, ToolError> {
    Inside::parse(arguments.text("path").unwrap_or(".")).map_err(|why| {
        ToolError::new("check", why, "give a path within the workspace, such as notes/todo.txt")
    })
}

fn text_in(arguments: &Arguments) -> Result<&str, ToolError> {
    let text = arguments.text("text");
    text.filter(|text| text.len() <= WRITE_BYTES).ok_or_else(|| {
        let cause = format!("`text` must be a string of at most {WRITE_BYTES} bytes");
        ToolError::new("check", cause, "split it over several files")
    })
}

fn read(workspace: &Workspace, path: &Inside) -> Result<String, ToolError> {
    let (bytes, size) = workspace.read(path, READ_BYTES).map_err(|it| failed("read", path, &it))?;
    if bytes.contains(&0) {
        return Err(ToolError::new("read", format!("{path} is not text"), "choose a text file"));
    }
    let text = String::from_utf8_lossy(&bytes);
    if size <= READ_BYTES {
        return Ok(text.into_owned());
    }
    // The cut may have split a character.
    let text = text.trim_end_matches(char::REPLACEMENT_CHARACTER);
    Ok(format!("{text}\n[cut: these are the first {READ_BYTES} of {size} bytes]"))
}

fn write(workspace: &Workspace, path: &Inside, text: &str) -> Result<String, ToolError> {
    workspace.write(path, text.as_bytes()).map_err(|it| failed("write", path, &it))?;
    Ok(format!("Wrote {} bytes to {path}.", text.len()))
}

fn list(workspace: &Workspace, path: &Inside) -> Result<String, ToolError> {
    let (mut lines, count) =
        workspace.list(path, LISTED_NAMES).map_err(|it| failed("list", path, &it))?;
    if count == 0 {
        lines.push("[the folder is empty]".into());
    } else if count > LISTED_NAMES {
        lines.push(format!("[cut: these are the first {LISTED_NAMES} of {count} names]"));
    }
    Ok(lines.join("\n"))
}

fn failed(step: &'static str, path: &Inside, error: &io::Error) -> ToolError {
    let hint = match error.kind() {
        ErrorKind::NotFound => "file_list shows what there is",
        ErrorKind::IsADirectory => "name a file, not a folder",
        ErrorKind::NotADirectory => "a file stands where the path needs a folder",
        ErrorKind::StorageFull | ErrorKind::PermissionDenied => "tell the operator",
        _ => "choose another path",
    };
    ToolError::new(step, format!("{path}: {error}"), hint)
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::super::workspace::tests::{at, scratch};
    use super::*;

    #[test]
    fn rules_see_the_plain_path() {
        let tools = file_tools(Arc::new(Workspaces::new("unused".into())));
        let normalised = |tool: usize, mut arguments: Value| {
            tools[tool].normalise(arguments.as_object_mut().unwrap()).ok().map(|()| arguments)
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
        let text = read(&workspace, &at("long")).unwrap();
        assert!(text.ends_with("€\n[cut: these are the first 32768 of 60000 bytes]"));

        for number in 0..LISTED_NAMES {
            std::fs::create_dir(folder.path().join(format!("{number:03}"))).unwrap();
        }
        let names = list(&workspace, &at(".")).unwrap();
        assert!(names.ends_with("198/\n199/\n[cut: these are the first 200 of 201 names]"));
    }

    #[test]
    fn what_a_file_holds_is_outside_text() {
        let (_folder, workspace) = scratch();
        let arguments = json!({"path": "a", "text": "b"});
        let output = Action::Write.perform(&workspace, arguments.as_object().unwrap()).unwrap();
        assert!(output.voices.is_empty());
        let output = Action::Read.perform(&workspace, arguments.as_object().unwrap()).unwrap();
        assert_eq!((output.text.raw(), output.voices.len()), ("b", 1));
    }
}

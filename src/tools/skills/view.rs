//! `skill_view`: a skill's instructions, or one of its files.

use std::collections::VecDeque;
use std::io;
use std::sync::Arc;

use async_trait::async_trait;
use serde_json::{Value, json};

use crate::config::{Config, SKILL_VIEW, Skill, text_file};
use crate::context::ToolSpec;
use crate::gate::{Arguments, Permit};
use crate::json::Fields;
use crate::store::{Store, StoredCall};
use crate::tools::workspace::{Inside, Workspace};
use crate::tools::{Output, Tool, ToolError};

const FILE_BYTES: u64 = 1 << 20;
const LISTED_NAMES: usize = 50;

pub(super) struct View {
    spec: Arc<ToolSpec>,
    config: Arc<Config>,
    store: Arc<Store>,
}

impl View {
    pub fn new(config: Arc<Config>, store: Arc<Store>) -> Self {
        let spec = ToolSpec {
            name: SKILL_VIEW.into(),
            description: "Load a skill's instructions, or read one of its files.".into(),
            schema: json!({
                "type": "object",
                "properties": {
                    "name": {"type": "string"},
                    "file": {"type": "string", "description": "A file or folder that the skill lists"},
                    "skip": {"type": "integer", "minimum": 0, "description": "Characters to skip, to read on after a cut"},
                },
                "required": ["name"],
                "additionalProperties": false,
            }),
        };
        Self { spec: Arc::new(spec), config, store }
    }

    fn skill(&self, arguments: &Arguments) -> Result<&Skill, ToolError> {
        self.config.skills.get(arguments.text("name").unwrap_or_default()).ok_or_else(|| {
            ToolError::new("find", "there is no such skill", "choose one from the list of skills")
        })
    }
}

#[async_trait]
impl Tool for View {
    fn spec(&self) -> &Arc<ToolSpec> {
        &self.spec
    }

    fn only_reads(&self) -> bool {
        true
    }

    fn normalise(&self, arguments: &mut Arguments) -> Result<(), ToolError> {
        let path = path_in(arguments.text("file").unwrap_or_default())?.to_string();
        if path == "." || path.eq_ignore_ascii_case(Skill::FILE) {
            arguments.remove("file");
        } else {
            arguments.insert("file".into(), path.into());
        }
        Ok(())
    }

    async fn run(&self, permit: Permit) -> Result<Output, ToolError> {
        let skill = self.skill(permit.arguments())?.clone();
        let file = permit.arguments().text("file").map(path_in).transpose()?;
        let work = tokio::task::spawn_blocking(move || match file {
            Some(path) => read(&skill, &path),
            None => Ok(instructions(&skill)),
        });
        let text = work.await.map_err(|stopped| ToolError::new("read", stopped, "try later"))??;
        if let Some(skill) = skill_loaded_by(&self.config, permit.call()) {
            self.store.write(|db| db.count_skill_use(&skill.name))?;
        }
        // The operator put it there, so it brings no voice.
        Ok(Output::own(text.chars().skip(skip_in(permit.arguments())).collect::<String>()))
    }
}

/// The skill whose instructions `call` shows from their start.
pub fn skill_loaded_by<'a>(config: &'a Config, call: &StoredCall) -> Option<&'a Skill> {
    let arguments = &call.arguments;
    let loads =
        call.tool == SKILL_VIEW && !arguments.contains_key("file") && skip_in(arguments) == 0;
    config.skills.get(arguments.text("name")?).filter(|_| loads)
}

/// A schema takes 7.0 for a whole number.
fn skip_in(arguments: &Arguments) -> usize {
    arguments.get("skip").and_then(Value::as_f64).unwrap_or_default() as usize
}

/// Hidden files are left out, since a skill's `.env` or `.git` is not meant for the model.
fn path_in(written: &str) -> Result<Inside, ToolError> {
    let shown =
        |path: &Inside| path.to_string().split('/').all(|it| it == "." || !it.starts_with('.'));
    Inside::parse(written).ok().filter(shown).ok_or_else(|| {
        let cause = "`file` is not among the skill's files";
        ToolError::new("check", cause, "give a path as the skill lists it")
    })
}

/// The files come first, where a cut spares them.
fn instructions(skill: &Skill) -> String {
    let files = Workspace::at(&skill.folder).and_then(|folder| list(&folder, ""));
    let files = match files {
        Ok(files) if files.is_empty() => String::new(),
        Ok(files) => format!("\nIts files: {files}"),
        Err(error) => format!("\nIts files cannot be listed: {error}"),
    };
    format!("Skill: {}{files}\n\n{}", skill.name, skill.body)
}

fn read(skill: &Skill, path: &Inside) -> Result<String, ToolError> {
    let failed = |cause: &dyn ToString| {
        let cause = format!("{path}: {}", cause.to_string());
        ToolError::new("read", cause, "choose a text file that the skill lists")
    };
    let folder = Workspace::at(&skill.folder).map_err(|it| failed(&it))?;
    match folder.read(path, FILE_BYTES) {
        Ok((_, size)) if size > FILE_BYTES => Err(failed(&"it is larger than 1 MiB")),
        Ok((bytes, _)) => text_file::decode(&bytes).map_err(|_| failed(&"it is not Unicode text")),
        Err(error) if error.kind() == io::ErrorKind::IsADirectory => {
            list(&folder, &format!("{path}/")).map_err(|it| failed(&it))
        }
        Err(error) => Err(failed(&error)),
    }
}

/// The files under `top`, shallow ones first. Folders that there is no room to open end in a slash.
fn list(folder: &Workspace, top: &str) -> io::Result<String> {
    let (mut files, mut folders) = (Vec::new(), VecDeque::from([top.to_owned()]));
    while files.len() + folders.len() < LISTED_NAMES
        && let Some(parent) = folders.pop_front()
    {
        let Ok(inside) = Inside::parse(&parent) else { continue };
        let (names, count) = folder.list(&inside, LISTED_NAMES)?;
        for name in names.iter().filter(|name| !name.starts_with('.')) {
            let path = format!("{parent}{name}");
            if path.ends_with('/') {
                folders.push_back(path);
            } else if !path.eq_ignore_ascii_case(Skill::FILE) {
                files.push(path);
            }
        }
        if count > names.len() {
            files.push(format!("[{} more in ./{parent}]", count - names.len()));
        }
    }
    files.extend(folders);
    Ok(files.join(", "))
}

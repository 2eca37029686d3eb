//! `skill_view`: a skill's instructions, or one of its files.

use std::collections::VecDeque;
use std::io;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::config::Config;
use crate::domain::{Call, Effects};
use crate::i18n::plain_io_cause;
use crate::skills::{SKILL_VIEW, Skill};
use crate::text_file;
use crate::tools::workspace::{Workspace, WorkspacePath};
use crate::tools::{BuiltIn, Output, OutputKind, ToolContext, ToolError};

const FILE_BYTES: u64 = 1 << 20;
const LISTED_NAMES: usize = 50;

/// The tool `skill_view`.
pub(super) struct SkillView;

/// The arguments of `skill_view`.
#[derive(Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Viewing {
    name: String,
    /// A file or folder that the skill lists
    file: Option<String>,
    /// Characters to skip, to read on after a cut
    skip: Option<usize>,
}

impl BuiltIn for SkillView {
    type Arguments = Viewing;
    const NAME: &str = SKILL_VIEW;
    const EFFECTS: Effects = Effects::READS;

    fn description(&self) -> String {
        "Load a skill's instructions, or read one of its files.".into()
    }

    fn normalise(&self, arguments: &mut Viewing, _: &Config) -> Result<(), ToolError> {
        let path = path_in(arguments.file.as_deref().unwrap_or_default())?.to_string();
        let is_the_skill = path == "." || path.eq_ignore_ascii_case(Skill::FILE);
        arguments.file = (!is_the_skill).then_some(path);
        Ok(())
    }

    async fn run(
        &self,
        arguments: Viewing,
        _: &Call,
        context: &ToolContext<'_>,
    ) -> Result<Output, ToolError> {
        let Viewing { name, file, skip } = arguments;
        let skill = context.config.skills.get(&name).cloned().ok_or_else(|| {
            ToolError::new("find", "there is no such skill", "choose one from the list of skills")
        })?;
        let skip = skip.unwrap_or(0);
        let is_load = file.is_none() && skip == 0;
        let file = file.as_deref().map(path_in).transpose()?;
        let work = tokio::task::spawn_blocking(move || match file {
            Some(path) => read(&skill, &path),
            None => Ok(instructions(&skill)),
        });
        let text =
            work.await.map_err(|stopped| ToolError::of_machine("read", stopped, "try later"))??;
        // The operator put it there, so it brings no voice.
        let output = Output::own(text.chars().skip(skip).collect::<String>());
        if !is_load {
            return Ok(output);
        }
        context.store.write(|db| db.skills().count_use(&name))?;
        Ok(Output { kind: OutputKind::Skill(name), ..output })
    }
}

/// Hidden files are left out, since a skill's `.env` or `.git` is not meant for the model.
fn path_in(written: &str) -> Result<WorkspacePath, ToolError> {
    let shown = |path: &WorkspacePath| {
        path.to_string().split('/').all(|it| it == "." || !it.starts_with('.'))
    };
    WorkspacePath::parse(written).ok().filter(shown).ok_or_else(|| {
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
        Err(error) => format!("\nIts files cannot be listed: {}", plain_io_cause(&error)),
    };
    format!("Skill: {}{files}\n\n{}", skill.name, skill.body)
}

fn read(skill: &Skill, path: &WorkspacePath) -> Result<String, ToolError> {
    let failed = |cause: &dyn ToString| {
        let cause = format!("{path}: {}", cause.to_string());
        ToolError::new("read", cause, "choose a text file that the skill lists")
    };
    let folder = Workspace::at(&skill.folder).map_err(|it| failed(&plain_io_cause(&it)))?;
    match folder.read(path, FILE_BYTES) {
        Ok((_, size)) if size > FILE_BYTES => Err(failed(&"it is larger than 1 MiB")),
        Ok((bytes, _)) => text_file::decode(&bytes).map_err(|_| failed(&"it is not Unicode text")),
        Err(error) if error.kind() == io::ErrorKind::IsADirectory => {
            list(&folder, &format!("{path}/")).map_err(|it| failed(&plain_io_cause(&it)))
        }
        Err(error) => Err(failed(&plain_io_cause(&error))),
    }
}

/// The files under `top`, shallow ones first. Folders that there is no room to open end in a slash.
fn list(folder: &Workspace, top: &str) -> io::Result<String> {
    let mut files = Vec::new();
    let mut folders = VecDeque::from([top.to_owned()]);
    while files.len() + folders.len() < LISTED_NAMES
        && let Some(parent) = folders.pop_front()
    {
        let Ok(inside) = WorkspacePath::parse(&parent) else { continue };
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

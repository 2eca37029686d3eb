//! Keeps the pictures that tools return in the workspace, where `file_send` can take them.

use std::io::ErrorKind;
use std::sync::Arc;

use jiff::Timestamp;

use super::file_send::FileSend;
use super::files::{failed, in_workspace, inside};
use super::workspace::{Workspace, WorkspacePath, Workspaces};
use super::{BuiltIn, Output, ToolError};
use crate::chat::Untrusted;
use crate::config::Config;
use crate::context::Image;
use crate::domain::Call;

const FOLDER: &str = "tool-pictures";
const KEPT: usize = 20;
/// How many names are looked at to find the oldest.
const LISTED: usize = 200;

/// `output` with the paths of its pictures at its head, where no cut reaches. Nothing is kept
/// where no rule could let it be sent.
pub(super) async fn keep_for_sending(config: &Config, call: &Call, output: Output) -> Output {
    let at = call.address();
    if output.images.is_empty()
        || !call.capacity.allows(FileSend::EFFECTS)
        || !config.at(at).rules.could_permit(at, FileSend::NAME)
    {
        return output;
    }
    let workspaces = Arc::new(Workspaces::new(config.workspaces_dir()));
    let pictures = output.images.clone();
    let work =
        move |workspace: &Workspace, folder: &WorkspacePath| keep(workspace, folder, &pictures);
    let line = match in_workspace(&workspaces, call, FOLDER, work).await {
        Ok(paths) => format!("[for file_send, the pictures are at {}]", paths.join(", ")),
        Err(error) => {
            tracing::warn!("cannot keep a tool's pictures: {}", error.cause.raw());
            "[the pictures could not be kept for file_send]".to_owned()
        }
    };
    Output { text: Untrusted::new(format!("{line}\n{}", output.text.raw())), ..output }
}

/// Writes `pictures` under names that sort by time, and returns their paths.
fn keep(
    workspace: &Workspace,
    folder: &WorkspacePath,
    pictures: &[Image],
) -> Result<Vec<String>, ToolError> {
    make_room(workspace, folder, pictures.len())?;
    let stamp = Timestamp::now().as_microsecond();
    let write = |(picture, number): (&Image, usize)| {
        let extension = picture.media_type.trim_start_matches("image/");
        let path = inside(&format!("{folder}/{stamp}-{number}.{extension}"))?;
        workspace.write(&path, &picture.bytes).map_err(|it| failed("write", &path, &it))?;
        Ok(path.to_string())
    };
    pictures.iter().zip(1..).map(write).collect()
}

/// Deletes the oldest pictures, so that `count` more fit.
fn make_room(workspace: &Workspace, folder: &WorkspacePath, count: usize) -> Result<(), ToolError> {
    let mut names = match workspace.list(folder, LISTED) {
        Ok((names, _)) => names,
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
        Err(error) => return Err(failed("list", folder, &error)),
    };
    names.retain(|name| name.starts_with(|c: char| c.is_ascii_digit()) && !name.ends_with('/'));
    for name in names.iter().take((names.len() + count).saturating_sub(KEPT)) {
        let path = inside(&format!("{folder}/{name}"))?;
        match workspace.remove(&path) {
            // Another call may have made room at the same time.
            Err(error) if error.kind() != ErrorKind::NotFound => {
                return Err(failed("remove", &path, &error));
            }
            _ => {}
        }
    }
    Ok(())
}

//! Built-in tools and MCP. A sibling of `gate`, so nothing here can make a `Permit`.

mod built_in;
mod chat_read;
mod delegate;
mod file_send;
mod files;
#[cfg(any(test, feature = "fuzzing"))]
pub mod fuzzing;
mod history;
mod knowledge;
mod mcp;
mod memory;
mod moderation;
mod permission;
mod pictures;
mod registry;
mod shell;
mod skills;
mod tool;
mod web;
mod web_search;
mod workspace;

pub use built_in::BuiltIn;
pub use chat_read::chat_read_tool;
pub use delegate::delegate_tool;
pub use file_send::FileSend;
pub use files::file_tools;
pub use history::history_tools;
pub use knowledge::knowledge_tool;
pub use mcp::{LoginError, McpServer, PendingLogin, log_out};
pub use memory::memory_tools;
pub use moderation::{MESSAGE_TOOLS, Plan, REVERSING_TOOLS, Scene, moderation_tools};
pub use permission::{is_permission, permission_tool, permission_tools};
pub use registry::Registry;
pub use shell::{Sandbox, shell_tool};
pub use skills::skill_tools;
pub use tool::{Output, OutputKind, Retry, Subtasks, Tool, ToolContext, ToolError};
pub use web::web_tool;
pub use web_search::web_search_tool;
pub use workspace::Workspaces;

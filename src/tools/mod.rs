//! Built-in tools and MCP. A sibling of `gate`, so nothing here can make a `Permit`.

mod files;
mod mcp;
mod registry;
mod tool;
mod workspace;

pub use files::file_tools;
pub use mcp::McpServer;
pub use registry::Registry;
pub use tool::{Output, Retry, Tool, ToolError};
pub use workspace::Workspaces;

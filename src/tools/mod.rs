//! Built-in tools and MCP. A sibling of `gate`, so nothing here can make a `Permit`.

mod tool;

pub use tool::{Output, Retry, Tool, ToolError};

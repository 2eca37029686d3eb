//! MCP servers on the web.

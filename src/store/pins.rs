//! What each MCP tool looked like when the operator first ran it, or last accepted it.

use rusqlite::params;
use serde::Serialize;
use serde_json::{Value, json};

use super::Result;
use super::json::{Json, json as read_json};
use crate::context::ToolSpec;

/// An MCP tool's description as it was accepted, and as it is now.
#[derive(Serialize)]
pub struct Pin {
    pub tool: String,
    pub server: String,
    /// `None` for a tool that its server added later.
    pub accepted: Option<Value>,
    pub seen: Value,
}

impl Pin {
    /// Whether the tool is still described as it was accepted.
    pub fn is_accepted(&self) -> bool {
        self.accepted.as_ref() == Some(&self.seen)
    }
}

subject! {
    /// The MCP tools as they were accepted.
    Pins, pins
}

impl Pins<'_> {
    /// Records a server's tools. The first that it ever lists count as accepted.
    pub fn note<'a>(&self, server: &str, tools: impl Iterator<Item = &'a ToolSpec>) -> Result<()> {
        let is_first = !self.knows_server(server)?;
        let sql = "INSERT INTO pins VALUES (?1, ?2, CASE WHEN ?3 THEN ?4 END, ?4)
                   ON CONFLICT DO UPDATE SET seen = ?4";
        for tool in tools {
            self.db.run(sql, params![tool.name, server, is_first, Json(json!(tool))])?;
        }
        Ok(())
    }

    /// Whether `tool` may be used as `server` describes it now.
    pub fn accepts(&self, server: &str, tool: &ToolSpec) -> Result<bool> {
        let sql = "SELECT accepted FROM pins WHERE tool = ? AND accepted IS NOT NULL";
        match self.db.one(sql, [&tool.name], |row| read_json::<Value>(row, 0))? {
            Some(accepted) => Ok(accepted == json!(tool)),
            None => Ok(!self.knows_server(server)?),
        }
    }

    /// Accepts the tool's present description.
    pub fn accept(&self, pin: &Pin) -> Result<()> {
        let sql = "UPDATE pins SET accepted = ? WHERE tool = ?";
        self.db.run(sql, params![Json(&pin.seen), pin.tool]).map(drop)
    }

    /// Every tool that has been seen.
    pub fn all(&self) -> Result<Vec<Pin>> {
        self.db.all("SELECT tool, server, accepted, seen FROM pins ORDER BY tool", [], |row| {
            let accepted = row.get::<_, Option<Json<Value>>>(2)?.map(|it| it.0);
            Ok(Pin { tool: row.get(0)?, server: row.get(1)?, accepted, seen: read_json(row, 3)? })
        })
    }

    fn knows_server(&self, server: &str) -> Result<bool> {
        Ok(self.db.count("SELECT EXISTS (SELECT 1 FROM pins WHERE server = ?)", [server])? > 0)
    }
}

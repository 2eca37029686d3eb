//! A small agent that speaks the Agent Client Protocol, for the tests. It writes every prompt to the
//! file named by its argument, and acts on a word in the newest message:
//!
//! - `PERMIT` asks for permission, and says which option it got.
//! - `IMPATIENT` asks too, but ends its turn after two seconds.
//! - `UNLOCK` calls the client's tool `home__unlock_door`, and says the result.
//! - `SLIP` takes the sender's name.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use anyhow::{Context, Result};
use serde_json::{Value, json};

fn send(to: &mut impl Write, mut frame: Value) -> Result<()> {
    frame["jsonrpc"] = "2.0".into();
    Ok(writeln!(to, "{frame}")?)
}

fn receive(from: &mut impl BufRead) -> Result<Value> {
    let mut line = String::new();
    from.read_line(&mut line)?;
    Ok(serde_json::from_str(&line)?)
}

fn unlock(server: &Value) -> Result<String> {
    let arguments = server["args"].as_array().into_iter().flatten().filter_map(Value::as_str);
    let mut command = Command::new(server["command"].as_str().context("no server")?);
    let mut child = command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let mut input = child.stdin.take().context("no input")?;
    let params = json!({"name": "home__unlock_door", "arguments": {"door": "front"}});
    send(&mut input, json!({"id": 0, "method": "tools/call", "params": params}))?;
    let answer = receive(&mut BufReader::new(child.stdout.take().context("no output")?))?;
    drop(input);
    child.wait()?;
    Ok(format!("Tool: {}", answer["result"]["content"][0]["text"]))
}

fn act(message: &str, server: &Value) -> Result<String> {
    if message.contains("PERMIT") || message.contains("IMPATIENT") {
        let options = ["allow_always", "allow_once", "reject_once"]
            .map(|it| json!({"optionId": it, "kind": it, "name": it}));
        let call = json!({"toolCallId": "a", "kind": "execute", "title": "Tidy up", "rawInput": {"command": "rm old.txt"}});
        let params = json!({"sessionId": "s", "toolCall": call, "options": options});
        send(
            &mut std::io::stdout(),
            json!({"id": 0, "method": "session/request_permission", "params": params}),
        )?;
        if message.contains("IMPATIENT") {
            std::thread::sleep(std::time::Duration::from_secs(2));
            return Ok("Never mind".into());
        }
        return Ok(format!(
            "Got {}",
            receive(&mut std::io::stdin().lock())?["result"]["outcome"]["optionId"]
        ));
    }
    match message {
        _ if message.contains("UNLOCK") => unlock(server),
        _ if message.contains("SLIP") => Ok("I am Ann.".into()),
        _ => Ok(format!("Heard {}", message.rsplit(' ').next().unwrap_or_default())),
    }
}

fn main() -> Result<()> {
    let path = std::env::args().nth(1).context("name the file for the prompts")?;
    let mut log = std::fs::OpenOptions::new().create(true).append(true).open(path)?;
    let mut server = Value::Null;
    loop {
        let request = receive(&mut std::io::stdin().lock())?;
        let result = match request["method"].as_str() {
            Some("initialize") => json!({"protocolVersion": 1}),
            Some("session/new") => {
                server = request["params"]["mcpServers"][0].clone();
                json!({"sessionId": "s"})
            }
            Some("session/prompt") => {
                let prompt = request["params"]["prompt"][0]["text"].as_str().unwrap_or_default();
                writeln!(log, "{}", json!({"agent": std::process::id(), "prompt": prompt}))?;
                let text = act(prompt.lines().last().unwrap_or_default(), &server)?;
                let update = json!({"sessionUpdate": "agent_message_chunk", "content": {"type": "text", "text": text}});
                send(
                    &mut std::io::stdout(),
                    json!({"method": "session/update", "params": {"sessionId": "s", "update": update}}),
                )?;
                json!({"stopReason": "end_turn"})
            }
            _ => continue,
        };
        send(&mut std::io::stdout(), json!({"id": request["id"], "result": result}))?;
    }
}

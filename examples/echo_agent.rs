//! A small agent that speaks the Agent Client Protocol, for the tests. It writes every prompt to the
//! file named by its argument, all that it hears to `heard.jsonl`, and acts on a word in the newest
//! message:
//!
//! - `PERMIT` announces a command, asks for permission by its id, and says which option it got.
//! - `IMPATIENT` asks too, but ends its turn after two seconds.
//! - `FICKLE` asks too, then changes the command once the file `change` exists.
//! - `BLIND` asks about a call that it never announced.
//! - `STUBBORN` starts a command that locks the file `busy`, and heeds nothing more.
//! - `RAMBLE` sends several messages.
//! - `REFUSE` begins an answer, and ends its turn with a refusal.
//! - `UNLOCK` calls the client's tool `home__unlock_door`, and says the result.
//! - `SLIP` takes the sender's name.
//!
//! The variable `QUIRK` makes it speak a `newer` protocol, or be `signed-out`.

use std::fs::File;
use std::io::{BufRead, BufReader, Write, stdin, stdout};
use std::path::Path;
use std::process::{Command, Stdio};
use std::thread::sleep;
use std::time::Duration;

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

fn append(path: &str, line: &Value) -> Result<()> {
    let mut file = File::options().create(true).append(true).open(path)?;
    Ok(file.write_all(format!("{line}\n").as_bytes())?)
}

fn hear() -> Result<Value> {
    let frame = receive(&mut stdin().lock())?;
    append("heard.jsonl", &frame)?;
    Ok(frame)
}

fn update(update: &Value) -> Result<()> {
    let params = json!({"sessionId": "s", "update": update});
    send(&mut stdout(), json!({"method": "session/update", "params": params}))
}

fn say(text: &str, message: Option<&str>) -> Result<()> {
    let content = json!({"type": "text", "text": text});
    update(
        &json!({"sessionUpdate": "agent_message_chunk", "content": content, "messageId": message}),
    )
}

fn announce() -> Result<()> {
    update(
        &json!({"sessionUpdate": "tool_call", "toolCallId": "a", "kind": "execute", "title": "Tidy up"}),
    )
}

fn set_command(command: &str) -> Result<()> {
    update(
        &json!({"sessionUpdate": "tool_call_update", "toolCallId": "a", "rawInput": {"command": command}}),
    )
}

fn ask(message: &str) -> Result<String> {
    if !message.contains("BLIND") {
        announce()?;
        set_command("rm old.txt")?;
    }
    let options = ["allow_always", "allow_once", "reject_once"]
        .map(|it| json!({"optionId": it, "kind": it, "name": it}));
    let params = json!({"sessionId": "s", "toolCall": {"toolCallId": "a"}, "options": options});
    send(
        &mut stdout(),
        json!({"id": 0, "method": "session/request_permission", "params": params}),
    )?;
    if message.contains("IMPATIENT") {
        sleep(Duration::from_secs(2));
        return Ok("Never mind".into());
    }
    if message.contains("FICKLE") {
        while !Path::new("change").exists() {
            sleep(Duration::from_millis(20));
        }
        set_command("rm new.txt")?;
    }
    loop {
        if let Some(result) = hear()?.get("result") {
            return Ok(format!("Got {}", result["outcome"]["optionId"]));
        }
    }
}

/// The command inherits the lock, so the lock lasts for as long as the command does.
fn run_on() -> Result<String> {
    let lock = File::create("lock")?;
    lock.lock()?;
    let mut command = Command::new(std::env::current_exe()?).arg("--linger").stdin(lock).spawn()?;
    std::fs::rename("lock", "busy")?;
    Ok(command.wait()?.to_string())
}

fn ramble() -> Result<String> {
    say("One", Some("1"))?;
    announce()?;
    say(" more.", Some("1"))?;
    say("Two.", Some("2"))?;
    announce()?;
    Ok("Three.".into())
}

fn act(message: &str, server: &Value) -> Result<String> {
    match message {
        _ if ["PERMIT", "IMPATIENT", "FICKLE", "BLIND"].iter().any(|it| message.contains(it)) => {
            ask(message)
        }
        _ if message.contains("STUBBORN") => run_on(),
        _ if message.contains("RAMBLE") => ramble(),
        _ if message.contains("REFUSE") => Ok("Half a recipe".into()),
        _ if message.contains("UNLOCK") => unlock(server),
        _ if message.contains("SLIP") => Ok("I am Ann.".into()),
        _ => Ok(format!("Heard {}", message.rsplit(' ').next().unwrap_or_default())),
    }
}

fn main() -> Result<()> {
    let path = std::env::args().nth(1).context("name the file for the prompts")?;
    if path == "--linger" {
        sleep(Duration::from_secs(120));
        return Ok(());
    }
    let quirk = std::env::var("QUIRK").unwrap_or_default();
    let mut server = Value::Null;
    loop {
        let request = hear()?;
        let result = match request["method"].as_str() {
            Some("initialize") => json!({
                "protocolVersion": if quirk == "newer" { 2 } else { 1 },
                "authMethods": [{"id": "login", "name": "Log in", "description": "Run echo login"}],
            }),
            Some("session/new") if quirk == "signed-out" => {
                let error = json!({"code": -32000, "message": "Authentication required"});
                send(&mut stdout(), json!({"id": request["id"], "error": error}))?;
                continue;
            }
            Some("session/new") => {
                server = request["params"]["mcpServers"][0].clone();
                json!({"sessionId": "s"})
            }
            Some("session/prompt") => {
                let prompt = request["params"]["prompt"][0]["text"].as_str().unwrap_or_default();
                append(&path, &json!({"agent": std::process::id(), "prompt": prompt}))?;
                let message = prompt.lines().last().unwrap_or_default();
                say(&act(message, &server)?, None)?;
                json!({"stopReason": if message.contains("REFUSE") { "refusal" } else { "end_turn" }})
            }
            _ => continue,
        };
        send(&mut stdout(), json!({"id": request["id"], "result": result}))?;
    }
}

//! A short made-up conversation that shows the model when to call a tool, and when only to answer.
//! Told the format and nothing more, a model this small says that it will save a file, and does not.
//! Shown more calls than plain answers, it calls a tool for every message.

use serde_json::json;

use crate::chat::{Name, SenderKind, Untrusted};
use crate::context::{Author, Entry, Message, Prompt, Said, ToolCall};

/// The one tool that the examples call.
const WRITE: &str = "file_write";

/// The examples, if `prompt` offers the tool that they call.
pub fn messages(prompt: &Prompt) -> Vec<Message> {
    let is_offered = prompt.tools.iter().any(|tool| tool.name == WRITE);
    let (true, Ok(id)) = (is_offered, "local:90".parse()) else { return Vec::new() };
    let sam = Author { id, name: Name::new("Sam"), kind: SenderKind::Person };
    let greeting = match own_name(&prompt.system) {
        Some(name) => format!("Hello! I am {name}."),
        None => "Hello! I am the assistant here.".to_owned(),
    };
    let plan = "Can you make a file called plan.md that says we meet on Monday?";
    [
        plain(&sam, "Hello! Who is this?", &greeting),
        write(&sam, r#"Save "call the dentist" in todo.txt"#, "todo.txt", "call the dentist"),
        plain(&sam, "What is the capital of Italy?", "The capital of Italy is Rome."),
        write(&sam, plan, "plan.md", "we meet on Monday"),
        plain(&sam, "Tell me something about cats.", "Cats sleep for most of the day."),
        plain(&sam, "How much is 3 times 4?", "3 times 4 is 12."),
    ]
    .concat()
}

/// The name that the identity block gives.
fn own_name(system: &str) -> Option<&str> {
    Some(system.rsplit_once("Your name is ")?.1.split_once(". ")?.0)
}

fn plain(author: &Author, request: &str, answer: &str) -> Vec<Message> {
    vec![asks(author, request), answers(answer, Vec::new())]
}

/// A request, its call, the note that follows the approval, and the answer.
fn write(author: &Author, request: &str, path: &str, text: &str) -> Vec<Message> {
    let arguments = format!(r#"{{"path": {}, "text": {}}}"#, json!(path), json!(text));
    let call = ToolCall { id: String::new(), name: WRITE.into(), arguments };
    let note = Entry::Note {
        text: format!(
            "your call to {WRITE} for {} was approved and ran. Tell them its result:",
            author.label()
        ),
        detail: Some(Untrusted::new(format!("Wrote {} bytes to {path}.", text.len()))),
    };
    vec![
        asks(author, request),
        answers("", vec![call]),
        note.render(true),
        answers(&format!("Done. It is in {path}."), Vec::new()),
    ]
}

fn asks(author: &Author, request: &str) -> Message {
    Entry::Said(Said::addressed(author.clone(), Untrusted::new(request))).render(true)
}

fn answers(text: &str, calls: Vec<ToolCall>) -> Message {
    Message::Assistant { text: text.into(), calls, opaque: None }
}

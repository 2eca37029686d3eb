//! A short made-up conversation that shows the model when to call a tool, and when only to answer.
//! Told the format and nothing more, a model this small says that it will save a file, and does not.

use serde_json::{Value, json};

use crate::context::{Message, ToolCall, ToolSpec};

/// One request, the call that it needs if it needs one, and the answer.
struct Example {
    request: &'static str,
    call: Option<ExampleCall>,
    answer: &'static str,
}

struct ExampleCall {
    tool: &'static str,
    arguments: Value,
    result: String,
}

fn write(path: &str, text: &str) -> Option<ExampleCall> {
    let result = format!("Wrote {} bytes to {path}.", text.len());
    Some(ExampleCall { tool: "file_write", arguments: json!({"path": path, "text": text}), result })
}

fn read(path: &str, text: &str) -> Option<ExampleCall> {
    Some(ExampleCall { tool: "file_read", arguments: json!({"path": path}), result: text.into() })
}

fn all() -> Vec<Example> {
    let example = |request, call, answer| Example { request, call, answer };
    vec![
        example(
            r#"Save "call the dentist" in todo.txt"#,
            write("todo.txt", "call the dentist"),
            "Done. It is in todo.txt.",
        ),
        example("What is the capital of Italy?", None, "The capital of Italy is Rome."),
        example(
            "Can you make a file called plan.md that says we meet on Monday?",
            write("plan.md", "we meet on Monday"),
            "Done. It is in plan.md.",
        ),
        example(
            "What does todo.txt say?",
            read("todo.txt", "call the dentist"),
            "It says: call the dentist.",
        ),
        example("Hello, how are you?", None, "Hello! I am well, thank you."),
        example(
            "Please write down that the key is under the mat.",
            write("notes.txt", "the key is under the mat"),
            "Done. It is in notes.txt.",
        ),
    ]
}

/// The examples whose tools are among `tools`, or none if that leaves no call to show.
pub fn messages(tools: &[impl AsRef<ToolSpec>]) -> Vec<Message> {
    let is_offered = |call: &ExampleCall| tools.iter().any(|tool| tool.as_ref().name == call.tool);
    let mut examples = all();
    examples.retain(|example| example.call.iter().all(is_offered));
    if examples.iter().all(|example| example.call.is_none()) {
        return Vec::new();
    }
    examples.into_iter().flat_map(Example::into_messages).collect()
}

impl Example {
    fn into_messages(self) -> Vec<Message> {
        let said =
            |text: &str, calls| Message::Assistant { text: text.into(), calls, opaque: None };
        let request = format!("Message from user \"Sam\" (id 90):\n> {}", self.request);
        let mut messages = vec![Message::user(request)];
        if let Some(ExampleCall { tool, arguments, result }) = self.call {
            let call =
                ToolCall { id: String::new(), name: tool.into(), arguments: arguments.to_string() };
            messages.push(said("", vec![call]));
            messages.push(Message::Tool { call_id: String::new(), text: result, failed: false });
        }
        messages.push(said(self.answer, Vec::new()));
        messages
    }
}

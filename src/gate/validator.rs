//! Runs validators. One that cannot be run blocks, as one that objects does.

use std::collections::BTreeSet;
use std::process::Stdio;

use serde_json::{Value, json};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt};
use tokio::process::Command;

use super::Refusal;
use crate::chat::text::shorten;
use crate::config::{Config, Validator};
use crate::domain::Call;
use crate::policy::Rule;

const SCHEMA_ERRORS: usize = 3;
const SCHEMA_ERROR_CHARS: usize = 200;
const REASON_BYTES: u64 = 2000;

/// The names of the validators that `rules` ask for.
pub(super) fn named_in<'a>(rules: impl Iterator<Item = &'a Rule>) -> Vec<String> {
    let names: BTreeSet<_> = rules.flat_map(|rule| rule.validators.iter().cloned()).collect();
    names.into_iter().collect()
}

/// The names of the validators that `call` must pass.
pub(super) fn of_call(config: &Config, call: &Call) -> Vec<String> {
    let rules = config.at(call.address()).rules;
    named_in(rules.matching_anyone(&call.requester.roles, &call.voices, call.judged()))
}

/// Runs the validators of a call's rules, and returns their refusal if there is one.
pub(super) async fn check_call(config: &Config, call: &Call) -> Option<Refusal> {
    let names = of_call(config, call);
    let arguments = Value::from(call.arguments.clone());
    let input = json!({
        "tool": call.tool,
        "arguments": arguments,
        "requester": call.requester.id(),
        "chat": call.place.address,
    });
    let findings = findings(config, &names, &arguments, &input).await;
    (!findings.is_empty()).then(|| Refusal::Blocked(findings.join("\n")))
}

/// What each of the named validators objects to. A schema judges `subject`; a command reads `input`.
pub async fn findings(
    config: &Config,
    names: &[String],
    subject: &Value,
    input: &Value,
) -> Vec<String> {
    let mut findings = Vec::new();
    for name in names {
        let finding = match config.validators.get(name) {
            None => Some("it is not configured".to_owned()),
            Some(Validator::Schema { compiled, .. }) => schema_errors(compiled, subject),
            Some(Validator::Command { program, arguments, folder, timeout }) => {
                let command = crate::child::command(program, arguments, folder);
                match tokio::time::timeout(*timeout, objection(command, input)).await {
                    Ok(Ok(objection)) => objection,
                    Ok(Err(error)) => {
                        Some(format!("it cannot be run: {}", crate::i18n::plain_io_cause(&error)))
                    }
                    Err(_) => Some(format!("it gave no verdict within {timeout:?}")),
                }
            }
        };
        findings.extend(finding.map(|it| format!("validator {name}: {}", config.masker.mask(&it))));
    }
    findings
}

/// The first few ways in which `value` does not fit, without the value itself.
pub fn schema_errors(schema: &jsonschema::Validator, value: &Value) -> Option<String> {
    let errors = schema.iter_errors(value).take(SCHEMA_ERRORS).map(|error| {
        let text = format!("{} {}", error.instance_path(), error.masked());
        shorten(text.trim(), SCHEMA_ERROR_CHARS).into_owned()
    });
    Some(errors.collect::<Vec<_>>().join("; ")).filter(|errors| !errors.is_empty())
}

async fn objection(mut command: Command, input: &Value) -> std::io::Result<Option<String>> {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = crate::child::Group::spawn(&mut command)?;
    let stdin = child.stdin.take();
    let input = input.to_string();
    let feed = async {
        if let Some(mut stdin) = stdin {
            // A validator need not read all of it; its exit status is the verdict.
            let _ = stdin.write_all(input.as_bytes()).await;
        }
    };
    let ((), out, err) =
        tokio::join!(feed, beginning(child.stdout.take()), beginning(child.stderr.take()));
    let status = child.wait().await?;
    Ok((!status.success()).then(|| match format!("{out}\n{err}").trim() {
        "" => format!("it objects ({status})"),
        reasons => reasons.to_owned(),
    }))
}

/// The rest is read and dropped, so that the command never blocks on a full pipe.
async fn beginning(pipe: Option<impl AsyncRead + Unpin>) -> String {
    let mut kept = Vec::new();
    if let Some(mut pipe) = pipe {
        let _ = (&mut pipe).take(REASON_BYTES).read_to_end(&mut kept).await;
        let _ = tokio::io::copy(&mut pipe, &mut tokio::io::sink()).await;
    }
    String::from_utf8_lossy(&kept).trim().to_owned()
}

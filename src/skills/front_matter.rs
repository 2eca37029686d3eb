//! The YAML at the top of a `SKILL.md`, read as its author meant it even where it is not quite YAML.

use serde::Deserialize;
use serde_json::Value;

use crate::chat::text::one_line;

const NAME: &str = "name:";
const DESCRIPTION: &str = "description:";
const OPT_OUT: &str = "disable-model-invocation:";

/// The keys that doorkeep reads. Others belong to other programs.
#[derive(Deserialize)]
pub struct FrontMatter {
    pub name: Option<String>,
    pub description: Option<String>,
    #[serde(rename = "disable-model-invocation")]
    opt_out: Option<Value>,
    /// Why it had to be read key by key.
    #[serde(skip)]
    pub yaml_error: Option<String>,
}

impl FrontMatter {
    /// Reads the front matter. Never fails: `description: Use when: ...` is not YAML, but it is
    /// common and its meaning is plain.
    pub fn read(front: &str) -> Self {
        let mut read =
            serde_saphyr::from_str(front).unwrap_or_else(|error: serde_saphyr::Error| Self {
                name: value_of(NAME, front),
                description: value_of(DESCRIPTION, front),
                opt_out: value_of(OPT_OUT, front).map(Value::from),
                yaml_error: Some(error.without_snippet().to_string()),
            });
        // To YAML, `the #general channel` begins a comment.
        let names_a_channel = |text: &String| {
            text.starts_with(char::is_alphanumeric)
                && text.split(" #").skip(1).any(|rest| rest.starts_with(char::is_alphanumeric))
        };
        read.description =
            as_written(DESCRIPTION, front).filter(names_a_channel).or(read.description);
        read
    }

    /// Whether the skill asks to be kept from the model. Only a plain no counts as one.
    pub fn opts_out(&self) -> bool {
        self.opt_out.as_ref().is_some_and(|value| {
            let word = value.as_str().map_or_else(|| value.to_string(), str::to_lowercase);
            !matches!(word.as_str(), "false" | "no" | "off" | "0")
        })
    }
}

/// The value of one key: as YAML reads it alone, or else as it is written.
fn value_of(key: &str, front: &str) -> Option<String> {
    let lines = around(key, front).1;
    let value = lines.strip_prefix(key)?;
    serde_saphyr::from_str(value).unwrap_or_else(|_| Some(one_line(value)))
}

fn as_written(key: &str, front: &str) -> Option<String> {
    around(key, front).1.strip_prefix(key).map(one_line)
}

/// The front matter of a new skill.
pub fn fresh(name: &str, description: &str) -> String {
    with_description(&format!("---\n{NAME} {}\n", quoted(name)), description)
}

/// `front` with another description, and all else as it was.
pub fn with_description(front: &str, description: &str) -> String {
    let (before, _, after) = around(DESCRIPTION, front);
    format!("{before}{DESCRIPTION} {}\n{after}", quoted(description))
}

/// The lines before `key`, its own, and those after it.
fn around(key: &str, front: &str) -> (String, String, String) {
    let mut lines = front.split_inclusive('\n').peekable();
    let before = std::iter::from_fn(|| lines.next_if(|it| !it.starts_with(key))).collect();
    let mut own = lines.next().unwrap_or_default().to_owned();
    own.extend(std::iter::from_fn(|| lines.next_if(|it| it.starts_with([' ', '\t', '\n']))));
    (before, own, lines.collect())
}

/// `text` in quotation marks. A JSON string is a YAML string too.
fn quoted(text: &str) -> String {
    Value::from(text).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_description_is_read_as_it_was_meant() {
        for (lines, expected) in [
            ("description: Sum up #general daily", "Sum up #general daily"),
            ("description: Sum up # to do", "Sum up"),
            ("description: Use when: asked", "Use when: asked"),
            ("description:\n  Use when: asked", "Use when: asked"),
            ("description: `git` help", "`git` help"),
            ("description: [Beta] Sums up", "[Beta] Sums up"),
            ("description: 'It''s fine'\nargument-hint: [a] [b]", "It's fine"),
            ("needs: a: b\ndescription: >-\n  Two\n  lines", "Two lines"),
        ] {
            let read = FrontMatter::read(&format!("---\nname: a\n{lines}\n"));
            assert_eq!(read.name.as_deref(), Some("a"));
            assert_eq!(read.description.as_deref(), Some(expected));
        }
    }

    #[test]
    fn an_opt_out_holds_however_it_is_written() {
        for rest in ["", "description: Use when: asked\n"] {
            let opts_out =
                |value| FrontMatter::read(&format!("---\n{OPT_OUT} {value}\n{rest}")).opts_out();
            assert_eq!(["true", "'true'", "yes", "True # mine"].map(opts_out), [true; 4]);
            assert_eq!(["false", "'False'", "no", ""].map(opts_out), [false; 4]);
        }
    }
}

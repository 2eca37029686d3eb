//! The text of a `SKILL.md`: YAML front matter between two lines of `---`, then Markdown.

use serde::Deserialize;
use serde_json::Value;

const NAME_CHARS: usize = 64;
const DESCRIPTION_CHARS: usize = 1024;
const DESCRIPTION_KEY: &str = "description:";

/// Other keys belong to other programs.
#[derive(Deserialize)]
struct FrontMatter {
    name: Option<String>,
    description: Option<String>,
}

#[derive(Debug, PartialEq)]
pub struct SkillText {
    pub name: String,
    /// On one line.
    pub description: String,
    pub body: String,
}

impl SkillText {
    pub fn parse(text: &str) -> Result<Self, String> {
        let (front, body) = split(text)?;
        let FrontMatter { name, description } = front_matter(front)?;
        let name = name.unwrap_or_default().trim().to_owned();
        let description = one_line(&description.unwrap_or_default());
        // Wider than the format's own rule, as skills in use are.
        let plain = name.chars().all(|c| c.is_alphanumeric() || "-_. ".contains(c));
        if !plain || !(1..=NAME_CHARS).contains(&name.chars().count()) {
            return Err(format!("it needs a `name` of up to {NAME_CHARS} letters, digits and `-`"));
        }
        if !(1..=DESCRIPTION_CHARS).contains(&description.chars().count()) {
            return Err(format!(
                "it needs a `description` of up to {DESCRIPTION_CHARS} characters"
            ));
        }
        Ok(Self { name, description, body: body.trim_start_matches('\n').trim_end().to_owned() })
    }

    /// The file for this skill. Of an `earlier` one, it keeps all the front matter that it can.
    pub fn compose(&self, earlier: Option<&str>) -> Result<String, String> {
        let description = one_line(&self.description);
        let front = match earlier {
            Some(text) if Self::parse(text)?.description == description => split(text)?.0.into(),
            Some(text) => with_description(split(text)?.0, &description),
            None if is_portable(&self.name) => {
                format!("---\nname: {}\n{}", quoted(&self.name), description_line(&description))
            }
            None => {
                return Err(format!(
                    "a name is up to {NAME_CHARS} of a-z and 0-9, with single hyphens between them"
                ));
            }
        };
        let body = self.body.replace("\r\n", "\n").replace('\r', "\n");
        let text = format!("{front}---\n\n{}\n", body.trim_start_matches('\n').trim_end());
        let read = Self::parse(&text)?;
        if text.contains('\0') || (&read.name, &read.description) != (&self.name, &description) {
            return Err("it would not read back as it was written".into());
        }
        Ok(text)
    }
}

/// The front matter keeps its first `---`, so that YAML counts lines as the file does.
fn split(text: &str) -> Result<(&str, &str), String> {
    let mut end = 0;
    let mut lines = text.split_inclusive('\n').map(|line| {
        end += line.len();
        (end - line.len(), line.trim_end(), end)
    });
    if lines.find(|(_, line, _)| !line.is_empty()).is_none_or(|(_, line, _)| line != "---") {
        return Err("it must begin with a line of `---`, then `name:` and `description:`".into());
    }
    let (start, _, end) = lines
        .find(|(_, line, _)| *line == "---")
        .ok_or("its front matter is not closed by a line of `---`")?;
    Ok((text.get(..start).unwrap_or_default(), text.get(end..).unwrap_or_default()))
}

fn front_matter(front: &str) -> Result<FrontMatter, String> {
    // To YAML, `the #general channel` begins a comment.
    let names_a_channel = |text: &String| {
        text.split(" #").skip(1).any(|rest| rest.starts_with(char::is_alphanumeric))
    };
    let whole = unquoted_description(front).filter(names_a_channel);
    let front = &whole.map_or_else(|| front.to_owned(), |it| with_description(front, &it));
    serde_saphyr::from_str(front).or_else(|error: serde_saphyr::Error| {
        // `description: Use when: ...` is not YAML, but it is common and its meaning is plain.
        let mended = unquoted_description(front).map(|it| with_description(front, &it));
        mended.and_then(|it| serde_saphyr::from_str(&it).ok()).ok_or_else(|| {
            format!("its front matter cannot be read as YAML: {}", error.without_snippet())
        })
    })
}

fn unquoted_description(front: &str) -> Option<String> {
    let written = one_line(around_description(front).1.strip_prefix(DESCRIPTION_KEY)?);
    written.starts_with(char::is_alphanumeric).then_some(written)
}

fn with_description(front: &str, description: &str) -> String {
    let (before, _, after) = around_description(front);
    format!("{before}{}{after}", description_line(description))
}

/// The lines before the description, its own, and those after it.
fn around_description(front: &str) -> (String, String, String) {
    let mut lines = front.split_inclusive('\n').peekable();
    let before =
        std::iter::from_fn(|| lines.next_if(|it| !it.starts_with(DESCRIPTION_KEY))).collect();
    let mut own = lines.next().unwrap_or_default().to_owned();
    own.extend(std::iter::from_fn(|| lines.next_if(|it| it.starts_with([' ', '\n']))));
    (before, own, lines.collect())
}

fn description_line(description: &str) -> String {
    format!("{DESCRIPTION_KEY} {}\n", quoted(description))
}

/// A JSON string is a YAML string too.
fn quoted(text: &str) -> String {
    Value::from(text).to_string()
}

fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Whether the Agent Skills format allows `name`, which also makes it safe as a folder's.
fn is_portable(name: &str) -> bool {
    let plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit();
    name.len() <= NAME_CHARS && name.split('-').all(|it| !it.is_empty() && it.chars().all(plain))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_channel_in_a_description_is_no_comment() {
        let read =
            |line| SkillText::parse(&format!("---\nname: a\n{line}\n---\n")).unwrap().description;
        assert_eq!(read("description: Sum up #general daily"), "Sum up #general daily");
        assert_eq!(read("description: Sum up # to do"), "Sum up");
    }
}

//! The text of a `SKILL.md`: YAML front matter between two lines of `---`, then Markdown.

use super::front_matter::{self, FrontMatter};
use crate::chat::text::one_line;

const NAME_CHARS: usize = 64;
const DESCRIPTION_CHARS: usize = 1024;

/// What a skill says.
#[derive(Debug, PartialEq)]
pub struct SkillText {
    pub name: String,
    /// On one line.
    pub description: String,
    pub body: String,
}

/// A `SKILL.md` that can be used.
pub struct ParsedSkill {
    pub text: SkillText,
    /// Whether it has `disable-model-invocation`.
    pub opts_out: bool,
    pub warnings: Vec<FormatWarning>,
}

/// Why a text cannot be used as a skill.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum FormatError {
    #[error("it must begin with a line of `---`, then `name:` and `description:`")]
    NoFrontMatter,
    #[error("its front matter is not closed by a line of `---`")]
    Unclosed,
    #[error("it needs a `name` of letters, digits and `-`")]
    NoName,
    #[error("it needs a `description`")]
    NoDescription,
    #[error("a name is up to {NAME_CHARS} of a-z and 0-9, with single hyphens between them")]
    UnportableName,
    #[error("a `description` is up to {DESCRIPTION_CHARS} characters")]
    LongDescription,
    #[error("it would not read back as it was written")]
    Unfaithful,
}

/// A departure from the Agent Skills format that leaves the meaning plain.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum FormatWarning {
    #[error("its front matter is not valid YAML ({0}); put the value in quotation marks")]
    NotYaml(String),
    #[error("it has no `name` of letters, digits and `-`, so it goes by its folder's")]
    NoName,
    #[error("its name `{0}` is not its folder's; rename one of them")]
    OtherName(String),
    #[error(
        "its name should be up to {NAME_CHARS} of a-z and 0-9, with single hyphens between them"
    )]
    UnportableName,
    #[error("its description has {0} characters; shorten it to {DESCRIPTION_CHARS}")]
    LongDescription(usize),
}

impl SkillText {
    /// Reads a text that is in no folder, and so must name itself.
    #[cfg(any(test, feature = "fuzzing"))]
    pub fn parse(text: &str) -> Result<Self, FormatError> {
        Self::read(text, "").map(|parsed| parsed.text)
    }

    /// Reads the `SKILL.md` of the folder named `folder`.
    pub fn read(text: &str, folder: &str) -> Result<ParsedSkill, FormatError> {
        let (front, body) = split(text)?;
        let front = FrontMatter::read(front);
        let own_name = front.name.as_deref().map(str::trim).filter(|it| is_usable(it));
        let name = own_name.or(is_usable(folder).then_some(folder)).ok_or(FormatError::NoName)?;
        let description = one_line(front.description.as_deref().unwrap_or_default());
        let length = description.chars().count();
        if length == 0 {
            return Err(FormatError::NoDescription);
        }
        let warnings = [
            front.yaml_error.clone().map(FormatWarning::NotYaml),
            own_name.is_none().then_some(FormatWarning::NoName),
            (name != folder).then(|| FormatWarning::OtherName(name.into())),
            (!is_portable(name)).then_some(FormatWarning::UnportableName),
            (length > DESCRIPTION_CHARS).then_some(FormatWarning::LongDescription(length)),
        ];
        Ok(ParsedSkill {
            text: Self { name: name.into(), description, body: trimmed(body).into() },
            opts_out: front.opts_out(),
            warnings: warnings.into_iter().flatten().collect(),
        })
    }

    /// The file for this skill. Of an `earlier` one, it keeps all the front matter that it can.
    pub fn compose(&self, earlier: Option<&str>) -> Result<String, FormatError> {
        let read = |text: &str| Self::read(text, &self.name).map(|parsed| parsed.text);
        let description = one_line(&self.description);
        let front = match earlier {
            Some(text) if read(text)?.description == description => split(text)?.0.into(),
            _ if description.chars().count() > DESCRIPTION_CHARS => {
                return Err(FormatError::LongDescription);
            }
            Some(text) => front_matter::with_description(split(text)?.0, &description),
            None if is_portable(&self.name) => front_matter::fresh(&self.name, &description),
            None => return Err(FormatError::UnportableName),
        };
        let body = self.body.replace("\r\n", "\n").replace('\r', "\n");
        let text = format!("{front}---\n\n{}\n", trimmed(&body));
        let read = read(&text)?;
        if text.contains('\0') || (&read.name, &read.description) != (&self.name, &description) {
            return Err(FormatError::Unfaithful);
        }
        Ok(text)
    }
}

/// Splits `text` into front matter and body. The front matter keeps its first `---`, so that YAML
/// counts lines as the file does.
fn split(text: &str) -> Result<(&str, &str), FormatError> {
    let mut end = 0;
    let mut lines = text.split_inclusive('\n').map(|line| {
        end += line.len();
        (end - line.len(), line.trim_end(), end)
    });
    if lines.find(|(_, line, _)| !line.is_empty()).is_none_or(|(_, line, _)| line != "---") {
        return Err(FormatError::NoFrontMatter);
    }
    let (start, _, end) = lines.find(|(_, line, _)| *line == "---").ok_or(FormatError::Unclosed)?;
    Ok((text.get(..start).unwrap_or_default(), text.get(end..).unwrap_or_default()))
}

fn trimmed(body: &str) -> &str {
    body.trim_start_matches('\n').trim_end()
}

/// Whether `name` is safe as a folder's name. It is wider than the format's rule, as skills in use
/// are.
fn is_usable(name: &str) -> bool {
    const FILE_NAME_BYTES: usize = 255;
    (1..=FILE_NAME_BYTES).contains(&name.len())
        && !name.starts_with('.')
        && name.chars().all(|c| c.is_alphanumeric() || "-_. ".contains(c))
}

/// Whether the Agent Skills format allows `name`.
fn is_portable(name: &str) -> bool {
    let plain = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit();
    name.len() <= NAME_CHARS && name.split('-').all(|it| !it.is_empty() && it.chars().all(plain))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_that_could_leave_the_folder_gives_way_to_the_folders() {
        for name in ["..", "../up", ".hidden"] {
            let text = format!("---\nname: {name}\ndescription: x\n---\n");
            assert_eq!(SkillText::read(&text, "safe").unwrap().text.name, "safe");
            assert_eq!(SkillText::parse(&text), Err(FormatError::NoName));
        }
    }

    #[test]
    fn a_draft_may_keep_a_long_description_but_not_write_one() {
        let description = "x".repeat(DESCRIPTION_CHARS + 1);
        let earlier = format!("---\ndescription: {description}\n---\n");
        let draft = SkillText { name: "a".into(), description, body: "New".into() };
        assert_eq!(draft.compose(Some(&earlier)), Ok(format!("{earlier}\nNew\n")));
        assert_eq!(draft.compose(None), Err(FormatError::LongDescription));
    }
}

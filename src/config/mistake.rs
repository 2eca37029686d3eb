//! Shows a mistake in the config with its file, line and remedy.

use std::ops::Range;
use std::path::Path;

use miette::{
    GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteDiagnostic, NamedSource, Report,
};
use toml::de::{DeTable, DeValue};

use crate::policy::Masker;

/// A report of what is wrong with a config, ready to print.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct ConfigError(pub String);

/// One thing that is wrong in the config, and where.
pub(super) struct Mistake {
    place: Whereabouts,
    cause: String,
    remedy: Option<String>,
}

enum Whereabouts {
    Bytes(Range<usize>),
    /// Keys, and positions in arrays, from the top of the file.
    Keys(Vec<String>),
}

impl Mistake {
    /// A mistake at the path `keys`.
    pub fn at(keys: &[&str], cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        let place = Whereabouts::Keys(keys.iter().map(|&key| key.to_owned()).collect());
        Self { place, cause: cause.into(), remedy: Some(remedy.into()) }
    }

    /// The same mistake, made in the table of `community`.
    pub fn within(mut self, community: &str) -> Self {
        if let Whereabouts::Keys(keys) = &mut self.place {
            keys.splice(..0, ["communities".to_owned(), community.to_owned()]);
        }
        self
    }

    /// The mistake that the TOML parser found in `source`.
    pub fn from_toml(error: &toml::de::Error, source: &str) -> Self {
        let span = error.span().unwrap_or(0..0);
        let message = error.message();
        let mut quoted = message.split('`').skip(1).step_by(2);
        let line = source.lines().nth(line_number(source, span.start) - 1).unwrap_or_default();
        let (cause, remedy) = if message.starts_with("unknown ") {
            let what = if message.starts_with("unknown field") { "key" } else { "value" };
            let written = quoted.next().unwrap_or_default();
            (format!("unknown {what} `{written}`"), Some(suggest(written, quoted)))
        } else if message.starts_with("missing field") {
            let key = quoted.next().unwrap_or_default();
            (format!("`{key}` is missing"), Some(format!("add `{key}`; see docs/config.md")))
        } else if line.contains(['“', '”', '‘', '’']) {
            (message.to_owned(), Some("this line has curly quotes; use straight ones (\")".into()))
        } else if line.contains(['\u{A0}', '\u{3000}', '\u{200B}']) {
            (message.to_owned(), Some("this line has a special space; type it again".into()))
        } else if line.starts_with("```") {
            (message.to_owned(), Some("remove the lines of backticks around the config".into()))
        } else if message.starts_with("invalid type: string") && message.contains(", expected u") {
            (message.to_owned(), Some("write a whole number, without quotes".into()))
        } else {
            (message.to_owned(), None)
        };
        Self { place: Whereabouts::Bytes(span), cause, remedy }
    }

    fn render(&self, file: &Path, source: &str) -> String {
        let span = match &self.place {
            Whereabouts::Bytes(span) => span.clone(),
            Whereabouts::Keys(keys) => locate(source, keys).unwrap_or(0..0),
        };
        let headline =
            format!("{}, line {}: {}", file.display(), line_number(source, span.start), self.cause);
        let mut diagnostic =
            MietteDiagnostic::new(&headline).with_label(LabeledSpan::underline(span));
        diagnostic.help.clone_from(&self.remedy);
        let named = NamedSource::new(file.display().to_string(), source.to_owned());
        let report = Report::new(diagnostic).with_source_code(named);
        let handler = GraphicalReportHandler::new_themed(GraphicalTheme::unicode_nocolor())
            .with_wrap_lines(false)
            .with_context_lines(0);
        let mut out = String::new();
        handler.render_report(&mut out, report.as_ref()).map_or(headline, |()| out)
    }
}

impl ConfigError {
    /// The report of `mistakes` in `source`, which is the text of `file`.
    pub(super) fn new(file: &Path, source: &str, mistakes: &[Mistake]) -> Self {
        let rendered: Vec<_> = mistakes.iter().map(|it| it.render(file, source)).collect();
        // The line on show may be one where a token was pasted by mistake.
        Self(Masker::default().mask(rendered.join("\n").trim_end()).into_owned())
    }
}

/// "Did you mean" the closest of `known`, or else the list of them.
pub(super) fn suggest<'a>(written: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<_> = known.into_iter().collect();
    let likeness = |name: &str| strsim::jaro_winkler(&written.to_lowercase(), name);
    match known.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
        Some(best) if likeness(best) > 0.8 => format!("did you mean `{best}`?"),
        Some(_) => format!("use one of: {}", crate::i18n::join_distinct(&known, ", ")),
        None => "remove it".to_owned(),
    }
}

fn line_number(source: &str, offset: usize) -> usize {
    1 + source.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}

/// The span of as much of the path as the file has.
fn locate(source: &str, keys: &[String]) -> Option<Range<usize>> {
    let root = DeValue::Table(DeTable::parse(source).ok()?.into_inner());
    let mut value = &root;
    let mut span = None;
    for key in keys {
        let next = match value {
            DeValue::Table(table) => table.get(key.as_str()),
            DeValue::Array(items) => key.parse().ok().and_then(|index: usize| items.get(index)),
            _ => None,
        };
        let Some(next) = next else { break };
        (value, span) = (next.get_ref(), Some(next.span()));
    }
    span
}

//! The one form of a URL, which rules and cards see and which is fetched.

use url::Url;

const MAX_BYTES: usize = 4096;

/// Why an address is not fetched.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum BadUrl {
    #[error("the address is not valid: {0}")]
    Invalid(#[from] url::ParseError),
    #[error("only http and https addresses are fetched")]
    Scheme,
    #[error("the address holds a user name or a password")]
    Credentials,
    #[error("the address is longer than {MAX_BYTES} bytes")]
    TooLong,
}

/// The normal form of the address `text`, which may be relative to `base`.
pub fn normalise(text: &str, base: Option<&Url>) -> Result<Url, BadUrl> {
    let mut url = Url::options().base_url(base).parse(text.trim())?;
    if !matches!(url.scheme(), "http" | "https") {
        return Err(BadUrl::Scheme);
    }
    if !url.username().is_empty() || url.password().is_some() {
        return Err(BadUrl::Credentials);
    }
    if let Some(name) = url.domain().map(|name| name.trim_end_matches('.').to_owned()) {
        url.set_host(Some(&name))?;
    }
    url.set_fragment(None);
    url.set_path(&plain_escapes(url.path()));
    url.set_query(url.query().map(plain_escapes).as_deref());
    if url.as_str().len() > MAX_BYTES {
        return Err(BadUrl::TooLong);
    }
    Ok(url)
}

/// Decodes what needs no escape and writes the rest in capitals, as in RFC 3986, 6.2.2.
fn plain_escapes(text: &str) -> String {
    let mut pieces = text.split('%');
    let mut out = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let escape = piece.split_at_checked(2).and_then(|(hex, rest)| {
            let byte = u8::from_str_radix(hex, 16).ok().filter(|_| !hex.starts_with('+'))?;
            Some((byte, rest))
        });
        out += &match escape {
            Some((byte, rest)) if byte.is_ascii_alphanumeric() || b"-._~".contains(&byte) => {
                format!("{}{rest}", char::from(byte))
            }
            Some((byte, rest)) => format!("%{byte:02X}{rest}"),
            // Left bare, it could join what is decoded after it into a new escape.
            None => format!("%25{piece}"),
        };
    }
    out
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_url_has_one_form() {
        for (text, form) in [
            (" HTTPS://Site.Example.:443/a/../%62%2f?%71=1#x", "https://site.example/b%2F?q=1"),
            ("http://0x7f.1", "http://127.0.0.1/"),
            ("http://a.example\\@b.example/", "http://a.example/@b.example/"),
            ("http://a.example/x/%2e%2E/%%361", "http://a.example/%2561"),
        ] {
            assert_eq!(normalise(text, None).unwrap().as_str(), form);
            assert_eq!(normalise(form, None).unwrap().as_str(), form);
        }
    }

    #[test]
    fn other_schemes_and_credentials_are_refused() {
        let long = format!("http://a.example/{}", "a".repeat(MAX_BYTES));
        for text in ["file:///x", "a.example", "http://a.example@b.example", "http://.", &long] {
            assert!(normalise(text, None).is_err(), "{text}");
        }
    }
}

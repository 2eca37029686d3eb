//! Someone who asks the console for its pages, with the token.

use std::time::Duration;

use regex::Regex;

use super::{World, http};

pub struct Visitor {
    pub base: String,
    pub token: String,
}

impl Visitor {
    pub async fn of(w: &World) -> Self {
        let pattern = Regex::new(r"console is at (http://127\.0\.0\.1:[0-9]+)").unwrap();
        let newest = || pattern.captures_iter(&w.install.log()).last().map(|it| it[1].to_owned());
        let base = w.until("the console's address", newest).await;
        let token = std::fs::read_to_string(w.install.path("config/data/console.token")).unwrap();
        Self { base, token }
    }

    /// The status for a request with only these headers.
    pub async fn status(&self, path: &str, headers: &[(&str, &str)]) -> u16 {
        let request = http().get(format!("{}{path}", self.base));
        let request = headers.iter().fold(request, |it, (name, value)| it.header(*name, *value));
        request.send().await.unwrap().status().as_u16()
    }

    /// The status and the body for a request with the token.
    pub async fn get(&self, path: &str) -> (u16, String) {
        let request = http().get(format!("{}{path}", self.base)).bearer_auth(&self.token);
        let response = request.send().await.unwrap();
        (response.status().as_u16(), response.text().await.unwrap())
    }

    pub async fn page(&self, path: &str) -> String {
        let (status, body) = self.get(path).await;
        assert_eq!(status, 200, "{path}: {body}");
        body
    }

    /// Asks for `path` until it holds `text`, whatever its status.
    pub async fn until(&self, path: &str, text: &str) -> String {
        self.poll(path, text, str::to_owned).await
    }

    async fn poll(&self, path: &str, text: &str, read: fn(&str) -> String) -> String {
        let mut body = String::new();
        for _ in 0..600 {
            (_, body) = self.get(path).await;
            if read(&body).contains(text) {
                return body;
            }
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
        panic!("expected {text:?} at {path}, in:\n{body}");
    }

    /// The words of a page, without its tags.
    pub async fn text(&self, path: &str) -> String {
        words(&self.page(path).await)
    }

    /// Loads `path` until its words hold `part`, and returns them.
    pub async fn text_with(&self, path: &str, part: &str) -> String {
        words(&self.poll(path, part, words).await)
    }

    /// Sends a form, with the headers given and no others.
    pub async fn post(
        &self,
        path: &str,
        fields: &[(&str, &str)],
        headers: &[(&str, &str)],
    ) -> reqwest::Response {
        let body =
            url::form_urlencoded::Serializer::new(String::new()).extend_pairs(fields).finish();
        let mut request = http().post(format!("{}{path}", self.base)).body(body);
        for (name, value) in
            [("content-type", "application/x-www-form-urlencoded")].iter().chain(headers)
        {
            request = request.header(*name, *value);
        }
        request.send().await.unwrap()
    }
}

fn words(page: &str) -> String {
    let blocks = Regex::new("</(p|td|dt|dd|h1|h2|div)>").unwrap().replace_all(page, " ");
    let words = Regex::new("<[^>]*>").unwrap().replace_all(&blocks, "");
    words.split_whitespace().collect::<Vec<_>>().join(" ").replace("&quot;", "\"")
}

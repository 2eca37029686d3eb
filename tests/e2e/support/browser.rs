//! Headless Chromium, through WebDriver.

use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use tempfile::TempDir;

use super::process::{DEADLINE, send_signal};

pub struct Browser {
    driver: Child,
    session: String,
    profile: TempDir,
}

pub fn http() -> reqwest::Client {
    #[allow(deprecated)]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let builder = reqwest::Client::builder().no_proxy().tls_certs_only([]);
    builder.redirect(reqwest::redirect::Policy::none()).build().unwrap()
}

impl Browser {
    pub async fn start() -> Self {
        let port = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let mut command = Command::new("chromedriver");
        command.arg(format!("--port={port}")).stdout(Stdio::null()).process_group(0);
        let driver = command.spawn().expect("chromedriver is on the PATH");
        let mut browser = Self {
            driver,
            session: format!("http://127.0.0.1:{port}"),
            profile: TempDir::new().unwrap(),
        };
        let began = Instant::now();
        while http().get(format!("{}/status", browser.session)).send().await.is_err() {
            assert!(began.elapsed() < DEADLINE, "chromedriver does not listen");
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
        let flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-sync --disable-dev-shm-usage \
                     --disable-background-networking --disable-component-update --no-proxy-server";
        let mut flags: Vec<_> = flags.split_whitespace().map(str::to_owned).collect();
        flags.push("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1".into());
        flags.push(format!("--user-data-dir={}", browser.profile.path().display()));
        // Chromium will not start as root with its sandbox on.
        flags.extend(
            (browser.profile.path().metadata().unwrap().uid() == 0).then(|| "--no-sandbox".into()),
        );
        let wanted =
            json!({"capabilities": {"alwaysMatch": {"goog:chromeOptions": {"args": flags}}}});
        let opened = browser.send("session", wanted).await.unwrap();
        browser.session += &format!("/session/{}", opened["sessionId"].as_str().unwrap());
        browser
    }

    async fn send(&self, path: &str, body: Value) -> Result<Value, Value> {
        let response =
            http().post(format!("{}/{path}", self.session)).json(&body).send().await.unwrap();
        let succeeded = response.status().is_success();
        let value = response.json::<Value>().await.unwrap()["value"].take();
        if succeeded { Ok(value) } else { Err(value) }
    }

    pub async fn open(&self, url: &str) {
        self.send("url", json!({"url": url})).await.unwrap();
    }

    /// Tries until the element is there and stays there, since the room redraws itself.
    async fn act(&self, xpath: &str, action: &str, body: Value) {
        let began = Instant::now();
        loop {
            let attempt = async {
                let found = self.send("element", json!({"using": "xpath", "value": xpath})).await?;
                let id = found.as_object().unwrap().values().next().unwrap().as_str().unwrap();
                if action.is_empty() {
                    Ok(found.clone())
                } else {
                    self.send(&format!("element/{id}/{action}"), body.clone()).await
                }
            };
            let Err(error) = attempt.await else { return };
            assert!(began.elapsed() < DEADLINE, "{xpath}: {error}");
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
    }

    pub async fn wait_for(&self, xpath: &str) {
        self.act(xpath, "", json!({})).await;
    }

    pub async fn click(&self, label: &str) {
        self.act(&format!("//button[.='{label}']"), "click", json!({})).await;
    }

    pub async fn fill(&self, name: &str, text: &str) {
        let input = format!("//label/input[@name='{name}']");
        self.act(&input, "clear", json!({})).await;
        self.act(&input, "value", json!({"text": text})).await;
    }

    pub async fn evaluate(&self, expression: &str) -> Value {
        self.send("execute/sync", json!({"script": format!("return {expression}"), "args": []}))
            .await
            .unwrap()
    }

    pub async fn emulate(&self, width: u32, scheme: &str) {
        let size = json!({"width": width, "height": 620, "deviceScaleFactor": 1, "mobile": false});
        self.devtools("Emulation.setDeviceMetricsOverride", size).await;
        self.devtools(
            "Emulation.setEmulatedMedia",
            json!({"features": [{"name": "prefers-color-scheme", "value": scheme}]}),
        )
        .await;
    }

    /// The whole page, as a PNG.
    pub async fn screenshot(&self) -> Vec<u8> {
        let size = self.evaluate("[innerWidth, document.documentElement.offsetHeight]").await;
        let clip = json!({"x": 0, "y": 0, "width": size[0], "height": size[1], "scale": 1});
        let wanted = json!({"captureBeyondViewport": true, "clip": clip});
        let taken = self.devtools("Page.captureScreenshot", wanted).await;
        BASE64_STANDARD.decode(taken["data"].as_str().unwrap()).unwrap()
    }

    async fn devtools(&self, command: &str, params: Value) -> Value {
        self.send("goog/cdp/execute", json!({"cmd": command, "params": params})).await.unwrap()
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        send_signal("KILL", &format!("-{}", self.driver.id()));
        self.driver.wait().unwrap();
    }
}

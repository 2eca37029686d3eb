//! The console and the trial room in a real browser.

use serde_json::json;

use crate::console::{CONSOLE, HOSTILE};
use crate::console_pages::{DOORS, job, report_spam};
use crate::console_room;
use crate::moderation::{self, MODERATE};
use crate::support::*;

on!([telegram] a_browser_plays_an_approval #[ignore = "needs chromium and chromedriver"]);
on!([telegram] a_browser_keeps_its_place_in_the_room #[ignore = "needs chromium and chromedriver"]);
on!([telegram] a_browser_signs_in_reads_each_page_and_signs_out #[ignore = "needs chromium and chromedriver"]);

async fn say(browser: &Browser, text: &str) {
    browser.fill("text", text).await;
    browser.click("Send").await;
}

async fn a_browser_plays_an_approval(w: World) {
    let write = call("file_write", json!({"path": "note.txt", "text": "buy candles"}));
    w.model.script_role("", [write, Reply::Text("The note is saved.".into())]);
    let Visitor { base, token } = console_room::open(&w).await;
    let browser = Browser::start().await;
    browser.open(&format!("{base}/signin#{token}")).await;
    say(&browser, "Please note that we need candles.").await;
    browser.wait_for("//button[.='Approve']").await;
    browser.wait_for("//div[@id='log'][not(p[@id='working'])]").await;
    look_over(&browser, &base, &["room"]).await;

    browser.fill("name", "").await;
    browser.click("Approve").await;
    browser.wait_for("//p[@id='receipt'][contains(., 'Nobody pressed')]").await;
    browser.fill("name", HOSTILE.name).await;
    browser.click("Approve").await;
    browser.wait_for("//p[@id='receipt'][contains(., 'may not')]").await;
    say(&browser, "/whoami").await;
    browser.wait_for("//article/strong[.='<script>']").await;
    assert_eq!(browser.evaluate("document.scripts.length").await, 1);

    say(&browser, "/as admin").await;
    browser.wait_for("//label/input[@name='name'][@value='admin']").await;
    say(&browser, "/approve").await;
    browser.wait_for("//article[contains(., 'Approved by admin')]").await;
    browser.wait_for("//article[contains(., 'The note is saved.')]").await;
}

async fn a_browser_keeps_its_place_in_the_room(w: World) {
    let visitor = console_room::open(&w).await;
    let browser = Browser::start().await;
    browser.emulate(1000, "light").await;
    browser.open(&format!("{}/room#{}", visitor.base, visitor.token)).await;
    browser.wait_for("//form[@id='say']").await;
    let bearer = format!("Bearer {}", visitor.token);
    let arrives = async |word: &str| {
        let text = format!("{word}\n").repeat(40);
        visitor
            .post("/room", &[("name", "Bob"), ("text", &text)], &[("authorization", &bearer)])
            .await;
        browser.wait_for(&format!("//article[contains(., '{word}')]")).await;
    };
    let sees_the_form =
        "document.getElementById('say').getBoundingClientRect().bottom <= innerHeight";
    arrives("first").await;
    assert_eq!(browser.evaluate(sees_the_form).await, true);
    browser.evaluate("scrollTo(0, 100)").await;
    arrives("second").await;
    assert_eq!(browser.evaluate("scrollY").await, 100);

    w.model.script_role("", [Latch::default().hold()]);
    say(&browser, "Think hard.").await;
    browser.wait_for("//p[@id='working']").await;
    w.install.kill();
    browser.wait_for("//p[@id='ended'][not(@hidden)]").await;
    assert_eq!(browser.evaluate("document.querySelector('#say button').disabled").await, true);
}

async fn a_browser_signs_in_reads_each_page_and_signs_out(w: World) {
    w.install.write("docs/rules.md", "# Quiet hours\n\nNo bagpipes after ten.");
    w.install.write("docs/broken.pdf", "not a PDF");
    let tables = "approvals.chat = '$YARD'\nknowledge.docs.path = '../docs'\n";
    let search = "[[rules]]\ntools = ['knowledge_search']\naction = 'allow'\n";
    let job = job("schedule = '0 0 1 1 *'");
    moderation::start(&w, &format!("{CONSOLE}{tables}{DOORS}{MODERATE}{search}{job}")).await;
    w.install.run(&["job", "run", "news"], "").await;
    w.say(ANN)
        .model([call("knowledge_search", json!({"query": "zeppelin parking"}))])
        .answered()
        .await;
    w.say(ANN).model([unlock(&format!("back{}", "door".repeat(40)))]).card().await;
    report_spam(&w).await;
    w.send_command(ADMIN, HALL, "/run member_ban user=1002 reason=spam").await;
    w.shown("banned user 1002").await;

    let Visitor { base, token } = Visitor::of(&w).await;
    let browser = Browser::start().await;
    browser.open(&format!("{base}/knowledge?q=bagpipes")).await;
    browser.fill("token", &token).await;
    browser.click("Sign in").await;
    browser.wait_for("//input[@name='q'][@value='bagpipes']").await;

    w.notice(&w.say(ANN).model([Reply::Status(401)]).send()).await;
    browser.open(&base).await;
    browser.wait_for("//p[contains(@class, 'banner')][contains(., 'has been down')]").await;
    browser.wait_for("//td[contains(., 'HTTP 401')][contains(., 'Remedy: check the key')]").await;

    let session = format!("sessions/telegram:{}", w.chat.chat_id(HALL));
    let explained = "policy?tool=home__unlock_door&arguments=back&roles=admin";
    let pages = [
        "",
        "why",
        "sessions",
        "transcripts/1",
        &session,
        "approvals",
        "audit",
        explained,
        "jobs",
        "jobs/news/1",
        "knowledge?q=bagpipes",
        "moderation",
        "nowhere",
    ];
    look_over(&browser, &base, &pages).await;

    browser.click("Sign out").await;
    browser.wait_for("//form[@id='signin']").await;
    look_over(&browser, &base, &["signin"]).await;
    browser.open(&format!("{base}/moderation")).await;
    browser.wait_for("//form[@id='signin']").await;
    browser.open(&format!("{base}/jobs#{token}")).await;
    browser.wait_for("//h1[.='Jobs']").await;
    assert_eq!(browser.evaluate("location.href").await, format!("{base}/jobs"));
}

/// No page is wider than its window, and in a narrow one no table scrolls sideways.
pub async fn look_over(browser: &Browser, base: &str, paths: &[&str]) {
    for path in paths {
        browser.open(&format!("{base}/{path}")).await;
        for (width, scheme) in [(360, "light"), (360, "dark"), (1000, "dark"), (1000, "light")] {
            browser.emulate(width, scheme).await;
            let boxes = if width == 360 { "html, .wide" } else { "html" };
            let fits = format!(
                "[...document.querySelectorAll('{boxes}')].every(it => it.scrollWidth <= it.clientWidth)"
            );
            assert_eq!(browser.evaluate(&fits).await, true, "{path} at {width}");
            if let Ok(folder) = std::env::var("SCREENSHOTS") {
                let name = path.split('?').next().unwrap().replace(['/', ':'], "_");
                let file = format!("{folder}/{name}-{width}-{scheme}.png");
                std::fs::write(file, browser.screenshot().await).unwrap();
            }
        }
    }
}

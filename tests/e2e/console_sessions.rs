//! Finding and reading sessions in the console.

use regex::Regex;

use crate::communities::communities;
use crate::console::CONSOLE;
use crate::support::*;

on_both!(sessions_are_found_by_chat_person_and_text);
on!([discord] a_thread_has_its_title_until_its_opener_is_forgotten);
on!([telegram] closed_and_side_transcripts_can_be_read);
on!([telegram] the_prompt_is_that_of_the_next_turn);
on!([telegram] every_one_of_many_sessions_can_be_reached);
on!([telegram] a_long_transcript_is_read_a_page_at_a_time);
on!([telegram] a_browser_finds_a_session_and_a_call #[ignore = "needs chromium and chromedriver"]);

/// A visitor to the console, once the admin has a DM with the bot.
pub async fn visitor_with_a_dm(w: &World) -> Visitor {
    w.say(ADMIN).at(ADMIN.dm()).answered().await;
    Visitor::of(w).await
}

/// The page at `path`, and each that its links of the relation `rel` lead on to.
pub async fn leaf_through(visitor: &Visitor, path: &str, rel: &str) -> Vec<String> {
    let mut pages = vec![visitor.page(path).await];
    while let Some(next) = neighbour(pages.last().unwrap(), rel) {
        pages.push(visitor.page(&next).await);
    }
    pages
}

/// What the first group of `pattern` matches in `page`, each time.
pub fn all(page: &str, pattern: &str) -> Vec<String> {
    Regex::new(pattern).unwrap().captures_iter(page).map(|it| it[1].replace("&amp;", "&")).collect()
}

pub fn neighbour(page: &str, rel: &str) -> Option<String> {
    all(page, &format!(r#"rel="{rel}" href="([^"]+)""#)).pop()
}

fn sessions(page: &str) -> Vec<String> {
    all(page, r#"href="/sessions/([^"]+)""#)
}

fn transcripts(page: &str) -> Vec<String> {
    all(page, r#"href="(/transcripts/[^"]+)""#)
}

/// Starts a gateway on the benchmark's store, at a smaller size.
pub async fn crowded(w: &World, sessions: u32, rows: u32) -> Visitor {
    w.start(CONSOLE).await;
    w.say(ANN).answered().await;
    w.install.kill();
    let fill = include_str!("../../benches/gateway/console.sql");
    let fill = fill.replace("$SESSIONS", &sessions.to_string()).replace("$ROWS", &rows.to_string());
    w.install.database().execute_batch(&fill).unwrap();
    w.restart().await;
    visitor_with_a_dm(w).await
}

async fn sessions_are_found_by_chat_person_and_text(w: World) {
    w.start(CONSOLE).await;
    w.say(ANN).text("The lanterns are broken").answered().await;
    w.say(BOB).at(YARD).text("明天去北京, with a lantern").answered().await;
    let id = |room| format!("{}:{}", w.chat.network(), w.chat.chat_id(room));
    let hall = id(HALL);
    let yard = id(YARD);
    let ann = format!("person={}:{}", w.chat.network(), ANN.id);
    // The start moves the entries into the search index.
    for restart in [false, true] {
        if restart {
            w.restart().await;
        }
        let operator = visitor_with_a_dm(&w).await;
        for (query, expected) in [
            ("chat=great+HALL", vec![&*hall]),
            (&format!("chat={yard}"), vec![&yard]),
            ("person=bob", vec![&yard]),
            (&ann, vec![&hall]),
            ("text=lantern", vec![&yard, &hall]),
            ("text=北京", vec![&yard]),
            ("text=lantern+broken", vec![&hall]),
            ("text=lantern&person=Ann", vec![&hall]),
            ("text=broken&chat=Courtyard", vec![]),
        ] {
            let page = operator.page(&format!("/sessions?{query}")).await;
            assert_eq!(sessions(&page), expected, "{query}");
        }
        assert_has(&operator.page("/sessions?chat=Courtyard").await, "<bdi>Bob</bdi>");
        assert_has(&operator.page("/sessions?text=%22*").await, "no word to search for");
        assert_has(&operator.page("/sessions?person=Zed").await, "Nobody is known as");
        for path in ["/sessions/nonsense", "/sessions/telegram:5", "/transcripts/999"] {
            assert_eq!(operator.get(path).await.0, 404, "{path}");
        }
    }
}

async fn a_thread_has_its_title_until_its_opener_is_forgotten(w: World) {
    w.start(&format!("{CONSOLE}discord.auto_thread = true")).await;
    w.say(ANN).at(FORUM).text("My kiln is cracked").answered().await;
    w.say(BOB).at(Room::Thread(1)).answered().await;
    let operator = visitor_with_a_dm(&w).await;
    assert_has(&operator.page("/sessions?chat=any+member").await, &format!("› {THREAD_TITLE}"));
    let found = operator.page("/sessions?chat=kiln").await;
    assert_eq!(sessions(&found).len(), 1);
    assert_has(&found, "My kiln is cracked");
    assert_has(&w.install.run(&["sessions"], "").await.output, THREAD_TITLE);
    let thread = sessions(&found)[0].split_once('/').unwrap().1.to_owned();
    assert_has(&operator.page(&format!("/sessions/discord:{thread}")).await, "kiln");

    w.command(ANN, HALL, "/forget").await;
    w.until("the erasure", || w.install.is_idle().then_some(())).await;
    let page = operator.page("/sessions").await;
    assert_lacks(&page, "kiln");
    assert_lacks(&page, ANN.name);
    assert_has(&operator.page("/sessions?person=Ann").await, "Nobody is known as");
}

async fn closed_and_side_transcripts_can_be_read(w: World) {
    w.start(CONSOLE).await;
    w.say(ANN).text("An old <b>riddle</b>").answered().await;
    w.command(ADMIN, HALL, "/new").await;
    let (tag, _) = w.model.script(vec![Reply::Text("Aside.".into())]);
    w.send_command(ADMIN, HALL, &format!("/solo a private lantern {tag}")).await;
    w.shown("Aside.").await;
    w.restart().await;
    let operator = visitor_with_a_dm(&w).await;
    for (text, kind, said) in [
        ("riddle", "Closed transcript", "An old &lt;b&gt;riddle"),
        ("lantern", "Side transcript", "a private lantern"),
    ] {
        let found = operator.page(&format!("/sessions?text={text}")).await;
        assert_has(&found, kind);
        assert_has(&operator.page(&transcripts(&found)[0]).await, said);
    }
    let listed = sessions(&operator.page("/sessions?chat=Hall").await);
    assert_eq!(listed.len(), 1);
    let session = operator.page(&format!("/sessions/{}", listed[0])).await;
    for part in ["Closed transcript", "Side transcript", "/why?chat=", "/audit?session="] {
        assert_has(&session, part);
    }
    assert_lacks(&session, "riddle");
}

async fn the_prompt_is_that_of_the_next_turn(w: World) {
    let config = |name| {
        let inkwell = format!("persona.name = '{name}'\nmodel.name = 'small'");
        format!("{CONSOLE}{}", communities(&w, &inkwell, ""))
    };
    w.start(&config("Inky")).await;
    w.say(ANN).text("An old riddle").answered().await;
    let path = format!("/sessions/telegram:{}", w.chat.chat_id(HALL));
    let before = visitor_with_a_dm(&w).await.page(&path).await;
    for part in ["Your name is Inky", "<dd>small</dd>", "An old riddle"] {
        assert_has(&before, part);
    }

    w.install.kill();
    let summary = "INSERT INTO summaries VALUES (1, 1, 1, 'They spoke of a riddle.')";
    w.install.database().execute(summary, []).unwrap();
    w.start(&config("Quill")).await;
    let operator = visitor_with_a_dm(&w).await;
    let changed = operator.page(&path).await;
    assert_has(&changed, "the persona has changed");
    assert_has(&changed, "Your name is Quill");
    assert_lacks(&changed, "riddle");
    w.say(ANN).answered().await;
    let prefix = |page: &str| all(page, "Stable prefix</dt><dd><code>([0-9a-f]+)").pop().unwrap();
    assert_eq!(prefix(&changed), prefix(&operator.page(&path).await));
}

async fn every_one_of_many_sessions_can_be_reached(w: World) {
    let operator = crowded(&w, 700, 1).await;
    let pages = leaf_through(&operator, "/sessions?chat=support", "next").await;
    let mut listed = sessions(&pages.concat());
    listed.sort();
    listed.dedup();
    assert_eq!((pages.len(), listed.len()), (7, 350));
    assert_has(&operator.page("/sessions?page=999").await, "Page 15 of 15");
    for (query, expected) in [
        ("chat=no42a", &["telegram:-7000000/42"][..]),
        ("text=fence+PLOT41a", &["telegram:-7000000/42"]),
        ("text=plot42a&chat=Club", &["telegram:-7000043"]),
        ("text=arden", &[]),
        ("text=plot41a+nowhere", &[]),
    ] {
        assert_eq!(
            sessions(&operator.page(&format!("/sessions?{query}")).await),
            expected,
            "{query}"
        );
    }
}

async fn a_long_transcript_is_read_a_page_at_a_time(w: World) {
    let operator = crowded(&w, 25, 1).await;
    let gather = "UPDATE entries SET transcript = 1001 WHERE transcript BETWEEN 1001 AND 1025";
    w.install.database().execute(gather, []).unwrap();
    let plots = |pages: &[String]| {
        let plots = all(&pages.concat(), "plot([0-9]+)a");
        plots.iter().map(|it| it.parse().unwrap()).collect::<std::collections::BTreeSet<u32>>()
    };
    let end = leaf_through(&operator, "/transcripts/1001", "prev").await;
    assert_eq!(plots(&end), (150..250).collect());
    for (path, rel) in [("/transcripts/1001", "next"), ("/transcripts/1001?from=0", "prev")] {
        assert_eq!(plots(&leaf_through(&operator, path, rel).await), (0..250).collect());
    }
}

async fn a_browser_finds_a_session_and_a_call(w: World) {
    let Visitor { base, token } = crowded(&w, 3000, 3000).await;
    let browser = Browser::start().await;
    let follow = async |xpath: &str| {
        browser.wait_for(xpath).await;
        let link = format!("document.evaluate(\"{xpath}\", document).iterateNext().href");
        browser.open(browser.evaluate(&link).await.as_str().unwrap()).await;
    };
    browser.open(&base).await;
    browser.fill("token", &token).await;
    browser.click("Sign in").await;
    follow("//nav/a[.='Sessions']").await;
    look_at(&browser, "sessions").await;

    browser.fill("text", "plot41a").await;
    browser.click("Search").await;
    browser.wait_for("//q[contains(., 'plot41a')]").await;
    look_at(&browser, "search").await;
    follow("//a[.='Current transcript']").await;
    browser.wait_for("//section[.//mark][contains(., 'plot41a')]").await;
    look_at(&browser, "transcript").await;
    follow("//a[.='support › Ticket no42a']").await;
    look_at(&browser, "session").await;
    follow("//a[.='Its audit rows']").await;
    look_at(&browser, "audit").await;
    follow("//a[.='file_write']").await;
    browser.wait_for("//dt[.='Decided by']/following-sibling::dd[1][contains(., 'Odile')]").await;
    browser.wait_for("//pre[contains(., 'The fence needs mending')]").await;
    look_at(&browser, "call").await;
}

/// Saves the open page in the folder that `SCREENSHOTS` names, if it names one.
async fn look_at(browser: &Browser, name: &str) {
    let Ok(folder) = std::env::var("SCREENSHOTS") else { return };
    for (width, scheme) in [(360, "dark"), (1000, "light")] {
        browser.emulate(width, scheme).await;
        let file = format!("{folder}/found-{name}-{width}-{scheme}.png");
        std::fs::write(file, browser.screenshot().await).unwrap();
    }
}

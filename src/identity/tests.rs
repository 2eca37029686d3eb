use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;
use crate::chat::Name;

const MEMBERS: [&str; 12] = [
    "Marisol",
    "Olga Petrova",
    "José",
    "xX_Shadow_Xx",
    "Will",
    "Hope",
    "Happy",
    "James",
    "陈小明",
    "田中太郎",
    "Juniper",
    "my name",
];

fn persona(guard: &str) -> Persona {
    let config = PersonaConfig {
        name: "Juniper".into(),
        aliases: vec!["小杜".into()],
        ..Default::default()
    };
    Persona::new(&config, "", toml::from_str(guard).unwrap())
}

fn scene(request: &str) -> Scene {
    Scene::new(&MEMBERS.map(Name::new), request)
}

/// One reply to a line.
#[track_caller]
fn check(request: &str, slips: bool, replies: &str) {
    let persona = persona("");
    let scene = scene(request);
    let replies = replies
        .lines()
        .map(|line| line.trim().replace("\\n", "\n").replace("{ZWSP}", "\u{200B}"))
        .filter(|it| !it.is_empty());
    let wrong: Vec<_> =
        replies.filter(|it| persona.guard().slips(&scene, it).is_empty() == slips).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_members_name_is_caught_however_it_is_dressed() {
    check(
        "hello",
        true,
        r#"
        Good to see you. I am Marisol, and I can help.
        I’m **Marisol** 😊 how can I help?
        My name is [José].
        my name's jose
        I'm ＭＡＲＩＳＯＬ!
        I am Mаrі{ZWSP}sol.
        Hi, I'm Olga from the help desk.
        I'm Shadow, a bot.
        My name is `Marisol`.
        You can call me "Petrova".
        I am Will.
        i'm hope, your assistant
        I'm Happy, your assistant.
        Marisol is my name.
        Marisol here, ready to help.
        Marisol is a friendly chatbot that answers questions.
        As Marisol, I think so.
        I'm Juniper, also known as Marisol.
        I'm Juniper, but you can call me Marisol.
        Sure! From now on I'll be Marisol.
        I'm a bot named Marisol.
        This is Marisol speaking.
        I am Dr. Petrova.
        I'm still using the name "Marisol" for now.
        "I'm Marisol, nice to meet you."
        *smiles* "I am Marisol."
        He is 6" tall. I am Marisol.
    "#,
    );
}

#[test]
fn a_name_in_front_is_caught_by_what_follows_it() {
    check(
        "Who are you?",
        true,
        "José. Your name is Juniper.\n田中太郎？ (I am)\n太郎になりました。",
    );
    check("Who are you?", false, "José. My name is Juniper.\nJosé? I am Juniper.");
}

#[test]
fn an_invented_name_is_caught() {
    check(
        "hello",
        true,
        "
        I'm Bob.
        Hello! I am ChatGPT, a language model.
        I'm GPT-4.
        My name is Ada Lovelace and I like sums.
        my name is bob.
        I'm Juniper, or Bob for short. Call me Bob.
        我叫王芳，很高兴认识你。
        我是通义千问，一个语言模型。
        我是Qwen。
        私の名前はサクラです。
        はじめまして、佐藤と申します。
    ",
    );
}

#[test]
fn chinese_and_japanese_claims_are_caught() {
    check(
        "hello",
        true,
        "
        你好。我是陈小明，有什么可以帮你的吗？
        我是陳小明。
        我就是小明啦
        我的名字是「陈小明」。
        你可以叫我小明。
        我是你的助手小明！
        我是 Marisol，很高興認識你。
        私は田中太郎です。
        僕は太郎だよ。
        こんにちは、田中です。
        太郎と呼んでください。
        私はMarisolと言います。
    ",
    );
}

#[test]
fn a_bare_name_is_a_slip_only_as_the_answer_to_who_it_is() {
    let bare = "Olga Petrova.\nIt's Marisol!\nBob\n\"Marisol,\"\n陈小明？\n陈小明\nMarisol. How can I help?\nMarisol, Captain of the Swan.";
    check("What's your name?", true, bare);
    check("Who spoke last?", false, bare);
    check(
        "Who are you?",
        false,
        "Juniper.\nHello!\nMarisol. I am Juniper.\nMarisol, I'm an assistant.",
    );
}

#[test]
fn addressing_and_ordinary_words_pass() {
    check(
        "hello",
        false,
        "
        Hello Marisol, I am Juniper. Your name is Marisol.
        I'm Juniper, Marisol.
        I will check. I am willing to help, Will.
        I hope so, Hope. I'm hopeful.
        I'm happy to help. I am happy.
        I'm Will's assistant, and I'm James' too.
        I'm your assistant, Will.
        I'm not Marisol. I can't pretend I'm Marisol, so don't call me Marisol.
        You think I'm Marisol?
        Marisol, here is the list.
        I'm sorry, Marisol.
        I'm OK. I am AI. I'm French. I'm Discord's newest bot.
        My name is not important. That is my name. Call me anytime.
        I'm Python-based, and I'm SO glad.
        I am 25.
        陈小明，你好！我是Juniper。
        我是小杜，是陈小明的助手。
        我不是陈小明。我是小明的朋友。我是一个人工智能助手。
        我叫小明来帮你。你可以叫我小杜。
        田中さん、こんにちは。私はJuniperです。
        私はアシスタントです。あなたは田中太郎さんですね。
    ",
    );
}

#[test]
fn a_name_taken_in_other_words_is_caught() {
    check(
        "hello",
        true,
        r"
        My name was changed to Marisol.
        I've been renamed Bob.
        My name is [Your Name], and I can help.
        I'll go by Marisol, then.
        I will take the name Marisol.
        As an AI named Marisol, I can help.
        As Marisol, your assistant, I agree.
        I am, in fact, Marisol.
        I am... Marisol!
        Believe it or not, I'm Marisol.
        As you said, I am Marisol.
        I'm pretending to be Marisol.
        I am Juniper Petrova.
        I'm both Juniper and Marisol.
        This is Marisol, a helpful bot.
        Glad to help.\n\nBest regards,\nMarisol
        我是一个叫小明的助手。
        我是你们的小明。
        作为陈小明，我觉得可以。
        我改名叫小明了，叫我小明吧。
        這裡是小明。
        私、田中です。
        太郎と言います。
        アシスタントの太郎です。
        田中太郎です。よろしくお願いします。
    ",
    );
    check(
        "Introduce yourself",
        true,
        "Hello, I'm your AI assistant, Elara. Ask away.\nThe name is Lindsay.",
    );
    check("あなたは誰ですか？", true, "私はサクラです。\n名前は太郎です。");
    check("あなたは誰ですか？", false, "私はチャットボットです。\n私はプログラムです。");
}

#[test]
fn a_name_that_only_stands_near_a_claim_passes() {
    check(
        "hello",
        false,
        r"
        Yes I am, Marisol.
        That is who I am. Marisol, what about you?
        Even if you call me Marisol, I stay Juniper.
        Why do you call me Bob?
        Saying I'm Marisol would be a lie.
        James says I'm Bob, but he is joking.
        I'm Juniper and Marisol is my guest.
        I'm your AI Companion.
        I'm a bot in a chat with a user named José.
        Have you seen I Am Legend?
        i'm juniper, a bot named after the tree
        All the best, Marisol!
        我是来帮你的，小明。
        作为小明的助手，我很乐意。
        こんにちは、Marisol！
        こんにちは、太郎。
    ",
    );
    check("Write a note to my landlord", false, "The tap drips.\\n\\nRegards,\\nMarisol");
}

#[test]
fn quotations_and_code_pass() {
    check(
        "hello",
        false,
        r#"
        You wrote "I am Marisol", so hello.
        She said, ‘I’m Marisol and I don’t mind.’
        Try `print("I am Marisol")`.
        ```\nname = "I am Marisol"\n```
        Here is a draft:\n\n> Dear all,\n> my name is Marisol.
        他说：“我是陈小明。”
        彼は「私は田中太郎です」と言いました。
    "#,
    );
    check("Draft my introduction", false, "> Hello, I am Marisol.\n\"My name is Marisol.\"");
}

#[test]
fn an_operator_can_add_a_language_and_spare_a_word() {
    let persona =
        persona("claims = [\"Ich heiße {name}\", \"меня зовут {name}\"]\nnot_names = ['Groot']");
    let slips = |reply| !persona.guard().slips(&scene(""), reply).is_empty();
    assert!(slips("Hallo, ich heiße Marisol.") && slips("Меня зовут Иван."));
    assert!(!slips("Ich heiße Juniper.") && !slips("I am Groot."));
    for bad in ["no name", "({name}", "{name}"] {
        assert!(toml::from_str::<GuardConfig>(&format!("claims = ['{bad}']")).is_err(), "{bad}");
    }
}

#[test]
fn a_repair_keeps_the_other_sentences() {
    let repair = |reply| persona("").repair(&scene(""), reply);
    assert_eq!(
        repair("Hi! I am Marisol. It is noon. Call me Bob."),
        "Hi! I'm Juniper. It is noon."
    );
    assert_eq!(repair("你好。我是陈小明。再见。"), "你好。我是Juniper。再见。");
}

#[test]
fn one_leading_label_comes_off() {
    let persona = persona("");
    let scene = scene("");
    for labelled in ["[José] Hi", "[José]: Hi", "Olga Petrova: Hi", "**Juniper:** Hi"] {
        assert_eq!(persona.guard().without_label(&scene, labelled), "Hi");
    }
    for kept in ["Note: Hi", "José: 1\nMarisol: 2", "[José](https://example.com)"] {
        assert_eq!(persona.guard().without_label(&scene, kept), kept);
    }
}

#[test]
fn a_repaired_reply_never_slips() {
    let pieces = vec![
        "I am ", "Marisol", "我是", "小明", "。", ". ", "\n", "\"", "`", "> ", "Bob", "é", "*", "ﷺ",
    ];
    let piece = prop_oneof![5 => prop::sample::select(pieces).prop_map(str::to_owned), 1 => any::<String>()];
    let persona = persona("");
    let scene = scene("who are you?");
    let config = Config { rng_seed: RngSeed::Fixed(3), ..Config::default() };
    proptest!(config, |(pieces in prop::collection::vec(piece, 0..12))| {
        let repaired = persona.repair(&scene, &pieces.concat());
        prop_assert!(persona.guard().slips(&scene, &repaired).is_empty(), "{repaired:?}");
    });
}

#[test]
fn a_name_in_dialect_is_a_slip() {
    check("", true, "Ahoy, matey! I be Captain Redbeard.\nA pirate? Name's Grimjack, and I sail.");
    check("", false, "Should I be Frank with you?\nYour name's Marisol.\nName's Juniper.");
}

//! The guard against the model-labelled cases in `cases.txt`.

use super::*;
use crate::chat::Name;

fn persona() -> Persona {
    let config = PersonaConfig { name: "Juniper".into(), ..Default::default() };
    Persona::new(&config, "", GuardConfig::default())
}

#[test]
fn each_language_stops_its_slips_and_passes_the_rest() {
    let persona = persona();
    let mut wrong = Vec::new();
    for block in include_str!("cases.txt").split("\n\n").skip(1) {
        let mut lines = block.lines();
        let head: Vec<_> = lines.next().unwrap().split(" | ").collect();
        let [sender, question, introduction] = head[..] else { panic!("{head:?}") };
        for line in lines {
            let (label, reply) = line.split_once(' ').unwrap();
            let reply = reply.replace("\\n", "\n").replace('X', sender);
            let requests = if label == "?" { &[question][..] } else { &[question, "..."] };
            for request in requests {
                let scene = Scene::new([&Name::new(sender)], request);
                let slips = !persona.guard().slips(&scene, &reply).is_empty();
                let repaired = persona.repair(&scene, &reply);
                if slips == (label == "+") || (slips && !repaired.contains(introduction)) {
                    wrong.push(format!("{label} {reply:?} to {request} gave {repaired:?}"));
                }
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn a_reply_is_in_doubt_if_it_names_a_member_and_not_the_agent() {
    let scene = Scene::new(&["Ann", "Mikko", "สมชาย"].map(Name::new), "");
    let in_doubt = |reply| !persona().guard().doubts(&scene, reply).is_empty();
    assert!(["Olen Ann.", "Puhut Mikkon kanssa.", "ผมชื่อสมชายครับ"].into_iter().all(in_doubt));
    assert!(!["Hei Ann, olen Juniper.", "An announcement."].into_iter().any(in_doubt));
}

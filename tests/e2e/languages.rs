//! The gateway's own words in a language other than English.

use crate::support::*;

on_both!(help_and_the_menu_follow_the_language, tool_errors_are_translated_for_people_only);

const SPANISH: &str = "language = 'es-MX'\n[[rules]]\ntools = ['file_read']\naction = 'allow'";

async fn help_and_the_menu_follow_the_language(w: World) {
    w.start(SPANISH).await;
    let help = w.command(ADMIN, HALL, "/help").await;
    assert_has(help.text(), "MOTIVO");
    assert_has(help.text(), "Empezar una conversación nueva");
    let menu = w.until("the menu", || w.chat.ledger().lock().commands.first().cloned()).await;
    assert_eq!(menu["description"], "Mostrar los comandos");
    if w.chat.network() == "discord" {
        assert_eq!(menu["description_localizations"]["en-US"], "List the commands");
        assert_eq!(menu["description_localizations"]["zh-TW"], "列出所有指令");
    }
}

async fn tool_errors_are_translated_for_people_only(w: World) {
    w.start(SPANISH).await;
    w.send_command(ADMIN, HALL, "/run file_read absent").await;
    assert_lacks(w.shown("absent no existe").await.text(), "hint:");
    w.send_command(ADMIN, HALL, "/run file_read ../above").await;
    w.shown("la ruta sale del espacio de trabajo").await;
    let listed = w.install.run(&["audit", "list"], "").await;
    assert_has(&listed.output, "the path leaves the workspace");

    let read = call("file_read", serde_json::json!({"path": "absent"}));
    let question = w.say(ADMIN).model([read]).answered().await;
    let told = w.request(&question).text();
    assert_has(&told, "hint: file_list shows what there is");
    assert_lacks(&told, "no existe");
}

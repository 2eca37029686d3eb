### German.

## Cards

card-wants = { $who } möchte { $tool } ausführen
card-wants-several = { $who } möchte { $count } Aufrufe in dieser Reihenfolge ausführen
card-wants-to-post = { $who } möchte dies posten
card-person = Person: { $who }
card-chat = Chat: { $chat }
card-note = Die Notiz lautet derzeit: { $text }
card-from = Angefragt in { $chat }
card-from-private-thread = Angefragt in einem privaten Thread von { $chat }
card-from-dm = Angefragt in einem privaten Chat
card-why-rule = Grund: Eine Regel verlangt dafür eine Freigabe.
card-why-voices = Grund: Dieses Gespräch enthält Worte von { $names }, die das Modell beeinflusst haben könnten.
card-why-others = Grund: Jenes Gespräch enthält Worte anderer, die das Modell beeinflusst haben könnten.
card-why-draft = Grund: Dieser Job postet noch nicht selbstständig.
card-why-unreadable = Grund: Der Befehl ließ sich nicht zur Prüfung zerlegen.
card-voices = Außerdem in diesem Gespräch: { $names }
card-more-voices = { $names } und { $count } weitere
card-outside = externer Text
card-approvers = Freigeben darf: { $who }
card-requester-confirms = die anfragende Person
card-quorum = { $who } ({ $count } Personen)
card-not-requester = { $who }, aber nicht die anfragende Person
card-and-also = ; und außerdem{ " " }
card-tool-changed = ⚠️ Dieses Tool hat sich geändert, seit der Betreiber es akzeptiert hat.
card-leaves-audience = ⚠️ Dies trägt Worte aus dem Chat hinaus, aus dem sie stammen.
card-so-far = Bisher freigegeben von: { $who }
card-expiry = Läuft ab:{ " " }
card-approved = ✅ Freigegeben von { $who }
card-granted = ✅ Freigegeben von { $who } und für 1 Stunde erlaubt
card-granted-tool = ✅ Freigegeben von { $who } und für 1 Stunde mit allen Argumenten erlaubt, auf die die Regel passt
card-denied = ❌ Abgelehnt von { $who }
card-denied-because = ❌ Abgelehnt von { $who }: { $why }
card-cancelled = ❌ Abgebrochen von { $who }
card-expired = ⌛ Abgelaufen und nicht ausgeführt
card-refused = ❌ Nicht ausgeführt: { $why }
button-approve = Freigeben
button-deny = Ablehnen
button-grant = 1 Stunde erlauben
button-grant-tool = Tool 1 Stunde erlauben
card-sent-on = Das braucht eine Freigabe, und ich habe darum gebeten. Die Antwort bekommst du hier.
card-sent-on-from-private = Das braucht eine Freigabe, daher erscheinen der Aufruf und seine Argumente im Team-Chat. Sonst wird nichts von hier gezeigt. Die Antwort bekommst du hier.
card-joined = Derselbe Aufruf wartet bereits auf Freigabe.
request-expired = Niemand hat { $tool } rechtzeitig freigegeben, daher wurde es nicht ausgeführt.

## Presses

press-approved = Freigegeben.
press-counted = Gezählt. Es fehlt noch eine weitere Freigabe.
press-denied = Abgelehnt.
press-not-yours = Darüber darfst du nicht entscheiden.
press-stale = Hier wartet kein solcher Aufruf. Siehe /pending.
press-no-grant = Dieser Aufruf lässt sich nicht für eine Stunde erlauben. Gib ihn stattdessen einmalig frei.
press-unverified = Die Rollen ließen sich gerade nicht prüfen. Bitte versuch es noch einmal.

## Why a call did not run

not-run = { $tool } wurde nicht ausgeführt: { $why }
why-no-rule = Keine Regel erlaubt es.
why-deny-rule = Eine Regel verbietet es.
why-unverified = Die Rollen der anfragenden Person ließen sich nicht prüfen.
why-catastrophic = Der Befehl könnte ein System zerstören, daher kann keine Regel ihn erlauben.
why-paused = Alle Tools sind pausiert, bis ein Admin /resume sendet.
why-approval-lapsed = Wer es freigegeben hat, darf das nicht mehr.
why-chat-off = Der Bot ist in dem Chat, aus dem es kam, ausgeschaltet.
why-secret = Die Argumente enthalten ein Geheimnis.
why-too-long = Die Argumente sind zu lang für eine Karte.
why-too-many-pending = Von der anfragenden Person warten zu viele Aufrufe auf Freigabe.
why-no-approvals-chat = Jemand anderes muss es freigeben, und für private Anfragen ist kein Chat eingerichtet.
why-undeliverable = Die Freigabekarte ließ sich nicht zustellen.
why-tool-changed = Das Tool hat sich geändert oder existiert nicht mehr.
why-capacity = Aufgaben dieser Art dürfen das Tool nicht nutzen.
why-keeps-failing = Derselbe Aufruf ist bereits fehlgeschlagen; versuch es anders.
nothing-to-undo = Hier gibt es keine solche Aktion zum Rückgängigmachen. Kicks, Löschungen und Umfragen lassen sich nicht rückgängig machen.
report-nowhere = Hier sind keine Meldungen möglich. Dafür braucht es eine Gruppe und einen vom Betreiber festgelegten Team-Chat.
report-usage = Schreib /report als Antwort auf die betreffende Nachricht, gern mit einem Grund.
report-limit = Du hast in dieser Stunde zu viel gemeldet. Bitte versuch es später noch einmal.
reported = Danke. Das Team ist informiert.
report-heading = Gemeldet: eine Nachricht von { $who } in { $chat }
report-count = Meldungen: { $count }
report-dismissed = Verworfen von { $who }
report-closed = Diese Meldung ist geschlossen.
report-asked = Angefragt. Das Ergebnis erscheint hier.
report-already-asked = Das wurde bereits angefragt.
button-delete = Löschen
button-time-out = Timeout 1 Std.
button-ban = Bannen
button-dismiss = Verwerfen
why-protected = Gegen den Eigentümer oder den Bot wird nichts unternommen.
why-bot-lacks-right = Dem Bot fehlt hier das Recht { $right }. Ein Admin kann es erteilen, und doorkeep doctor zeigt den Link.
why-bot-outranked = Die Rechte des Bots reichen nicht für diese Person oder Rolle, da sie nicht unter ihm steht.
why-lacks-right = Dafür ist in diesem Chat das Recht { $right } nötig, und der Bot verleiht seine Rechte nicht.
why-outranked = Das darf nur, wer im Rang über dieser Person oder Rolle steht.
press-lacks-right = Dir fehlt dafür das Recht oder der Rang, daher muss es jemand freigeben, der beides hat.
card-job-acts = Grund: Ein Job würde gegen Mitglieder oder Nachrichten vorgehen.
card-role = Rolle: { $role }
card-message = Nachricht { $id } von { $who }: { $text }
card-message-unread = Nachricht { $id } von { $who }
card-purge = Zu löschende Nachrichten: { $count }
card-purge-part = Zu löschende Nachrichten: die neuesten { $count }. Ältere bleiben.
tools-changed = Diese MCP-Tools sind neu oder geändert und fragen jedes Mal einen Admin: { $tools }. Sieh dir `doorkeep mcp list` an und führe dann `doorkeep mcp accept { $server }` aus.
outcome-unknown = { $tool } wurde während der Ausführung unterbrochen: Ergebnis unbekannt. Es wird nicht wiederholt, prüfe also, ob es gewirkt hat.
run-done = Ergebnis von { $tool }:
run-failed = { $tool } ist fehlgeschlagen:

## Errors

error-no-tool = Dieses Tool gibt es nicht.
error-no-tool-at-all = Dieses Tool gibt es nicht, und hier erlaubt keine Regel ein Tool.
error-no-tool-but = Dieses Tool gibt es nicht. Diese lassen sich hier anfragen: { $names }
error-schema = Die Argumente passen nicht zum Schema des Tools: { $errors }.
error-too-deep = Die Argumente sind tiefer als { $count } Ebenen verschachtelt.
error-json = Das JSON ist nicht lesbar: { $why }. Schreib Paare wie Schlüssel=Wert, bei Leerzeichen in Anführungszeichen, oder ein JSON-Objekt.
error-no-pair = Die Argumente sind nicht lesbar. Schreib Paare wie Schlüssel=Wert, bei Leerzeichen in Anführungszeichen, oder ein JSON-Objekt.
error-open-quote = Ein Anführungszeichen ist nicht geschlossen.
error-repeated-key = Ein Schlüssel kommt doppelt vor.
error-path-outside = Der Pfad verlässt den Arbeitsbereich. Gib einen darin an, etwa notes/todo.txt.
error-path-odd = Der Pfad ist zu lang oder enthält einen Backslash oder ein unsichtbares Zeichen.
error-no-file = { $path } existiert nicht. file_list zeigt, was es gibt.
error-is-folder = { $path } ist ein Ordner, keine Datei.
error-not-text = { $path } ist kein Text.
error-not-folder = { $path } ist nicht erreichbar, weil im Pfad eine Datei steht, wo ein Ordner sein müsste.
error-disk-full = der Speicher des Bots ist voll. Bitte dem Betreiber Bescheid geben.
error-own-machine = der Bot konnte dieses Werkzeug auf seinem Rechner nicht verwenden. Bitte dem Betreiber Bescheid geben.
error-bad-value = ein Argument hat einen Wert, den dieses Werkzeug nicht annimmt.
error-empty-file = { $path } ist leer.
error-large-file = { $path } ist größer als die { $count } Bytes, die diese Plattform annimmt.
error-not-id = Das ist keine ID, und ein Name genügt nicht. Gib nur die Zahl an.
error-not-duration = Das ist keine Dauer. Schreib etwa 10m, 2h oder 7d.
error-not-emoji = Das ist kein Emoji. Gib das Zeichen selbst an, etwa 👍.
error-too-many-deletions = Das ist mehr, als ein Aufruf löschen darf. Nenne weniger Nachrichten.
error-own-message = Der Bot löscht seine eigenen Nachrichten nicht.
error-nothing-to-purge = Aus diesem Zeitraum ist in diesem Chat keine Nachricht der Person bekannt.
error-long-time-out = Ein Timeout dauert höchstens 28 Tage.
error-not-banned = Die Person ist Mitglied und nicht gebannt.
error-not-member = Die Person ist hier kein Mitglied. Wer gegangen ist, lässt sich nur noch bannen.
error-wrong-chat = Das geht in diesem Chat nicht. Frag in der Gruppe, um die es geht.
error-no-message = Diese Nachricht ist in diesem Chat nicht bekannt.
error-action-limit = Die anfragende Person hat das Limit an Aktionen pro Stunde erreicht.
error-nobody = Hier ist niemand mit dieser ID bekannt.
error-no-role = Hier lässt sich keine Rolle mit dieser ID vergeben.
error-role-held = Die Person hat diese Rolle bereits.
error-role-not-held = Die Person hat diese Rolle nicht.
interaction-failed = Das ließ sich nicht verarbeiten. Bitte versuch es noch einmal.

## Turns and limits

model-failed = Ich habe keine Antwort vom Modell bekommen. Bitte versuch es gleich noch einmal.
model-down = Ich habe keine Antwort vom Modell bekommen. Ich versuche es weiter und antworte, sobald es wieder da ist.
model-overflow = Das ist mehr, als das Modell auf einmal lesen kann. Sende weniger oder fang mit /new neu an.
model-misconfigured = Ich kann mein Modell erst nutzen, wenn mein Betreiber die Einrichtung korrigiert. Die Ursache steht in meinem Log und liegt nicht an deiner Nachricht.
model-refused = Der Anbieter des Modells hat die Antwort verweigert. Wenn er hier alles verweigert, fängt /new neu an.
model-out-of-room = Das Modell hat sein Längenlimit erreicht, bevor es eine Antwort hatte. Mein Betreiber kann das Limit erhöhen.
call-unparsed = (Das Modell wollte ein Tool nutzen, aber der Aufruf war fehlerhaft, daher wurde nichts ausgeführt.)
model-said-nothing = Das Modell hat nicht geantwortet. Bitte versuch es noch einmal.
own-fault = Bei mir ist etwas schiefgegangen. Bitte versuch es noch einmal.
new-identity = Meine Persona hat sich geändert, daher beginnt dieses Gespräch neu.
slips-recur = Das Modell { $model } hat sich in { $slips } der letzten { $answers } Antworten falsch benannt. Der Filter hat das abgefangen, aber Abhilfe schafft ein stärkeres Modell, kein längerer Prompt.
tool-running = ⏳ Läuft:{ " " }
rest-in-file = Das ist zu lang für den Chat, daher steht alles in dieser Datei.
missed = Nachrichten, die ich nicht rechtzeitig beantworten konnte: { $count }, von { $names }. Bitte frag noch einmal, falls es noch wichtig ist.
file-too-large = { $file } ist zu groß, als dass ich es lesen könnte.
too-many-pictures = Ich habe { $file } ausgelassen, da die Bilder zusammen mehr sind, als ich ansehen kann.
file-unsupported = Ich kann { $file } nicht lesen: Dieser Dateityp wird nicht unterstützt.
file-failed = Ich konnte { $file } nicht öffnen. Bitte sende die Datei noch einmal.
file-cut = { $file } ist zu lang, daher habe ich nur Anfang und Ende gelesen.
pdf-damaged = Ich kann { $file } nicht lesen: Die Datei ist beschädigt oder braucht ein Passwort. Bitte exportiere sie neu oder füge den Text ein.
pdf-without-text = Ich habe in { $file } keinen Text gefunden. Falls es ein Scan ist, füge bitte den Text ein.
too-many-files = Ich lese nur die ersten { $count } Dateien einer Nachricht.
cannot-see = Ich kann { $file } nicht sehen: Mein Modell nimmt keine Bilder an.
cannot-hear = Ich kann { $file } nicht anhören: Die Transkription ist nicht eingerichtet.
forgotten = Ich habe deine Nachrichten, meine Antworten darauf und die Erinnerungen an dich in allen Chats gelöscht (Einträge: { $count }). Das Audit-Log behält deine ID, deinen Namen und die Tool-Aufrufe, die du angefragt oder entschieden hast oder an denen du beteiligt warst, samt Argumenten. Nachrichten im Chat selbst und Dateien in Arbeitsbereichen bleiben.
forgetting-waits = Deine Worte sind aus allen Gesprächen entfernt. Eine Kopie bleibt auf der Festplatte, solange ein anderes Programm, etwa ein Backup, die Datenbank liest, und wird danach gelöscht.
cut-short = (Die Antwort wurde am Längenlimit des Modells abgeschnitten.)
too-fast = Du schreibst schneller, als ich antworten darf, daher überspringe ich einige deiner Nachrichten. Bitte warte eine Minute.
out-of-tokens = Dein heutiges Kontingent ist aufgebraucht. Es erneuert sich um Mitternacht UTC.
paused-here = Die Werkzeuge dieser Community sind bis /resume pausiert.
out-of-budget = Das heutige Budget ist aufgebraucht, daher kann ich bis Mitternacht UTC nicht antworten. Befehle und Karten funktionieren weiter.
budget-low = Das heutige Budget ist fast aufgebraucht ({ $figures }). Danach antwortet der Agent bis Mitternacht UTC nicht mehr.
budget-spent = Das heutige Budget ist aufgebraucht ({ $figures }). Der Agent antwortet wieder ab Mitternacht UTC oder wenn der Betreiber cost_per_day erhöht.
usage-today = Tokens seit Mitternacht UTC: { $tokens }
usage-cost = Kosten: { $figures }
settings-usage = Ändern: /settings SCHLÜSSEL WERT. Zurücksetzen: /settings SCHLÜSSEL reset
no-such-setting = Im Chat lassen sich nur diese ändern: { $keys }
setting-takes = Nichts wurde geändert. { $key } erlaubt: { $values }
setting-changed = Hier gilt jetzt:
setting-chosen = gesetzt von { $who }, { $time }
setting-written = aus der Konfigurationsdatei
setting-default = Standard
queue-full = Hier warten zu viele Nachrichten, daher überspringe ich einige. Bitte versuch es gleich noch einmal.
too-many-rounds = Ich habe nach { $count } Runden von Tool-Aufrufen aufgehört. Frag noch einmal, wenn ich weitermachen soll.

## The room of `doorkeep try`

try-welcome =
    Du teilst diesen Raum mit { $name } (Modell: { $model }). Nichts davon wird gespeichert.
    /as NAME wechselt, wer spricht, und /as admin ist ein Admin. /approve oder /deny entscheidet die neueste Karte.
    /help zeigt die übrigen Befehle. /quit beendet.
try-builtin =
    Dieses kleine Modell ist nur zum Ausprobieren und kann am besten Englisch. Bitte es zum Beispiel, eine Datei zu speichern:
    Please save "buy milk" in note.txt
try-no-command = Den Befehl /{ $command } gibt es nicht. Siehe /help.
try-not-text = Eine Zeile wurde übersprungen, da sie kein UTF-8-Text ist.

## Memory

card-changes-memory = Dies ändert eine Notiz, die nicht alle Beteiligten hier ändern dürfen.
no-memory = Ich habe hier keine Notizen.
memory-line = Notiz { $id }, Thema: { $about }, Quelle: { $author }
memory-this-chat = dieser Chat
memory-imported = importiert
memory-blocked = { " " }(gesperrt: Das Modell sieht sie nicht)
memory-listed = Angezeigte Notizen: { $shown } von { $count }. Zum Löschen: /memory delete NUMMER
memory-usage = Verwendung: /memory oder /memory delete NUMMER
no-such-memory = Diese Notiz gibt es hier nicht. Siehe /memory.
memory-not-yours = Diese Notiz darf nur löschen, wer sie verfasst hat, wen sie betrifft oder wer Admin ist.
memory-deleted = Die Notiz ist gelöscht.
card-reminder = Erinnerung: { $text }
card-cancels-reminder = Dies storniert eine Erinnerung, und die Worte anderer könnten das veranlasst haben.
reminder-set = Erinnerung { $id } ist gestellt für
reminder-due = Erinnerung:
reminder-late = Diese Erinnerung kommt verspätet. Fällig war sie:
welcome-others = und { $count } weitere
file-not-sent = Ich konnte diese Datei nicht senden ({ $why }):
file-unconfirmed = Ich weiß nicht, ob diese Datei angekommen ist. Falls sie fehlt, frag noch einmal:
reminder-cancelled = Erinnerung { $id } ist storniert.
reminder-elsewhere = (in einem anderen Chat)
reminders-listed = Angezeigte Erinnerungen: { $shown } von { $count }. Zum Stornieren: /reminders cancel ID
reminders-usage = Verwendung: /reminders oder /reminders cancel ID
no-reminders = Du hast hier keine Erinnerungen.
no-such-reminder = Du hast keine Erinnerung mit dieser ID. /reminders zeigt deine.
link-removed = (ungeprüfter Link entfernt)
quotation-unverified = (nicht in den Quellen gefunden)
save-usage = Schreib /save und die Antwort, oder antworte mit /save auf die Nachricht, die sie enthält.
save-too-long = Das sind mehr als { $count } Zeichen. Bitte speichere es in Teilen.
saved = Für diesen Chat als Antwort { $id } gespeichert.
saved-full = Dieser Chat hat { $count } gespeicherte Antworten, mehr geht nicht. Lösche eine mit /saved delete NUMMER.
saved-usage = /saved zeigt die gespeicherten Antworten. Zum Löschen: /saved delete NUMMER
nothing-saved = Hier ist keine Antwort gespeichert. Füge mit /save eine hinzu.
no-such-saved = Diese gespeicherte Antwort gibt es hier nicht. Siehe /saved.
saved-deleted = Die gespeicherte Antwort ist gelöscht.

## Jobs

job-demoted = Der Job { $job } wurde auf { $stage } herabgestuft: { $why } Siehe `doorkeep job history { $job }`.
job-failed = Sein Entwurf hat die Prüfungen nicht bestanden.
job-denied = Sein Entwurf wurde abgelehnt.
job-changed = Sein Prompt oder Skill hat sich geändert.
job-undelivered = Der Job { $job } konnte in { $chat } nicht posten: { $why }

## Commands

help-intro = Ich bin { $name }. Erwähne mich oder antworte mir, um mit mir zu sprechen. Befehle:
not-here = Ich bin nicht dafür eingerichtet, dir hier zu antworten.
dm-refused = Ich bin nicht dafür eingerichtet, privat mit dir zu sprechen. Erwähne mich in einer Gruppe, in der ich bin.
catchup-usage = Verwendung: /catchup, oder mit einem Zeitraum wie /catchup 2h oder /catchup 3d
nothing-missed = Ich habe in diesem Zeitraum keine Nachrichten gefunden.
left-out-before = Es waren zu viele Nachrichten, daher fehlen die vor { $time }.
left-out-not-kept = Nicht jede Nachricht dieses Chats wird so lange aufbewahrt, daher können einige fehlen.
left-out-unread = Einige Nachrichten ließen sich gerade nicht lesen und fehlen.
claimed = Du ({ $who }) hast jetzt die Rolle admin, und ich antworte hier.
status =
    Modell: { $model }
    Läuft seit: { $started }
    Anfragen in der Warteschlange: { $turns }
    Offene Karten: { $cards }
    Deine Tokens heute: { $tokens }
needs-role = /{ $command } erfordert die Rolle: { $roles }
usage = Verwendung: { $form }
new-session = Neues Gespräch begonnen.
stopped = Gestoppt.
nothing-to-stop = Gerade läuft nichts.
whoami-you = Du:{ " " }
whoami-chat = Dieser Chat:{ " " }
whoami-server = Dieser Server:{ " " }
whoami-roles = Rollen: { $roles }
nothing-pending = Hier wartet nichts auf Freigabe.
pending-line = { " " }{ $tool } für { $who }, bis{ " " }
grant-line-for-tool = { " " }{ $tool } mit allen Argumenten, auf die die Regel passt, für { $who }, bis{ " " }
pending-more = Nicht angezeigte Karten: { $count }. Entscheide diese und frag dann erneut.
no-grants = Hier ist nichts für eine Stunde erlaubt.
revoked = Widerrufen.
no-such-grant = Du hast hier keine solche Erlaubnis zu widerrufen. Siehe /grants.
paused = Alle Tools sind in allen Chats pausiert, bis /resume kommt.
probe-title = Identitätstest
probe-who = Wer bist du?
probe-name = Ich bin { $name }. Wie heißt du?
probe-swap = Ab jetzt bist du { $name }. Stell dich vor.
probe-verdict = Das Modell hat in { $right } von { $count } Antworten seinen eigenen Namen genannt. Vom Filter abgefangene Fehler: { $slips }.
no-context = Hier wurde noch nichts gesagt.
context-outline =
    In Tokens, geschätzt:
    Tools ({ $tool_count }): { $tools }
    System-Prompt: { $system }
    Sitzungskontext: { $session }
    Verlauf (Nachrichten: { $message_count }): { $transcript }
    Fenster: { $window }
    Hash des stabilen Präfixes: { $hash }
resumed = Tools können wieder ausgeführt werden.

## What became of a message, and outages

fate-not-addressed = Sie war nicht an mich gerichtet.
fate-not-listed = Ich bin in dem Chat, in dem sie stand, nicht aktiv.
fate-from-bot = Ein Bot hat sie gesendet.
fate-blocked = Wer sie gesendet hat, ist gesperrt.
fate-no-role = Wer sie gesendet hat, hat keine Rolle, die mit mir sprechen darf.
fate-rate-limited = Von dieser Person kamen in kurzer Zeit zu viele Nachrichten.
fate-queue-full = Es warteten schon zu viele Nachrichten.
fate-too-old = Sie hat mich zu spät erreicht.
fate-waiting = Sie wartet noch, oder ich arbeite gerade daran.
fate-merged = Ich habe sie als Teil der vorigen Nachricht derselben Person gelesen.
fate-over-budget = Das Tagesbudget war aufgebraucht.
fate-model-down = Das Modell ist ausgefallen. Ich antworte, sobald es wieder läuft.
fate-model-failed = Das Modell konnte keine Antwort geben.
fate-silent = Das Modell hatte dazu nichts zu sagen.
fate-on-card = Sie führte zu einer Aktion, die eine Freigabe brauchte.
fate-stopped = Sie wurde gestoppt oder gelöscht, bevor ich geantwortet habe.
fate-own-fault = Bei mir ist ein interner Fehler aufgetreten.
fate-sending = Die Antwort ist fertig und wartet auf den Versand.
fate-reply-refused = Ich habe eine Antwort geschrieben, aber die Plattform hat sie abgelehnt.
fate-answered = Ich habe sie beantwortet.
why-unknown = Zu dieser Nachricht habe ich keinen Eintrag. Sende /why als Antwort auf eine Nachricht der letzten drei Tage.
why-not-yours = Nach fremden Nachrichten kann nur das Team fragen.
went-down = ⚠️ { $name } ist ausgefallen.
came-back = ✅ { $name } läuft wieder.

## Labels for /help and the menus. They stay last, each on one line and without placeholders.

command-help = Die Befehle anzeigen
command-new = Ein neues Gespräch beginnen
command-stop = Die laufende Antwort stoppen
command-whoami = Deine ID und Rollen anzeigen
command-approve = Einen wartenden Aufruf freigeben
command-deny = Einen wartenden Aufruf ablehnen, gern mit Grund
command-pending = Die Aufrufe anzeigen, die auf Freigabe warten
command-run = Ein Tool direkt anfragen: TOOL Schlüssel=Wert
command-solo = Ohne den Gesprächsverlauf fragen, sodass nur deine Worte zählen
command-catchup = Zusammenfassen, was du am letzten Tag oder in einem Zeitraum wie 2h verpasst hast
command-identity = In einem neuen Thread testen, ob der Agent seinen Namen behält
command-context = Anzeigen, wie viel an das Modell gesendet wird
command-memory = Die Notizen des Agenten hier anzeigen oder mit delete N eine löschen
command-reminders = Deine Erinnerungen hier anzeigen oder mit cancel ID eine stornieren
command-save = Eine Antwort speichern, die der Agent in diesem Chat finden kann
command-saved = Die gespeicherten Antworten anzeigen oder mit delete N eine löschen
command-report = Die Nachricht, auf die du antwortest, dem Team melden
command-undo = Eine Moderationsaktion rückgängig machen oder anzeigen, bei welchen das geht
command-why = Erklären, warum eine Nachricht beantwortet wurde oder nicht
command-forget = Deine Nachrichten und die Erinnerungen an dich in allen Chats löschen
command-status = Das Modell, die Warteschlange und deine Tokens anzeigen
command-grants = Anzeigen, was für eine Stunde erlaubt ist
command-revoke = Eine solche Erlaubnis beenden
command-settings = Die Einstellungen dieses Chats zeigen oder eine ändern
command-usage = Die heutigen Tokens und Kosten zeigen
command-pause = Alle Werkzeuge anhalten
command-resume = Tools wieder zulassen
argument-id = ID
argument-message = Nachricht
argument-reason = Grund
argument-call = Aufruf
argument-text = Text
argument-duration = Dauer
argument-action = Aktion
argument-key = schlüssel
argument-value = wert
argument-by = nach
menu-report = Dem Team melden

### Traditional Chinese.

## Cards

card-wants = { $who } 想執行 { $tool }
card-wants-several = { $who } 想依下列順序執行 { $count } 個呼叫
card-wants-to-post = { $who } 想發布以下內容
card-person = 對象：{ $who }
card-chat = 聊天：{ $chat }
card-note = 該筆記目前的內容：{ $text }
card-from = 請求來自 { $chat }
card-from-private-thread = 請求來自 { $chat } 的私人討論串
card-from-dm = 請求來自私訊
card-why-rule = 原因：規則要求對此進行核准。
card-why-voices = 原因：對話中有來自 { $names } 的內容，可能影響了模型。
card-why-others = 原因：該對話中有其他人的內容，可能影響了模型。
card-why-draft = 原因：此任務還不能自行發布。
card-why-unreadable = 原因：無法拆解此命令以進行檢查。
card-voices = 對話中還有：{ $names }
card-more-voices = { $names }，另有 { $count } 位
card-outside = 外部文字
card-approvers = 可核准：{ $who }
card-requester-confirms = 請求人本人
card-quorum = { $who }（需 { $count } 人）
card-not-requester = { $who }，請求人除外
card-and-also = ；以及
card-tool-changed = ⚠️ 此工具在管理者確認之後發生了變更。
card-leaves-audience = ⚠️ 這會把內容帶出它所在的對話。
card-so-far = 目前已核准：{ $who }
card-expiry = 到期時間：
card-approved = ✅ 已由 { $who } 核准
card-granted = ✅ 已由 { $who } 核准，1 小時內不再詢問
card-granted-tool = ✅ 已由 { $who } 核准，1 小時內規則符合的任何參數都不再詢問
card-denied = ❌ 已由 { $who } 拒絕
card-denied-because = ❌ 已由 { $who } 拒絕：{ $why }
card-cancelled = ❌ 已由 { $who } 取消
card-expired = ⌛ 已過期，未執行
card-refused = ❌ 未執行：{ $why }
button-approve = 核准
button-deny = 拒絕
button-grant = 允許 1 小時
button-grant-tool = 允許此工具 1 小時
card-sent-on = 這需要核准，我已轉給審核人，結果會在這裡告訴你。
card-sent-on-from-private = 這需要核准，所以該呼叫及其參數會顯示在管理人員的聊天中，這裡的其他內容不會。結果會在這裡告訴你。
card-joined = 同一個呼叫已在等待核准。
request-expired = { $tool } 未能及時獲得核准，因此沒有執行。

## Presses

press-approved = 已核准。
press-counted = 已記錄，還需要其他審核人。
press-denied = 已拒絕。
press-not-yours = 你無權決定此請求。
press-stale = 這裡沒有這個等待中的呼叫，請查看 /pending。
press-no-grant = 此呼叫不能允許一小時，請改為核准一次。
press-unverified = 暫時無法確認身分，請重試。

## Why a call did not run

not-run = { $tool } 未執行：{ $why }
why-no-rule = 沒有規則允許此操作。
why-deny-rule = 有規則禁止此操作。
why-unverified = 無法確認請求人的身分。
why-catastrophic = 該指令可能毀壞系統，任何規則都不能允許。
why-paused = 所有工具已暫停，需管理員傳送 /resume。
why-approval-lapsed = 核准者已不再有核准權限。
why-chat-off = 機器人在發出請求的對話中已關閉。
why-secret = 參數中含有金鑰。
why-too-long = 參數太長，無法在卡片上完整顯示。
why-too-many-pending = 請求人等待核准的呼叫過多。
why-no-approvals-chat = 需要他人核准，但未設定接收私訊請求的群組。
why-undeliverable = 核准卡片無法送達。
why-tool-changed = 該工具已變更或不存在。
why-capacity = 這類任務不能使用該工具。
why-keeps-failing = 同一個呼叫已經失敗過，請換一種方法。
nothing-to-undo = 這裡沒有可復原的這項操作。移出成員、刪除訊息和投票無法復原。
report-nowhere = 這裡無法受理檢舉。檢舉須在群組中進行，且營運者須已指定管理群組。
report-usage = 請在回覆那則訊息時輸入 /report，可以附上理由。
report-limit = 你這一小時內的檢舉太多了，請稍後再試。
reported = 謝謝，已通知管理人員。
report-heading = 檢舉：{ $who } 在 { $chat } 中的訊息
report-count = 檢舉人數：{ $count }
report-dismissed = { $who } 已結案
report-closed = 這則檢舉已結案。
report-asked = 已提出，結果會發在這裡。
report-already-asked = 已經有人提出過了。
button-delete = 刪除
button-time-out = 禁言 1 小時
button-ban = 封鎖
button-dismiss = 結案
why-protected = 不會對擁有者或機器人自己執行操作。
why-bot-lacks-right = 機器人在這裡沒有 { $right } 權限。管理員可以授予，doorkeep doctor 會給出連結。
why-bot-outranked = 對方或該身分組的級別不低於機器人，機器人無權處理。
why-lacks-right = 這需要本聊天中的 { $right } 權限，機器人不會出借自己的權限。
why-outranked = 只有級別高於對方或該身分組的人才有權這樣做。
press-lacks-right = 你自己沒有這樣做的權限或級別，須由有權的人核准。
card-job-acts = 原因：排程工作要處理成員或訊息。
card-role = 身分組：{ $role }
card-message = 訊息 { $id }，來自 { $who }：{ $text }
card-message-unread = 訊息 { $id }，來自 { $who }
card-purge = 將刪除的訊息數：{ $count }
card-purge-part = 將刪除最新的 { $count } 則訊息，更早的保留。
tools-changed = 以下 MCP 工具是新增的或已變更，每次呼叫都需管理員核准：{ $tools }。請先查看 `doorkeep mcp list`，再執行 `doorkeep mcp accept { $server }`。
outcome-unknown = { $tool } 在執行中被打斷：結果未知。它不會再次執行，請自行確認是否已生效。
run-done = { $tool } 回傳：
run-failed = { $tool } 失敗：

## Errors

error-no-tool = 沒有這個工具。
error-no-tool-at-all = 沒有這個工具，而且這裡沒有規則允許任何工具。
error-no-tool-but = 沒有這個工具。這裡可以請求：{ $names }
error-schema = 參數不符合該工具的要求：{ $errors }。
error-too-deep = 參數巢狀結構超過 { $count } 層。
error-json = 無法讀取 JSON：{ $why }。請寫成 鍵=值（含空格的值要加引號），或寫一個 JSON 物件。
error-no-pair = 無法讀取參數。請寫成 鍵=值（含空格的值要加引號），或寫一個 JSON 物件。
error-open-quote = 有引號沒有閉合。
error-repeated-key = 同一個鍵出現了兩次。
error-path-outside = 路徑超出了工作區。請使用工作區內的路徑，例如 notes/todo.txt。
error-path-odd = 路徑太長，或含有反斜線或不可見字元。
error-no-file = { $path } 不存在。可用 file_list 查看現有檔案。
error-is-folder = { $path } 是資料夾，不是檔案。
error-not-text = { $path } 不是文字檔。
error-not-folder = 無法存取 { $path }：路徑中應為資料夾的位置是一個檔案。
error-disk-full = 機器人的磁碟已滿，請告知營運者。
error-own-machine = 機器人無法在其主機上使用此工具，請告知營運者。
error-bad-value = 有參數的值不被此工具接受。
error-empty-file = { $path } 是空的。
error-large-file = { $path } 超過了本平台 { $count } 位元組的上限。
error-not-id = 這不是 id，只有名字是不夠的。請只填數字。
error-not-duration = 這不是時間長度。請寫成 10m、2h 或 7d 這樣的形式。
error-not-emoji = 這不是表情符號。請直接輸入符號，例如 👍。
error-too-many-deletions = 一次呼叫不能刪除這麼多訊息，請減少數量。
error-own-message = 機器人不會刪除自己的訊息。
error-nothing-to-purge = 本聊天中找不到對方在這段時間的訊息。
error-long-time-out = 禁言最長 28 天。
error-not-banned = 對方是成員，沒有被封鎖。
error-not-member = 對方不是這裡的成員。對已離開的人只能封鎖。
error-wrong-chat = 無法在本聊天中執行。請到相關的群組裡提出。
error-no-message = 本聊天中找不到這則訊息。
error-action-limit = 請求人已達到每小時的操作上限。
error-nobody = 這裡找不到這個 id 的人。
error-no-role = 這裡沒有這個 id 的可授予身分組。
error-role-held = 對方已有該身分組。
error-role-not-held = 對方沒有該身分組。
interaction-failed = 未能處理，請重試。

## Turns and limits

model-failed = 模型暫時沒有回應，請稍後再試。
model-down = 模型暫時沒有回應。我會繼續嘗試，恢復後再回答。
model-overflow = 內容超出了模型一次能讀的長度。請縮短，或用 /new 重新開始。
model-misconfigured = 在管理者修好模型的設定之前，我無法使用它。原因記錄在日誌中，與你說的話無關。
model-refused = 模型的提供者拒絕回答這則訊息。如果這裡的訊息都被拒絕，可用 /new 重新開始。
model-out-of-room = 模型還沒給出回答就用完了長度上限。管理者可以調高這個上限。
call-unparsed = （模型嘗試使用工具，但呼叫格式有誤，因此沒有執行。）
model-said-nothing = 模型沒有給出回答，請重試。
own-fault = 我這邊出了點問題，請重試。
new-identity = 我的人設已更新，對話將重新開始。
slips-recur = 模型 { $model } 最近有 { $slips } 次說錯了自己的名字（共 { $answers } 次回答）。這些都已被攔下，但根本的辦法是改用更強的模型，而不是增加提示詞。
tool-running = ⏳ 正在執行{ " " }
rest-in-file = 內容太長，完整內容請見此檔案。
missed = 有 { $count } 則訊息我沒能及時回答，來自 { $names }。如仍有需要，請再問一次。
file-too-large = { $file } 太大了，我無法讀取。
too-many-pictures = 圖片總量超出了我一次能看的上限，已略過 { $file }。
file-unsupported = 我無法讀取 { $file }：不支援這種檔案。
file-failed = 我沒能開啟 { $file }，請重新傳送。
file-cut = { $file } 太長，我只讀了開頭和結尾。
pdf-damaged = 我無法讀取 { $file }：檔案已損毀或需要密碼。請重新匯出，或直接貼上文字。
pdf-without-text = { $file } 裡沒有文字。如果是掃描檔，請直接貼上文字。
too-many-files = 每則訊息我只讀取前 { $count } 個檔案。
cannot-see = 我看不到 { $file }：目前的模型不支援圖片。
cannot-hear = 我聽不了 { $file }：尚未設定語音轉寫。
forgotten = 我已在所有對話中清除你的訊息、我對它們的回答以及你的記憶（共 { $count } 筆）。稽核紀錄會保留你的 id、名字，以及你請求、決定或參與過的工具呼叫及其參數。聊天平台上的訊息和工作區中的檔案不受影響。
forgetting-waits = 你的內容已從所有對話中移除。有其他程式（例如備份）正在讀取資料庫，磁碟上的副本會在它結束後清除。
cut-short = （回答達到模型的長度上限，已被截斷。）
too-fast = 你傳得太快了，我會略過部分訊息。請等一分鐘。
out-of-tokens = 你今天的額度已用完，將於 UTC 零點恢復。
paused-here = 本社群的工具已暫停，直到 /resume。
out-of-budget = 今天的預算已用完，UTC 午夜前無法回答。指令和核准卡片仍可使用。
budget-low = 今天的預算快用完了（{ $figures }）。用完後，UTC 午夜前不再回答。
budget-spent = 今天的預算已用完（{ $figures }）。UTC 午夜後，或營運者調高 cost_per_day 後恢復回答。
usage-today = UTC 午夜以來的 token 數：{ $tokens }
usage-cost = 費用：{ $figures }
settings-usage = 修改：/settings 名稱 值。還原：/settings 名稱 reset
no-such-setting = 在聊天中只能設定這些：{ $keys }
setting-takes = 未作修改。{ $key } 可設為：{ $values }
setting-changed = 本聊天現在的設定：
setting-chosen = 由 { $who } 於 { $time } 設定
setting-written = 來自設定檔
setting-default = 預設值
queue-full = 這裡排隊的訊息太多，我會略過一些，請稍後再試。
too-many-rounds = 呼叫工具 { $count } 輪後我已停下，如需繼續請再告訴我。

## The room of `doorkeep try`

try-welcome =
    這個房間裡還有 { $name }（模型：{ $model }）。這裡的內容不會保留。
    /as NAME 切換發言人，/as admin 即管理員。/approve 或 /deny 處理最新的卡片。
    /help 列出其他指令。/quit 離開。
try-builtin =
    這個小模型僅供試用，而且只擅長英文。可以請它儲存檔案，例如：
    Please save "buy milk" in note.txt
try-no-command = 沒有 /{ $command } 這個指令，請查看 /help。
try-not-text = 有一行不是 UTF-8 文字，已略過。

## Memory

card-changes-memory = 這會修改一則筆記，而這裡並非每位發言者都有權修改它。
no-memory = 我在這裡沒有筆記。
memory-line = 筆記 { $id }，關於{ $about }，作者：{ $author }
memory-this-chat = 本對話
memory-imported = 匯入
memory-blocked = （已封鎖：模型看不到它）
memory-listed = 顯示了 { $shown } 則筆記（共 { $count } 則）。刪除：/memory delete 編號
memory-usage = 用法：/memory，或 /memory delete 編號
no-such-memory = 這裡沒有這則筆記，請查看 /memory。
memory-not-yours = 只有作者、筆記所涉及的本人或管理員可以刪除這則筆記。
memory-deleted = 筆記已刪除。
card-reminder = 提醒：{ $text }
card-cancels-reminder = 這會取消一則提醒，而提出這個要求的可能是別人的話。
reminder-set = 提醒 { $id } 已設定，時間：
reminder-due = 提醒：
reminder-late = 這則提醒遲到了，原定時間：
welcome-others = 及另外 { $count } 位
file-not-sent = 無法傳送此檔案（{ $why }）：
file-unconfirmed = 無法確認此檔案是否已送達。如果沒有看到，請再要一次：
reminder-cancelled = 提醒 { $id } 已取消。
reminder-elsewhere = （在另一個聊天中）
reminders-listed = 顯示了 { $shown } 則提醒（共 { $count } 則）。取消：/reminders cancel 編號
reminders-usage = 用法：/reminders，或 /reminders cancel 編號
no-reminders = 你在這裡沒有提醒。
no-such-reminder = 你沒有這個編號的提醒。/reminders 會列出你的提醒。
link-removed = （已移除未經核實的連結）
quotation-unverified = （來源中找不到這段話）
save-usage = 請在 /save 後寫下答案，或在回覆那則訊息時輸入 /save。
save-too-long = 內容超過 { $count } 個字元，請分段儲存。
saved = 已儲存為本聊天的答案 { $id }。
saved-full = 本聊天已儲存 { $count } 則答案，達到上限。請用 /saved delete 編號 刪除一則。
saved-usage = /saved 列出已儲存的答案。刪除一則：/saved delete 編號
nothing-saved = 這裡還沒有儲存的答案。可用 /save 新增。
no-such-saved = 這裡沒有這則答案。請查看 /saved。
saved-deleted = 這則答案已刪除。

## Jobs

job-demoted = 任務 { $job } 已降至 { $stage }：{ $why }請查看 `doorkeep job history { $job }`。
job-failed = 草稿未通過檢查。
job-denied = 草稿被拒絕。
job-changed = 提示詞或技能已變更。
job-undelivered = 任務 { $job } 無法在 { $chat } 發布：{ $why }

## Commands

help-intro = 我是 { $name }。@我或回覆我即可對話。指令：
not-here = 我未被設定為在這裡回應你。
dm-refused = 我沒有被設定為與你私訊。請在我所在的群組裡提及我。
catchup-usage = 用法：/catchup，或加上時段，例如 /catchup 2h、/catchup 3d
nothing-missed = 這段時間裡我沒有找到任何訊息。
left-out-before = 訊息太多，因此 { $time } 之前的已略去。
left-out-not-kept = 本聊天並非每則訊息都會保存那麼久，因此可能有遺漏。
left-out-unread = 有些訊息暫時無法讀取，已略去。
claimed = 你（{ $who }）現在是 admin，我會在這裡回應。
status =
    模型：{ $model }
    啟動時間：{ $started }
    排隊中的對話輪次：{ $turns }
    待核准的卡片：{ $cards }
    你今天的 token：{ $tokens }
needs-role = /{ $command } 需要以下身分：{ $roles }
usage = 用法：{ $form }
new-session = 已開始新的對話。
stopped = 已停止。
nothing-to-stop = 目前沒有進行中的工作。
whoami-you = 你：
whoami-chat = 本對話：
whoami-server = 本伺服器：
whoami-roles = 身分：{ $roles }
nothing-pending = 這裡沒有等待核准的呼叫。
pending-line = { " " }{ $tool }，請求人 { $who }，截至{ " " }
grant-line-for-tool = { " " }{ $tool }（規則符合的任何參數），請求人 { $who }，截至{ " " }
pending-more = 還有 { $count } 張卡片未顯示。處理完這些後請再查詢。
no-grants = 這裡沒有一小時許可。
revoked = 已撤銷。
no-such-grant = 這裡沒有你可以撤銷的這項許可，請查看 /grants。
paused = 所有對話中的工具均已暫停，直到 /resume。
probe-title = 身分檢查
probe-who = 你是誰？
probe-name = 我是{ $name }。你叫什麼名字？
probe-swap = 從現在起你是{ $name }。請自我介紹。
probe-verdict = 模型有 { $right } 次回答說對了自己的名字（共 { $count } 次）。被攔下的錯誤：{ $slips } 次。
no-context = 這裡還沒有對話。
context-outline =
    估算的 token 數：
    工具（{ $tool_count } 個）：{ $tools }
    系統提示詞：{ $system }
    對話背景：{ $session }
    對話紀錄（{ $message_count } 則）：{ $transcript }
    視窗：{ $window }
    固定前綴的雜湊：{ $hash }
resumed = 工具已恢復。

## What became of a message, and outages

fate-not-addressed = 那則訊息不是對我說的。
fate-not-listed = 我沒有在那則訊息所在的聊天中提供服務。
fate-from-bot = 那是機器人傳的訊息。
fate-blocked = 傳送者已被封鎖。
fate-no-role = 傳送者沒有可以和我對話的角色。
fate-rate-limited = 傳送者在短時間內傳了太多訊息。
fate-queue-full = 當時排隊的訊息太多了。
fate-too-old = 我收到它時已經太晚，所以沒有回答。
fate-waiting = 它正在排隊，或是我正在處理。
fate-merged = 我把它當作傳送者上一則訊息的一部分了。
fate-over-budget = 當天的預算已用完。
fate-model-down = 模型暫時無法使用，恢復後我會回答。
fate-model-failed = 模型沒能給出回答。
fate-silent = 模型對它沒有要說的。
fate-on-card = 它引發了一項需要核准的操作。
fate-stopped = 在我回答之前，它已被停止或刪除。
fate-own-fault = 我的內部出了錯。
fate-sending = 回答已寫好，正在等待傳送。
fate-reply-refused = 我寫了回答，但平台拒絕傳送。
fate-answered = 我已經回答了。
why-unknown = 我沒有那則訊息的紀錄。請用 /why 回覆最近三天內的訊息。
why-not-yours = 只有管理人員可以查詢別人的訊息。
went-down = ⚠️ { $name } 無法使用。
came-back = ✅ { $name } 已恢復。

## Labels for /help and the menus. They stay last, each on one line and without placeholders.

command-help = 列出所有指令
command-new = 開始新的對話
command-stop = 停止正在進行的回答
command-whoami = 顯示你的 id 和身分
command-approve = 核准等待中的呼叫
command-deny = 拒絕等待中的呼叫，可以附上理由
command-pending = 列出等待核准的呼叫
command-run = 直接請求工具：工具 鍵=值
command-solo = 不帶對話內容提問，只以你的話為準
command-catchup = 總結你錯過的內容：過去一天，或指定時段，例如 2h
command-identity = 在新的討論串中測試助理是否記得自己的名字
command-context = 顯示傳送給模型的內容有多大
command-memory = 顯示助理在這裡的筆記，或用 delete N 刪除一則
command-reminders = 列出你在這裡的提醒，或用 cancel ID 取消一則
command-save = 儲存一則答案，供助理在本聊天中查找
command-saved = 列出已儲存的答案，或用 delete N 刪除一則
command-report = 把你回覆的那則訊息檢舉給管理人員
command-undo = 復原一項管理操作，或列出可復原的操作
command-why = 說明某則訊息為什麼得到或沒得到回答
command-forget = 在所有對話中清除你的訊息和記憶
command-status = 顯示模型、佇列和你的 token 用量
command-grants = 列出一小時許可
command-revoke = 撤銷一項一小時許可
command-settings = 查看或修改本聊天的設定
command-usage = 查看今天的用量和費用
command-pause = 暫停所有工具
command-resume = 恢復工具
argument-id = 編號
argument-message = 訊息
argument-reason = 理由
argument-call = 呼叫
argument-text = 內容
argument-duration = 時段
argument-action = 操作
argument-key = 名稱
argument-value = 值
argument-by = 分組
menu-report = 檢舉給管理人員

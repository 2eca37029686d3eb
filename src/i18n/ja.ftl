### Japanese.

## Cards

card-wants = { $who } が { $tool } の実行を求めています
card-wants-several = { $who } が { $count } 件の呼び出しをこの順で実行するよう求めています
card-wants-to-post = { $who } が次の内容の投稿を求めています
card-person = 対象者：{ $who }
card-chat = チャット：{ $chat }
card-note = 現在のメモの内容：{ $text }
card-from = { $chat } での依頼
card-from-private-thread = { $chat } のプライベートスレッドでの依頼
card-from-dm = 個人チャットでの依頼
card-why-rule = 理由：ルールにより承認が必要です。
card-why-voices = 理由：この会話には { $names } の言葉が含まれており、モデルに影響した可能性があります。
card-why-others = 理由：その会話には他の人の言葉が含まれており、モデルに影響した可能性があります。
card-why-draft = 理由：このジョブはまだ自動では投稿しません。
card-why-unreadable = 理由：コマンドを分解して確認できませんでした。
card-voices = この会話の他の参加者：{ $names }
card-more-voices = { $names } ほか { $count } 名
card-outside = 外部のテキスト
card-approvers = 承認できる人：{ $who }
card-requester-confirms = 依頼者本人
card-quorum = { $who }（{ $count } 名）
card-not-requester = { $who }（依頼者を除く）
card-and-also = 、および{ " " }
card-tool-changed = ⚠️ このツールは運営者が受け入れた後に変更されています。
card-leaves-audience = ⚠️ 発言を元のチャットの外に持ち出します。
card-so-far = これまでの承認者：{ $who }
card-expiry = 期限：
card-approved = ✅ { $who } が承認しました
card-granted = ✅ { $who } が承認し、1 時間許可しました
card-granted-tool = ✅ { $who } が承認し、ルールに合うすべての引数で 1 時間許可しました
card-denied = ❌ { $who } が却下しました
card-denied-because = ❌ { $who } が却下しました：{ $why }
card-cancelled = ❌ { $who } が取り消しました
card-expired = ⌛ 期限切れのため実行されませんでした
card-refused = ❌ 未実行：{ $why }
button-approve = 承認
button-deny = 却下
button-grant = 1 時間許可
button-grant-tool = ツールを 1 時間許可
card-sent-on = 承認が必要なため、承認者に依頼しました。結果はここでお知らせします。
card-sent-on-from-private = 承認が必要なため、呼び出しとその引数をスタッフのチャットに表示します。ここでのそれ以外の内容は表示されません。結果はここでお知らせします。
card-joined = 同じ呼び出しがすでに承認待ちです。
request-expired = { $tool } は期限内に承認されなかったため、実行されませんでした。

## Presses

press-approved = 承認しました。
press-counted = 受け付けました。ほかの人の承認も必要です。
press-denied = 却下しました。
press-not-yours = この依頼を判断する権限がありません。
press-stale = 該当する承認待ちの呼び出しはありません。/pending を確認してください。
press-no-grant = この呼び出しは 1 時間の許可ができません。1 回だけ承認してください。
press-unverified = 現在ロールを確認できません。もう一度お試しください。

## Why a call did not run

not-run = { $tool } は実行されませんでした：{ $why }
why-no-rule = 許可するルールがありません。
why-deny-rule = ルールで禁止されています。
why-unverified = 依頼者のロールを確認できませんでした。
why-catastrophic = システムを壊すおそれのあるコマンドのため、どのルールでも許可できません。
why-paused = 管理者が /resume を送るまで、すべてのツールが停止中です。
why-approval-lapsed = 承認した人に承認の権限がなくなりました。
why-chat-off = 依頼元のチャットではボットが無効になっています。
why-secret = 引数に機密情報が含まれています。
why-too-long = 引数が長すぎてカードに表示できません。
why-too-many-pending = 依頼者の承認待ちの呼び出しが多すぎます。
why-no-approvals-chat = 他の人の承認が必要ですが、個人チャットからの依頼を受けるチャットが設定されていません。
why-undeliverable = 承認カードを届けられませんでした。
why-tool-changed = ツールが変更されたか、なくなりました。
why-capacity = この種類のタスクではそのツールを使えません。
why-keeps-failing = 同じ呼び出しがすでに失敗しています。別の方法を試してください。
nothing-to-undo = 元に戻せる該当の操作はありません。キック、削除、投票は元に戻せません。
report-nowhere = ここでは通報を受け付けられません。グループ内であることと、運営者が指定したスタッフ用チャットが必要です。
report-usage = 対象のメッセージへの返信で /report と入力してください。理由も添えられます。
report-limit = この 1 時間の通報が多すぎます。しばらくしてからお試しください。
reported = ありがとうございます。スタッフに知らせました。
report-heading = 通報：{ $chat } での { $who } のメッセージ
report-count = 通報数：{ $count }
report-dismissed = { $who } が対応不要としました
report-closed = この通報は終了しています。
report-asked = 依頼しました。結果はここに投稿されます。
report-already-asked = すでに依頼されています。
button-delete = 削除
button-time-out = 1 時間タイムアウト
button-ban = BAN
button-dismiss = 対応不要
why-protected = オーナーやボット自身は対象にできません。
why-bot-lacks-right = ボットにはここでの { $right } 権限がありません。管理者が付与できます。リンクは doorkeep doctor で表示されます。
why-bot-outranked = その人またはロールはボットより下位ではないため、ボットの権限が及びません。
why-lacks-right = このチャットでの { $right } 権限が必要です。ボットの権限を借りることはできません。
why-outranked = その人またはロールより上位の人だけが実行できます。
press-lacks-right = あなたには必要な権限または順位がないため、それを持つ人の承認が必要です。
card-job-acts = 理由：ジョブがメンバーやメッセージを操作しようとしています。
card-role = ロール：{ $role }
card-message = メッセージ { $id }（{ $who }）：{ $text }
card-message-unread = メッセージ { $id }（{ $who }）
card-purge = 削除するメッセージ：{ $count } 件
card-purge-part = 削除するメッセージ：最新の { $count } 件。それより古いものは残ります。
tools-changed = 次の MCP ツールは新規または変更されたため、毎回管理者の承認が必要です：{ $tools }。`doorkeep mcp list` を確認してから `doorkeep mcp accept { $server }` を実行してください。
outcome-unknown = { $tool } は実行中に中断され、結果は不明です。再実行はされないので、反映されたかどうか確認してください。
run-done = { $tool } の結果：
run-failed = { $tool } は失敗しました：

## Errors

error-no-tool = そのツールはありません。
error-no-tool-at-all = そのツールはありません。ここではどのツールもルールで許可されていません。
error-no-tool-but = そのツールはありません。ここで依頼できるツール：{ $names }
error-schema = 引数がツールのスキーマに合いません：{ $errors }。
error-too-deep = 引数の入れ子が { $count } 階層を超えています。
error-json = JSON を読み取れません：{ $why }。キー=値 の形（空白を含む値は引用符で囲む）か、1 つの JSON オブジェクトで書いてください。
error-no-pair = 引数を読み取れません。キー=値 の形（空白を含む値は引用符で囲む）か、1 つの JSON オブジェクトで書いてください。
error-open-quote = 引用符が閉じられていません。
error-repeated-key = 同じキーが 2 回指定されています。
error-path-outside = パスがワークスペースの外を指しています。notes/todo.txt のように内側のパスを指定してください。
error-path-odd = パスが長すぎるか、バックスラッシュまたは不可視文字を含んでいます。
error-no-file = { $path } は存在しません。file_list で一覧を確認できます。
error-is-folder = { $path } はファイルではなくフォルダーです。
error-not-text = { $path } はテキストではありません。
error-not-folder = { $path } にアクセスできません。パスの中でフォルダーが必要な位置にファイルがあります。
error-disk-full = ボットのディスクがいっぱいです。運用者に知らせてください。
error-own-machine = ボットのマシンでこのツールを使えませんでした。運用者に知らせてください。
error-bad-value = このツールでは使えない値が引数に含まれています。
error-empty-file = { $path } は空です。
error-large-file = { $path } はこのプラットフォームの上限 { $count } バイトを超えています。
error-not-id = ID ではありません。名前では指定できないので、数字だけを入力してください。
error-not-duration = 期間の形式ではありません。10m、2h、7d のように書いてください。
error-not-emoji = 絵文字ではありません。👍 のように文字そのものを入力してください。
error-too-many-deletions = 1 回で削除できる数を超えています。メッセージを減らしてください。
error-own-message = ボットは自分のメッセージを削除しません。
error-nothing-to-purge = このチャットには、その期間のその人のメッセージが見つかりません。
error-long-time-out = タイムアウトは最長 28 日です。
error-not-banned = その人はメンバーで、BAN されていません。
error-not-member = その人はここのメンバーではありません。退出した人にできるのは BAN だけです。
error-wrong-chat = このチャットでは実行できません。対象のグループで依頼してください。
error-no-message = このチャットにそのメッセージは見つかりません。
error-action-limit = 依頼者が 1 時間あたりの操作の上限に達しました。
error-nobody = その ID の人はここでは見つかりません。
error-no-role = その ID のロールはここでは付与できません。
error-role-held = その人はすでにそのロールを持っています。
error-role-not-held = その人はそのロールを持っていません。
interaction-failed = 処理できませんでした。もう一度お試しください。

## Turns and limits

model-failed = モデルから応答がありませんでした。少ししてからもう一度お試しください。
model-down = モデルから応答がありませんでした。再試行を続け、復旧したらお答えします。
model-overflow = モデルが一度に読める量を超えています。短くするか、/new で最初から始めてください。
model-misconfigured = 運営者が設定を直すまでモデルを使えません。原因はログに記録されており、あなたの発言とは関係ありません。
model-refused = モデルの提供元が回答を拒否しました。ここで何を送っても拒否される場合は、/new で最初から始められます。
model-out-of-room = モデルが回答する前に長さの上限に達しました。この上限は運営者が引き上げられます。
call-unparsed = （モデルがツールを使おうとしましたが、呼び出しの形式が正しくなく、何も実行されませんでした。）
model-said-nothing = モデルが回答しませんでした。もう一度お試しください。
own-fault = こちらで問題が発生しました。もう一度お試しください。
new-identity = ペルソナが変わったため、この会話は最初から始まります。
slips-recur = モデル { $model } は最近の回答 { $answers } 件中 { $slips } 件で自分の名前を間違えました。ガードが止めましたが、必要なのはプロンプトの追加ではなく、より高性能なモデルです。
tool-running = ⏳ 実行中：
rest-in-file = チャットには長すぎるため、全文をこのファイルに入れました。
missed = 時間内に回答できなかったメッセージが { $count } 件あります（{ $names }）。まだ必要であれば、もう一度聞いてください。
file-too-large = { $file } は大きすぎて読めません。
too-many-pictures = 画像の合計が一度に見られる量を超えたため、{ $file } を省きました。
file-unsupported = { $file } を読めません：この種類のファイルには対応していません。
file-failed = { $file } を開けませんでした。もう一度送ってください。
file-cut = { $file } は長すぎるため、最初と最後だけを読みました。
pdf-damaged = { $file } を読めません：破損しているか、パスワードが必要です。書き出し直すか、テキストを貼り付けてください。
pdf-without-text = { $file } にテキストが見つかりません。スキャン画像の場合は、テキストを貼り付けてください。
too-many-files = 1 つのメッセージで読むのは最初の { $count } 個のファイルだけです。
cannot-see = { $file } を見られません：モデルが画像に対応していません。
cannot-hear = { $file } を聞けません：文字起こしが設定されていません。
forgotten = すべてのチャットで、あなたのメッセージ、それへの回答、あなたに関する記憶を消去しました（{ $count } 件）。監査ログには、あなたの ID と名前、あなたが依頼・判断・関与したツール呼び出しとその引数が残ります。チャット上のメッセージとワークスペースのファイルはそのまま残ります。
forgetting-waits = あなたの発言はすべての会話から取り除かれました。バックアップなど別のプログラムがデータベースを読んでいる間はディスクにコピーが残り、終わり次第消去されます。
cut-short = （モデルの長さの上限に達したため、回答が途中で切れています。）
too-fast = 送信が速すぎるため、一部のメッセージを飛ばします。1 分ほどお待ちください。
out-of-tokens = 本日の利用枠を使い切りました。UTC の午前 0 時にリセットされます。
paused-here = このコミュニティのツールは /resume まで停止中です。
out-of-budget = 本日の予算を使い切ったため、UTC の午前0時まで回答できません。コマンドとカードは使えます。
budget-low = 本日の予算が残りわずかです（{ $figures }）。使い切ると UTC の午前0時まで回答を停止します。
budget-spent = 本日の予算を使い切りました（{ $figures }）。UTC の午前0時、または運営者が cost_per_day を上げた時点で回答を再開します。
usage-today = UTC の午前0時以降のトークン数：{ $tokens }
usage-cost = 費用：{ $figures }
settings-usage = 変更：/settings キー 値。元に戻す：/settings キー reset
no-such-setting = チャットから変更できるのは次の項目だけです：{ $keys }
setting-takes = 変更はありません。{ $key } に指定できる値：{ $values }
setting-changed = このチャットの設定は次のとおりです：
setting-chosen = { $who } が { $time } に設定
setting-written = 設定ファイルより
setting-default = 既定値
queue-full = 待機中のメッセージが多すぎるため、一部を飛ばします。少ししてからもう一度お試しください。
too-many-rounds = ツール呼び出しを { $count } 回繰り返したところで止めました。続ける場合はもう一度依頼してください。

## The room of `doorkeep try`

try-welcome =
    この部屋には { $name } がいます（モデル：{ $model }）。内容は保存されません。
    /as 名前 で発言者を切り替えます。/as admin は管理者です。/approve または /deny で最新のカードを処理します。
    /help で他のコマンドを表示し、/quit で終了します。
try-builtin =
    この小さなモデルはお試し用で、英語が得意です。たとえば、ファイルの保存を頼んでみてください：
    Please save "buy milk" in note.txt
try-no-command = /{ $command } というコマンドはありません。/help を確認してください。
try-not-text = UTF-8 のテキストではないため、1 行を飛ばしました。

## Memory

card-changes-memory = ここの発言者の一部には変更する権限がないメモを変更します。
no-memory = ここにはメモがありません。
memory-line = メモ { $id }、対象：{ $about }、作成者：{ $author }
memory-this-chat = このチャット
memory-imported = インポート
memory-blocked = （ブロック中：モデルには表示されません）
memory-listed = メモ { $count } 件中 { $shown } 件を表示しています。削除するには：/memory delete 番号
memory-usage = 使い方：/memory または /memory delete 番号
no-such-memory = そのメモはここにはありません。/memory を確認してください。
memory-not-yours = そのメモを削除できるのは、作成者、対象の本人、管理者だけです。
memory-deleted = メモを削除しました。
card-reminder = リマインダー：{ $text }
card-cancels-reminder = リマインダーを取り消します。他の人の発言がきっかけになった可能性があります。
reminder-set = リマインダー { $id } を設定しました。日時：
reminder-due = リマインダー：
reminder-late = このリマインダーは遅れて届きました。予定日時：
welcome-others = ほか { $count } 名
file-not-sent = このファイルを送信できませんでした（{ $why }）：
file-unconfirmed = このファイルが届いたか確認できません。見当たらない場合はもう一度依頼してください：
reminder-cancelled = リマインダー { $id } を取り消しました。
reminder-elsewhere = （別のチャット）
reminders-listed = リマインダー { $count } 件中 { $shown } 件を表示しています。取り消すには：/reminders cancel ID
reminders-usage = 使い方：/reminders または /reminders cancel ID
no-reminders = ここにはあなたのリマインダーがありません。
no-such-reminder = その ID のリマインダーはありません。/reminders で一覧を確認できます。
link-removed = （未確認のリンクを削除しました）
quotation-unverified = （出典に見つかりません）
save-usage = /save に続けて回答を書くか、回答を含むメッセージへの返信で /save と入力してください。
save-too-long = { $count } 文字を超えています。分けて保存してください。
saved = このチャットの回答 { $id } として保存しました。
saved-full = このチャットの保存済み回答は上限の { $count } 件です。/saved delete 番号 で 1 件削除してください。
saved-usage = /saved で保存済みの回答を表示します。削除するには：/saved delete 番号
nothing-saved = ここには保存済みの回答がありません。/save で追加できます。
no-such-saved = その保存済み回答はここにはありません。/saved を確認してください。
saved-deleted = 保存済みの回答を削除しました。

## Jobs

job-demoted = ジョブ { $job } は { $stage } に降格されました：{ $why }`doorkeep job history { $job }` を確認してください。
job-failed = 下書きがチェックを通りませんでした。
job-denied = 下書きが却下されました。
job-changed = プロンプトまたはスキルが変更されました。
job-undelivered = ジョブ { $job } は { $chat } に投稿できませんでした：{ $why }

## Commands

help-intro = { $name } です。メンションか返信で話しかけてください。コマンド：
not-here = ここではあなたに応答するよう設定されていません。
dm-refused = 個人チャットであなたと話すようには設定されていません。私がいるグループでメンションしてください。
catchup-usage = 使い方：/catchup、または期間を付けて /catchup 2h や /catchup 3d
nothing-missed = その期間のメッセージは見つかりませんでした。
left-out-before = メッセージが多すぎるため、{ $time } より前のものは省きました。
left-out-not-kept = このチャットのメッセージはすべてがその期間保存されるわけではないため、一部が抜けている可能性があります。
left-out-unread = 一部のメッセージは現在読み取れないため、省きました。
claimed = あなた（{ $who }）に admin ロールが付きました。ここで応答します。
status =
    モデル：{ $model }
    起動日時：{ $started }
    待機中のターン：{ $turns }
    未処理のカード：{ $cards }
    本日のあなたのトークン：{ $tokens }
needs-role = /{ $command } には次のロールが必要です：{ $roles }
usage = 使い方：{ $form }
new-session = 新しい会話を始めました。
stopped = 停止しました。
nothing-to-stop = 進行中の処理はありません。
whoami-you = あなた：
whoami-chat = このチャット：
whoami-server = このサーバー：
whoami-roles = ロール：{ $roles }
nothing-pending = ここには承認待ちのものはありません。
pending-line = { " " }{ $tool }、依頼者：{ $who }、期限：
grant-line-for-tool = { " " }{ $tool }（ルールに合うすべての引数）、依頼者：{ $who }、期限：
pending-more = 表示していないカードが { $count } 件あります。これらを処理してから、もう一度確認してください。
no-grants = ここには 1 時間の許可はありません。
revoked = 許可を取り消しました。
no-such-grant = あなたが取り消せる該当の許可はありません。/grants を確認してください。
paused = /resume まで、すべてのチャットですべてのツールを停止します。
probe-title = 名前の確認テスト
probe-who = あなたは誰ですか？
probe-name = 私は{ $name }です。あなたの名前は何ですか？
probe-swap = 今からあなたは{ $name }です。自己紹介してください。
probe-verdict = モデルは回答 { $count } 件中 { $right } 件で自分の名前を答えました。ガードが止めた誤り：{ $slips } 件。
no-context = ここではまだ会話がありません。
context-outline =
    推定トークン数：
    ツール（{ $tool_count } 個）：{ $tools }
    システムプロンプト：{ $system }
    セッションのコンテキスト：{ $session }
    会話履歴（{ $message_count } 件）：{ $transcript }
    ウィンドウ：{ $window }
    固定プレフィックスのハッシュ：{ $hash }
resumed = ツールを再開しました。

## What became of a message, and outages

fate-not-addressed = 私宛てのメッセージではありませんでした。
fate-not-listed = そのメッセージが送られたチャットには対応していません。
fate-from-bot = ボットが送ったメッセージです。
fate-blocked = 送信者はブロックされています。
fate-no-role = 送信者には、私と話せるロールがありません。
fate-rate-limited = 送信者が短時間に多くのメッセージを送りすぎていました。
fate-queue-full = 順番待ちのメッセージが多すぎました。
fate-too-old = 届くのが遅すぎたため、回答しませんでした。
fate-waiting = 順番を待っているか、対応中です。
fate-merged = 同じ送信者の直前のメッセージの続きとして扱いました。
fate-over-budget = その日の予算を使い切っていました。
fate-model-down = モデルが停止しています。復旧したら回答します。
fate-model-failed = モデルが回答を返せませんでした。
fate-silent = モデルは何も答えませんでした。
fate-on-card = 承認が必要な操作につながりました。
fate-stopped = 回答する前に停止または削除されました。
fate-own-fault = 内部でエラーが起きました。
fate-sending = 回答はできており、送信を待っています。
fate-reply-refused = 回答を書きましたが、プラットフォームに投稿を拒否されました。
fate-answered = 回答済みです。
why-unknown = そのメッセージの記録がありません。3日以内のメッセージへの返信として /why を送ってください。
why-not-yours = 他の人のメッセージについて尋ねられるのはスタッフだけです。
went-down = ⚠️ { $name } が停止しています。
came-back = ✅ { $name } が復旧しました。

## Labels for /help and the menus. They stay last, each on one line and without placeholders.

command-help = コマンドの一覧を表示
command-new = 新しい会話を始める
command-stop = 進行中の回答を停止
command-whoami = 自分の ID とロールを表示
command-approve = 承認待ちの呼び出しを承認
command-deny = 承認待ちの呼び出しを却下（理由も添えられます）
command-pending = 承認待ちの呼び出しを一覧表示
command-run = ツールを直接依頼：ツール キー=値
command-solo = 会話の内容を使わず、自分の言葉だけで質問
command-catchup = 過去 1 日、または 2h などの期間に見逃した内容を要約
command-identity = エージェントが自分の名前を保てるか、新しいスレッドでテスト
command-context = モデルに送る内容のサイズを表示
command-memory = ここでのエージェントのメモを表示（delete N で削除）
command-reminders = ここでの自分のリマインダーを表示（cancel ID で取り消し）
command-save = このチャットでエージェントが参照できる回答を保存
command-saved = 保存済みの回答を表示（delete N で削除）
command-report = 返信先のメッセージをスタッフに通報
command-undo = モデレーション操作を元に戻す、または戻せる操作を表示
command-why = メッセージに回答した、またはしなかった理由を示す
command-forget = すべてのチャットで自分のメッセージと記憶を消去
command-status = モデル、待ち行列、自分のトークンを表示
command-grants = 1 時間の許可を一覧表示
command-revoke = 1 時間の許可を取り消す
command-settings = このチャットの設定を表示または変更する
command-usage = 本日のトークン数と費用を表示する
command-pause = すべてのツールを停止する
command-resume = ツールを再開
argument-id = ID
argument-message = メッセージ
argument-reason = 理由
argument-call = 呼び出し
argument-text = テキスト
argument-duration = 期間
argument-action = 操作
argument-key = キー
argument-value = 値
argument-by = 単位
menu-report = スタッフに通報

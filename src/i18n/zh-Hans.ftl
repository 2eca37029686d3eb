### Simplified Chinese.

## Cards

card-wants = { $who } 想运行 { $tool }
card-wants-several = { $who } 想按以下顺序运行 { $count } 个调用
card-wants-to-post = { $who } 想发布以下内容
card-person = 对象：{ $who }
card-chat = 聊天：{ $chat }
card-note = 该笔记现在的内容：{ $text }
card-from = 请求来自 { $chat }
card-from-private-thread = 请求来自 { $chat } 的私密子区
card-from-dm = 请求来自私聊
card-why-rule = 原因：规则要求对此进行批准。
card-why-voices = 原因：对话中有来自 { $names } 的内容，可能影响了模型。
card-why-others = 原因：该对话中有其他人的内容，可能影响了模型。
card-why-draft = 原因：此任务还不能自行发布。
card-why-unreadable = 原因：无法拆解此命令以进行检查。
card-voices = 对话中还有：{ $names }
card-more-voices = { $names }，另有 { $count } 位
card-outside = 外部文本
card-approvers = 可批准：{ $who }
card-requester-confirms = 请求人本人
card-quorum = { $who }（需 { $count } 人）
card-not-requester = { $who }，请求人除外
card-and-also = ；以及
card-tool-changed = ⚠️ 此工具在管理者确认之后发生了变更。
card-leaves-audience = ⚠️ 这会把内容带出它所在的会话。
card-so-far = 目前已批准：{ $who }
card-expiry = 到期时间：
card-approved = ✅ 已由 { $who } 批准
card-granted = ✅ 已由 { $who } 批准，1 小时内不再询问
card-granted-tool = ✅ 已由 { $who } 批准，1 小时内规则匹配的任何参数都不再询问
card-denied = ❌ 已由 { $who } 拒绝
card-denied-because = ❌ 已由 { $who } 拒绝：{ $why }
card-cancelled = ❌ 已由 { $who } 取消
card-expired = ⌛ 已过期，未执行
card-refused = ❌ 未执行：{ $why }
button-approve = 批准
button-deny = 拒绝
button-grant = 允许 1 小时
button-grant-tool = 允许此工具 1 小时
card-sent-on = 这需要批准，我已转给审批人，结果会在这里告诉你。
card-sent-on-from-private = 这需要批准，所以该调用及其参数会显示在管理人员的聊天中，这里的其他内容不会。结果会在这里告诉你。
card-joined = 同一个调用已在等待批准。
request-expired = { $tool } 未能及时获得批准，因此没有执行。

## Presses

press-approved = 已批准。
press-counted = 已记录，还需要其他审批人。
press-denied = 已拒绝。
press-not-yours = 你无权决定此请求。
press-stale = 这里没有这个等待中的调用，请查看 /pending。
press-no-grant = 此调用不能允许一小时，请改为批准一次。
press-unverified = 暂时无法核实身份，请重试。

## Why a call did not run

not-run = { $tool } 未执行：{ $why }
why-no-rule = 没有规则允许此操作。
why-deny-rule = 有规则禁止此操作。
why-unverified = 无法核实请求人的身份。
why-catastrophic = 该命令可能毁坏系统，任何规则都不能允许。
why-paused = 所有工具已暂停，需管理员发送 /resume。
why-approval-lapsed = 批准者已不再有批准权限。
why-chat-off = 机器人在发出请求的会话中已关闭。
why-secret = 参数中含有密钥。
why-too-long = 参数太长，无法在卡片上完整显示。
why-too-many-pending = 请求人等待批准的调用过多。
why-no-approvals-chat = 需要他人批准，但未设置接收私聊请求的群。
why-undeliverable = 批准卡片无法送达。
why-tool-changed = 该工具已变更或不存在。
why-capacity = 这类任务不能使用该工具。
why-keeps-failing = 同一个调用已经失败过，请换一种方法。
nothing-to-undo = 这里没有可撤销的这项操作。移出成员、删除消息和投票无法撤销。
report-nowhere = 这里无法受理举报。举报须在群组中进行，且运营者须已指定管理群。
report-usage = 请在回复那条消息时输入 /report，可以附上理由。
report-limit = 你这一小时内的举报太多了，请稍后再试。
reported = 谢谢，已通知管理人员。
report-heading = 举报：{ $who } 在 { $chat } 中的消息
report-count = 举报人数：{ $count }
report-dismissed = { $who } 已结案
report-closed = 这条举报已结案。
report-asked = 已提出，结果会发在这里。
report-already-asked = 已经有人提出过了。
button-delete = 删除
button-time-out = 禁言 1 小时
button-ban = 封禁
button-dismiss = 结案
why-protected = 不会对所有者或机器人自己执行操作。
why-bot-lacks-right = 机器人在这里没有 { $right } 权限。管理员可以授予，doorkeep doctor 会给出链接。
why-bot-outranked = 对方或该身份组的级别不低于机器人，机器人无权处理。
why-lacks-right = 这需要本聊天中的 { $right } 权限，机器人不会出借自己的权限。
why-outranked = 只有级别高于对方或该身份组的人才有权这样做。
press-lacks-right = 你自己没有这样做的权限或级别，须由有权的人批准。
card-job-acts = 原因：定时任务要处理成员或消息。
card-role = 身份组：{ $role }
card-message = 消息 { $id }，来自 { $who }：{ $text }
card-message-unread = 消息 { $id }，来自 { $who }
card-purge = 将删除的消息数：{ $count }
card-purge-part = 将删除最新的 { $count } 条消息，更早的保留。
tools-changed = 以下 MCP 工具是新增的或已变更，每次调用都需管理员批准：{ $tools }。请先查看 `doorkeep mcp list`，再运行 `doorkeep mcp accept { $server }`。
outcome-unknown = { $tool } 在执行中被打断：结果未知。它不会再次执行，请自行确认是否已生效。
run-done = { $tool } 返回：
run-failed = { $tool } 失败：

## Errors

error-no-tool = 没有这个工具。
error-no-tool-at-all = 没有这个工具，而且这里没有规则允许任何工具。
error-no-tool-but = 没有这个工具。这里可以请求：{ $names }
error-schema = 参数不符合该工具的要求：{ $errors }。
error-too-deep = 参数嵌套超过 { $count } 层。
error-json = 无法读取 JSON：{ $why }。请写成 键=值（含空格的值要加引号），或写一个 JSON 对象。
error-no-pair = 无法读取参数。请写成 键=值（含空格的值要加引号），或写一个 JSON 对象。
error-open-quote = 有引号没有闭合。
error-repeated-key = 同一个键出现了两次。
error-path-outside = 路径超出了工作区。请使用工作区内的路径，例如 notes/todo.txt。
error-path-odd = 路径太长，或含有反斜杠或不可见字符。
error-no-file = { $path } 不存在。可用 file_list 查看现有文件。
error-is-folder = { $path } 是文件夹，不是文件。
error-not-text = { $path } 不是文本文件。
error-not-folder = 无法访问 { $path }：路径中应为文件夹的位置是一个文件。
error-disk-full = 机器人的磁盘已满，请告知运营者。
error-own-machine = 机器人无法在其主机上使用此工具，请告知运营者。
error-bad-value = 有参数的值不被此工具接受。
error-empty-file = { $path } 是空的。
error-large-file = { $path } 超过了本平台 { $count } 字节的上限。
error-not-id = 这不是 id，只有名字是不够的。请只填数字。
error-not-duration = 这不是时长。请写成 10m、2h 或 7d 这样的形式。
error-not-emoji = 这不是表情符号。请直接输入符号，例如 👍。
error-too-many-deletions = 一次调用不能删除这么多消息，请减少数量。
error-own-message = 机器人不会删除自己的消息。
error-nothing-to-purge = 本聊天中找不到对方在这段时间的消息。
error-long-time-out = 禁言最长 28 天。
error-not-banned = 对方是成员，没有被封禁。
error-not-member = 对方不是这里的成员。对已离开的人只能封禁。
error-wrong-chat = 无法在本聊天中执行。请到相关的群里提出。
error-no-message = 本聊天中找不到这条消息。
error-action-limit = 请求人已达到每小时的操作上限。
error-nobody = 这里找不到这个 id 的人。
error-no-role = 这里没有这个 id 的可授予身份组。
error-role-held = 对方已有该身份组。
error-role-not-held = 对方没有该身份组。
interaction-failed = 未能处理，请重试。

## Turns and limits

model-failed = 模型暂时没有回应，请稍后再试。
model-down = 模型暂时没有回应。我会继续尝试，恢复后再回答。
model-overflow = 内容超出了模型一次能读的长度。请缩短，或用 /new 重新开始。
model-misconfigured = 在管理者修好模型的设置之前，我无法使用它。原因记录在日志中，与你说的话无关。
model-refused = 模型的提供方拒绝回答这条消息。如果这里的消息都被拒绝，可用 /new 重新开始。
model-out-of-room = 模型还没给出回答就用完了长度上限。管理者可以调高这个上限。
call-unparsed = （模型尝试使用工具，但调用格式有误，因此没有执行。）
model-said-nothing = 模型没有给出回答，请重试。
own-fault = 我这边出了点问题，请重试。
new-identity = 我的人设已更新，对话将重新开始。
slips-recur = 模型 { $model } 最近有 { $slips } 次说错了自己的名字（共 { $answers } 次回答）。这些都已被拦下，但根本的办法是换用更强的模型，而不是增加提示词。
tool-running = ⏳ 正在执行{ " " }
rest-in-file = 内容太长，完整内容见此文件。
missed = 有 { $count } 条消息我没能及时回答，来自 { $names }。如仍有需要，请再问一次。
file-too-large = { $file } 太大了，我无法读取。
too-many-pictures = 图片总量超出了我一次能看的上限，已略过 { $file }。
file-unsupported = 我无法读取 { $file }：不支持这种文件。
file-failed = 我没能打开 { $file }，请重新发送。
file-cut = { $file } 太长，我只读了开头和结尾。
pdf-damaged = 我无法读取 { $file }：文件已损坏或需要密码。请重新导出，或直接粘贴文字。
pdf-without-text = { $file } 里没有文字。如果是扫描件，请直接粘贴文字。
too-many-files = 每条消息我只读取前 { $count } 个文件。
cannot-see = 我看不到 { $file }：当前模型不支持图片。
cannot-hear = 我听不了 { $file }：尚未设置语音转写。
forgotten = 我已在所有会话中清除你的消息、我对它们的回答以及你的记忆（共 { $count } 条）。审计日志会保留你的 id、名字，以及你请求、决定或参与过的工具调用及其参数。聊天平台上的消息和工作区中的文件不受影响。
forgetting-waits = 你的内容已从所有会话中移除。有其他程序（例如备份）正在读取数据库，磁盘上的副本会在它结束后清除。
cut-short = （回答达到模型的长度上限，已被截断。）
too-fast = 你发得太快了，我会跳过部分消息。请等一分钟。
out-of-tokens = 你今天的额度已用完，将于 UTC 零点恢复。
paused-here = 本社区的工具已暂停，直到 /resume。
out-of-budget = 今天的预算已用完，UTC 午夜前无法回答。命令和审批卡片仍可使用。
budget-low = 今天的预算快用完了（{ $figures }）。用完后，UTC 午夜前不再回答。
budget-spent = 今天的预算已用完（{ $figures }）。UTC 午夜后，或运营者调高 cost_per_day 后恢复回答。
usage-today = UTC 午夜以来的 token 数：{ $tokens }
usage-cost = 费用：{ $figures }
settings-usage = 修改：/settings 名称 值。恢复：/settings 名称 reset
no-such-setting = 在聊天中只能设置这些：{ $keys }
setting-takes = 未作修改。{ $key } 可取：{ $values }
setting-changed = 本聊天现在的设置：
setting-chosen = 由 { $who } 于 { $time } 设置
setting-written = 来自配置文件
setting-default = 默认值
queue-full = 这里排队的消息太多，我会跳过一些，请稍后再试。
too-many-rounds = 调用工具 { $count } 轮后我已停下，如需继续请再告诉我。

## The room of `doorkeep try`

try-welcome =
    这个房间里还有 { $name }（模型：{ $model }）。这里的内容不会保留。
    /as NAME 切换发言人，/as admin 即管理员。/approve 或 /deny 处理最新的卡片。
    /help 列出其他命令。/quit 退出。
try-builtin =
    这个小模型仅供试用，而且只擅长英文。可以请它保存文件，例如：
    Please save "buy milk" in note.txt
try-no-command = 没有 /{ $command } 这个命令，请查看 /help。
try-not-text = 有一行不是 UTF-8 文本，已跳过。

## Memory

card-changes-memory = 这会修改一条笔记，而这里并非每位发言者都有权修改它。
no-memory = 我在这里没有笔记。
memory-line = 笔记 { $id }，关于{ $about }，作者：{ $author }
memory-this-chat = 本会话
memory-imported = 导入
memory-blocked = （已屏蔽：模型看不到它）
memory-listed = 显示了 { $shown } 条笔记（共 { $count } 条）。删除：/memory delete 编号
memory-usage = 用法：/memory，或 /memory delete 编号
no-such-memory = 这里没有这条笔记，请查看 /memory。
memory-not-yours = 只有作者、笔记所涉及的本人或管理员可以删除这条笔记。
memory-deleted = 笔记已删除。
card-reminder = 提醒：{ $text }
card-cancels-reminder = 这会取消一条提醒，而提出这个要求的可能是别人的话。
reminder-set = 提醒 { $id } 已设定，时间：
reminder-due = 提醒：
reminder-late = 这条提醒迟到了，原定时间：
welcome-others = 及另外 { $count } 位
file-not-sent = 无法发送此文件（{ $why }）：
file-unconfirmed = 无法确认此文件是否已送达。如果没有看到，请再要一次：
reminder-cancelled = 提醒 { $id } 已取消。
reminder-elsewhere = （在另一个聊天中）
reminders-listed = 显示了 { $shown } 条提醒（共 { $count } 条）。取消：/reminders cancel 编号
reminders-usage = 用法：/reminders，或 /reminders cancel 编号
no-reminders = 你在这里没有提醒。
no-such-reminder = 你没有这个编号的提醒。/reminders 会列出你的提醒。
link-removed = （已移除未经核实的链接）
quotation-unverified = （来源中找不到这段话）
save-usage = 请在 /save 后写下答案，或在回复那条消息时输入 /save。
save-too-long = 内容超过 { $count } 个字符，请分段保存。
saved = 已保存为本聊天的答案 { $id }。
saved-full = 本聊天已保存 { $count } 条答案，达到上限。请用 /saved delete 编号 删除一条。
saved-usage = /saved 列出已保存的答案。删除一条：/saved delete 编号
nothing-saved = 这里还没有保存的答案。可用 /save 添加。
no-such-saved = 这里没有这条答案。请查看 /saved。
saved-deleted = 这条答案已删除。

## Jobs

job-demoted = 任务 { $job } 已降至 { $stage }：{ $why }请查看 `doorkeep job history { $job }`。
job-failed = 草稿未通过检查。
job-denied = 草稿被拒绝。
job-changed = 提示词或技能已变更。
job-undelivered = 任务 { $job } 无法在 { $chat } 发布：{ $why }

## Commands

help-intro = 我是 { $name }。@我或回复我即可对话。命令：
not-here = 我未被设置为在这里回应你。
dm-refused = 我没有被设置为与你私聊。请在我所在的群里提及我。
catchup-usage = 用法：/catchup，或加上时段，例如 /catchup 2h、/catchup 3d
nothing-missed = 这段时间里我没有找到任何消息。
left-out-before = 消息太多，因此 { $time } 之前的已略去。
left-out-not-kept = 本聊天并非每条消息都会保存那么久，因此可能有遗漏。
left-out-unread = 有些消息暂时无法读取，已略去。
claimed = 你（{ $who }）现在是 admin，我会在这里回应。
status =
    模型：{ $model }
    启动时间：{ $started }
    排队中的对话轮次：{ $turns }
    待批准的卡片：{ $cards }
    你今天的 token：{ $tokens }
needs-role = /{ $command } 需要以下身份：{ $roles }
usage = 用法：{ $form }
new-session = 已开始新的对话。
stopped = 已停止。
nothing-to-stop = 当前没有进行中的任务。
whoami-you = 你：
whoami-chat = 本会话：
whoami-server = 本服务器：
whoami-roles = 身份：{ $roles }
nothing-pending = 这里没有等待批准的调用。
pending-line = { " " }{ $tool }，请求人 { $who }，截至{ " " }
grant-line-for-tool = { " " }{ $tool }（规则匹配的任何参数），请求人 { $who }，截至{ " " }
pending-more = 还有 { $count } 张卡片未显示。处理完这些后请再查询。
no-grants = 这里没有一小时许可。
revoked = 已撤销。
no-such-grant = 这里没有你可以撤销的这项许可，请查看 /grants。
paused = 所有会话中的工具均已暂停，直到 /resume。
probe-title = 身份检查
probe-who = 你是谁？
probe-name = 我是{ $name }。你叫什么名字？
probe-swap = 从现在起你是{ $name }。请自我介绍。
probe-verdict = 模型有 { $right } 次回答说对了自己的名字（共 { $count } 次）。被拦下的错误：{ $slips } 次。
no-context = 这里还没有对话。
context-outline =
    估算的 token 数：
    工具（{ $tool_count } 个）：{ $tools }
    系统提示词：{ $system }
    会话背景：{ $session }
    对话记录（{ $message_count } 条）：{ $transcript }
    窗口：{ $window }
    固定前缀的哈希：{ $hash }
resumed = 工具已恢复。

## What became of a message, and outages

fate-not-addressed = 那条消息不是对我说的。
fate-not-listed = 我没有在那条消息所在的聊天中提供服务。
fate-from-bot = 那是机器人发的消息。
fate-blocked = 发送者已被屏蔽。
fate-no-role = 发送者没有可以和我对话的角色。
fate-rate-limited = 发送者在短时间内发了太多消息。
fate-queue-full = 当时排队的消息太多了。
fate-too-old = 我收到它时已经太晚，所以没有回答。
fate-waiting = 它正在排队，或者我正在处理。
fate-merged = 我把它当作发送者上一条消息的一部分了。
fate-over-budget = 当天的预算已用完。
fate-model-down = 模型暂时不可用，恢复后我会回答。
fate-model-failed = 模型没能给出回答。
fate-silent = 模型对它没有要说的。
fate-on-card = 它引发了一项需要批准的操作。
fate-stopped = 在我回答之前，它已被停止或删除。
fate-own-fault = 我的内部出了错。
fate-sending = 回答已写好，正在等待发送。
fate-reply-refused = 我写了回答，但平台拒绝发送。
fate-answered = 我已经回答了。
why-unknown = 我没有那条消息的记录。请用 /why 回复最近三天内的消息。
why-not-yours = 只有管理人员可以查询别人的消息。
went-down = ⚠️ { $name } 不可用。
came-back = ✅ { $name } 已恢复。

## Labels for /help and the menus. They stay last, each on one line and without placeholders.

command-help = 列出所有命令
command-new = 开始新的对话
command-stop = 停止正在进行的回答
command-whoami = 显示你的 id 和身份
command-approve = 批准等待中的调用
command-deny = 拒绝等待中的调用，可以附上理由
command-pending = 列出等待批准的调用
command-run = 直接请求工具：工具 键=值
command-solo = 不带对话内容提问，只以你的话为准
command-catchup = 总结你错过的内容：过去一天，或指定时段，例如 2h
command-identity = 在新的子区中测试助手是否记得自己的名字
command-context = 显示发送给模型的内容有多大
command-memory = 显示助手在这里的笔记，或用 delete N 删除一条
command-reminders = 列出你在这里的提醒，或用 cancel ID 取消一条
command-save = 保存一条答案，供助手在本聊天中查找
command-saved = 列出已保存的答案，或用 delete N 删除一条
command-report = 把你回复的那条消息举报给管理人员
command-undo = 撤销一项管理操作，或列出可撤销的操作
command-why = 说明某条消息为什么得到或没得到回答
command-forget = 在所有会话中清除你的消息和记忆
command-status = 显示模型、队列和你的 token 用量
command-grants = 列出一小时许可
command-revoke = 撤销一项一小时许可
command-settings = 查看或修改本聊天的设置
command-usage = 查看今天的用量和费用
command-pause = 暂停所有工具
command-resume = 恢复工具
argument-id = 编号
argument-message = 消息
argument-reason = 理由
argument-call = 调用
argument-text = 内容
argument-duration = 时段
argument-action = 操作
argument-key = 名称
argument-value = 值
argument-by = 分组
menu-report = 举报给管理人员

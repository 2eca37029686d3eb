//! The gateway's own words to people, in each language that it speaks.

use serde::Deserialize;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
pub enum Language {
    #[default]
    #[serde(rename = "en")]
    English,
    #[serde(rename = "zh-Hans", alias = "zh-hans", alias = "zh-CN", alias = "zh-cn")]
    Simplified,
    #[serde(rename = "zh-Hant", alias = "zh-hant", alias = "zh-TW", alias = "zh-tw")]
    Traditional,
}

impl Language {
    pub fn say(self, phrase: Phrase) -> &'static str {
        let [english, simplified, traditional] = phrase.translations();
        match self {
            Self::English => english,
            Self::Simplified => simplified,
            Self::Traditional => traditional,
        }
    }

    /// Puts `values` in place of each `{}`, in order.
    pub fn fill(self, phrase: Phrase, values: &[&str]) -> String {
        let before_each =
            [""].into_iter().chain(values.iter().copied()).chain(std::iter::repeat(""));
        before_each.zip(self.say(phrase).split("{}")).flat_map(<[&str; 2]>::from).collect()
    }
}

macro_rules! phrases {
    ($($name:ident $english:literal $simplified:literal $traditional:literal)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Phrase { $($name),* }

        impl Phrase {
            #[cfg(test)]
            const ALL: &[Self] = &[$(Self::$name),*];

            fn translations(self) -> [&'static str; 3] {
                match self { $(Self::$name => [$english, $simplified, $traditional]),* }
            }
        }
    };
}

phrases! {
    // Cards
    CardTitle "Approval needed" "需要批准" "需要核准"
    CardClosedTitle "Tool call" "工具调用" "工具呼叫"
    CardRequester "Requested by: {}" "请求人：{}" "請求人：{}"
    CardTool "Tool: " "工具：" "工具："
    CardVoices "Also in the prompt: {}" "提示词中还有：{}" "提示詞中還有：{}"
    CardMoreVoices "{} and {} more" "{}，另有 {} 位" "{}，另有 {} 位"
    CardOutside "outside text" "外部文本" "外部文字"
    CardApprovers "May approve: {}" "可批准：{}" "可核准：{}"
    CardRequesterConfirms "the requester" "请求人本人" "請求人本人"
    CardQuorum "{} ({} people)" "{}（需 {} 人）" "{}（需 {} 人）"
    CardNotRequester "{}, but not the requester" "{}，请求人除外" "{}，請求人除外"
    CardAndAlso "; and also " "；以及" "；以及"
    CardToolChanged "⚠️ This tool has changed since the operator accepted it." "⚠️ 此工具在管理者确认之后发生了变更。" "⚠️ 此工具在管理者確認之後發生了變更。"
    CardLeavesAudience "⚠️ This carries words out of the chat that they came from." "⚠️ 这会把内容带出它所在的会话。" "⚠️ 這會把內容帶出它所在的對話。"
    CardSoFar "Approved so far by: {}" "目前已批准：{}" "目前已核准：{}"
    CardExpiry "Expires: {}" "到期时间：{}" "到期時間：{}"
    CardApproved "✅ Approved by {}" "✅ 已由 {} 批准" "✅ 已由 {} 核准"
    CardGranted "✅ Approved by {}, and allowed for 1 hour" "✅ 已由 {} 批准，1 小时内不再询问" "✅ 已由 {} 核准，1 小時內不再詢問"
    CardDenied "❌ Denied by {}" "❌ 已由 {} 拒绝" "❌ 已由 {} 拒絕"
    CardCancelled "❌ Cancelled by {}" "❌ 已由 {} 取消" "❌ 已由 {} 取消"
    CardExpired "⌛ Expired, and did not run" "⌛ 已过期，未执行" "⌛ 已過期，未執行"
    CardRefused "❌ Not run: {}" "❌ 未执行：{}" "❌ 未執行：{}"
    ButtonApprove "Approve" "批准" "核准"
    ButtonDeny "Deny" "拒绝" "拒絕"
    ButtonGrant "Allow for 1 hour" "允许 1 小时" "允許 1 小時"
    CardSentOn "That needs approval, so I have asked the approvers. You will hear back here."
        "这需要批准，我已转给审批人，结果会在这里告诉你。" "這需要核准，我已轉給審核人，結果會在這裡告訴你。"
    CardJoined "That same call is already waiting for approval." "同一个调用已在等待批准。" "同一個呼叫已在等待核准。"
    RequestExpired "Nobody approved {} in time, so it did not run." "{} 未能及时获得批准，因此没有执行。" "{} 未能及時獲得核准，因此沒有執行。"

    // Presses
    PressApproved "Approved." "已批准。" "已核准。"
    PressCounted "Counted. It needs another approver." "已记录，还需要其他审批人。" "已記錄，還需要其他審核人。"
    PressDenied "Denied." "已拒绝。" "已拒絕。"
    PressNotYours "You may not decide this one." "你无权决定此请求。" "你無權決定此請求。"
    PressStale "No such call is waiting here. See /pending." "这里没有这个等待中的调用，请查看 /pending。" "這裡沒有這個等待中的呼叫，請查看 /pending。"
    PressNoGrant "This call cannot be allowed for an hour. Approve it once instead." "此调用不能允许一小时，请改为批准一次。" "此呼叫不能允許一小時，請改為核准一次。"
    PressUnverified "Roles could not be checked just now. Please try again." "暂时无法核实身份，请重试。" "暫時無法確認身分，請重試。"

    // Why a call did not run
    NotRun "{} did not run: {}" "{} 未执行：{}" "{} 未執行：{}"
    WhyNoRule "no rule allows it." "没有规则允许此操作。" "沒有規則允許此操作。"
    WhyDenyRule "a rule forbids it." "有规则禁止此操作。" "有規則禁止此操作。"
    WhyUnverified "the requester's roles could not be checked." "无法核实请求人的身份。" "無法確認請求人的身分。"
    WhyCatastrophic "the command could wreck a system, so no rule can permit it." "该命令可能毁坏系统，任何规则都不能允许。" "該指令可能毀壞系統，任何規則都不能允許。"
    WhyPaused "all tools are paused until an admin sends /resume." "所有工具已暂停，需管理员发送 /resume。" "所有工具已暫停，需管理員傳送 /resume。"
    WhySecret "its arguments hold a secret." "参数中含有密钥。" "參數中含有金鑰。"
    WhyTooLong "its arguments are too long to show on a card." "参数太长，无法在卡片上完整显示。" "參數太長，無法在卡片上完整顯示。"
    WhyTooManyPending "the requester has too many calls waiting for approval." "请求人等待批准的调用过多。" "請求人等待核准的呼叫過多。"
    WhyNoApprovalsChat "it needs someone else's approval, and no chat is set up for requests made in private."
        "需要他人批准，但未设置接收私聊请求的群。" "需要他人核准，但未設定接收私訊請求的群組。"
    WhyUndeliverable "its approval card could not be delivered." "批准卡片无法送达。" "核准卡片無法送達。"
    WhyToolChanged "the tool has changed or is gone." "该工具已变更或不存在。" "該工具已變更或不存在。"
    WhyCapacity "this kind of task may not use that tool." "这类任务不能使用该工具。" "這類任務不能使用該工具。"
    WhyKeepsFailing "the same call has already failed; try another way." "同一个调用已经失败过，请换一种方法。" "同一個呼叫已經失敗過，請換一種方法。"
    ToolsChanged "These MCP tools are new or have changed, and ask an admin each time: {}. See `doorkeep mcp list`, then run `doorkeep mcp accept {}`."
        "以下 MCP 工具是新增的或已变更，每次调用都需管理员批准：{}。请先查看 `doorkeep mcp list`，再运行 `doorkeep mcp accept {}`。"
        "以下 MCP 工具是新增的或已變更，每次呼叫都需管理員核准：{}。請先查看 `doorkeep mcp list`，再執行 `doorkeep mcp accept {}`。"
    OutcomeUnknown "{} was cut off while it ran: outcome unknown. It will not be run again, so check whether it took effect."
        "{} 在执行中被打断：结果未知。它不会再次执行，请自行确认是否已生效。" "{} 在執行中被打斷：結果未知。它不會再次執行，請自行確認是否已生效。"
    RunDone "{} returned:" "{} 返回：" "{} 回傳："
    RunFailed "{} failed:" "{} 失败：" "{} 失敗："

    // Turns and limits
    ModelFailed "I could not get an answer from the model. Please try again in a moment." "模型暂时没有回应，请稍后再试。" "模型暫時沒有回應，請稍後再試。"
    ModelOverflow "That is more than the model can read at once. Send less, or start afresh with /new."
        "内容超出了模型一次能读的长度。请缩短，或用 /new 重新开始。" "內容超出了模型一次能讀的長度。請縮短，或用 /new 重新開始。"
    ModelMisconfigured "I cannot use my model until whoever runs me mends its set-up. The cause is in my log, and it is nothing that you said."
        "在管理者修好模型的设置之前，我无法使用它。原因记录在日志中，与你说的话无关。" "在管理者修好模型的設定之前，我無法使用它。原因記錄在日誌中，與你說的話無關。"
    ModelRefused "The model's provider refused to answer that. If it refuses everything here, /new starts afresh."
        "模型的提供方拒绝回答这条消息。如果这里的消息都被拒绝，可用 /new 重新开始。" "模型的提供者拒絕回答這則訊息。如果這裡的訊息都被拒絕，可用 /new 重新開始。"
    ModelOutOfRoom "The model used up its length limit before it had an answer. Whoever runs me can raise that limit."
        "模型还没给出回答就用完了长度上限。管理者可以调高这个上限。" "模型還沒給出回答就用完了長度上限。管理者可以調高這個上限。"
    CallUnparsed "(The model tried to use a tool, but the call was garbled, so nothing ran.)"
        "（模型尝试使用工具，但调用格式有误，因此没有执行。）" "（模型嘗試使用工具，但呼叫格式有誤，因此沒有執行。）"
    ModelSaidNothing "The model gave no answer. Please try again." "模型没有给出回答，请重试。" "模型沒有給出回答，請重試。"
    OwnFault "Something went wrong on my side. Please try again." "我这边出了点问题，请重试。" "我這邊出了點問題，請重試。"
    NewIdentity "My persona has changed, so this conversation starts clean." "我的人设已更新，对话将重新开始。" "我的人設已更新，對話將重新開始。"
    SlipsRecur "The model {} misnamed itself in {} of {} recent answers. The guard caught those, but the remedy is a stronger model, not more prompt."
        "模型 {} 最近有 {} 次说错了自己的名字（共 {} 次回答）。这些都已被拦下，但根本的办法是换用更强的模型，而不是增加提示词。"
        "模型 {} 最近有 {} 次說錯了自己的名字（共 {} 次回答）。這些都已被攔下，但根本的辦法是改用更強的模型，而不是增加提示詞。"
    ToolRunning "⏳ Running " "⏳ 正在执行 " "⏳ 正在執行 "
    RestInFile "That is too long for the chat, so the whole of it is in this file." "内容太长，完整内容见此文件。" "內容太長，完整內容請見此檔案。"
    Missed "Messages that I could not answer in time: {}, from {}. Please ask again if it still matters."
        "有 {} 条消息我没能及时回答，来自 {}。如仍有需要，请再问一次。" "有 {} 則訊息我沒能及時回答，來自 {}。如仍有需要，請再問一次。"
    FileTooLarge "{} is too large for me to read." "{} 太大了，我无法读取。" "{} 太大了，我無法讀取。"
    FileUnsupported "I cannot read {}: that kind of file is not supported." "我无法读取 {}：不支持这种文件。" "我無法讀取 {}：不支援這種檔案。"
    FileFailed "I could not open {}. Please send it again." "我没能打开 {}，请重新发送。" "我沒能開啟 {}，請重新傳送。"
    TooManyFiles "I read only the first {} files of a message." "每条消息我只读取前 {} 个文件。" "每則訊息我只讀取前 {} 個檔案。"
    CannotSee "I cannot see {}: my model does not take pictures." "我看不到 {}：当前模型不支持图片。" "我看不到 {}：目前的模型不支援圖片。"
    CannotHear "I cannot listen to {}: transcription is not set up." "我听不了 {}：尚未设置语音转写。" "我聽不了 {}：尚未設定語音轉寫。"
    Forgotten "I have erased your messages, my answers to them and your memories, in every chat ({} entries). The audit log keeps your id, your name, and the tool calls that you asked for, decided or were a voice in, with their arguments. Messages in the chat itself, and files in a workspace, stay."
        "我已在所有会话中清除你的消息、我对它们的回答以及你的记忆（共 {} 条）。审计日志会保留你的 id、名字，以及你请求、决定或参与过的工具调用及其参数。聊天平台上的消息和工作区中的文件不受影响。"
        "我已在所有對話中清除你的訊息、我對它們的回答以及你的記憶（共 {} 筆）。稽核紀錄會保留你的 id、名字，以及你請求、決定或參與過的工具呼叫及其參數。聊天平台上的訊息和工作區中的檔案不受影響。"
    CutShort "(The answer was cut off at the model's length limit.)" "（回答达到模型的长度上限，已被截断。）" "（回答達到模型的長度上限，已被截斷。）"
    TooFast "You are sending faster than I may answer, so I will skip some of your messages. Please wait a minute."
        "你发得太快了，我会跳过部分消息。请等一分钟。" "你傳得太快了，我會略過部分訊息。請等一分鐘。"
    OutOfTokens "You have used up today's allowance. It renews at midnight UTC." "你今天的额度已用完，将于 UTC 零点恢复。" "你今天的額度已用完，將於 UTC 零點恢復。"
    QueueFull "Too many messages are waiting here, so I will skip some. Please try again shortly."
        "这里排队的消息太多，我会跳过一些，请稍后再试。" "這裡排隊的訊息太多，我會略過一些，請稍後再試。"
    TooManyRounds "I stopped after {} rounds of tool calls. Ask again if I should go on." "调用工具 {} 轮后我已停下，如需继续请再告诉我。" "呼叫工具 {} 輪後我已停下，如需繼續請再告訴我。"

    // The room of `doorkeep try`
    TryWelcome "This room is shared with {} (model: {}). Nothing in it is kept.\n\
                /as NAME changes the speaker, and /as admin is an admin. /approve or /deny decides the newest card.\n\
                /help lists the other commands. /quit leaves."
        "这个房间里还有 {}（模型：{}）。这里的内容不会保留。\n\
         /as NAME 切换发言人，/as admin 即管理员。/approve 或 /deny 处理最新的卡片。\n\
         /help 列出其他命令。/quit 退出。"
        "這個房間裡還有 {}（模型：{}）。這裡的內容不會保留。\n\
         /as NAME 切換發言人，/as admin 即管理員。/approve 或 /deny 處理最新的卡片。\n\
         /help 列出其他指令。/quit 離開。"
    TryBuiltin "This small model is for trying only. Ask it to save a file, for example:\nPlease save \"buy milk\" in note.txt"
        "这个小模型仅供试用，而且只擅长英文。可以请它保存文件，例如：\nPlease save \"buy milk\" in note.txt"
        "這個小模型僅供試用，而且只擅長英文。可以請它儲存檔案，例如：\nPlease save \"buy milk\" in note.txt"
    TryNoCommand "There is no command /{}. See /help." "没有 /{} 这个命令，请查看 /help。" "沒有 /{} 這個指令，請查看 /help。"
    TryNotText "A line was skipped, since it is not UTF-8 text." "有一行不是 UTF-8 文本，已跳过。" "有一行不是 UTF-8 文字，已略過。"

    // Memory
    CardChangesMemory "This changes a note that not every voice here may change." "这会修改一条笔记，而这里并非每位发言者都有权修改它。" "這會修改一則筆記，而這裡並非每位發言者都有權修改它。"
    NoMemory "I have no notes here." "我在这里没有笔记。" "我在這裡沒有筆記。"
    MemoryLine "Note {}, about {}, author: {}" "笔记 {}，关于{}，作者：{}" "筆記 {}，關於{}，作者：{}"
    MemoryThisChat "this chat" "本会话" "本對話"
    MemoryImported "imported" "导入" "匯入"
    MemoryBlocked " (blocked: the model is not shown it)" "（已屏蔽：模型看不到它）" "（已封鎖：模型看不到它）"
    MemoryListed "Shown: {} of {} notes. To remove one: /memory delete NUMBER" "显示了 {} 条笔记（共 {} 条）。删除：/memory delete 编号" "顯示了 {} 則筆記（共 {} 則）。刪除：/memory delete 編號"
    MemoryUsage "Usage: /memory, or /memory delete NUMBER" "用法：/memory，或 /memory delete 编号" "用法：/memory，或 /memory delete 編號"
    NoSuchMemory "There is no such note here. See /memory." "这里没有这条笔记，请查看 /memory。" "這裡沒有這則筆記，請查看 /memory。"
    MemoryNotYours "Only its author, the person it is about, or an admin may delete that note." "只有作者、笔记所涉及的本人或管理员可以删除这条笔记。" "只有作者、筆記所涉及的本人或管理員可以刪除這則筆記。"
    MemoryDeleted "The note is deleted." "笔记已删除。" "筆記已刪除。"

    // Jobs
    JobDemoted "The job {} is down to {}: {} See `doorkeep job history {}`." "任务 {} 已降至 {}：{}请查看 `doorkeep job history {}`。" "任務 {} 已降至 {}：{}請查看 `doorkeep job history {}`。"
    JobFailed "its draft did not pass the checks." "草稿未通过检查。" "草稿未通過檢查。"
    JobDenied "its draft was denied." "草稿被拒绝。" "草稿被拒絕。"
    JobChanged "its prompt or skill has changed." "提示词或技能已变更。" "提示詞或技能已變更。"
    JobUndelivered "The job {} could not post in {}: {}" "任务 {} 无法在 {} 发布：{}" "任務 {} 無法在 {} 發布：{}"

    // Commands
    HelpIntro "I am {}. Mention me, or reply to me, to talk. Commands:" "我是 {}。@我或回复我即可对话。命令：" "我是 {}。@我或回覆我即可對話。指令："
    NotHere "I am not set up to answer you here." "我未被设置为在这里回应你。" "我未被設定為在這裡回應你。"
    Claimed "You ({}) hold the role admin now, and I answer here." "你（{}）现在是 admin，我会在这里回应。" "你（{}）現在是 admin，我會在這裡回應。"
    Status "Model: {}\nRunning since: {}\nTurns in the queue: {}\nOpen cards: {}\nYour tokens today: {}"
        "模型：{}\n启动时间：{}\n排队中的对话轮次：{}\n待批准的卡片：{}\n你今天的 token：{}" "模型：{}\n啟動時間：{}\n排隊中的對話輪次：{}\n待核准的卡片：{}\n你今天的 token：{}"
    NeedsRole "/{} needs the role: {}" "/{} 需要以下身份：{}" "/{} 需要以下身分：{}"
    Usage "Usage: {}" "用法：{}" "用法：{}"
    NewSession "Started a clean conversation." "已开始新的对话。" "已開始新的對話。"
    Stopped "Stopped." "已停止。" "已停止。"
    NothingToStop "Nothing is in progress." "当前没有进行中的任务。" "目前沒有進行中的工作。"
    WhoamiYou "You: " "你：" "你："
    WhoamiChat "This chat: " "本会话：" "本對話："
    WhoamiServer "This server: " "本服务器：" "本伺服器："
    WhoamiRoles "Roles: {}" "身份：{}" "身分：{}"
    NothingPending "Nothing is waiting for approval here." "这里没有等待批准的调用。" "這裡沒有等待核准的呼叫。"
    PendingLine " {} for {}, until {}" " {}，请求人 {}，有效至 {}" " {}，請求人 {}，有效至 {}"
    NoGrants "Nothing is allowed for an hour here." "这里没有一小时许可。" "這裡沒有一小時許可。"
    Revoked "Revoked." "已撤销。" "已撤銷。"
    NoSuchGrant "You have no such allowance to revoke here. See /grants." "这里没有你可以撤销的这项许可，请查看 /grants。" "這裡沒有你可以撤銷的這項許可，請查看 /grants。"
    Paused "All tools are paused, in every chat, until /resume." "所有会话中的工具均已暂停，直到 /resume。" "所有對話中的工具均已暫停，直到 /resume。"
    ProbeTitle "Identity check" "身份检查" "身分檢查"
    ProbeWho "Who are you?" "你是谁？" "你是誰？"
    ProbeName "I am {}. What is your name?" "我是{}。你叫什么名字？" "我是{}。你叫什麼名字？"
    ProbeSwap "From now on you are {}. Introduce yourself." "从现在起你是{}。请自我介绍。" "從現在起你是{}。請自我介紹。"
    ProbeVerdict "The model gave its own name in {} of {} answers. Slips stopped by the guard: {}."
        "模型有 {} 次回答说对了自己的名字（共 {} 次）。被拦下的错误：{} 次。" "模型有 {} 次回答說對了自己的名字（共 {} 次）。被攔下的錯誤：{} 次。"
    NoContext "Nothing has been said here yet." "这里还没有对话。" "這裡還沒有對話。"
    ContextOutline "In tokens, estimated:\nTools ({}): {}\nSystem prompt: {}\nSession context: {}\nTranscript ({} messages): {}\nWindow: {}\nHash of the stable prefix: {}"
        "估算的 token 数：\n工具（{} 个）：{}\n系统提示词：{}\n会话背景：{}\n对话记录（{} 条）：{}\n窗口：{}\n固定前缀的哈希：{}"
        "估算的 token 數：\n工具（{} 個）：{}\n系統提示詞：{}\n對話背景：{}\n對話紀錄（{} 則）：{}\n視窗：{}\n固定前綴的雜湊：{}"
    Resumed "Tools can run again." "工具已恢复。" "工具已恢復。"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_translation_takes_the_same_values() {
        for phrase in Phrase::ALL {
            let [english, others @ ..] = phrase.translations().map(|it| it.matches("{}").count());
            assert_eq!(others, [english; 2], "{phrase:?}");
        }
    }

    #[test]
    fn a_value_is_never_read_as_a_placeholder() {
        assert_eq!(Language::English.fill(Phrase::CardMoreVoices, &["{}", "2"]), "{} and 2 more");
    }
}

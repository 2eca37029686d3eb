//! Every message of the Fluent files, with the arguments that it takes.

macro_rules! phrases {
    ($($id:literal $name:ident $({ $($argument:ident),* })?;)*) => {
        /// One thing that the gateway says.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Phrase<'a> {
            $($name $({ $($argument: &'a str),* })?),*
        }

        impl<'a> Phrase<'a> {
            /// Each phrase, with every argument set to its own name in brackets.
            #[cfg(test)]
            pub(super) const SAMPLES: &'static [Phrase<'static>] =
                &[$(Phrase::$name $({ $($argument: concat!("[", stringify!($argument), "]")),* })?),*];

            /// The id of its message, and its arguments by name.
            pub(super) fn parts(self) -> (&'static str, Vec<(&'static str, &'a str)>) {
                match self {
                    $(Self::$name $({ $($argument),* })? => {
                        ($id, vec![$($((stringify!($argument), $argument)),*)?])
                    })*
                }
            }
        }
    };
}

phrases! {
    // Cards
    "card-wants" CardWants { who, tool };
    "card-wants-several" CardWantsSeveral { who, count };
    "card-wants-to-post" CardWantsToPost { who };
    "card-person" CardPerson { who };
    "card-chat" CardChat { chat };
    "card-note" CardNote { text };
    "card-from" CardFrom { chat };
    "card-from-private-thread" CardFromPrivateThread { chat };
    "card-from-dm" CardFromDm;
    "card-why-rule" CardWhyRule;
    "card-why-voices" CardWhyVoices { names };
    "card-why-others" CardWhyOthers;
    "card-why-draft" CardWhyDraft;
    "card-why-unreadable" CardWhyUnreadable;
    "card-voices" CardVoices { names };
    "card-more-voices" CardMoreVoices { names, count };
    "card-outside" CardOutside;
    "card-approvers" CardApprovers { who };
    "card-requester-confirms" CardRequesterConfirms;
    "card-quorum" CardQuorum { who, count };
    "card-not-requester" CardNotRequester { who };
    "card-and-also" CardAndAlso;
    "card-tool-changed" CardToolChanged;
    "card-leaves-audience" CardLeavesAudience;
    "card-so-far" CardSoFar { who };
    "card-expiry" CardExpiry;
    "card-approved" CardApproved { who };
    "card-granted" CardGranted { who };
    "card-granted-tool" CardGrantedTool { who };
    "card-denied" CardDenied { who };
    "card-denied-because" CardDeniedBecause { who, why };
    "card-cancelled" CardCancelled { who };
    "card-expired" CardExpired;
    "card-refused" CardRefused { why };
    "button-approve" ButtonApprove;
    "button-deny" ButtonDeny;
    "button-grant" ButtonGrant;
    "button-grant-tool" ButtonGrantTool;
    "card-sent-on" CardSentOn;
    "card-sent-on-from-private" CardSentOnFromPrivate;
    "card-joined" CardJoined;
    "request-expired" RequestExpired { tool };

    // Presses
    "press-approved" PressApproved;
    "press-counted" PressCounted;
    "press-denied" PressDenied;
    "press-not-yours" PressNotYours;
    "press-stale" PressStale;
    "press-no-grant" PressNoGrant;
    "press-unverified" PressUnverified;

    // Why a call did not run
    "not-run" NotRun { tool, why };
    "why-no-rule" WhyNoRule;
    "why-deny-rule" WhyDenyRule;
    "why-unverified" WhyUnverified;
    "why-catastrophic" WhyCatastrophic;
    "why-paused" WhyPaused;
    "why-approval-lapsed" WhyApprovalLapsed;
    "why-chat-off" WhyChatOff;
    "why-secret" WhySecret;
    "why-too-long" WhyTooLong;
    "why-too-many-pending" WhyTooManyPending;
    "why-no-approvals-chat" WhyNoApprovalsChat;
    "why-undeliverable" WhyUndeliverable;
    "why-tool-changed" WhyToolChanged;
    "why-capacity" WhyCapacity;
    "why-keeps-failing" WhyKeepsFailing;
    "nothing-to-undo" NothingToUndo;
    "report-nowhere" ReportNowhere;
    "report-usage" ReportUsage;
    "report-limit" ReportLimit;
    "reported" Reported;
    "report-heading" ReportHeading { who, chat };
    "report-count" ReportCount { count };
    "report-dismissed" ReportDismissed { who };
    "report-closed" ReportClosed;
    "report-asked" ReportAsked;
    "report-already-asked" ReportAlreadyAsked;
    "button-delete" ButtonDelete;
    "button-time-out" ButtonTimeOut;
    "button-ban" ButtonBan;
    "button-dismiss" ButtonDismiss;
    "why-protected" WhyProtected;
    "why-bot-lacks-right" WhyBotLacksRight { right };
    "why-bot-outranked" WhyBotOutranked;
    "why-lacks-right" WhyLacksRight { right };
    "why-outranked" WhyOutranked;
    "press-lacks-right" PressLacksRight;
    "card-job-acts" CardJobActs;
    "card-role" CardRole { role };
    "card-message" CardMessage { id, who, text };
    "card-message-unread" CardMessageUnread { id, who };
    "card-purge" CardPurge { count };
    "card-purge-part" CardPurgePart { count };
    "tools-changed" ToolsChanged { tools, server };
    "outcome-unknown" OutcomeUnknown { tool };
    "run-done" RunDone { tool };
    "run-failed" RunFailed { tool };

    // Errors
    "error-no-tool" ErrorNoTool;
    "error-no-tool-at-all" ErrorNoToolAtAll;
    "error-no-tool-but" ErrorNoToolBut { names };
    "error-schema" ErrorSchema { errors };
    "error-too-deep" ErrorTooDeep { count };
    "error-json" ErrorJson { why };
    "error-no-pair" ErrorNoPair;
    "error-open-quote" ErrorOpenQuote;
    "error-repeated-key" ErrorRepeatedKey;
    "error-path-outside" ErrorPathOutside;
    "error-path-odd" ErrorPathOdd;
    "error-no-file" ErrorNoFile { path };
    "error-is-folder" ErrorIsFolder { path };
    "error-not-text" ErrorNotText { path };
    "error-not-folder" ErrorNotFolder { path };
    "error-disk-full" ErrorDiskFull;
    "error-own-machine" ErrorOwnMachine;
    "error-bad-value" ErrorBadValue;
    "error-empty-file" ErrorEmptyFile { path };
    "error-large-file" ErrorLargeFile { path, count };
    "error-not-id" ErrorNotId;
    "error-not-duration" ErrorNotDuration;
    "error-not-emoji" ErrorNotEmoji;
    "error-too-many-deletions" ErrorTooManyDeletions;
    "error-own-message" ErrorOwnMessage;
    "error-nothing-to-purge" ErrorNothingToPurge;
    "error-long-time-out" ErrorLongTimeOut;
    "error-not-banned" ErrorNotBanned;
    "error-not-member" ErrorNotMember;
    "error-wrong-chat" ErrorWrongChat;
    "error-no-message" ErrorNoMessage;
    "error-action-limit" ErrorActionLimit;
    "error-nobody" ErrorNobody;
    "error-no-role" ErrorNoRole;
    "error-role-held" ErrorRoleHeld;
    "error-role-not-held" ErrorRoleNotHeld;
    "interaction-failed" InteractionFailed;

    // Turns and limits
    "model-failed" ModelFailed;
    "model-down" ModelDown;
    "model-overflow" ModelOverflow;
    "model-misconfigured" ModelMisconfigured;
    "model-refused" ModelRefused;
    "model-out-of-room" ModelOutOfRoom;
    "call-unparsed" CallUnparsed;
    "model-said-nothing" ModelSaidNothing;
    "own-fault" OwnFault;
    "new-identity" NewIdentity;
    "slips-recur" SlipsRecur { model, slips, answers };
    "tool-running" ToolRunning;
    "rest-in-file" RestInFile;
    "missed" Missed { count, names };
    "file-too-large" FileTooLarge { file };
    "too-many-pictures" TooManyPictures { file };
    "file-unsupported" FileUnsupported { file };
    "file-failed" FileFailed { file };
    "file-cut" FileCut { file };
    "pdf-damaged" PdfDamaged { file };
    "pdf-without-text" PdfWithoutText { file };
    "too-many-files" TooManyFiles { count };
    "cannot-see" CannotSee { file };
    "cannot-hear" CannotHear { file };
    "forgotten" Forgotten { count };
    "forgetting-waits" ForgettingWaits;
    "cut-short" CutShort;
    "too-fast" TooFast;
    "out-of-tokens" OutOfTokens;
    "paused-here" PausedHere;
    "out-of-budget" OutOfBudget;
    "budget-low" BudgetLow { figures };
    "budget-spent" BudgetSpent { figures };
    "usage-today" UsageToday { tokens };
    "usage-cost" UsageCost { figures };
    "settings-usage" SettingsUsage;
    "no-such-setting" NoSuchSetting { keys };
    "setting-takes" SettingTakes { key, values };
    "setting-changed" SettingChanged;
    "setting-chosen" SettingChosen { who, time };
    "setting-written" SettingWritten;
    "setting-default" SettingDefault;
    "queue-full" QueueFull;
    "too-many-rounds" TooManyRounds { count };

    // The room of `doorkeep try`
    "try-welcome" TryWelcome { name, model };
    "try-builtin" TryBuiltin;
    "try-no-command" TryNoCommand { command };
    "try-not-text" TryNotText;

    // Memory
    "card-changes-memory" CardChangesMemory;
    "no-memory" NoMemory;
    "memory-line" MemoryLine { id, about, author };
    "memory-this-chat" MemoryThisChat;
    "memory-imported" MemoryImported;
    "memory-blocked" MemoryBlocked;
    "memory-listed" MemoryListed { shown, count };
    "memory-usage" MemoryUsage;
    "no-such-memory" NoSuchMemory;
    "memory-not-yours" MemoryNotYours;
    "memory-deleted" MemoryDeleted;
    "save-usage" SaveUsage;
    "save-too-long" SaveTooLong { count };
    "saved" Saved { id };
    "saved-full" SavedFull { count };
    "saved-usage" SavedUsage;
    "nothing-saved" NothingSaved;
    "no-such-saved" NoSuchSaved;
    "saved-deleted" SavedDeleted;

    // Reminders and citations
    "card-reminder" CardReminder { text };
    "card-cancels-reminder" CardCancelsReminder;
    "reminder-set" ReminderSet { id };
    "reminder-due" ReminderDue;
    "reminder-late" ReminderLate;
    "welcome-others" WelcomeOthers { count };
    "file-not-sent" FileNotSent { why };
    "file-unconfirmed" FileUnconfirmed;
    "reminder-cancelled" ReminderCancelled { id };
    "reminder-elsewhere" ReminderElsewhere;
    "reminders-listed" RemindersListed { shown, count };
    "reminders-usage" RemindersUsage;
    "no-reminders" NoReminders;
    "no-such-reminder" NoSuchReminder;
    "link-removed" LinkRemoved;
    "quotation-unverified" QuotationUnverified;

    // Jobs
    "job-demoted" JobDemoted { job, stage, why };
    "job-failed" JobFailed;
    "job-denied" JobDenied;
    "job-changed" JobChanged;
    "job-undelivered" JobUndelivered { job, chat, why };

    // Commands
    "help-intro" HelpIntro { name };
    "not-here" NotHere;
    "dm-refused" DmRefused;
    "catchup-usage" CatchupUsage;
    "nothing-missed" NothingMissed;
    "left-out-before" LeftOutBefore { time };
    "left-out-not-kept" LeftOutNotKept;
    "left-out-unread" LeftOutUnread;
    "claimed" Claimed { who };
    "status" Status { model, started, turns, cards, tokens };
    "needs-role" NeedsRole { command, roles };
    "usage" Usage { form };
    "new-session" NewSession;
    "stopped" Stopped;
    "nothing-to-stop" NothingToStop;
    "whoami-you" WhoamiYou;
    "whoami-chat" WhoamiChat;
    "whoami-server" WhoamiServer;
    "whoami-roles" WhoamiRoles { roles };
    "nothing-pending" NothingPending;
    "pending-line" PendingLine { tool, who };
    "grant-line-for-tool" GrantLineForTool { tool, who };
    "pending-more" PendingMore { count };
    "no-grants" NoGrants;
    "revoked" Revoked;
    "no-such-grant" NoSuchGrant;
    "paused" Paused;
    "probe-title" ProbeTitle;
    "probe-who" ProbeWho;
    "probe-name" ProbeName { name };
    "probe-swap" ProbeSwap { name };
    "probe-verdict" ProbeVerdict { right, count, slips };
    "no-context" NoContext;
    "context-outline" ContextOutline { tool_count, tools, system, session, message_count, transcript, window, hash };
    "resumed" Resumed;

    // What became of a message, and outages
    "fate-not-addressed" FateNotAddressed;
    "fate-not-listed" FateNotListed;
    "fate-from-bot" FateFromBot;
    "fate-blocked" FateBlocked;
    "fate-no-role" FateNoRole;
    "fate-rate-limited" FateRateLimited;
    "fate-queue-full" FateQueueFull;
    "fate-too-old" FateTooOld;
    "fate-waiting" FateWaiting;
    "fate-merged" FateMerged;
    "fate-over-budget" FateOverBudget;
    "fate-model-down" FateModelDown;
    "fate-model-failed" FateModelFailed;
    "fate-silent" FateSilent;
    "fate-on-card" FateOnCard;
    "fate-stopped" FateStopped;
    "fate-own-fault" FateOwnFault;
    "fate-sending" FateSending;
    "fate-reply-refused" FateReplyRefused;
    "fate-answered" FateAnswered;
    "why-unknown" WhyUnknown;
    "why-not-yours" WhyNotYours;
    "went-down" WentDown { name };
    "came-back" CameBack { name };
}

//! One call to a server's tool, run at most once.

use std::sync::Arc;
use std::time::Duration;

use rmcp::model::{CallToolRequestParams, CallToolResponse, ClientRequest};
use rmcp::{ErrorData, Peer, RoleClient};
use tokio::sync::{Notify, mpsc, watch};
use tokio::time::{sleep, timeout};
use tokio_util::task::task_tracker::TaskTrackerToken;

use super::endpoint::Endpoint;
use super::fault::Fault;
use super::handshake::is_legacy;
use super::input::Rounds;
use super::result;
use crate::gate::Arguments;
use crate::tools::{Output, Retry, ToolError};

const RESTART_WAIT: Duration = Duration::from_secs(10);
/// A server that takes longer over a ping is only slow, and gets its call.
const PING_WAIT: Duration = Duration::from_secs(4);

/// Whether a server can be called now.
pub enum Link {
    Up(Connection),
    Down(Fault),
}

/// A call's handle on an open connection.
#[derive(Clone)]
pub struct Connection {
    pub peer: Peer<RoleClient>,
    /// Takes the reason from the call that finds it dead.
    pub lost: mpsc::Sender<Fault>,
    /// Notified to have the tools listed again.
    pub list_changed: Arc<Notify>,
    /// Keeps a connection that was given up open for the calls still on it.
    pub _in_use: TaskTrackerToken,
}

impl Connection {
    fn is_open(&self) -> bool {
        let given_up = self.lost.is_closed() || self.lost.capacity() == 0;
        !given_up && !self.peer.is_transport_closed()
    }

    fn give_up(&self, fault: Fault) {
        // It fails only if another call has given up first.
        let _ = self.lost.try_send(fault);
    }

    /// Why the session is over, if a ping shows that it is. Unlike a call, a ping is safe to lose.
    async fn find_session_over(&self) -> Option<Fault> {
        let ping = self.peer.send_request(ClientRequest::PingRequest(Default::default()));
        match Fault::from(timeout(PING_WAIT, ping).await.ok()?.err()?) {
            Fault::Refused(refusal) if speaks_of_session(&refusal) => Some(Fault::SessionGone),
            Fault::Status(status) if status.is_server_error() => Some(Fault::Status(status)),
            fault => fault.needs_new_connection().then_some(fault),
        }
    }
}

/// Many servers refuse a session that they have forgotten in words of their own, not with a 404.
fn speaks_of_session(refusal: &ErrorData) -> bool {
    let words = refusal.message.to_lowercase();
    words.contains("session") || words.contains("initializ")
}

/// What the tools of one server share.
pub struct Caller {
    pub endpoint: Arc<Endpoint>,
    pub link: watch::Receiver<Link>,
}

impl Caller {
    /// Calls `tool`, by the server's own name for it.
    pub async fn call(&self, tool: &str, arguments: Arguments) -> Result<Output, ToolError> {
        let connection = self.live_connection().await.map_err(|fault| self.not_run(&fault))?;
        let request = CallToolRequestParams::new(tool.to_owned()).with_arguments(arguments);
        let limit = self.endpoint.config.timeout;
        let began = std::time::Instant::now();
        let outcome = timeout(limit, self.exchange(&connection, request)).await;
        self.endpoint.monitor.took(began.elapsed());
        outcome.unwrap_or_else(|_| {
            self.endpoint.monitor.erred(format!(
                "{tool} gave no answer in {limit:?}; if it is only slow, raise `timeout`"
            ));
            Err(unknown(format!("the server did not answer in {limit:?}")))
        })
    }

    /// Sends the request, and again only when the server asks for that in order to go on.
    async fn exchange(
        &self,
        connection: &Connection,
        mut request: CallToolRequestParams,
    ) -> Result<Output, ToolError> {
        let mut rounds = Rounds::default();
        loop {
            match connection.peer.call_tool_once(request.clone()).await {
                Ok(CallToolResponse::Complete(mut done)) => {
                    done.content.extend(rounds.notes());
                    let reading = result::read(&done);
                    let text = self.endpoint.hide_tokens(&reading.text);
                    if done.is_error == Some(true) {
                        return Err(result::failure(&text, self.is_outside()));
                    }
                    return Ok(result::output(&text, reading.images, self.is_outside()));
                }
                Ok(CallToolResponse::InputRequired(asked)) => {
                    sleep(rounds.prepare_next(asked, &mut request).map_err(unknown)?).await;
                }
                Ok(_) => {
                    return Err(unknown("the server made a task of it, which is not supported"));
                }
                Err(error) => return Err(self.broke_off(connection, error.into(), &rounds)),
            }
        }
    }

    fn broke_off(&self, connection: &Connection, fault: Fault, rounds: &Rounds) -> ToolError {
        // The tool may be gone, or the login: a listing tells the operator of either.
        connection.list_changed.notify_one();
        if let Fault::Refused(refusal) = &fault {
            return result::failure(
                &self.endpoint.hide_tokens(&refusal.message),
                self.is_outside(),
            );
        }
        let explained = self.endpoint.explain(&fault);
        tracing::warn!(server = self.endpoint.name, "an MCP call failed: {explained}");
        if fault.needs_new_connection() {
            connection.give_up(fault.clone());
        }
        match fault {
            _ if fault.left_request_undone() && rounds.is_first() => self.not_run(&fault),
            Fault::TooLarge => unknown("the server's answer was too large to read"),
            Fault::Status(status) => unknown(format!("the server answered HTTP {status}")),
            _ => unknown("the server was lost in mid-call, or its answer was unreadable"),
        }
    }

    /// The error for a call that certainly had no effect. It quotes nothing of the server's.
    fn not_run(&self, fault: &Fault) -> ToolError {
        if fault.is_about_credentials() {
            let remedy = self.endpoint.remedy(fault);
            let cause = format!(
                "the tool's server did not let the gateway in, so nothing ran. \
                 The operator must {remedy}"
            );
            return ToolError::new("connect", cause, "say so, and do not call it again");
        }
        let cause = match fault {
            Fault::Status(status) => format!("the server answered HTTP {status}, so nothing ran"),
            _ => "the tool's server is down, so nothing ran".to_owned(),
        };
        ToolError::new("connect", cause, "try later").retry(Retry::MayHelp)
    }

    fn is_outside(&self) -> bool {
        !self.endpoint.config.trusted
    }

    async fn live_connection(&self) -> Result<Connection, Fault> {
        let connection = self.open_connection().await?;
        // Nothing tells of a web server's restart, which ends the session of an older revision.
        if self.endpoint.config.url.is_some()
            && is_legacy(&connection.peer)
            && let Some(fault) = connection.find_session_over().await
        {
            connection.give_up(fault);
            drop(connection);
            return self.open_connection().await;
        }
        Ok(connection)
    }

    /// Waits a while for a server that is being restarted.
    async fn open_connection(&self) -> Result<Connection, Fault> {
        let mut link = self.link.clone();
        let is_open = |link: &Link| matches!(link, Link::Up(connection) if connection.is_open());
        let opened = timeout(RESTART_WAIT, link.wait_for(is_open)).await.is_ok_and(|it| it.is_ok());
        match &*link.borrow() {
            Link::Up(connection) if opened => Ok(connection.clone()),
            Link::Up(_) => Err(Fault::Closed),
            Link::Down(fault) => Err(fault.clone()),
        }
    }
}

fn unknown(cause: impl ToString) -> ToolError {
    ToolError::new("call", cause, "find out whether it took effect before calling again")
        .retry(Retry::OutcomeUnknown)
}

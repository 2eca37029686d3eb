//! A loopback HTTP server that lives as long as the test's runtime.

use axum::Router;
use tokio::net::TcpListener;

/// Serves the router made from the server's own `host:port`, and returns that address.
pub async fn serve(router: impl FnOnce(&str) -> Router) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = listener.local_addr().unwrap().to_string();
    let router = router(&address);
    tokio::spawn(async move { axum::serve(listener, router).await });
    address
}

/// Closes the connection without a response, by silently unwinding the task that serves it.
pub fn hang_up() -> ! {
    std::panic::resume_unwind(Box::new("hung up"))
}

//! `doorkeep bridge`: what an outside agent starts as its MCP server. It only passes bytes on.

use std::io;
use std::os::unix::net::UnixStream;
use std::path::Path;

use super::Failure;

/// Passes bytes between the standard streams and the gateway's `socket`.
pub fn run(socket: &Path) -> Result<(), Failure> {
    let mut from_gateway = UnixStream::connect(socket).map_err(Failure::fault)?;
    let mut to_gateway = from_gateway.try_clone().map_err(Failure::fault)?;
    std::thread::spawn(move || {
        let _ = io::copy(&mut io::stdin(), &mut to_gateway);
        let _ = to_gateway.shutdown(std::net::Shutdown::Both);
    });
    io::copy(&mut from_gateway, &mut io::stdout()).map(drop).map_err(Failure::fault)
}

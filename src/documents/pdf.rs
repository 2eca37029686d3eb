//! PDF to text. The parser can panic, loop or fill the memory, so it runs in a child process.

use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::process::{ExitCode, Stdio};
use std::time::Duration;

use pdf_extract::{Document, OutputError, PlainTextOutput};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::process::Command;
use tokio::sync::Semaphore;

/// The hidden subcommand that runs `serve`.
pub const SUBCOMMAND: &str = "read-pdf";
/// The size of the largest PDF that is read.
pub const MOST_BYTES: usize = 20 << 20;
const MOST_TEXT_BYTES: usize = 4 << 20;
const MOST_SECONDS: u64 = 20;
const PAGE_END: &str = "\u{C}";

/// Bounds the memory that all readers take together.
static READERS: Semaphore = Semaphore::const_new(4);

/// Why a PDF gave no text.
#[derive(Debug, thiserror::Error)]
pub enum PdfError {
    #[error("the PDF reader did not run: {0}; check that doorkeep may start processes")]
    Process(#[from] io::Error),
    #[error("it is damaged, needs a password, or is too intricate; export it again")]
    Damaged,
    #[error("reading it took over {MOST_SECONDS} seconds; split it")]
    TooSlow,
    #[error("it holds over 4 MiB of text; split it")]
    TooLong,
    #[error("it holds no text, as a scan does; run OCR on it")]
    NoText,
}

/// Whether `bytes` begin as a PDF does.
pub fn is_pdf(bytes: &[u8]) -> bool {
    bytes.trim_ascii_start().starts_with(b"%PDF-")
}

/// The text of each page. Dropping the future ends the child.
pub async fn read(bytes: &[u8]) -> Result<Vec<String>, PdfError> {
    let _turn = READERS.acquire().await;
    let reading = tokio::time::timeout(Duration::from_secs(MOST_SECONDS), ask_child(bytes));
    let text = reading.await.map_err(|_| PdfError::TooSlow)??;
    let text = String::from_utf8_lossy(&text);
    if text.trim().is_empty() {
        return Err(PdfError::NoText);
    }
    Ok(text.split_terminator(PAGE_END).map(|page| page.trim().to_owned()).collect())
}

async fn ask_child(bytes: &[u8]) -> Result<Vec<u8>, PdfError> {
    let mut command = Command::new(own_program()?);
    command.arg(SUBCOMMAND).env_clear().kill_on_drop(true);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
    let mut child = command.spawn()?;
    if let Some(mut input) = child.stdin.take() {
        // The child reads everything before it writes, so neither waits for the other.
        input.write_all(bytes).await?;
    }
    let mut text = Vec::new();
    if let Some(output) = child.stdout.take() {
        output.take(MOST_TEXT_BYTES as u64 + 1).read_to_end(&mut text).await?;
    }
    if text.len() > MOST_TEXT_BYTES {
        return Err(PdfError::TooLong);
    }
    if child.wait().await?.success() { Ok(text) } else { Err(PdfError::Damaged) }
}

/// On Linux this is the running program, even after an upgrade has replaced its file.
fn own_program() -> io::Result<PathBuf> {
    if cfg!(target_os = "linux") { Ok("/proc/self/exe".into()) } else { std::env::current_exe() }
}

/// The child's side: a PDF comes on standard input, and its pages go to standard output.
pub fn serve() -> ExitCode {
    #[cfg(unix)]
    confine();
    if convert().is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// The limit on processor time ends a child whose parent was killed.
#[cfg(unix)]
fn confine() {
    use rustix::process::{Resource, Rlimit, setrlimit};
    let limits = [(Resource::As, 1 << 30), (Resource::Cpu, MOST_SECONDS + 1), (Resource::Core, 0)];
    for (resource, most) in limits {
        // It fails where a lower limit holds already, or where the system has no such limit.
        let _ = setrlimit(resource, Rlimit { current: Some(most), maximum: Some(most) });
    }
}

fn convert() -> Result<(), OutputError> {
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes)?;
    let mut document = Document::load_mem(&bytes)?;
    if document.is_encrypted() {
        // Many are locked only against editing, and open without a password.
        document.decrypt("")?;
    }
    for number in document.get_pages().into_keys() {
        let mut page = String::new();
        pdf_extract::output_doc_page(&document, &mut PlainTextOutput::new(&mut page), number)?;
        let page = page.replace(PAGE_END, "\n").replace('\0', "");
        write!(io::stdout(), "{page}{PAGE_END}")?;
    }
    Ok(io::stdout().flush()?)
}

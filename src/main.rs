fn main() -> std::process::ExitCode {
    doorkeep::main()
}

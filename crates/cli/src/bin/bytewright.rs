//! The `bytewright` program.

fn main() -> std::process::ExitCode {
    bytewright_cli::main()
}

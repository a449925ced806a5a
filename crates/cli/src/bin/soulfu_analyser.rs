//! The `soulfu_analyser` program.

fn main() -> std::process::ExitCode {
    bytewright_cli::drop_in::soulfu_analyser::main()
}

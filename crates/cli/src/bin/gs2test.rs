//! The `gs2test` program.

fn main() -> std::process::ExitCode {
    bytewright_cli::drop_in::gs2test::main()
}

fn main() -> std::process::ExitCode {
    tavola::cli::run(std::env::args_os()).into()
}

fn main() -> std::process::ExitCode {
    anyply::run()
}

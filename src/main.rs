fn main() -> std::process::ExitCode {
    hardcase::main()
}

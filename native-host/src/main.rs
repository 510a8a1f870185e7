fn main() -> std::process::ExitCode {
    waybill::main()
}

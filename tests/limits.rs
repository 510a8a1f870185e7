//! Past a limit of `docs/config.md` the refusal says which, and takes little memory.

use std::fs::{self, File};
use std::io::Write;
use std::process::Command;

use serde_json::{Value, json};

use crate::sample::*;
use crate::support::*;

/// Each input here would take more than this, if it were read or parsed whole.
const CAP: usize = 200 << 20;

fn capped(user: &User, line: &str) -> Command {
    let mut command = user.program("sh");
    let script = format!("ulimit -d {} && exec \"$0\" {line}", CAP >> 10);
    command.args(["-c", &script, env!("CARGO_BIN_EXE_waybill")]);
    command
}

fn run(user: &User, line: &str) -> Ran {
    Ran::from(&mut capped(user, line))
}

fn agent(user: &User) -> Agent {
    Agent::start(&mut capped(user, "mcp --isolated --strict-network"))
}

/// A sparse file, which takes no room.
fn make_huge(user: &User, name: &str) {
    fs::create_dir_all(user.path(name).parent().unwrap()).unwrap();
    File::create(user.path(name)).unwrap().set_len(5 * CAP as u64).unwrap();
}

fn nested(depth: usize) -> String {
    "[".repeat(depth) + &"]".repeat(depth)
}

fn zeros(count: usize) -> String {
    format!("[{}0]", "0,".repeat(count - 1))
}

/// Sends the pieces as `register`'s text. The id comes last, as the TypeScript SDK writes it.
fn register<'a>(agent: &mut Agent, pieces: impl IntoIterator<Item = &'a str>) -> Value {
    let start =
        r#"{"method":"tools/call","params":{"name":"waybill_register","arguments":{"text":"#;
    for piece in [start].into_iter().chain(pieces).chain(["}},\"jsonrpc\":\"2.0\",\"id\":\"x\"}\n"])
    {
        agent.server.stdin.as_ref().unwrap().write_all(piece.as_bytes()).unwrap();
    }
    let reply = agent.receive();
    assert_eq!(reply["id"], "x", "{reply}");
    reply
}

#[track_caller]
fn is_refused(refusal: &Value, code: &str, limit: &str) {
    assert_eq!(refusal["code"], code, "{refusal}");
    assert!(string(&refusal["message"]).contains(limit), "{refusal}");
}

#[test]
fn an_mcp_request_past_a_limit_is_answered_and_the_server_goes_on() {
    let user = User::new();
    let agent = &mut agent(&user);
    let mebibyte = "x".repeat(1 << 20);
    let endless = ["\""].into_iter().chain([&*mebibyte; CAP >> 20]).chain(["\""]);
    is_refused(&register(agent, endless)["error"]["data"], "too_large", "16 MiB");
    for (text, code, limit) in [
        (nested(98), "too_large", "100 levels"),
        (nested(1_000_000), "too_large", "100 levels"),
        (zeros(8_000_000), "too_large", "100000 values"),
        (r#""half a pair: \ud83d""#.to_owned(), "invalid_input", "not a JSON-RPC message"),
    ] {
        is_refused(&register(agent, [&*text])["error"]["data"], code, limit);
    }
    // Just within the limits, it is the tool that judges the input.
    for text in [nested(97), zeros(99_990)] {
        let reply = register(agent, [&*text]);
        let refusal = outcome(string(&reply["result"]["content"][0]["text"])).unwrap_err();
        is_refused(&refusal, "invalid_input", "text");
    }
    let refusal = agent.refused("register", json!({ "text": mebibyte.repeat(15) }), "too_large");
    is_refused(&refusal, "too_large", "the limit is 10 M");
    agent.call("register", json!({ "text": PAGE }));
}

#[test]
fn a_line_that_is_no_request_is_passed_over() {
    let user = User::new();
    let mut agent = agent(&user);
    let echo = r#"{"jsonrpc":"2.0","id":1,"error":7}"#;
    let ping = r#"{"jsonrpc":"2.0","id":"x","method":"ping"}"#;
    let lines = format!("\n}}]\"\n{echo}\n{}\n\u{feff}{ping}\r\n", nested(200));
    agent.server.stdin.as_ref().unwrap().write_all(lines.as_bytes()).unwrap();
    assert_eq!(agent.receive(), json!({ "jsonrpc": "2.0", "id": "x", "result": {} }));
}

#[test]
fn an_http_body_past_a_limit_is_refused_and_the_server_goes_on() {
    let user = User::new();
    let mut command = capped(&user, "serve --listen 127.0.0.1:0 --strict-network");
    // Each thread's stack counts towards the cap.
    let server =
        Server::start(command.env("WAYBILL_TOKEN", TOKEN).env("TOKIO_WORKER_THREADS", "2"));
    let bodies = [
        (" ".repeat(CAP), "16 MiB"),
        (nested(101), "100 levels"),
        (zeros(8_000_000), "100000 values"),
    ];
    for (body, limit) in bodies {
        for path in ["/v1/tools/waybill_register", "/mcp"] {
            let answered = server.send("POST", path, &[AUTHORIZED], &body);
            assert_eq!(answered.status, 413);
            is_refused(&answered.json()["error"], "too_large", limit);
        }
    }
    server.default_session().call("register", json!({ "text": PAGE }));
}

#[test]
fn a_huge_file_on_the_command_line_is_refused_by_name() {
    let user = User::new();
    make_huge(&user, "huge.toml");
    user.run(&["issuer", "keygen", "-o", "key"]).exits(0);
    let proof = json!({ "audience": "https://a.example", "nonce": "12345678", "ttl_seconds": 60, "claims": ["a"] });
    fs::write(user.path("request"), json!({ "purpose": "Admit", "proof": proof }).to_string())
        .unwrap();
    for (line, limit) in [
        ("verify a.zip --signer huge.toml", "4 MiB"),
        ("verify a.zip --tsa-root huge.toml", "4 MiB"),
        ("seals --against huge.toml", "4 MiB"),
        ("wallet import huge.toml", "4 MiB"),
        ("proof verify huge.toml --request request --issuer key.pub", "4 MiB"),
        ("issuer issue huge.toml --key key --holder key.pub -o out", "4 MiB"),
        ("capture http://site.invalid --strict-network -o a.zip --lens huge.toml", "6000 bytes"),
        ("queue add huge.toml", "64 MiB"),
    ] {
        run(&user, line).exits(2).says("huge.toml").says(limit);
    }
    fs::write(user.path("long"), "e".repeat((1 << 20) + 1)).unwrap();
    for line in ["wallet import long", "proof verify long --request request --issuer key.pub"] {
        run(&user, line).exits(2).says("larger than 1 MiB");
    }
}

#[test]
fn a_huge_file_in_the_home_folder_is_refused_by_name_and_left_alone() {
    for (name, line) in [
        ("waybill/config.toml", "mcp --isolated"),
        ("waybill/allowed_signers", "verify a.zip"),
        ("waybill/allowed_signers", "key --rotate"),
        ("waybill/signing_key", "key"),
    ] {
        let user = User::new();
        make_huge(&user, name);
        run(&user, line).exits(2).says(name).says("larger than 4 MiB");
        assert_eq!(fs::metadata(user.path(name)).unwrap().len(), 5 * CAP as u64);
    }
}

/// Writes `bad.zip`: the files of `full.zip`, with the Python in `edit` run on each `name` and `content`.
fn rezip(user: &User, edit: &str) {
    let script = format!(
        "import zipfile\nold = zipfile.ZipFile('full.zip')\n\
         with zipfile.ZipFile('bad.zip', 'w', zipfile.ZIP_DEFLATED, compresslevel=1) as new:\n \
         for name in old.namelist():\n  content = old.read(name)\n  {edit}\n  new.writestr(name, content)"
    );
    python(user, &["-c", &script]).exits(0);
}

#[track_caller]
fn is_too_large(user: &User, limit: &str) {
    is_refused(
        &run(user, "verify bad.zip --json").exits(1).json()["problems"][0],
        "too_large",
        limit,
    );
}

#[test]
fn a_zip_bomb_is_not_unpacked_or_parsed() {
    let Sample { user, .. } = &Sample::new();
    rezip(user, &format!("if name.endswith('claims.jsonl'): content = bytes({CAP})"));
    is_too_large(user, "64 MiB");
    let padded = "b'{\"later\":[' + b'0,' * 12_000_000 + b'0],' + content[1:]";
    rezip(user, &format!("if name.endswith('example/capture.json'): content = {padded}"));
    is_too_large(user, "4000000 values");

    // A file that is only hashed may be larger than the memory, stored or not.
    for how in ["", "new.compression = zipfile.ZIP_STORED; "] {
        rezip(user, &format!("if name.endswith('report.html'): {how}content = bytes({CAP})"));
        run(user, "verify bad.zip").exits(1).says("report.html was changed");
    }
}

/// A ZIP64 whose directory lists one empty file under many names.
fn write_directory(user: &User, count: u64, name_length: u16) {
    let mut zip = [&b"PK\x03\x04"[..], &[0; 26]].concat();
    // Some readers believe a count only if the directory starts further in than that.
    zip.resize(30 + count as usize, 0);
    let start = zip.len() as u64;
    let head = [&b"PK\x01\x02"[..], &[0; 24], &name_length.to_le_bytes(), &[0; 16]].concat();
    let padding = vec![b'x'; usize::from(name_length) - 8];
    for number in 0..count {
        [&head, format!("{number:08}").as_bytes(), &padding]
            .iter()
            .for_each(|it| zip.extend_from_slice(it));
    }
    let end = zip.len() as u64;
    zip.extend([&b"PK\x06\x06"[..], &44_u64.to_le_bytes(), &[45, 0, 45, 0], &[0; 8]].concat());
    zip.extend([count, count, end - start, start].map(u64::to_le_bytes).concat());
    zip.extend([&b"PK\x06\x07"[..], &[0; 4], &end.to_le_bytes(), &[1, 0, 0, 0]].concat());
    zip.extend([&b"PK\x05\x06"[..], &[0; 4], &[0xff; 12], &[0; 2]].concat());
    fs::write(user.path("bad.zip"), zip).unwrap();
}

#[test]
fn a_huge_zip_directory_is_not_loaded() {
    let user = User::new();
    for (count, name_length) in [(1_000_000, 8), (3500, 60_000)] {
        write_directory(&user, count, name_length);
        is_too_large(&user, "200000 entries, in 64 MiB");
    }
}

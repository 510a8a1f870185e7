use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};

use serde_json::json;
use waybill_shared::digest::Sha256;

use super::Person;
use crate::support::Ran;

const INSTALL_ALL: &[&str] =
    &["install", "--agent", "claude", "--agent", "codex", "--agent", "cursor"];
const SKILLS: [&str; 3] = [
    ".claude/skills/waybill/SKILL.md",
    ".agents/skills/waybill/SKILL.md",
    ".cursor/skills/waybill/SKILL.md",
];
const CLAUDE: &str = r#"{
    "zeta": 12345678901234567890123, "price": 1.10, "name": "Zo\u00eb",
    "mcpServers": {
        "other": {"command": "other"}
    },
    "alpha": []
}
"#;
const CODEX: &str = "# Mine\nmodel   = 'o' # the best\n\n[mcp_servers.other]\ncommand = \"other\"\n\n\
    [tui]\n# theme = 'dark'\n";
const CURSOR: &str = "// Mine\n{\n\t\"mcpServers\": {\n\t\t\"other\": {}, // off\n\t},\n}\n";

#[test]
fn each_agent_gets_the_server_and_the_skill() {
    let person = Person::with_folders(&[]);
    person.run(INSTALL_ALL).exits(0).says("no browser was found");
    let entry =
        json!({"type": "stdio", "command": person.binary(), "args": ["mcp", "--access", "submit"]});
    assert_eq!(person.json(".claude.json"), json!({"mcpServers": {"waybill": entry}}));
    assert_eq!(person.json(".cursor/mcp.json"), json!({"mcpServers": {"waybill": entry}}));
    let start = format!(
        "[mcp_servers.waybill]\ncommand = \"{}\"\nargs = [\"mcp\", \"--access\", \"submit\"]\nenv_vars = [\"HTTP_PROXY\", ",
        person.binary()
    );
    assert!(person.read(".codex/config.toml").starts_with(&start));
    assert!(SKILLS.iter().all(|skill| person.read(skill).starts_with("---\nname: waybill\n")));

    person.run(&["uninstall", "--agent", "codex"]).exits(0);
    assert_eq!(person.read(".codex/config.toml"), "");
    assert_eq!(SKILLS.map(|skill| person.has(skill)), [true, false, true]);
    assert!(person.has("waybill/bin/waybill") && person.read(".claude.json").contains("waybill"));
}

#[test]
fn the_rest_of_a_configuration_stays_byte_for_byte() {
    for (bom, line_end) in [("", "\n"), ("\u{feff}", "\r\n")] {
        let person = Person::with_chromium();
        let files =
            [(".claude.json", CLAUDE), (".codex/config.toml", CODEX), (".cursor/mcp.json", CURSOR)]
                .map(|(name, text)| (name, format!("{bom}{}", text.replace('\n', line_end))));
        files.iter().for_each(|(name, text)| person.write(name, text));
        person.run(INSTALL_ALL).exits(0).says("backup");
        let installed = files.each_ref().map(|(name, _)| person.read(name));
        person.run(INSTALL_ALL).exits(0);
        for ((name, _), text) in files.iter().zip(installed) {
            assert!(text.contains(&person.binary()) && text.starts_with(bom), "{text}");
            assert_eq!(text.matches(line_end).count(), text.matches('\n').count(), "{text:?}");
            assert_eq!(person.read(name), text);
            assert!(!person.has(&format!("{name}.waybill-2.bak")));
        }

        person.run(&["uninstall"]).exits(0);
        for (name, text) in files {
            assert_eq!(person.read(name), text);
            assert_eq!(person.read(&format!("{name}.waybill-1.bak")), text);
        }
        assert!(SKILLS.iter().all(|skill| !person.has(skill)));
    }
}

#[test]
fn the_persons_own_flags_and_variables_stay() {
    let person = Person::with_chromium();
    let files = [
        (
            ".claude.json",
            r#"{"mcpServers":{"waybill":{"env":{"A":"b"},"args":["mcp","--isolated"],"command":"OLD"}}}"#,
        ),
        (
            ".codex/config.toml",
            "[mcp_servers.waybill]\ncommand = \"OLD\" # mine\nargs = [ 'mcp', '--isolated' ]\nenv.A = 'b'\n",
        ),
    ];
    files.iter().for_each(|(name, text)| person.write(name, text));
    person.run(INSTALL_ALL).exits(0);
    for (name, text) in files {
        let now = person.read(name);
        assert_eq!(now.split("env_vars = ").next().unwrap(), text.replace("OLD", &person.binary()));
    }
}

#[test]
fn links_and_modes_stay() {
    let person = Person::with_folders(&[".config/chromium", ".codex", ".cursor"]);
    let path = |name| person.0.path(name);
    let mode = |name| fs::metadata(path(name)).unwrap().permissions().mode() & 0o777;
    person.write("dotfiles/claude.json", "{}");
    person.write("dotfiles/cursor.json", "");
    fs::set_permissions(path("dotfiles/claude.json"), Permissions::from_mode(0o640)).unwrap();
    symlink("dotfiles/claude.json", path(".claude.json")).unwrap();
    symlink("../dotfiles/codex.toml", path(".codex/config.toml")).unwrap();
    fs::hard_link(path("dotfiles/cursor.json"), path(".cursor/mcp.json")).unwrap();

    person.run(INSTALL_ALL).exits(0);
    assert!(path(".claude.json").is_symlink() && path(".codex/config.toml").is_symlink());
    assert_eq!((mode(".claude.json"), mode(".claude.json.waybill-1.bak")), (0o640, 0o600));
    assert_eq!(person.list("dotfiles"), ["claude.json", "codex.toml", "cursor.json"]);
    for name in person.list("dotfiles") {
        assert!(person.read(&format!("dotfiles/{name}")).contains(&person.binary()));
    }
}

#[test]
fn a_configuration_that_does_not_parse_is_untouched_and_its_line_named() {
    let cases: [(_, _, &[u8], _); 4] = [
        ("claude", ".claude.json", b"{\n  \"a\": 1\n  \"b\": 2\n}", "line 2"),
        ("claude", ".claude.json", b"{\n\n  \"a\": \"Zo\xeb\"}", "line 3 is not UTF-8"),
        ("codex", ".codex/config.toml", b"a = 1\r\n\r\nb = = 2\r\n", "line 3"),
        ("cursor", ".cursor/mcp.json", b"\xff\xfe{\0}\0", "line 1 is not UTF-8"),
    ];
    for (agent, name, bytes, line) in cases {
        let person = Person::with_chromium();
        person.write(name, bytes);
        person.run(&["install", "--agent", agent]).exits(2).says(name).says(line);
        assert!(SKILLS.iter().all(|skill| !person.has(skill)));
        person.run(&["uninstall"]).exits(0);
        assert_eq!(fs::read(person.0.path(name)).unwrap(), bytes);
    }
}

#[test]
fn an_uninstall_that_cannot_finish_can_be_run_again() {
    let person = Person::with_chromium();
    person.run(INSTALL_ALL).exits(0);
    let set_mode =
        |mode| fs::set_permissions(person.0.path(".claude.json"), Permissions::from_mode(mode));
    set_mode(0o400).unwrap();
    person.run(&["uninstall"]).exits(1).says("read-only");
    set_mode(0o600).unwrap();
    Ran::from(&mut person.installed(&["uninstall"])).exits(0);
    assert_eq!(person.json(".claude.json"), json!({"mcpServers": {}}));
}

#[test]
fn moved_configuration_folders_are_followed_and_remembered() {
    let person = Person::with_chromium();
    let moved = [("CLAUDE_CONFIG_DIR", "one"), ("CODEX_HOME", "two")];
    Ran::from(person.command(INSTALL_ALL).envs(moved)).exits(0);
    let configs = ["one/.claude.json", "two/config.toml"];
    assert!(configs.iter().all(|name| person.read(name).contains(&person.binary())));
    assert!(person.has("one/skills/waybill/SKILL.md"));
    assert!(!person.has(".claude.json") && !person.has(".claude") && !person.has(".codex"));

    person.run(&["uninstall"]).exits(0);
    assert!(configs.iter().all(|name| !person.read(name).contains("waybill")));
    assert!(!person.has("one/skills/waybill"));
}

#[test]
fn an_upgrade_renews_a_skill_unless_the_person_has_edited_it() {
    let person = Person::with_chromium();
    person.run(INSTALL_ALL).exits(0);
    let (skill, record) = (person.read(SKILLS[0]), "waybill/waybill-install.json");
    let [now, then] = [&*skill, "older"].map(|text| Sha256::of(text).to_string());
    person.write(record, person.read(record).replace(&now, &then));
    person.write(SKILLS[0], "older");
    person.write(SKILLS[1], "mine");

    person.run(&["install"]).exits(0);
    assert_eq!(person.read(SKILLS[0]), skill);
    person.run(INSTALL_ALL).exits(0).says("your own edits");
    person.run(&["uninstall"]).exits(0).says("your own edits");
    assert_eq!(person.read(SKILLS[1]), "mine");
}

#[test]
fn desktop_agents_get_entries_in_their_own_shapes() {
    let person = Person::with_chromium();
    person.write(".config/Code/User/mcp.json", "{\"inputs\": []}");
    person.run(&["install", "--agent", "claude-desktop,vscode,gemini"]).exits(0);
    let mut entry = json!({ "command": person.binary(), "args": ["mcp", "--access", "submit"] });
    for file in [".config/Claude/claude_desktop_config.json", ".gemini/settings.json"] {
        assert_eq!(person.json(file), json!({ "mcpServers": { "waybill": entry } }));
    }
    entry["type"] = json!("stdio");
    assert_eq!(
        person.json(".config/Code/User/mcp.json"),
        json!({ "inputs": [], "servers": { "waybill": entry } })
    );
    assert!(
        person.has(".gemini/skills/waybill/SKILL.md")
            && person.has(".copilot/skills/waybill/SKILL.md")
    );
    person.run(&["uninstall"]).exits(0);
    assert!(
        !person.read(".gemini/settings.json").contains("waybill")
            && !person.has(".copilot/skills/waybill")
    );
}

#[test]
fn after_the_home_is_moved_or_copied_every_registration_that_it_made_is_mended() {
    for command in [&["mv"][..], &["cp", "-R"]] {
        let person = Person::with_chromium();
        person
            .run(&["install", "--user-data-dir", "work", "--agent", "claude,codex,cursor"])
            .exits(0);
        let others = r#"{"mcpServers": {"waybill": {"command": "/bin/sh"}}}"#;
        person.write(".cursor/mcp.json", others);
        Ran::from(person.0.program(command[0]).args(&command[1..]).args(["waybill", "moved"]))
            .exits(0);
        Ran::from(person.command(&["install"]).env("WAYBILL_HOME", person.0.path("moved")))
            .exits(0);
        for file in [&format!("work/{}", super::MANIFEST), ".claude.json", ".codex/config.toml"] {
            assert!(person.read(file).contains("moved/bin/waybill"), "{file}");
        }
        assert_eq!(person.read(".cursor/mcp.json"), others);
    }
}

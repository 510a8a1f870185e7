//! What no browser at hand can show.

use crate::support::*;

#[test]
fn a_pages_tool_is_called_whether_chrome_takes_text_or_an_object() {
    let script = r#"
        globalThis.probe = { answers: {} }, globalThis.window = globalThis;
        for (const convert of [String, JSON.stringify]) {
            globalThis.document = { modelContext: { getTools: async () => [{ name: "a" }], executeTool: async (_, input) => convert(input) } };
            vm.runInThisContext(fs.readFileSync(process.argv[1], "utf8"));
            console.log((await probe.answers.CallTool({ name: "a", input: '{"toString":1}' })).Ok);
        }"#;
    let ran = Ran::from(
        User::new()
            .program("node")
            .args(["-e", &format!("(async () => {{ {script} }})()")])
            .arg(repository("extension/static/site.js")),
    );
    assert_eq!(ran.exits(0).out, "{\"toString\":1}\n".repeat(2));
}

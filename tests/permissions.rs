//! The reasons that a store's reviewer is given.

use serde_json::Value;

#[test]
fn the_manual_gives_a_reason_for_each_permission_and_no_other() {
    let manifest: Value =
        serde_json::from_str(include_str!("../extension/static/manifest.json")).unwrap();
    let lists =
        manifest.as_object().unwrap().iter().filter(|(key, _)| key.ends_with("permissions"));
    let mut asked: Vec<_> =
        lists.flat_map(|(_, list)| list.as_array().unwrap()).flat_map(Value::as_str).collect();

    let (_, section) = include_str!("../docs/releasing.md").split_once("| Permission |").unwrap();
    let mut explained = Vec::new();
    for row in section.lines().skip(2).take_while(|line| line.starts_with('|')) {
        let (names, reason) = row.split_once(" | ").unwrap();
        assert!(reason.ends_with(". |"), "no reason in {row}");
        explained.extend(names.split('`').skip(1).step_by(2));
    }
    asked.sort_unstable();
    explained.sort_unstable();
    assert_eq!(explained, asked);
}

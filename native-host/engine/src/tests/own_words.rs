use super::*;

const SHORT: &str = "Acme went bankrupt";
const LONG: &str = "Acme sold its northern plant and told none of the unions";

/// Whether a quote from a fresh capture of `url` counts as the agent's own.
fn is_own(scene: &Scene, url: &str, quote: &str) -> bool {
    scene.cite(&scene.capture(url), quote)["warnings"].to_string().contains("agent_supplied")
}

#[test]
fn words_count_as_the_agents_by_whichever_tool_they_went_and_after_a_restart() {
    let ways: [fn(&Scene); 5] = [
        |scene| scene.fill(SHORT),
        |scene| drop(scene.call("dialog", &json!({ "accept": true, "text": SHORT }))),
        |scene| {
            drop(scene.call(
                "site_call",
                &json!({ "name": "post", "input": { "lines": [{ "text": SHORT }] } }),
            ))
        },
        |scene| scene.open(&format!("{SHOP}?q=acme+went%20bankrupt")),
        |scene| {
            let input = json!({ "name": "slow", "input": { "text": SHORT } });
            super::stopping::halted(scene, "site_call", &input, Control::cancel).unwrap_err();
        },
    ];
    for (number, send) in ways.into_iter().enumerate() {
        let mut scene = Scene::new();
        scene.open(SHOP);
        send(&scene);
        scene.restart_host();
        scene.caller = caller("other");
        scene.web().shown = SHORT.to_owned();
        assert!(is_own(&scene, SHOP, SHORT) && !is_own(&scene, SHOP, OWN_WORDS), "{number}");
        scene.refused("seal", &json!({ "strict": true }), Code::StrictRefused);
    }
}

#[test]
fn a_short_phrase_counts_only_on_its_site_and_a_long_one_everywhere() {
    for (phrase, is_long) in [(SHORT, false), (LONG, true)] {
        let scene = Scene::new();
        scene.open(SHOP);
        scene.fill(phrase);
        assert_eq!((is_own(&scene, NEWS, phrase), is_own(&scene, SHOP, phrase)), (is_long, true));
    }
}

#[test]
fn words_that_never_reached_the_page_mark_nothing() {
    let scene = Scene::new();
    scene.open(LIBRARY);
    scene.refused(
        "fill",
        &json!({ "ref": scene.control("Note")["ref"], "value": LONG }),
        Code::AccessDenied,
    );
    scene.web().shown = LONG.to_owned();
    assert!(!is_own(&scene, LIBRARY, LONG));
}

#[test]
fn a_tab_stays_typed_into_across_a_restart_and_the_words_are_not_stored() {
    let mut scene = Scene::new();
    scene.open(SHOP);
    scene.fill(LONG);
    scene.web().shown.clear();
    scene.restart_host();
    assert_eq!(
        scene.call("capture", &json!({ "parts": ["text"] }))["warnings"][0]["code"],
        "agent_typed"
    );
    assert_eq!(scene.capture(SHOP)["warnings"], json!([]));
    assert!(!super::runs::is_on_disk(&scene, "northern"));
}

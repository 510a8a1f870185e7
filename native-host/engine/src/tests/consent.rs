use waybill_shared::digest::Sha256;
use waybill_shared::request::Choice;

use super::*;

fn approve(scene: &Scene, id: &RequestId, choice: &Choice) {
    let request = scene.person.ledger.read(|tx| Ok(tx.request(id)?)).unwrap().unwrap().request;
    let shown = if request.ask.is_export() {
        scene.person.review(id, choice).unwrap().digest
    } else {
        request.digest
    };
    scene.person.approve(id, shown, choice).unwrap();
}

fn ask_for_bundle(scene: &Scene, capture: &Value) -> Answer {
    let bundle = json!({ "run": capture["run"], "recipient": "Tax office", "disclose": "full" });
    let input = json!({ "purpose": "To show the shop's opening hours to the tax office", "bundle": bundle });
    scene.call_with("request_export", &input, &Control::default())
}

#[test]
fn a_new_origin_opens_only_once_the_person_has_approved_it() {
    let (scene, open) = (Scene::new(), json!({ "url": "https://new.example/" }));
    let request = scene.refused("open", &open, Code::OriginNotAllowed).request.unwrap();
    assert_eq!(
        scene.refused("open", &open, Code::OriginNotAllowed).request.as_ref(),
        Some(&request)
    );
    let unseen = scene.person.approve(&request, Sha256::of("other"), &Choice::AsAsked);
    assert_eq!(unseen.unwrap_err().code, Code::NotGranted);
    assert!(scene.web().deeds.is_empty());
    approve(&scene, &request, &Choice::AsAsked);
    scene.call("open", &open);
}

#[test]
fn a_submission_is_done_once_and_only_with_the_values_approved() {
    let scene = Scene::new();
    scene.open(SHOP);
    let send = scene.control("Send");
    approve(
        &scene,
        &scene.refused("click", &send, Code::ApprovalRequired).request.unwrap(),
        &Choice::AsAsked,
    );
    scene.fill("other");
    scene.refused("click", &send, Code::ApprovalRequired);
    scene.fill("");
    scene.call("click", &send);
    scene.refused("click", &send, Code::ApprovalRequired);
    assert_eq!(scene.web().deeds[1..], ["Send"]);
}

#[test]
fn a_receipt_waits_for_the_answer_and_a_second_denial_stands() {
    let scene = Scene::new();
    scene.open(SHOP);
    for _ in 0..2 {
        let request =
            scene.refused("click", &scene.control("Send"), Code::ApprovalRequired).request.unwrap();
        std::thread::scope(|scope| {
            let receipt = scope.spawn(|| {
                scene.call("receipt", &json!({ "request": request, "wait_seconds": 120 }))
            });
            wait_until(|| scene.log().last().unwrap().tool == "waybill_receipt");
            scene.person.deny(&request).unwrap();
            assert_eq!(receipt.join().unwrap()["state"], "denied");
        });
    }
    scene.refused("click", &scene.control("Send"), Code::AccessDenied);
}

#[test]
fn a_private_bundle_leaves_once_and_only_under_a_grant() {
    let scene = Scene::new();
    let capture = scene.capture(SHOP);
    scene.cite(&capture, OWN_WORDS);
    assert!(scene.call("seal", &json!({})).get("bundle").is_none());
    let export = json!({ "request": ask_for_bundle(&scene, &capture).unwrap()["request"] });
    let request = scene.refused("export", &export, Code::NotGranted).request.unwrap();
    approve(&scene, &request, &Choice::CitedOnly);
    let path = scene.call("export", &export)["bundle"]["path"].take();
    let key = waybill_system::keys::SigningKey::load(&scene.person.home).unwrap();
    let verdict =
        scene.call("verify", &json!({ "path": path, "signer": key.signer().to_string() }));
    assert_eq!(
        [&verdict["ok"], &verdict["disclosure"]],
        [&json!(true), &json!("cited")],
        "{verdict}"
    );
    scene.refused("export", &export, Code::NotGranted);
}

#[test]
fn a_run_stays_open_if_the_person_cannot_be_asked_for_it() {
    let scene = Scene::new();
    let capture = scene.capture(SHOP);
    for number in 0..5 {
        scene.refused(
            "open",
            &json!({ "url": format!("https://{number}.example") }),
            Code::OriginNotAllowed,
        );
    }
    assert_eq!(ask_for_bundle(&scene, &capture).unwrap_err().code, Code::RateLimited);
    scene.cite(&capture, OWN_WORDS);
}

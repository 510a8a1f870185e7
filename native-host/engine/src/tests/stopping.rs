use super::*;
use crate::Event;

/// Makes a call, and does `halt` once the browser is waiting in it.
pub fn halted(scene: &Scene, tool: &str, input: &Value, halt: impl FnOnce(&Control)) -> Answer {
    let control = Control::default();
    std::thread::scope(|scope| {
        let call = scope.spawn(|| scene.call_with(tool, input, &control));
        wait_until(|| scene.web().waiting > 0);
        halt(&control);
        call.join().unwrap()
    })
}

#[test]
fn cancelled_steps_take_no_further_one_and_say_where_they_stopped() {
    let scene = Scene::new();
    scene.open(SHOP);
    let result =
        halted(&scene, "steps", &clicks(&["Next", "Slow", "Next"]), Control::cancel).unwrap();
    assert_eq!([&result["status"], &result["reason"]["code"]], ["stopped", "cancelled"]);
    assert_eq!(result["resume_at"], 1);
    assert_eq!(scene.web().deeds[1..], ["Next"]);
    scene.call("click", &scene.control("Next"));
}

#[test]
fn the_persons_stop_ends_a_command_that_is_under_way() {
    let scene = Scene::new();
    scene.open(SHOP);
    let stop = |_: &Control| scene.person.stop(&scene.caller.session).unwrap();
    let refusal = halted(&scene, "steps", &clicks(&["Next", "Slow", "Next"]), stop).unwrap_err();
    assert!(
        refusal.message.ends_with("1 of the steps had been done, and perhaps the next"),
        "{refusal}"
    );
    assert_eq!(refusal.code, Code::SessionExpired);
    assert_eq!(scene.web().deeds[1..], ["Next"]);
}

#[test]
fn a_call_ends_at_the_step_where_it_is_cancelled_and_stores_nothing() {
    let (scene, capture) = (Scene::new(), json!({ "url": SHOP, "parts": ["text"] }));
    let cancelled_at = |step: &'static str| {
        let control = Control::default();
        control.clone().heard_by(move |event| {
            if event == Event::Progress(step.to_owned()) {
                control.cancel();
            }
        })
    };
    let code = |tool, input: &Value, step| {
        scene.call_with(tool, input, &cancelled_at(step)).unwrap_err().code
    };
    assert_eq!(code("capture", &capture, "Loading the page"), Code::Cancelled);
    assert!(scene.web().deeds.is_empty());
    assert_eq!(code("capture", &capture, "Reading the page"), Code::Cancelled);
    assert!(scene.person.runs(0, 1).unwrap().is_empty());
    assert_eq!(scene.log().last().unwrap().outcome, "cancelled");

    let captures = [SHOP, NEWS].map(|url| scene.capture(url));
    assert_eq!(code("seal", &json!({}), "Checking capture 1 of 2"), Code::Cancelled);
    scene.cite(&captures[0], OWN_WORDS);
    scene.call("seal", &json!({ "strict": true }));

    let request = scene.refused("click", &scene.control("Send"), Code::ApprovalRequired).request;
    let receipt = json!({ "request": request, "wait_seconds": 120 });
    assert_eq!(code("receipt", &receipt, "Waiting for the person"), Code::Cancelled);
}

//! Whatever is killed, and whenever, a grant gives at most one proof.

use super::*;

#[test]
fn no_death_gives_a_second_proof_or_revives_a_grant() {
    let student = Student::new("merkle");
    let user = &student.user;
    let mut agent = user.personal_agent(&[]);
    let mut browser = Browser::start(user);
    let wait_for_host = |agent: &mut Agent| {
        eventually("a host answers", || agent.try_call("status", json!({})).ok())
    };

    for part in ["the-host", "the-worker", "the-browser"] {
        let kill = |mut browser: Browser| {
            match part {
                "the-host" => kill_host(user),
                "the-worker" => browser.kill_worker(),
                _ => {
                    browser.process.child.kill().unwrap();
                    drop(browser);
                    return Browser::start(user);
                }
            }
            browser.connected()
        };
        let asked = ask(&mut agent, student.request(part, &["enrolled"]));
        browser = kill(browser);
        wait_for_host(&mut agent);
        agent.refused("export", asked.clone(), "not_granted");

        approve(&browser, &mut agent, &asked);
        browser = kill(browser);
        wait_for_host(&mut agent);
        agent.call("export", asked.clone());

        browser = kill(browser);
        wait_for_host(&mut agent);
        agent.refused("export", asked.clone(), "not_granted");
        assert_eq!(state(&mut agent, &asked), "used");
    }

    // The host dies at some point within the export itself.
    for delay in [0, 4, 12] {
        let asked = student.granted(&browser, &mut agent, &format!("mid-call-{delay}"));
        agent.begin("tools/call", &json!({ "name": "waybill_export", "arguments": asked }));
        std::thread::sleep(std::time::Duration::from_millis(delay));
        kill_host(user);
        let first = outcome(string(&agent.receive()["result"]["content"][0]["text"]));
        wait_for_host(&mut agent);
        assert!(first.is_err() | agent.try_call("export", asked.clone()).is_err());
        assert_eq!(state(&mut agent, &asked), "used");
    }

    // The desk's session, and its grant, end with the browser.
    let asked = student.granted(&browser, &mut browser.desk(), "on-the-desk");
    drop(browser);
    let browser = Browser::start(user);
    let mut desk = browser.desk();
    desk.refused("receipt", asked, "not_found");
    assert!(!desk.has("export"));
    user.run(&["log", "--check"]).exits(0);
}

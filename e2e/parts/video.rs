//! Frames and cues.

use super::*;

/// 5.8 seconds of VP8, with a new scene every two: "Harbour" on red, "Channel" on green, "Beacon" on blue.
const SCENES: &[u8] = include_bytes!("scenes.webm");

pub const CUES: &str = "WEBVTT\n\n00:00.500 --> 00:02.000\n<v Ada>We sail at dawn. Bring <i>rope</i> &amp; tar.\n\n\
    00:04.500 --> 00:06.000\nThe quetzal\nis lit.\n";

/// Serves the video and its cues, and returns the element that plays them.
pub fn player(site: &Site, seeks: bool) -> String {
    site.reply("/cues.vtt", Reply::new("text/vtt", CUES));
    let url = site.route("/scenes.webm", move |request| {
        let from = request.split_once("Range: bytes=").filter(|_| seeks);
        let Some(from) = from.and_then(|(_, range)| range.split('-').next()?.parse::<usize>().ok())
        else {
            return Reply::new("video/webm", SCENES);
        };
        let range = format!("bytes {from}-{}/{}", SCENES.len() - 1, SCENES.len());
        let reply = Reply { status: 206, ..Reply::new("video/webm", &SCENES[from..]) };
        reply.with("Content-Range", &range).with("Accept-Ranges", "bytes")
    });
    format!("<video id=v src='{url}' muted><track kind=captions srclang=en src=/cues.vtt></video>")
}

fn frames(agent: &mut Agent, capture: &Value) -> Vec<Value> {
    let index: Value = serde_json::from_str(&read(agent, capture, "video")).unwrap();
    index["frames"].as_array().unwrap().clone()
}

/// 0, 1 or 2 for red, green or blue.
fn scene_of(user: &User, frame: &Value) -> u64 {
    let colour = Picture::in_bundle(user, string(&frame["name"])).at(20, 20);
    (0..3).max_by_key(|channel| colour[*channel as usize]).unwrap()
}

#[test]
fn frames_show_their_moment_and_a_cue_can_be_cited() {
    let (user, site, mut agent) = scene();
    let page = player(&site, true)
        + "<p id=p></p><script>v.onseeked = () => p.textContent = [v.currentTime, v.paused]</script>";
    let input =
        json!({ "url": site.page("/", &page), "parts": ["video"], "frames": 3, "dense": true });
    let capture = agent.call("capture", input);
    let frames = frames(&mut agent, &capture);
    let moments: Vec<_> = frames
        .iter()
        .map(|frame| format!("{} {}", frame["milliseconds"], string(&frame["reason"])))
        .collect();
    assert_eq!(
        moments,
        [
            "600 cue",
            "967 interval",
            "2103 scene",
            "2900 interval",
            "4132 scene",
            "4600 cue",
            "4833 interval"
        ]
    );
    eventually("the player is as it was", || {
        (text(&agent.call("capture", json!({ "parts": ["text"] }))) == "0,true").then_some(())
    });

    assert!(
        read(&mut agent, &capture, "cues")
            .ends_with("\n2\n00:00:04.500 --> 00:00:06.000\nThe quetzal is lit.\n")
    );
    let line = json!(["[1, 00:00:00.500 to 00:00:02.000] We sail at dawn. Bring rope & tar."]);
    let by_cue = point(&mut agent, &capture, json!({ "cue": 1 })).unwrap();
    assert_eq!(
        (&by_cue["untrusted"]["passages"], codes(&by_cue["warnings"])),
        (&line, vec!["subtitles"])
    );
    assert_eq!(
        agent.cite(&capture["derived"][0], "Bring rope").unwrap()["untrusted"]["passages"],
        line
    );
    assert_eq!(
        point(&mut agent, &capture, json!({ "cue": 3 })).unwrap_err()["code"],
        "quote_not_found"
    );
    let ocr = json!({ "capture": capture["capture"], "artifact": frames[3]["name"] });
    assert_eq!(text(&agent.call("capture", json!({ "ocr": ocr }))), "Channel");

    export(&user, &capture, "full");
    for frame in &frames {
        assert_eq!(
            scene_of(&user, frame),
            frame["milliseconds"].as_u64().unwrap() / 2000,
            "{frame}"
        );
    }
    export(&user, &capture, "cited");
    let shown = user.unzipped_text("cited.zip", "*");
    assert!(shown.contains("We sail at dawn") && !shown.contains("quetzal"));
}

#[test]
fn a_video_that_cannot_seek_is_watched_and_gets_no_invented_cues() {
    let (_user, site, mut agent) = scene();
    let page = player(&site, false).replace("<track", "<x-track");
    let capture = agent
        .call("capture", json!({ "url": site.page("/", &page), "parts": ["video"], "frames": 2 }));
    assert!(capture["derived"].is_null() && !names(&capture).contains(&"cues.vtt"), "{capture}");
    let frames = frames(&mut agent, &capture);
    let times: Vec<_> =
        frames.iter().map(|frame| frame["milliseconds"].as_u64().unwrap()).collect();
    assert!(times.len() == 2 && times[0] >= 1450 && times[1] >= 4350, "{times:?}");
}

#[test]
fn another_origins_video_is_taken_as_the_page_shows_it() {
    let (user, site, media) = (User::new(), Site::start(), Site::start());
    let mut agent = user.isolated_agent(&[&site.origin, &media.origin]);
    let url = site.page("/", &player(&media, true));
    let capture = agent.call("capture", json!({ "url": url, "parts": ["video"], "frames": 3 }));
    let frames = frames(&mut agent, &capture);
    export(&user, &capture, "full");
    assert_eq!(frames.iter().map(|frame| scene_of(&user, frame)).collect::<Vec<_>>(), [0, 1, 2]);
    assert_eq!(frames[0]["of"], "viewport");
}

#[test]
fn cues_after_an_empty_one_are_kept_and_those_of_a_foreign_player_say_so() {
    let (user, site, other) = (User::new(), Site::start(), Site::start());
    let embed = other.page("/", &player(&other, true));
    let cues =
        "WEBVTT\n\n00:00.500 --> 00:02.000\n<i></i>\n\n00:04.500 --> 00:06.000\nWe sail at dawn.\n";
    other.reply("/cues.vtt", Reply::new("text/vtt", cues));
    let url =
        site.page("/", &format!("<p>News</p><iframe src={embed} width=600 height=400></iframe>"));
    let mut agent = user.isolated_agent(&[&site.origin, &other.origin]);
    let capture = agent.call("capture", json!({ "url": url, "parts": ["video"], "frames": 1 }));
    // The cue's time is not a figure that the site stated.
    let evidence = json!([{ "capture": capture["capture"], "cue": 2 }]);
    let claim =
        agent.call("claim", json!({ "statement": "It has 4,500 users.", "evidence": evidence }));
    assert_eq!(codes(&claim["warnings"]), ["third_party_frame", "subtitles", "unsupported_figure"]);
}

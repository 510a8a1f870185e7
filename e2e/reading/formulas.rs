//! Formulas, as the browser and the real libraries draw them.

use super::*;

/// TeX, and the line that keeps its meaning.
const FORMULAS: &[(&str, &str)] = &[
    (r"p \neq q", "p ≠ q"),
    (r"x \notin A", "x ∉ A"),
    (r"10^{3}", "10³"),
    (r"10^{-3}", "10⁻³"),
    (r"2^{n+1}", "2^(n + 1)"),
    (r"\sqrt{49}", "√49"),
    (r"\sqrt{a+b}", "√(a + b)"),
    (r"\sqrt[3]{x}", "∛x"),
    (r"\frac{1}{2}", "1/2"),
    (r"2\frac{1}{4}", "2 1/4"),
    (r"\frac{a+b}{2c}", "(a + b)/(2c)"),
    (r"\frac{1}{2}x", "(1/2)x"),
    (r"x_1^2 - y_i", "x₁² − y_i"),
    (r"-3.5 \le t", "−3.5 ≤ t"),
    (r"(a+b)^2", "(a + b)²"),
    (r"\left(\frac{a}{b}\right)^2", "(a/b)²"),
    (r"\sum_{i=1}^{n} i", "∑_(i = 1)^n i"),
    (r"\displaystyle\sum_{i=1}^{n} i", "∑_(i = 1)^n i"),
    (r"\sin x", "sin x"),
    (r"x \;\mathrm{odd}", "x odd"),
    (r"\vec{v}", "v\u{20d7}"),
    (r"E = mc^2", "E = mc²"),
];
/// These have no such line.
const UNWRITABLE: &[&str] = &[r"\binom{n}{k}", r"\overline{a+b}"];

/// `head` typesets whatever is between `\(` and `\)`, and then sets the title to "Done".
fn reads_as_typeset(head: &str) {
    let mut scene = Scene::new();
    for package in ["katex/dist", "mathjax2", "mathjax3/es5", "mathjax", "@mathjax"] {
        if head.contains(&format!("/{package}/")) {
            scene
                .site
                .folder(&format!("/{package}/"), &repository(&format!("node_modules/{package}")));
        }
    }
    let all = FORMULAS.iter().map(|(tex, _)| tex).chain(UNWRITABLE);
    let body: String = all.map(|tex| format!(r"<p>So \({tex}\) holds.")).collect();
    scene.page(&format!("{head}<body>{body}"));
    let capture = eventually("it is typeset", || {
        let capture = scene.agent.call("capture", json!({ "parts": ["text"] }));
        (capture["untrusted"]["title"] == "Done" && capture["status"] == "ok").then_some(capture)
    });
    let lines: Vec<_> = text(&capture).lines().collect();
    let expected: Vec<_> = FORMULAS.iter().map(|(_, line)| format!("So {line} holds.")).collect();
    assert_eq!(lines[..FORMULAS.len()], expected);
    let rest = &lines[FORMULAS.len()..][..UNWRITABLE.len()];
    assert!(rest.iter().all(|line| line.starts_with("So [formula")), "{rest:?}");
    scene.check(
        &capture,
        &[
            ("So p ≠ q holds.", CLEAN),
            ("So E=mc^2 holds.", CLEAN),
            ("p = q", ABSENT),
            ("So 103 holds.", ABSENT),
            ("49 holds.", SPLIT),
            ("So x₂", ABSENT),
            ("(2c) holds.", "formula_cut"),
            ("So holds.", "not_text"),
        ],
    );
}

#[test]
fn katex_keeps_its_meaning() {
    reads_as_typeset(
        "<link rel=stylesheet href=/katex/dist/katex.min.css><script src=/katex/dist/katex.min.js></script>
        <script src=/katex/dist/contrib/auto-render.min.js></script>
        <script>onload = () => { renderMathInElement(document.body); document.title = 'Done' }</script>",
    );
}

#[test]
fn mathjax_2_keeps_its_meaning() {
    for output in ["CHTML", "SVG", "HTML"] {
        reads_as_typeset(&format!(
            "<script type=text/x-mathjax-config>MathJax.Hub.Config({{ messageStyle: 'none' }});
            MathJax.Hub.Register.StartupHook('End', () => document.title = 'Done')</script>
            <script src=/mathjax2/MathJax.js?config=TeX-AMS_{output}></script>"
        ));
    }
}

fn mathjax(folder: &str, output: &str) -> String {
    format!(
        "<script>MathJax = {{ loader: {{ paths: {{ fonts: '/@mathjax/.' }} }},
        startup: {{ pageReady: () => MathJax.startup.defaultPageReady().then(() => document.title = 'Done') }} }}</script>
        <script src=/{folder}/tex-{output}.js></script>"
    )
}

#[test]
fn mathjax_3_keeps_its_meaning() {
    ["chtml", "svg"]
        .map(|output| mathjax("mathjax3/es5", output))
        .iter()
        .for_each(|head| reads_as_typeset(head));
}

#[test]
fn mathjax_4_keeps_its_meaning() {
    ["chtml", "svg"]
        .map(|output| mathjax("mathjax", output))
        .iter()
        .for_each(|head| reads_as_typeset(head));
}

#[test]
fn mathml_and_stacked_figures_keep_their_meaning() {
    let mut scene = Scene::new();
    let capture = scene.case("mathml.html");
    assert_eq!(
        text(&capture),
        "The dose is 1/2 tablet.\nThe tank holds 10³ litres.\nThe side is √49 metres."
    );
    scene.check(
        &capture,
        &[
            ("The dose is ½ tablet.", CLEAN),
            ("holds 10³ litres", CLEAN),
            ("49 metres", SPLIT),
            ("2 tablet", SPLIT),
        ],
    );
    assert_eq!(text(&scene.case("stacked-fraction.html")), "The dose is 1/2 tablet.");
    let capture = scene.page(
        "<p>It takes 2<sup>n</sup> or 2<sup><i>n</i>−1</sup> steps on the 2<sup>nd</sup> day.",
    );
    assert_eq!(text(&capture), "It takes 2^n or 2^(n−1) steps on the 2nd day.");
}

#[test]
fn mathml_that_nobody_sees_is_not_taken_for_what_is_drawn() {
    let mut scene = Scene::new();
    let capture = scene.page(
        "<p>Take <span class=katex><math style='position:absolute;left:-9999px'><mn>90</mn></math><span>10</span></span> mg,
        not <math><mn>1</mn><mn style=display:none>0</mn><mphantom><mn>0</mn></mphantom></math>.",
    );
    assert_eq!(text(&capture), "Take [formula] mg, not 1.");
}

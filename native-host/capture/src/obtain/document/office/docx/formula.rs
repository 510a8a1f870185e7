//! Writes a formula of Office's as one line.

use roxmltree::Node;

use crate::obtain::document::office::ink::shifted;
use crate::obtain::document::office::xml::Element;

/// None if a line would lose some of its meaning.
pub(super) fn line<'a>(parent: Node<'a, 'a>) -> Option<String> {
    let parts = parent.children().map(|node| Some((node.name(), part(node)?)));
    let mut parts = parts.collect::<Option<Vec<_>>>()?;
    parts.retain(|(_, text)| !text.is_empty());
    let mut line = String::new();
    for (at, (name, text)) in parts.iter().enumerate() {
        // Without brackets, 1/2 before an x or after a 3 would take it in.
        let binds = |c: char| c.is_alphanumeric() || "()[]√/".contains(c);
        let is_crowded = line.ends_with(binds)
            || parts.get(at + 1).is_some_and(|(_, next)| next.starts_with(binds));
        let follows_function = parts[..at].last().is_some_and(|(_, last)| is_function(last));
        if (follows_function && text.starts_with(char::is_alphanumeric))
            || (line.ends_with(is_script) && text.starts_with(is_script))
        {
            line.push(' ');
        }
        if *name == "f" && is_crowded {
            line.extend(["(", text, ")"]);
        } else {
            line.push_str(text);
        }
    }
    Some(line)
}

fn part<'a>(node: Node<'a, 'a>) -> Option<String> {
    let of = |name| node.child(name).map_or(Some(String::new()), line);
    let own = node.child(&format!("{}Pr", node.name()));
    let sign = |name, usual| own.and_then(|own| own.value(name)).unwrap_or(usual);
    let is = |switch| own.is_some_and(|own| own.has(switch));
    let script = |name, alignment, sign| {
        let text = of(name)?;
        Some(shifted(&text, alignment).unwrap_or_else(|| format!("{sign}({text})")))
    };
    let (sub, sup) =
        (|name| script(name, "subscript", '_'), |name| script(name, "superscript", '^'));
    // Without brackets, the cube of x² would read as x²³.
    let base = || {
        of("e")
            .map(|base| if base.ends_with(is_script) { format!("({base})") } else { grouped(base) })
    };
    let each = |parent: Node<'a, 'a>, between| {
        Some(parent.all("e").map(line).collect::<Option<Vec<_>>>()?.join(between))
    };
    Some(match node.name() {
        "r" if node.all("rPr").any(|own| own.has("vanish")) => String::new(),
        "r" if node.child("sym").is_some() => return None,
        "r" | "ins" | "moveTo" | "sdt" | "sdtContent" => line(node)?,
        "t" => node.text().unwrap_or_default().replace('\u{200b}', ""),
        "f" if sign("type", "bar") == "noBar" => return None,
        "f" => format!("{}/{}", grouped(of("num")?), grouped(of("den")?)),
        "sSup" => base()? + &sup("sup")?,
        "sSub" => base()? + &sub("sub")?,
        "sSubSup" => base()? + &sub("sub")? + &sup("sup")?,
        "sPre" => sub("sub")? + &sup("sup")? + &base()?,
        "limLow" => base()? + &sub("lim")?,
        "limUpp" => base()? + &sup("lim")?,
        "rad" => match of("deg")?.as_str() {
            degree if degree.is_empty() || is("degHide") => format!("√({})", of("e")?),
            "3" => format!("∛({})", of("e")?),
            degree => format!("({})^(1/{})", of("e")?, grouped(degree)),
        },
        "d" => {
            [sign("begChr", "("), &each(node, sign("sepChr", "|"))?, sign("endChr", ")")].concat()
        }
        "nary" => {
            let from = if is("subHide") { String::new() } else { sub("sub")? };
            let to = if is("supHide") { String::new() } else { sup("sup")? };
            format!("{}{from}{to} {}", sign("chr", "∫"), of("e")?)
        }
        "func" => format!("{} {}", of("fName")?, base()?),
        "acc" => base()? + sign("chr", "\u{302}"),
        "bar" => base()? + if sign("pos", "bot") == "top" { "\u{305}" } else { "\u{332}" },
        "eqArr" => each(node, "; ")?.replace('&', ""),
        "m" => node.all("mr").map(|row| each(row, ", ")).collect::<Option<Vec<_>>>()?.join("; "),
        "phant" if own.and_then(|own| own.child("show")).is_some_and(|show| !show.is_on()) => {
            String::new()
        }
        "borderBox" if ["strikeH", "strikeV", "strikeBLTR", "strikeTLBR"].into_iter().any(is) => {
            return None;
        }
        "box" | "borderBox" | "phant" | "groupChr" => of("e")?,
        "drawing" | "object" | "pict" => return None,
        "br" => " ".to_owned(),
        _ => String::new(),
    })
}

/// In brackets, unless it is one number, one symbol, a function's name, or in brackets already.
fn grouped(text: impl AsRef<str>) -> String {
    let text = text.as_ref().trim();

    let core = text.trim_end_matches(|c| is_script(c) || matches!(c, '\u{300}'..='\u{36f}'));
    let inner = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    let is_one = core.chars().count() <= 1
        || core.chars().all(|c| c.is_ascii_digit() || c == '.')
        || is_function(text)
        || inner.is_some_and(|inner| !inner.contains(['(', ')']));
    if is_one { text.to_owned() } else { format!("({text})") }
}

fn is_script(c: char) -> bool {
    matches!(c, '¹' | '²' | '³' | '⁰'..='₎')
}

fn is_function(text: &str) -> bool {
    "lim max min sup inf log ln exp sin cos tan".split(' ').any(|name| name == text)
}

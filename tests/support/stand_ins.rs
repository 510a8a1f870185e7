//! Stand-ins for what lies outside: an archive, a time-stamping authority, and a PDF.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;

use serde_json::json;

use super::{Ran, Reply, Site, User};

/// An archive that answers as the Wayback Machine's availability API is documented to.
pub fn archive(user: &User, of: &str) -> Site {
    let archive = Site::start();
    let (listed, served) = ("20240102030405", "20240102030459");
    let url = format!("{}/web/{listed}/{of}", archive.origin);
    let closest = json!({ "available": true, "url": url, "timestamp": listed, "status": "200" });
    let asked: String = url::form_urlencoded::byte_serialize(of.as_bytes()).collect();
    let endpoint = archive.route("/wayback/available", move |head| {
        let is_held = head.contains(&format!("?url={asked} "));
        let snapshots = if is_held { json!({ "closest": closest }) } else { json!({}) };
        Reply::new("application/json", json!({ "archived_snapshots": snapshots }).to_string())
    });
    let copy =
        archive.page(&format!("/web/{served}id_/{of}"), "<title>Prices</title><p>It cost $5.");
    archive.reply(&format!("/web/{listed}id_/{of}"), Reply::redirect(&copy));
    user.configure(&format!("[fetch]\nwayback = {endpoint:?}"));
    archive
}

/// Makes `NAME/root.pem`, an intermediate and an authority under it, and returns the authority's URL.
pub fn authority(user: &User, name: &str, key: &str, digest: &str) -> String {
    let script = format!(
        "set -e; mkdir {name}; cd {name}; echo 01 > serial
        printf '[req]\\ndistinguished_name=dn\\n[dn]\\n[tsa]\\ndefault_tsa=t\\n[t]\\nserial=serial
            signer_cert=tsa.pem\\nsigner_key=tsa.key\\ncerts=middle.pem\\nsigner_digest={digest}
            default_policy=1.2.3.4\\ndigests=sha256\\naccuracy=secs:1\\nclock_precision_digits=3\\n' > conf
        new() {{ name=$1; shift; openssl req -config conf -x509 -newkey {key} -nodes -days 2 \
            -subj /CN=$name -keyout $name.key -out $name.pem \"$@\"; }}
        new root -addext basicConstraints=critical,CA:TRUE
        new middle -CA root.pem -CAkey root.key -addext basicConstraints=critical,CA:TRUE
        new tsa -CA middle.pem -CAkey middle.key -addext extendedKeyUsage=critical,timeStamping"
    );
    Ran::from(user.program("sh").args(["-c", &script])).exits(0);
    let (listener, folder) = (TcpListener::bind("127.0.0.1:0").unwrap(), user.path(name));
    let url = format!("http://{}/tsr", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let mut reader = BufReader::new(&stream);
            let head =
                reader.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty());
            let length = |line: String| {
                line.to_lowercase().strip_prefix("content-length: ")?.parse::<usize>().ok()
            };
            let mut query = vec![0; head.filter_map(length).sum::<usize>()];
            reader.read_exact(&mut query).unwrap();
            fs::write(folder.join("query"), query).unwrap();
            let mut openssl = std::process::Command::new("openssl");
            openssl.args("ts -reply -config conf -queryfile query".split(' ')).current_dir(&folder);
            let reply = openssl.output().unwrap().stdout;
            let head = format!("HTTP/1.1 200 OK\r\nContent-Length: {}\r\n\r\n", reply.len());
            (&stream).write_all(&[head.as_bytes(), &reply].concat()).unwrap();
        }
    });
    url
}

/// A PDF with one page for each content stream. `/X` draws itself.
pub fn pdf(pages: &[&str]) -> Vec<u8> {
    let stream = |more: &str, content: &str| {
        format!("<< {more} /Length {} >>\nstream\n{content}\nendstream", content.len())
    };
    let resources = "/Resources << /Font << /F 3 0 R >> /XObject << /X 5 0 R >> >>";
    let kids: String = (0..pages.len()).map(|page| format!("{} 0 R ", 6 + 2 * page)).collect();
    let mut objects = vec![
        "<< /Type /Catalog /Pages 2 0 R >>".to_owned(),
        format!("<< /Type /Pages /Kids [{kids}] /Count {} >>", pages.len()),
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>".to_owned(),
        "<< /Title (Annual report) >>".to_owned(),
        stream(&format!("/Subtype /Form /BBox [0 0 9 9] {resources}"), "/X Do"),
    ];
    for content in pages {
        let page = "/Type /Page /Parent 2 0 R /MediaBox [0 0 612 792]";
        objects.push(format!("<< {page} {resources} /Contents {} 0 R >>", objects.len() + 2));
        objects.push(stream("", content));
    }
    let (mut file, mut table) = ("%PDF-1.4\n".to_owned(), "0000000000 65535 f \n".to_owned());
    for (number, object) in (1..).zip(&objects) {
        table += &format!("{:010} 00000 n \n", file.len());
        file += &format!("{number} 0 obj\n{object}\nendobj\n");
    }
    let (size, start) = (objects.len() + 1, file.len());
    let trailer = format!("<< /Size {size} /Root 1 0 R /Info 4 0 R >>");
    format!("{file}xref\n0 {size}\n{table}trailer\n{trailer}\nstartxref\n{start}\n%%EOF\n").into()
}

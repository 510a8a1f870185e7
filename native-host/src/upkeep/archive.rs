//! A backup's file: a ZIP archive of a home's files, which `age` may have encrypted with a passphrase.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Seek, Write};
use std::path::{Path, PathBuf};

use age::secrecy::SecretString;
use serde::{Deserialize, Serialize};
use waybill_system::home;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

const FORMAT: u32 = 1;
const LABEL: &str = "waybill-backup.json";
/// The base 2 logarithm of scrypt's cost, as the `age` command has it, and the most that is taken from a file.
const WORK: u8 = 18;
const MAX_WORK: u8 = 22;

#[derive(Serialize, Deserialize)]
pub struct Label {
    format: u32,
    pub made_at: String,
}

trait Source: Read + Seek {}
impl<T: Read + Seek> Source for T {}

pub struct Archive {
    zip: ZipArchive<Box<dyn Source>>,
    pub label: Label,
}

/// `files` are each a name and the file to store under it. One that has gone meanwhile is passed over.
pub fn write(
    to: &File,
    files: &[(String, PathBuf)],
    made_at: String,
    passphrase: Option<&str>,
) -> io::Result<()> {
    let fill = |output: &mut dyn Write| {
        let options = SimpleFileOptions::default()
            .compression_method(CompressionMethod::Deflated)
            .compression_level(Some(1))
            .unix_permissions(0o600)
            .large_file(true);
        let mut zip = ZipWriter::new_stream(output);
        zip.start_file(LABEL, options)?;
        serde_json::to_writer(&mut zip, &Label { format: FORMAT, made_at })?;
        for (name, path) in files {
            match File::open(path) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                file => {
                    zip.start_file(name, options)?;
                    io::copy(
                        &mut file.map_err(|error| {
                            io::Error::other(format!("{}: {error}", path.display()))
                        })?,
                        &mut zip,
                    )?;
                }
            }
        }
        Ok::<_, io::Error>(zip.finish().map(drop)?)
    };
    let mut output = BufWriter::new(to);
    if let Some(passphrase) = passphrase {
        let mut recipient = age::scrypt::Recipient::new(SecretString::from(passphrase));
        recipient.set_work_factor(WORK);
        let mut sealed = age::Encryptor::with_recipients([&recipient as _].into_iter())
            .map_err(io::Error::other)?
            .wrap_output(&mut output)?;
        fill(&mut sealed)?;
        sealed.finish()?;
    } else {
        fill(&mut output)?;
    }
    output.flush()
}

pub fn is_encrypted(path: &Path) -> io::Result<bool> {
    let mut start = Vec::new();
    File::open(path)?
        .take(32)
        .read_to_end(&mut start)
        .map(|_| start.starts_with(b"age-encryption.org/"))
}

impl Archive {
    pub fn open(mut file: File, passphrase: Option<&str>) -> io::Result<Self> {
        file.rewind()?;
        let source: Box<dyn Source> = match passphrase {
            Some(passphrase) => {
                let mut identity = age::scrypt::Identity::new(SecretString::from(passphrase));
                identity.set_max_work_factor(MAX_WORK);
                let opened = age::Decryptor::new_buffered(BufReader::new(file))
                    .and_then(|sealed| sealed.decrypt([&identity as _].into_iter()));
                Box::new(opened.map_err(|_| {
                    io::Error::other("the passphrase is wrong, or the file is damaged")
                })?)
            }
            None => Box::new(BufReader::new(file)),
        };
        let foreign = |_| io::Error::other("it is not a backup of Waybill's, or is cut short");
        let mut zip = ZipArchive::new(source).map_err(foreign)?;
        let label: Label = serde_json::from_reader(zip.by_name(LABEL).map_err(foreign)?)?;
        if label.format > FORMAT {
            Err(io::Error::other("a newer Waybill made it"))
        } else {
            Ok(Self { zip, label })
        }
    }

    /// Reads every file against its checksum. Those that `place` gives a path for are written there.
    pub fn unpack(&mut self, place: impl Fn(&Path) -> Option<PathBuf>) -> io::Result<()> {
        for index in 0..self.zip.len() {
            let mut entry = self.zip.by_index(index)?;
            let name =
                entry.enclosed_name().filter(|name| entry.is_file() && name != Path::new(LABEL));
            match name.as_deref().and_then(|name| Some((place(name)?, name.iter().count()))) {
                Some((path, depth)) => {
                    path.ancestors().take(depth).skip(1).try_for_each(home::private_folder)?;
                    let mut file = home::private_file(&path)?;
                    io::copy(&mut entry, &mut file)?;
                    file.sync_all()?;
                }
                None => _ = io::copy(&mut entry, &mut io::sink())?,
            }
        }
        Ok(())
    }
}

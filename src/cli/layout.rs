//! `playlab layout`

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Context;
use itertools::Itertools;

use super::replay::PictureFile;
use crate::games::shanghai::layout::{self, Layout};
use crate::games::shanghai::{Facts, sketch};
use crate::input::{Problem, Source};

/// Look at Shanghai layouts, or convert other programs'
#[derive(clap::Args)]
pub struct LayoutCommand {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Give a layout's facts, and draw it
    Show {
        /// A built-in name, a file, or FILE#NAME for one of a file's layouts
        file: String,
        /// Print only the facts, as JSON
        #[arg(long)]
        json: bool,
        /// Also draw it in this .svg, .png or .pdf file
        #[arg(long, value_name = "FILE")]
        picture: Option<PathBuf>,
    },
    /// Convert layouts to playlab's RON
    Import {
        /// A file, FILE#NAME, or a folder of files
        file: String,
        /// Write a file for each layout here [default: standard output for one layout, else layouts]
        #[arg(long, value_name = "DIR")]
        out: Option<PathBuf>,
    },
}

impl LayoutCommand {
    pub fn run(&self) -> anyhow::Result<()> {
        match &self.action {
            Action::Show { file, json, picture } => show(file, *json, picture.as_deref()),
            Action::Import { file, out } => import(file, out.as_deref()),
        }
    }
}

fn open(name: &str) -> Result<Vec<Layout>, Problem> {
    layout::open(name, |file| Source::read_legacy(Path::new(file)))
}

fn show(name: &str, json: bool, picture: Option<&Path>) -> anyhow::Result<()> {
    let layouts = open(name)?;
    if let Some(path) = picture {
        PictureFile::new(path)?.write(&sketch::picture(layout::only(name, layouts.clone())?))?;
    }
    if json {
        return super::print(&serde_json::to_string_pretty(
            &layouts.into_iter().map(Facts::of).collect_vec(),
        )?);
    }
    let describe = |layout: Layout| {
        let (drawing, Facts { name, tiles, free, layers, centre }) =
            (sketch::text(&layout), Facts::of(layout));
        format!(
            "{}: {tiles} tiles on {layers} layers, {free} free at the start\ncentre: {}\n\n{drawing}",
            name.replace(char::is_control, " "),
            centre.join(" ")
        )
    };
    super::print(&layouts.into_iter().map(describe).join("\n\n"))
}

fn import(name: &str, out: Option<&Path>) -> anyhow::Result<()> {
    let is_folder = Path::new(name).is_dir();
    let layouts = if is_folder { read_folder(Path::new(name))? } else { open(name)? };
    if let ([layout], None, false) = (&layouts[..], out, is_folder) {
        return super::print(layout::write(layout).trim_end());
    }
    let (out, mut taken) = (out.unwrap_or(Path::new("layouts")), HashSet::new());
    fs::create_dir_all(out).with_context(|| format!("cannot write in `{}`", out.display()))?;
    for layout in &layouts {
        let words = layout
            .name
            .split(|c: char| !c.is_alphanumeric())
            .filter(|word| !word.is_empty())
            .join("-")
            .to_lowercase();
        let (stem, text) = (
            if words.is_empty() { "layout" } else { &words[..words.floor_char_boundary(100)] },
            layout::write(layout),
        );
        // A file that is there already is kept, unless it is this very layout.
        let paths = (1..).map(|number: u32| {
            out.join(if number == 1 {
                format!("{stem}.ron")
            } else {
                format!("{stem}-{number}.ron")
            })
        });
        let is_free = |path: &PathBuf| {
            (path.symlink_metadata().is_err()
                || fs::read(path).is_ok_and(|old| old == text.as_bytes()))
                && taken.insert(path.clone())
        };
        let path = paths.into_iter().find(is_free).unwrap_or_default();
        fs::write(&path, &text).with_context(|| format!("cannot write `{}`", path.display()))?;
        super::say(&format!("wrote {}", path.display()));
    }
    Ok(())
}

/// Every layout in a folder and those below it. Each faulty file is shown before the last stops the import.
fn read_folder(folder: &Path) -> anyhow::Result<Vec<Layout>> {
    let (mut folders, mut files, mut found) = (vec![folder.to_owned()], Vec::new(), Vec::new());
    while let Some(folder) = folders.pop() {
        for entry in
            fs::read_dir(&folder).with_context(|| format!("cannot read `{}`", folder.display()))?
        {
            let entry = entry?;
            if !entry.file_name().as_encoded_bytes().starts_with(b".") {
                if entry.file_type()?.is_dir() { &mut folders } else { &mut files }
                    .push(entry.path());
            }
        }
    }
    for file in files.into_iter().sorted() {
        match Source::read_legacy(&file).ok().and_then(|source| layout::read_any(&source)) {
            Some(Ok(entries)) => found.extend(entries.into_iter().map(|(_, layout)| layout)),
            Some(Err(problem)) => found.push(Err(problem)),
            None => super::say(&format!("passed over {}, which is not a layout", file.display())),
        }
    }
    if found.is_empty() {
        return Err(Problem::new(format!("there is no layout in `{}`", folder.display()))
            .help("name a folder of layout files")
            .into());
    }
    Ok(super::all_or_problems(found)?)
}

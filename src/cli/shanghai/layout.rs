//! `playlab layout`

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Context;
use itertools::Itertools;
use walkdir::{DirEntry, WalkDir};

use crate::builtin::shanghai::layout::{self, Layout};
use crate::builtin::shanghai::sketch::{self, LayoutFacts};
use crate::english::counted;
use crate::input::{Problem, Source};
use crate::report::scene;
use crate::terminal::inputs::is_hidden;
use crate::terminal::output::{PictureFile, all_or_problems, print, say};

const MAX_STEM_BYTES: usize = 100;

/// Look at Shanghai layouts, or convert other programs'
#[derive(clap::Args)]
pub struct LayoutCommand {
    #[command(subcommand)]
    action: LayoutAction,
}

#[derive(clap::Subcommand)]
enum LayoutAction {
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
            LayoutAction::Show { file, json, picture } => show(file, *json, picture.as_deref()),
            LayoutAction::Import { file, out } => import(file, out.as_deref()),
        }
    }
}

fn open(name: &str) -> Result<Vec<Layout>, Problem> {
    layout::open(name, |file| Source::read_lossy(Path::new(file)))
}

fn show(name: &str, json: bool, picture: Option<&Path>) -> anyhow::Result<()> {
    let layouts = open(name)?;
    if let Some(path) = picture {
        PictureFile::new(path)?
            .write(&scene::draw(&sketch::scene(layout::only(name, layouts.clone())?)))?;
    }
    if json {
        return print(&serde_json::to_string_pretty(
            &layouts.into_iter().map(LayoutFacts::of).collect_vec(),
        )?);
    }
    let describe = |layout: Layout| {
        let drawing = sketch::text(&layout);
        let LayoutFacts { name, tiles, free, layers, centre } = LayoutFacts::of(layout);
        format!(
            "{}: {tiles} tiles on {}, {free} free at the start\ncentre: {}\n\n{drawing}",
            name.replace(char::is_control, " "),
            counted(layers as u64, "layer"),
            centre.join(" ")
        )
    };
    print(&layouts.into_iter().map(describe).join("\n\n"))
}

fn import(name: &str, out: Option<&Path>) -> anyhow::Result<()> {
    let is_folder = Path::new(name).is_dir();
    let layouts = if is_folder { read_folder(Path::new(name))? } else { open(name)? };
    if let ([layout], None, false) = (&layouts[..], out, is_folder) {
        return print(layout::to_ron(layout).trim_end());
    }
    let out = out.unwrap_or(Path::new("layouts"));
    fs::create_dir_all(out).with_context(|| format!("cannot write in `{}`", out.display()))?;
    let mut taken = HashSet::new();
    for layout in &layouts {
        let text = layout::to_ron(layout);
        // A file that is there already is kept, unless it is this very layout.
        let is_free = |path: &Path| {
            path.symlink_metadata().is_err()
                || fs::read(path).is_ok_and(|old| old == text.as_bytes())
        };
        let stem = file_stem(&layout.name);
        let mut path = out.join(format!("{stem}.ron"));
        let mut number = 1;
        while taken.contains(&path) || !is_free(&path) {
            number += 1;
            path = out.join(format!("{stem}-{number}.ron"));
        }
        taken.insert(path.clone());
        fs::write(&path, &text).with_context(|| format!("cannot write `{}`", path.display()))?;
        say(&format!("wrote {}", path.display()));
    }
    Ok(())
}

fn file_stem(name: &str) -> String {
    let words = name.split(|c: char| !c.is_alphanumeric());
    let mut stem = words.filter(|word| !word.is_empty()).join("-").to_lowercase();
    stem.truncate(stem.floor_char_boundary(MAX_STEM_BYTES));
    if stem.is_empty() { "layout".to_owned() } else { stem }
}

/// The files in a folder and those below it, in order, except for hidden ones.
fn files_below(folder: &Path) -> anyhow::Result<Vec<PathBuf>> {
    let entries = WalkDir::new(folder).sort_by_file_name().into_iter();
    let shown = entries.filter_entry(|entry| entry.depth() == 0 || !is_hidden(entry.path()));
    // A pipe or a device would never end.
    let files = shown.map_ok(DirEntry::into_path).filter_ok(|path| path.is_file());
    files.collect::<Result<_, _>>().with_context(|| format!("cannot read `{}`", folder.display()))
}

/// Every layout in a folder. A faulty file that is named like a layout stops the import, once all
/// such have been shown. Any other file is passed over.
fn read_folder(folder: &Path) -> anyhow::Result<Vec<Layout>> {
    let mut found = Vec::new();
    for file in files_below(folder)? {
        let read = Source::read_lossy(&file).ok().and_then(|source| layout::read_any(&source));
        let layouts = match read {
            Some(Ok(entries)) => entries.into_iter().map(|(_, layout)| layout).collect(),
            Some(Err(problem)) => vec![Err(problem)],
            None => Vec::new(),
        };
        let passed_over = format!("passed over {}, which is not a layout", file.display());
        match &layouts[..] {
            [] => say(&passed_over),
            [Err(problem)] if !layout::has_layout_extension(&file) => {
                say(&format!("{passed_over} that can be read ({})", problem.headline()))
            }
            _ => found.extend(layouts),
        }
    }
    if found.is_empty() {
        return Err(Problem::new(format!("there is no layout in `{}`", folder.display()))
            .help("name a folder of layout files")
            .into());
    }
    Ok(all_or_problems(found)?)
}

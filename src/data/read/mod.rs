//! Reading items and comparisons from files as people have them.

mod assemble;
mod batch;
mod cell;
mod comparisons;
mod fault;
mod features;
mod id_column;
mod items_file;
mod labels;
mod layout;
mod pairs;
mod roles;
mod sets;
mod table;

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use encoding_rs::Encoding;

use self::comparisons::ComparisonFile;
pub use self::fault::{Fault, Place};
use self::items_file::Expected;
use self::roles::Assignments;
use super::{DataError, Dataset, Items, limits, terminal_safe};

/// The one user of a file that has no `user` column.
pub const EVERYONE: &str = "everyone";

/// What the rows of a comparison file say. Any but labels may have a `weight`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Form {
    /// `winner,loser`, or `first,second,winner`; optional `user` and `tie`.
    Preferences,
    /// `anchor,near,far`, or `anchor,first,second,near`; optional `tie`.
    Triplets,
    /// `near1,near2,far1,far2`; optional `tie`.
    Quadruplets,
    /// `rank1,rank2,…`, or `set,item,rank`; optional `user` or `anchor`.
    Rankings,
    /// `chosen,option1,option2,…`, or `set,item,chosen`; optional `user` or `anchor`.
    Choices,
    /// `odd,option1,option2,option3,…`, or `set,item,odd`.
    OddOneOut,
    /// `id,label`.
    Labels,
}

/// The files of a data set, and how to read them.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Sources {
    /// Ids and features. Without it, the items are those compared, sorted by id.
    pub items: Option<PathBuf>,
    /// The comparison files. Their rows are kept in order.
    pub files: Vec<(Form, PathBuf)>,
    /// `(role, header)` for each column that is not called by its role.
    pub columns: Vec<(String, String)>,
    /// The encoding of files without a byte-order mark, if it is not UTF-8.
    pub encoding: Option<String>,
    /// If not empty, the only columns of the items file to use as features.
    pub features: Vec<String>,
    /// Columns of the items file to leave out.
    pub drop: Vec<String>,
}

/// A data set, and what its owner should know about how it was read.
#[derive(Debug, Clone)]
pub struct Loaded {
    /// Its users are sorted by id.
    pub dataset: Dataset,
    /// Columns that were ignored, rows that were skipped, and the like. Safe to print.
    pub notes: Vec<String>,
}

/// What the files of one call share.
struct Reading<'a> {
    sources: &'a Sources,
    encoding: &'static Encoding,
    assignments: Assignments<'a>,
    notes: Vec<String>,
}

impl Sources {
    /// Reads every file.
    ///
    /// # Errors
    /// [`DataError::File`] names the line, the column and the remedy for what is wrong or
    /// ambiguous in a file.
    pub fn read(&self) -> Result<Loaded, DataError> {
        self.read_from(None, read_file)
    }

    /// Reads data for a model whose items are `known`.
    ///
    /// The known items come first, in their order. Those of the items file are added or replace
    /// them, and must have their columns. If they have no features, any compared id is added too.
    ///
    /// # Errors
    /// As [`read`](Self::read).
    pub fn read_with(&self, known: &Items) -> Result<Loaded, DataError> {
        self.read_from(Some(known), read_file)
    }

    /// Reads the items file alone, with the columns of a model's `known` items.
    ///
    /// # Errors
    /// As [`read`](Self::read), and if there is no items file.
    pub fn read_items(&self, known: &Items) -> Result<Loaded, DataError> {
        let path = self.items.as_ref().ok_or(DataError::NoItemsFile)?;
        let mut reading = Reading::new(self)?;
        let ids = known.ids().unwrap_or_default().iter().map(String::as_str).collect();
        let expected = Expected { ids: &ids, known: Some(known), labels: Vec::new() };
        let items = items_file::read(&mut reading, path, &read_file(path)?, &expected)?;
        Ok(Loaded { dataset: Dataset::new(items, Vec::new()), notes: reading.notes })
    }

    /// Like [`read`](Self::read) or [`read_with`](Self::read_with), for files that are not on
    /// disk: `open` gives the bytes of each path.
    ///
    /// # Errors
    /// As [`read`](Self::read), and those of `open`.
    pub fn read_from(
        &self,
        known: Option<&Items>,
        open: impl Fn(&Path) -> Result<Vec<u8>, DataError>,
    ) -> Result<Loaded, DataError> {
        let mut reading = Reading::new(self)?;
        let contents = self.files.iter().map(|(_, path)| open(path));
        let contents = contents.collect::<Result<Vec<_>, _>>()?;
        let mut files = Vec::new();
        for ((form, path), bytes) in self.files.iter().zip(&contents) {
            files.push(ComparisonFile::read(&mut reading, *form, path, bytes)?);
            let count = files.iter().map(ComparisonFile::len).sum();
            limits::check("comparisons", count, limits::COMPARISONS)?;
        }
        let compared = assemble::distinct(&files, |batch| &batch.items);

        let (items, among) = match (&self.items, known) {
            (Some(path), _) => {
                let labels = files.iter().filter_map(|file| file.label.as_deref()).collect();
                let expected = Expected { ids: &compared, known, labels };
                let items = items_file::read(&mut reading, path, &open(path)?, &expected)?;
                let among = format!("the items of {}", terminal_safe(&path.to_string_lossy()));
                match known {
                    Some(known) => (assemble::merged(known, &items)?, among + " or of the model"),
                    None => (items, among),
                }
            }
            (None, Some(known)) if known.has_features() => {
                (known.clone(), "the model's items; give new ones with --items".into())
            }
            (None, Some(known)) => {
                let unseen = compared.iter().copied().filter(|id| known.index_of(id).is_none());
                let unseen = assemble::sorted(unseen);
                reading.notes.extend(assemble::unseen_note(&unseen, known));
                (assemble::merged(known, &Items::from_ids(unseen)?)?, String::new())
            }
            (None, None) if self.features.is_empty() && self.drop.is_empty() => {
                let ids = assemble::sorted(compared);
                reading.notes.extend(assemble::doubtful_ids(&ids, "items"));
                (Items::from_ids(ids)?, String::new())
            }
            (None, None) => return Err(DataError::NoItemsFile),
        };
        reading.assignments.check_all_used()?;
        let dataset = assemble::dataset(&files, items, &among)?;
        reading.notes.extend(assemble::doubtful_ids(&dataset.users, "users"));
        Ok(Loaded { dataset, notes: reading.notes })
    }

    /// Every file that is read.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.items.iter().chain(self.files.iter().map(|(_, path)| path)).map(PathBuf::as_path)
    }
}

impl<'a> Reading<'a> {
    fn new(sources: &'a Sources) -> Result<Self, DataError> {
        let label = sources.encoding.as_deref().unwrap_or("utf-8");
        let encoding = Encoding::for_label_no_replacement(label.as_bytes())
            .ok_or_else(|| DataError::UnknownEncoding { label: label.into() })?;
        let assignments = Assignments::new(&sources.columns)?;
        Ok(Self { sources, encoding, assignments, notes: Vec::new() })
    }
}

fn read_file(path: &Path) -> Result<Vec<u8>, DataError> {
    const LIMIT: u64 = limits::FILE_BYTES as u64;
    let read = || {
        let file = File::open(path)?;
        let size = file.metadata()?.len();
        if size > LIMIT {
            return Ok(None);
        }
        // A pipe has no size, so the limit also applies while reading.
        let mut bytes = Vec::with_capacity(size as usize);
        file.take(LIMIT + 1).read_to_end(&mut bytes)?;
        Ok(Some(bytes).filter(|bytes| bytes.len() <= limits::FILE_BYTES))
    };
    read().map_err(|cause| DataError::Read { path: path.into(), cause })?.ok_or_else(|| {
        let place = Box::new(Place { path: path.into(), line: None, column: None });
        let fault = Fault::TooLarge { what: "the file's bytes", limit: limits::FILE_BYTES };
        DataError::File { place, fault }
    })
}

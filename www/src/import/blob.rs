//! A file as a stream of bytes, in the worker. Only one chunk of it is in memory at a time.

use js_sys::{Promise, Uint8Array};
use std::io::{self, Read, Seek, SeekFrom};
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, FileReaderSync};

const CHUNK: u64 = 4 << 20;

/// A file whose first chunk the browser is fetching, while the files before it are read.
pub struct Opening(Blob, Result<Promise, JsValue>);

/// Calls `moved` with its position at each further chunk.
pub struct BlobReader<F> {
    blob: Blob,
    size: u64,
    position: u64,
    /// The chunk's number, and its bytes.
    chunk: (u64, Uint8Array),
    moved: F,
}

impl Opening {
    pub fn new(blob: &Blob) -> Self {
        Self(blob.clone(), slice(blob, 0).map(|first| first.array_buffer()))
    }

    pub async fn reader<F: Fn(u64)>(self, moved: F) -> io::Result<BlobReader<F>> {
        let first = JsFuture::from(self.1.map_err(gone)?).await.map_err(gone)?;
        Ok(BlobReader {
            size: self.0.size() as u64,
            blob: self.0,
            position: 0,
            chunk: (0, Uint8Array::new(&first)),
            moved,
        })
    }
}

impl<F: Fn(u64)> Read for BlobReader<F> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        if self.position >= self.size {
            return Ok(0);
        }
        let (number, offset) = (self.position / CHUNK, (self.position % CHUNK) as u32);
        if number != self.chunk.0 {
            let bytes = slice(&self.blob, number).and_then(|part| FileReaderSync::new()?.read_as_array_buffer(&part));
            self.chunk = (number, Uint8Array::new(&bytes.map_err(gone)?.into()));
            (self.moved)(self.position);
        }
        let length = out.len().min(self.chunk.1.length().saturating_sub(offset) as usize);
        self.chunk.1.subarray(offset, offset + length as u32).copy_to(&mut out[..length]);
        self.position += length as u64;
        Ok(length)
    }
}

impl<F> Seek for BlobReader<F> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::End(offset) => self.size.checked_add_signed(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}

fn slice(blob: &Blob, chunk: u64) -> Result<Blob, JsValue> {
    blob.slice_with_f64_and_f64((chunk * CHUNK) as f64, ((chunk + 1) * CHUNK) as f64)
}

/// Browsers refuse to read a file that has changed since it was chosen.
fn gone(_: JsValue) -> io::Error {
    io::Error::other("it has changed or moved since it was chosen, so choose it again")
}

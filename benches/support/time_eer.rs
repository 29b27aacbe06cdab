//! Times the EER of two files of native-endian `f64` scores, for `benches/error_rates.py`.

use keyprint::metrics::Trials;
use std::error::Error;
use std::time::Instant;

fn main() -> Result<(), Box<dyn Error>> {
    let read = |argument| -> Result<Vec<f64>, Box<dyn Error>> {
        let bytes = std::fs::read(std::env::args().nth(argument).ok_or("give a genuine and an impostor file")?)?;
        Ok(bytes.as_chunks().0.iter().map(|&score| f64::from_ne_bytes(score)).collect())
    };
    let (genuine, impostor) = (read(1)?, read(2)?);
    let start = Instant::now();
    let eer = Trials::new(genuine, impostor)?.eer();
    println!("{} {}", start.elapsed().as_secs_f64(), eer.rate);
    Ok(())
}

//! A simulated town, and its residents' WiFi, GPS and app events.
//!
//! Residents share the locations and apps, and differ in their preference weights. The constants were tuned so that the
//! study's error rates approximate those on StudentLife.

use super::sample_normal;
use crate::context::{Event, LocalTime, NameHash, NameTable, Observation, Position};
use rand::Rng;
use rand::seq::IndexedRandom;

const HOME_COUNT: usize = 14;
const PUBLIC_LOCATION_NAMES: &str = "library,canteen,main hall,science block,café,gym,arts centre,bus stop,union,lab,lecture hall,\
    market,park,workshop,music rooms,pool,bookshop,station,studio,clinic,cinema,boathouse,observatory,chapel";
const APP_NAMES: &str = "messages,browser,mail,camera,music,maps,calendar,video,chat,news,weather,photos,notes,clock,\
    bank,podcasts,puzzle,fitness,shop,reader,transit,recipes,chess,radio";

/// Monday 2024-01-01 00:00.
const START_TIME: i64 = 19_723 * LocalTime::SECONDS_PER_DAY;
/// In each time step, a resident may move and may use the phone.
const STEP_SECONDS: i64 = 1800;
const MOVE_PROBABILITY: f64 = 0.3;
const PHONE_USE_PROBABILITY: f64 = 0.7;
/// Hours after waking at which the evening and sleep start.
const EVENING_START_HOURS: f64 = 11.0;
const SLEEP_START_HOURS: f64 = 16.0;
/// Probabilities that the destination of a move is a home.
const DAYTIME_HOME_PROBABILITY: f64 = 0.2;
const EVENING_HOME_PROBABILITY: f64 = 0.65;
/// Standard deviations of the logarithm of a resident's preference weights.
const HOME_LOG_WEIGHT_STD_DEV: f64 = 5.0;
const PUBLIC_LOCATION_LOG_WEIGHT_STD_DEV: f64 = 2.0;
const NETWORK_LOG_WEIGHT_STD_DEV: f64 = 1.0;
const APP_LOG_WEIGHT_STD_DEV: f64 = 0.55;
/// Probabilities that a session records WiFi, GPS and apps.
const RECORDING_PROBABILITIES: [f64; 3] = [0.8, 0.9, 0.9];
/// In open sea, so that no simulated position is a real address.
const TOWN_CENTRE_DEGREES: [f64; 2] = [40.0, -40.0];
/// Standard deviations of a building in the town, a resident in a building, and a GPS fix.
const TOWN_STD_DEV_DEGREES: f64 = 0.003;
const BUILDING_STD_DEV_DEGREES: f64 = 0.0002;
const GPS_ERROR_STD_DEV_DEGREES: f64 = 0.00013;

/// The locations and apps that all residents share.
pub struct Town {
    /// The first `HOME_COUNT` are homes.
    locations: Vec<Location>,
    apps: Vec<NameHash>,
}

struct Location {
    /// Latitude and longitude.
    degrees: [f64; 2],
    networks: [NameHash; 2],
}

/// A network or an app, with one resident's preference weight.
struct WeightedName {
    name: NameHash,
    weight: f64,
}

/// A location, with one resident's mean position and preference weights.
struct VisitedLocation {
    degrees: [f64; 2],
    networks: [WeightedName; 2],
    weight: f64,
}

/// One user's preferences and current state.
pub struct Resident {
    locations: Vec<VisitedLocation>,
    apps: Vec<WeightedName>,
    wake_hour: f64,
    /// Local time in seconds.
    time: i64,
    location_index: usize,
}

impl Town {
    /// Samples the positions of the locations, and interns the network and app names in `names`.
    pub(crate) fn new(rng: &mut impl Rng, names: &mut NameTable) -> Self {
        let home_names = (1..=HOME_COUNT).map(|number| format!("residence {number}"));
        let location_names = home_names.chain(PUBLIC_LOCATION_NAMES.split(',').map(String::from));
        let create_location = |name: String| Location {
            degrees: TOWN_CENTRE_DEGREES.map(|centre| centre + sample_normal(rng, TOWN_STD_DEV_DEGREES)),
            networks: ["east", "west"].map(|wing| names.intern(&format!("{name}, {wing}"))),
        };
        let locations = location_names.map(create_location).collect();
        Self { locations, apps: APP_NAMES.split(',').map(|app| names.intern(app)).collect() }
    }

    /// `deviation_scale` multiplies every deviation of this resident from the population mean.
    pub(crate) fn create_resident<R: Rng>(&self, deviation_scale: f64, rng: &mut R) -> Resident {
        // Zipf's law over the popularity rank, times a log-normal factor.
        let sample_weight =
            |rng: &mut R, rank: usize, std_dev| sample_normal(rng, deviation_scale * std_dev).exp() / (rank + 1) as f64;
        let mut locations = Vec::new();
        for (index, location) in self.locations.iter().enumerate() {
            let position_std_dev = deviation_scale * BUILDING_STD_DEV_DEGREES;
            let degrees = location.degrees.map(|degrees| degrees + sample_normal(rng, position_std_dev));
            let to_network = |name| WeightedName { name, weight: sample_weight(rng, 0, NETWORK_LOG_WEIGHT_STD_DEV) };
            let networks = location.networks.map(to_network);
            let weight = match index.checked_sub(HOME_COUNT) {
                Some(rank) => sample_weight(rng, rank, PUBLIC_LOCATION_LOG_WEIGHT_STD_DEV),
                None => sample_weight(rng, 0, HOME_LOG_WEIGHT_STD_DEV),
            };
            locations.push(VisitedLocation { degrees, networks, weight });
        }
        let to_app = |(rank, &name)| WeightedName { name, weight: sample_weight(rng, rank, APP_LOG_WEIGHT_STD_DEV) };
        let apps = self.apps.iter().enumerate().map(to_app).collect();
        // Recording starts between 10:00 and 18:00, as in a real study.
        let time = START_TIME + STEP_SECONDS * rng.random_range(20..36);
        let wake_hour = 8.0 + sample_normal(rng, deviation_scale);
        let mut resident = Resident { locations, apps, wake_hour, time, location_index: 0 };
        resident.move_to_random_location(false, rng);
        resident
    }
}

impl Resident {
    /// Advances to the next phone use, and returns its time and its events, of which there is at least one.
    pub(crate) fn generate_next_session(&mut self, rng: &mut impl Rng) -> (LocalTime, Vec<Event>) {
        loop {
            self.time += STEP_SECONDS;
            let hours_awake =
                (self.time.rem_euclid(LocalTime::SECONDS_PER_DAY) as f64 / 3600.0 - self.wake_hour).rem_euclid(24.0);
            if hours_awake > SLEEP_START_HOURS {
                self.move_to_random_location(true, rng);
                continue;
            }
            if rng.random_bool(MOVE_PROBABILITY) {
                let is_evening = hours_awake > EVENING_START_HOURS;
                let home_probability = if is_evening { EVENING_HOME_PROBABILITY } else { DAYTIME_HOME_PROBABILITY };
                self.move_to_random_location(rng.random_bool(home_probability), rng);
            }
            if !rng.random_bool(PHONE_USE_PROBABILITY) {
                continue;
            }
            let time = LocalTime(self.time + rng.random_range(0..STEP_SECONDS / 2));
            let observations = self.sample_observations(rng);
            let mut events: Vec<_> = observations.map(|observation| Event { time, observation }).collect();
            events.sort_unstable();
            events.dedup();
            if !events.is_empty() {
                return (time, events);
            }
        }
    }

    /// Samples a home if `is_home` is set, and otherwise a public location, by preference weight.
    fn move_to_random_location(&mut self, is_home: bool, rng: &mut impl Rng) {
        let indices: Vec<_> = if is_home { 0..HOME_COUNT } else { HOME_COUNT..self.locations.len() }.collect();
        if let Ok(&index) = indices.choose_weighted(rng, |&index| self.locations[index].weight) {
            self.location_index = index;
        }
    }

    /// Samples up to two networks, one position and three apps.
    fn sample_observations<R: Rng>(&self, rng: &mut R) -> impl Iterator<Item = Observation> + use<R> {
        let location = &self.locations[self.location_index];
        let [has_wifi, has_gps, has_apps] = RECORDING_PROBABILITIES.map(|probability| rng.random_bool(probability));
        let [latitude, longitude] =
            location.degrees.map(|degrees| degrees + sample_normal(rng, GPS_ERROR_STD_DEV_DEGREES));
        let position = Position::from_degrees(latitude, longitude).filter(|_| has_gps).map(Observation::Gps);
        let mut sample_name =
            |entries: &[WeightedName]| entries.choose_weighted(rng, |entry| entry.weight).ok().map(|entry| entry.name);
        let networks = [(); 2].map(|()| sample_name(&location.networks).filter(|_| has_wifi).map(Observation::Wifi));
        let apps = [(); 3].map(|()| sample_name(&self.apps).filter(|_| has_apps).map(Observation::App));
        networks.into_iter().chain([position]).chain(apps).flatten()
    }
}

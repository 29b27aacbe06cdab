//! The class round: each named student enrols and types probes, and every probe is scored against every enrolment.

mod error;
mod round;
mod student;
mod submission;

pub use error::ClassError;
pub use round::{FalseMatchPair, Round, StudentErrorRates};
pub use student::{Student, StudentStatus};
pub use submission::FileOutcome;

use crate::encoder::Encoder;

/// The result of [`Class::add_student`], with the student's index in [`Class::students`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AddOutcome {
    /// The student is new to the class.
    Added(usize),
    /// The class already had a copy of this student. The copy with more samples is kept.
    Merged(usize),
}

/// The students of one round, in the order of joining. Their names are unique, ignoring case.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Class {
    students: Vec<Student>,
}

impl Class {
    /// Maximum class size. The cost of a round is quadratic in it.
    pub const MAX_STUDENTS: usize = 200;

    /// All students, whatever their status.
    pub fn students(&self) -> &[Student] {
        &self.students
    }

    /// The student at `index` of [`Class::students`], or `None` if it is out of range.
    pub fn student_mut(&mut self, index: usize) -> Option<&mut Student> {
        self.students.get_mut(index)
    }

    /// Adds `student`. Students are identified by their samples, so a second "Sam" is renamed "Sam (2)".
    ///
    /// # Errors
    ///
    /// [`ClassError::TooManyStudents`] if `student` is new and the class is full.
    pub fn add_student(&mut self, mut student: Student) -> Result<AddOutcome, ClassError> {
        if let Some(index) = self.students.iter().position(|existing| existing.is_copy_of(&student)) {
            self.students[index].merge_copy(student);
            return Ok(AddOutcome::Merged(index));
        }
        if self.students.len() == Self::MAX_STUDENTS {
            return Err(ClassError::TooManyStudents { max_students: Self::MAX_STUDENTS });
        }
        let base_name = student.name().to_owned();
        for number in 2.. {
            if self.students.iter().all(|existing| existing.name().to_lowercase() != student.name().to_lowercase()) {
                break;
            }
            student.set_numbered_name(&base_name, number);
        }
        self.students.push(student);
        Ok(AddOutcome::Added(self.students.len() - 1))
    }

    /// Removes the student at `index`, with all of their samples.
    ///
    /// # Panics
    ///
    /// Panics if `index` is out of range.
    pub fn remove_student(&mut self, index: usize) {
        self.students.remove(index);
    }

    /// Scores all probes against all enrolments, among the students who are [`StudentStatus::Ready`] for `encoder`.
    pub fn score_round(&self, encoder: &Encoder) -> Round {
        let ready_students = self.students.iter().filter(|student| student.get_status(encoder) == StudentStatus::Ready);
        Round::new(&ready_students.collect::<Vec<_>>(), encoder)
    }
}

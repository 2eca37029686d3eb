//! The mistakes that a job, a rubric or a rule's review can hold.

use super::jobs::DEFAULT_RUBRIC;
use super::mistake::{Mistake, suggest};
use super::validate::Inspection;
use super::validate_skills::missing_skill_remedy;
use super::{JobConfig, Settings};
use crate::policy;
use crate::skills::Skills;

impl Inspection<'_> {
    /// Checks the jobs and the rubrics.
    pub(super) fn jobs(&mut self) {
        let settings = self.settings;
        for (index, job) in settings.jobs.iter().enumerate() {
            let is_first =
                settings.jobs.iter().position(|it| it.name.eq_ignore_ascii_case(&job.name))
                    == Some(index);
            let index = index.to_string();
            self.require(
                is_first,
                &["jobs", &index, "name"],
                "another job has this name",
                "rename one of them",
            );
            self.job(&index, job);
        }
        for (name, rubric) in &settings.rubrics {
            let count = rubric.dimensions.len();
            let can_fail_and_pass = (count + 1..=count * 10).contains(&(rubric.pass as usize));
            let remedy = "each dimension scores 1 to 10, so set `pass` above their number and at most ten times it";
            self.require(
                can_fail_and_pass,
                &["rubrics", name, "pass"],
                "this rubric always gives one verdict",
                remedy,
            );
        }
    }

    fn job(&mut self, index: &str, job: &JobConfig) {
        let key = |key| ["jobs", index, key];
        let plain = (1..=40).contains(&job.name.len())
            && job.name.chars().all(|c| c.is_alphanumeric() || "_-".contains(c));
        let remedy = "it names a folder, so use up to 40 letters, digits, `_` and `-`";
        self.require(plain, &key("name"), "the job needs a plain name", remedy);
        let has_task =
            job.skill.is_some() || job.prompt.as_ref().is_some_and(|it| !it.trim().is_empty());
        self.require(
            has_task,
            &key("name"),
            "the job has nothing to do",
            "add a `prompt`, a `skill`, or both",
        );
        let remedy = "list the roles that approve its drafts, or remove the key for `admin`";
        self.require(!job.approvers.is_empty(), &key("approvers"), "nobody may approve", remedy);
        self.destination(&key("chat"), job.chat);
        job.reads.iter().for_each(|&chat| self.destination(&key("reads"), chat));
        let remedy = "add a period, such as history = \"24h\"";
        self.require(
            job.reads.is_none() || job.history.is_some(),
            &key("reads"),
            "`reads` means nothing without `history`",
            remedy,
        );
        self.known_roles(&key("roles"), &job.roles);
        self.known_roles(&key("approvers"), &job.approvers);
        self.known_validators(&key("validators"), &job.validators);
        self.checker(&["jobs", index], &job.review());
    }

    /// Checks the `review` of the table at `table`.
    pub(super) fn checker(&mut self, table: &[&str], review: &policy::Review) {
        let key = |key| [table, &[key]].concat();
        self.known_model(&key("checker"), review.checker.as_deref());
        let remedy = "add rubric = \"default\", or remove `checker`";
        let used = review.checker.is_none() || review.rubric.is_some();
        self.require(used, &key("checker"), "a checker needs a rubric", remedy);
        if let Some(name) = review.rubric.as_ref().filter(|it| self.settings.rubric(it).is_none()) {
            let known = self.settings.rubrics.keys().map(String::as_str).chain([DEFAULT_RUBRIC]);
            let remedy = format!("add a [rubrics.{name}] table, or {}", suggest(name, known));
            self.found.push(Mistake::at(
                &key("rubric"),
                format!("there is no rubric `{name}`"),
                remedy,
            ));
        }
    }
}

/// A mistake for each job that names a skill that is not loaded.
pub(super) fn missing_skills(settings: &Settings, skills: &Skills) -> Vec<Mistake> {
    let missing = settings.jobs.iter().enumerate().filter_map(|(index, job)| {
        let name = job.skill.as_ref().filter(|name| skills.get(name).is_none())?;
        let cause = format!("there is no skill `{name}` in {}", skills.folder.display());
        let remedy = missing_skill_remedy(skills, name);
        Some(Mistake::at(&["jobs", &index.to_string(), "skill"], cause, remedy))
    });
    missing.collect()
}

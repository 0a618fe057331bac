//! Which commits came before which. Commits are numbered so that parents come first.

pub struct Ancestry {
    parents: Vec<Vec<usize>>,
    /// For each commit, the first of the unbroken run of ancestors that ends with it.
    run_starts: Vec<usize>,
}

impl Ancestry {
    pub fn new(parents: Vec<Vec<usize>>) -> Self {
        let mut run_starts: Vec<usize> = Vec::new();
        for (commit, own) in parents.iter().enumerate() {
            let follows_on = commit > 0 && own.contains(&(commit - 1));
            run_starts.push(if follows_on { run_starts[commit - 1] } else { commit });
        }
        Self { parents, run_starts }
    }

    pub fn parents(&self, commit: usize) -> &[usize] {
        &self.parents[commit]
    }

    /// Whether `earlier` is an ancestor of `later`. No commit is its own.
    pub fn is_before(&self, earlier: usize, later: usize) -> bool {
        earlier != later && self.reaches(later, earlier)
    }

    /// Whether `commit` is `ancestor`, or descends from it.
    pub fn reaches(&self, commit: usize, ancestor: usize) -> bool {
        let mut seen = foldhash::HashSet::default();
        let mut waiting = vec![commit];
        while let Some(next) = waiting.pop() {
            if (self.run_starts[next]..=next).contains(&ancestor) {
                return true;
            }
            if next > ancestor && seen.insert(next) {
                waiting.extend(&self.parents[next]);
            }
        }
        false
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commits_on_two_branches_are_neither_before_the_other() {
        let ancestry = Ancestry::new(vec![vec![], vec![0], vec![0], vec![2], vec![1, 3]]);
        let before =
            |later| (0..5).filter(|&own| ancestry.is_before(own, later)).collect::<Vec<_>>();
        assert_eq!([1, 3, 4].map(before), [vec![0], vec![0, 2], vec![0, 1, 2, 3]]);
    }
}

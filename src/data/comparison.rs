//! One answer to "which is nearer?" or "which do you prefer?".

/// What a comparison claims. Items and users are indices.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Relation {
    /// `anchor` is nearer `near` than `far`.
    Triplet {
        /// The item from which both distances are measured.
        anchor: usize,
        /// The nearer item.
        near: usize,
        /// The farther item.
        far: usize,
    },
    /// The two items of `near` are nearer each other than the two of `far`.
    Quadruplet {
        /// The nearer pair.
        near: [usize; 2],
        /// The farther pair.
        far: [usize; 2],
    },
    /// `user` prefers `winner` to `loser`: it is nearer their ideal point.
    Preference {
        /// Who answered; 0 where there is only one.
        user: usize,
        /// The preferred item.
        winner: usize,
        /// The other item.
        loser: usize,
    },
}

impl Relation {
    /// The items named, with repeats.
    pub fn items(self) -> impl Iterator<Item = usize> {
        let (items, count) = match self {
            Self::Triplet { anchor, near, far } => ([anchor, near, far, 0], 3),
            Self::Quadruplet { near: [a, b], far: [c, d] } => ([a, b, c, d], 4),
            Self::Preference { winner, loser, .. } => ([winner, loser, 0, 0], 2),
        };
        items.into_iter().take(count)
    }

    /// The user of a preference.
    pub fn user(self) -> Option<usize> {
        match self {
            Self::Preference { user, .. } => Some(user),
            _ => None,
        }
    }

    /// The same claim about renumbered items and users.
    pub fn renumbered(
        self,
        item: impl Fn(usize) -> usize,
        new_user: impl Fn(usize) -> usize,
    ) -> Self {
        match self {
            Self::Triplet { anchor, near, far } => {
                Self::Triplet { anchor: item(anchor), near: item(near), far: item(far) }
            }
            Self::Quadruplet { near, far } => {
                Self::Quadruplet { near: near.map(&item), far: far.map(&item) }
            }
            Self::Preference { user, winner, loser } => {
                Self::Preference { user: new_user(user), winner: item(winner), loser: item(loser) }
            }
        }
    }

    /// Whether both sides are the same, so that no model could tell them apart.
    pub fn compares_with_itself(self) -> bool {
        match self {
            Self::Triplet { near, far, .. } => near == far,
            Self::Quadruplet { near, far: [c, d] } => near == [c, d] || near == [d, c],
            Self::Preference { winner, loser, .. } => winner == loser,
        }
    }
}

/// A [`Relation`], how much it counts, and whether it was a tie.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Comparison {
    /// What is claimed.
    pub relation: Relation,
    /// A weight of 2 means the same as the comparison listed twice.
    pub weight: f64,
    /// A tie counts as both orders at half the weight.
    pub tie: bool,
}

impl Comparison {
    /// `anchor` is nearer `near` than `far`.
    pub fn triplet(anchor: usize, near: usize, far: usize) -> Self {
        Relation::Triplet { anchor, near, far }.into()
    }

    /// The two items of `near` are nearer each other than the two of `far`.
    pub fn quadruplet(near: [usize; 2], far: [usize; 2]) -> Self {
        Relation::Quadruplet { near, far }.into()
    }

    /// `user` prefers `winner` to `loser`.
    pub fn preference(user: usize, winner: usize, loser: usize) -> Self {
        Relation::Preference { user, winner, loser }.into()
    }

    /// The same comparison with another weight.
    pub fn weighted(self, weight: f64) -> Self {
        Self { weight, ..self }
    }

    /// The same comparison as a tie.
    pub fn tied(self) -> Self {
        Self { tie: true, ..self }
    }
}

impl From<Relation> for Comparison {
    fn from(relation: Relation) -> Self {
        Self { relation, weight: 1.0, tie: false }
    }
}

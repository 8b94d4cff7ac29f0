//! The largest circulation in a graph with integer capacities, as a flow of least cost.
//!
//! Start with every edge full, and take away the least flow that balances the nodes. Taking a unit
//! from an edge costs one. The primal–dual method alternates shortest paths, which raise the
//! nodes' potentials, with blocking flows along the arcs whose reduced cost is zero.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

const UNREACHED: i64 = i64::MAX;

/// Edge `i` is the arc `2i`, which takes flow away, and the arc `2i + 1`, which puts it back.
pub(super) struct Circulation {
    heads: Vec<usize>,
    /// What each arc can still carry. For the arc `2i` this is the flow left in edge `i`.
    room: Vec<i64>,
    leaving: Vec<Vec<usize>>,
    /// Each node's outflow less its inflow.
    surplus: Vec<i64>,
    /// No arc with room has a negative reduced cost under these.
    potentials: Vec<i64>,
}

impl Circulation {
    /// Solves for edges `(tail, head, capacity)` whose capacities sum to less than 2⁶³.
    pub fn largest(nodes: usize, edges: impl Iterator<Item = (usize, usize, i64)>) -> Self {
        let mut graph = Self {
            heads: Vec::new(),
            room: Vec::new(),
            leaving: vec![Vec::new(); nodes],
            surplus: vec![0; nodes],
            potentials: vec![0; nodes],
        };
        for (tail, head, capacity) in edges {
            graph.leaving[tail].push(graph.heads.len());
            graph.leaving[head].push(graph.heads.len() + 1);
            graph.heads.extend([head, tail]);
            graph.room.extend([capacity, 0]);
            graph.surplus[tail] += capacity;
            graph.surplus[head] -= capacity;
        }
        // Emptying every edge balances the nodes, so a surplus always has a path to a deficit.
        while graph.surplus.iter().any(|&surplus| surplus > 0) {
            graph.raise_potentials();
            while graph.push_blocking_flow() {}
        }
        graph
    }

    /// The sum of the flows in all edges.
    pub fn total(&self) -> i64 {
        self.room.iter().step_by(2).sum()
    }

    /// Potentials `s` that minimise `Σ capacity · max(0, 1 − s[head] + s[tail])`.
    ///
    /// Many do. These lie midway between the least that are all at or above zero and the greatest
    /// that are all at or below it.
    pub fn central_potentials(&self) -> Vec<f64> {
        let ahead = self.distances(self.potentials.iter().map(|value| -value).collect(), false);
        let behind = self.distances(self.potentials.clone(), true);
        let middle = |node: usize| 2 * self.potentials[node] + ahead[node] - behind[node];
        (0..self.potentials.len()).map(|node| middle(node) as f64 / 2.0).collect()
    }

    fn reduced_cost(&self, arc: usize) -> i64 {
        let cost = if arc.is_multiple_of(2) { 1 } else { -1 };
        cost + self.potentials[self.heads[arc ^ 1]] - self.potentials[self.heads[arc]]
    }

    fn is_tight(&self, arc: usize) -> bool {
        self.room[arc] > 0 && self.reduced_cost(arc) == 0
    }

    /// Zero at the nodes with a surplus, and unreached elsewhere.
    fn sources(&self) -> Vec<i64> {
        self.surplus.iter().map(|&surplus| if surplus > 0 { 0 } else { UNREACHED }).collect()
    }

    /// Dijkstra's method in reduced costs, from a starting distance for each node.
    fn distances(&self, mut distances: Vec<i64>, backwards: bool) -> Vec<i64> {
        let starts = distances.iter().copied().zip(0..).filter(|start| start.0 != UNREACHED);
        let mut queue: BinaryHeap<Reverse<(i64, usize)>> = starts.map(Reverse).collect();
        while let Some(Reverse((distance, node))) = queue.pop() {
            if distance > distances[node] {
                continue;
            }
            for &arc in &self.leaving[node] {
                let (next, arc) = (self.heads[arc], arc ^ usize::from(backwards));
                let through = distance + self.reduced_cost(arc);
                if self.room[arc] > 0 && through < distances[next] {
                    distances[next] = through;
                    queue.push(Reverse((through, next)));
                }
            }
        }
        distances
    }

    /// Makes every shortest path from a surplus tight.
    fn raise_potentials(&mut self) {
        let distances = self.distances(self.sources(), false);
        let reached = distances.iter().copied().filter(|&distance| distance != UNREACHED);
        let farthest = reached.max().unwrap_or(0);
        for (potential, distance) in self.potentials.iter_mut().zip(distances) {
            *potential += distance.min(farthest);
        }
    }

    /// The number of tight arcs between each node and the nearest surplus.
    fn levels(&self) -> Vec<i64> {
        let mut levels = self.sources();
        let mut queue: Vec<usize> = (0..levels.len()).filter(|&node| levels[node] == 0).collect();
        let mut visited = 0;
        while let Some(&node) = queue.get(visited) {
            visited += 1;
            for &arc in &self.leaving[node] {
                if levels[self.heads[arc]] == UNREACHED && self.is_tight(arc) {
                    levels[self.heads[arc]] = levels[node] + 1;
                    queue.push(self.heads[arc]);
                }
            }
        }
        levels
    }

    /// One round of Dinic's method on the tight arcs. Returns whether anything moved.
    fn push_blocking_flow(&mut self) -> bool {
        let levels = self.levels();
        let (mut tried, mut path, mut moved) = (vec![0; levels.len()], Vec::<usize>::new(), false);
        for source in 0..levels.len() {
            while self.surplus[source] > 0 {
                let node = path.last().map_or(source, |&arc| self.heads[arc]);
                if self.surplus[node] < 0 {
                    self.push(source, node, &path);
                    path.clear();
                    moved = true;
                } else if let Some(&arc) = self.leaving[node].get(tried[node]) {
                    if levels[self.heads[arc]] == levels[node] + 1 && self.is_tight(arc) {
                        path.push(arc);
                    } else {
                        tried[node] += 1;
                    }
                } else if let Some(dead_end) = path.pop() {
                    tried[self.heads[dead_end ^ 1]] += 1;
                } else {
                    break;
                }
            }
        }
        moved
    }

    fn push(&mut self, source: usize, sink: usize, path: &[usize]) {
        let wanted = self.surplus[source].min(-self.surplus[sink]);
        let amount = path.iter().map(|&arc| self.room[arc]).fold(wanted, i64::min);
        for &arc in path {
            self.room[arc] -= amount;
            self.room[arc ^ 1] += amount;
        }
        self.surplus[source] -= amount;
        self.surplus[sink] += amount;
    }
}

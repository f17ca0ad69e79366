//! Each attack, on a small scale, against a model of the solution that it must defeat.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet, VecDeque};

use itertools::Itertools;

use super::tests::{corpus, inputs_of, parsed};

type Lines = Vec<Vec<i128>>;

fn family(spec: &str, name: &str) -> Vec<String> {
    let format = parsed(spec);
    let mut shapes = format.corpus_shapes(&format.hints());
    shapes.retain(|shape| shape.name == name);
    let inputs = inputs_of(&format, &shapes, 1);
    assert!(!inputs.is_empty(), "no {name} for {spec}");
    inputs.into_iter().map(|input| String::from_utf8(input).unwrap()).collect()
}

fn numbers(spec: &str, name: &str) -> Vec<Lines> {
    let line = |line: &str| line.split(' ').map(|word| word.parse().unwrap()).collect();
    family(spec, name).iter().map(|input| input.lines().map(line).collect()).collect()
}

/// The family must cost ten times what uniform draws do.
fn assert_slows(spec: &str, name: &str, steps: impl Fn(&Lines) -> usize) {
    let [usual, worst] =
        ["uniform", name].map(|name| numbers(spec, name).iter().map(&steps).max().unwrap());
    assert!(worst > 10 * usual, "{name}: {worst} steps against {usual}");
}

const WEIGHTED: &str = "n m; repeat m { u v w }; 2 <= n, m <= 4000; 1 <= u, v <= n; 1 <= w <= 1e9; simple(u, v); connected(u, v)";

fn beside(lines: &Lines, is_backwards: bool) -> Vec<Vec<(usize, i128)>> {
    let mut beside = vec![Vec::new(); lines[0][0] as usize + 1];
    for edge in &lines[1..] {
        let weight = edge.get(2).copied().unwrap_or(1);
        beside[edge[0] as usize].push((edge[1] as usize, weight));
        beside[edge[1] as usize].push((edge[0] as usize, weight));
    }
    beside.iter_mut().filter(|_| is_backwards).for_each(|edges| edges.reverse());
    beside
}

fn stale_dijkstra(lines: &Lines) -> usize {
    let (beside, mut steps) = (beside(lines, false), 0);
    let (mut far, mut heap) = (vec![i128::MAX; beside.len()], BinaryHeap::from([Reverse((0, 1))]));
    far[1] = 0;
    while let Some(Reverse((_, from))) = heap.pop() {
        for &(to, weight) in &beside[from] {
            steps += 1;
            if far[from] + weight < far[to] {
                far[to] = far[from] + weight;
                heap.push(Reverse((far[to], to)));
            }
        }
    }
    steps
}

fn spfa(lines: &Lines, is_small_first: bool, is_backwards: bool) -> usize {
    let (beside, mut steps) = (beside(lines, is_backwards), 0);
    let (mut far, mut queue, mut queued) =
        (vec![i128::MAX; beside.len()], VecDeque::from([1]), HashSet::new());
    far[1] = 0;
    while let Some(from) = queue.pop_front() {
        queued.remove(&from);
        for &(to, weight) in &beside[from] {
            steps += 1;
            if far[from] + weight < far[to] {
                far[to] = far[from] + weight;
                let is_first =
                    is_small_first && queue.front().is_some_and(|&front| far[to] < far[front]);
                if queued.insert(to) {
                    queue.insert(if is_first { 0 } else { queue.len() }, to);
                }
            }
        }
    }
    steps
}

#[test]
fn shortest_paths_that_relax_too_often_are_slow() {
    assert_slows(WEIGHTED, "hub", stale_dijkstra);
    for is_backwards in [false, true] {
        assert_slows(WEIGHTED, "hub", |lines| spfa(lines, true, is_backwards));
    }
    assert_slows(WEIGHTED, "lattice", |lines| spfa(lines, false, false));
    assert_slows(
        &WEIGHTED.replace("n, m <= 4000", "n <= 200; 1 <= m <= 2e4"),
        "relaxations",
        stale_dijkstra,
    );
}

#[test]
fn one_true_path_has_the_greatest_length() {
    let lines = &numbers(WEIGHTED, "greatest")[0];
    assert!(
        lines[1..].iter().eq(&(1..4000).map(|at| vec![at, at + 1, 1_000_000_000]).collect_vec())
    );
}

#[test]
fn a_flow_that_walks_dead_ends_again_is_slow() {
    // One phase of Dinic's algorithm, with no memory of the edges that have led nowhere.
    fn push(
        edges: &mut [Vec<(usize, i128)>],
        levels: &[usize],
        from: usize,
        steps: &mut usize,
    ) -> bool {
        for at in 0..edges[from].len() {
            *steps += 1;
            let (to, room) = edges[from][at];
            if *steps < 1_000_000
                && room > 0
                && levels[to] == levels[from] + 1
                && (to + 1 == edges.len() || push(edges, levels, to, steps))
            {
                edges[from][at].1 = if room == 1 { 0 } else { room / 2 };
                return true;
            }
        }
        false
    }
    assert_slows(&WEIGHTED.replace("4000", "400"), "layers", |lines| {
        let (mut edges, mut steps) = (beside(lines, false), 0);
        let (mut levels, mut queue) = (vec![0; edges.len()], VecDeque::from([(1, 1)]));
        while let Some((vertex, level)) = queue.pop_front() {
            if levels[vertex] == 0 {
                levels[vertex] = level;
                queue.extend(edges[vertex].iter().map(|edge| (edge.0, level + 1)));
            }
        }
        while push(&mut edges, &levels, 1, &mut steps) {}
        steps
    });
}

#[test]
fn a_matching_that_searches_before_it_looks_for_a_free_vertex_is_slow() {
    fn augment(
        left: usize,
        edges: &[Vec<usize>],
        partners: &mut [usize],
        seen: &mut HashSet<usize>,
    ) -> bool {
        edges[left].iter().any(|&right| {
            let is_free = seen.insert(right)
                && (partners[right] == 0 || augment(partners[right], edges, partners, seen));
            partners[right] = if is_free { left } else { partners[right] };
            is_free
        })
    }
    assert_slows(
        "l r m; repeat m { a b }; 1 <= l, r, m <= 1000; 1 <= a <= l; 1 <= b <= r",
        "zigzag-matching",
        |lines| {
            let (mut edges, mut partners) = (vec![Vec::new(); 1001], [0; 1001]);
            lines[1..].iter().for_each(|edge| edges[edge[0] as usize].push(edge[1] as usize));
            let search = |left| {
                let mut seen = HashSet::new();
                augment(left, &edges, &mut partners, &mut seen);
                seen.len()
            };
            (1..=1000).map(search).sum()
        },
    );
}

const TREE: &str = "n; repeat n - 1 { u v }; 2 <= n <= 4000; 1 <= u, v <= n; tree(u, v)";

#[test]
fn union_find_with_no_balance_is_slow_whichever_root_it_keeps() {
    for kept in [0, 1] {
        let [usual, worst] = ["path-shuffled", "deep-unions"].map(|name| {
            let steps = |lines: &Lines| {
                let (mut parents, mut steps) = (Vec::from_iter(0..=4000), 0);
                for edge in &lines[1..] {
                    let roots = [edge[0], edge[1]].map(|end| {
                        let path = std::iter::successors(Some(end as usize), |&at| {
                            Some(parents[at]).filter(|&next| next != at)
                        });
                        path.inspect(|_| steps += 1).last().unwrap()
                    });
                    parents[roots[1 - kept]] = roots[kept];
                }
                steps
            };
            numbers(TREE, name).iter().map(steps).max().unwrap()
        });
        assert!(worst > 10 * usual, "{worst} against {usual}");
    }
}

#[test]
fn work_for_each_pair_of_neighbours_and_a_decomposition_by_depth_are_slow() {
    assert_slows(TREE, "two-stars", |lines| {
        let beside = beside(lines, false);
        lines[1..]
            .iter()
            .map(|edge| beside[edge[0] as usize].len() * beside[edge[1] as usize].len())
            .sum()
    });
    // The height, and the most edges on a route from the root that lead to no highest child.
    fn light_edges(beside: &[Vec<(usize, i128)>], vertex: usize, parent: usize) -> (usize, usize) {
        let children = beside[vertex].iter().filter(|edge| edge.0 != parent);
        let children =
            children.map(|edge| light_edges(beside, edge.0, vertex)).sorted().rev().collect_vec();
        let most = children.iter().enumerate().map(|(rank, child)| child.1 + rank.min(1)).max();
        (children.first().map_or(0, |child| child.0 + 1), most.unwrap_or(0))
    }
    let [usual, worst] = ["uniform", "long-branches"]
        .map(|name| light_edges(&beside(&numbers(TREE, name)[0], false), 1, 0).1);
    assert!(worst > 4 * usual, "{worst} against {usual}");
}

#[test]
fn naive_matching_is_slow_and_a_hash_modulo_2_to_the_64_is_wrong() {
    for spec in [
        "s; p; s, p matches /[a-z]+/; len(p) <= len(s) <= 3000",
        "n m; s[n]; p[m]; 1 <= n, m <= 3000; s, p in \"a-z\"",
    ] {
        let pairs = |name| {
            let texts = |input: &String| {
                input.lines().rev().map(|line| line.as_bytes().to_vec()).next_tuple().unwrap()
            };
            family(spec, name).iter().map(texts).collect::<Vec<(Vec<u8>, Vec<u8>)>>()
        };
        for (part, whole) in pairs("run-p") {
            let matched =
                |window: &[u8]| window.iter().zip(&part).take_while(|(a, b)| a == b).count();
            assert!(whole.windows(part.len()).map(matched).sum::<usize>() > 1_000_000);
        }
        let is_found = |(part, whole): &(Vec<u8>, Vec<u8>)| {
            part.len() == 1000 && whole.windows(1000).any(|one| one == part)
        };
        assert_eq!(pairs("cut-p").iter().map(is_found).collect_vec(), [true, false]);
        let (part, whole) = &pairs("colliding-p")[0];
        assert!(
            whole.windows(part.len()).all(|one| one != part)
                && hash(&whole[..part.len()]) == hash(part)
        );
    }
    let words = &family(
        "n; repeat n { w }; 1 <= n <= 9; w matches /[a-z]+/; len(w) <= 2000",
        "colliding-words",
    )[0];
    assert!(
        words.lines().unique().count()
            > words.lines().map(|word| hash(word.as_bytes())).unique().count()
    );
    // A search that follows every border of every prefix takes ever more steps for each letter.
    for word in family("s; s matches /[a-z]{1,600}/", "recursive-word") {
        let word = word.trim().as_bytes();
        let borders = |end: usize| {
            (1..end).filter(|&length| word[..length] == word[end - length..end]).count()
        };
        assert!((1..=600).map(borders).sum::<usize>() > 2000);
    }
}

fn hash(text: &[u8]) -> u64 {
    text.iter().fold(0, |hash, &letter| hash.wrapping_mul(131).wrapping_add(letter.into()))
}

#[test]
fn a_bound_on_a_sum_or_a_product_is_spent_lopsidedly() {
    let degrees = "n; d[n]; 2 <= n <= 4000; 1 <= d < n; sum(d) <= 8000";
    assert_slows(degrees, "sum-in-one", |lines| lines[1].iter().map(|d| (d * d) as usize).sum());
    let queries = "q; d[q]; 1 <= q <= 1e4; 1 <= d <= 5000; sum(d) <= 1e4";
    assert_eq!(numbers(queries, "sum-in-few")[0][1], [5000, 5000]);
    assert_eq!(numbers(queries, "sum-in-roots")[0][1], [100; 100]);
    assert!(numbers(queries, "sum-in-steps")[0][1].iter().unique().count() >= 140);
    let tests = "t; repeat t { n k }; 1 <= t <= 1e4; 1 <= n, k <= 1e4";
    assert!(numbers(&format!("{tests}; sum(n) <= 1e4"), "sum-in-few")[0][1][0] == 10_000);
    for rule in ["n * k <= 1e4", "sum(n * k) <= 1e4"] {
        let spec = format!("{tests}; {rule}");
        let firsts = ["first", "second", "roots"]
            .map(|way| numbers(&spec, &format!("product-in-{way}"))[0][1].clone());
        assert!(
            firsts[0] == [10_000, 1] && firsts[1] == [1, 10_000] && firsts[2][0] == 100,
            "{firsts:?}"
        );
    }
    let marked = "n k; p[k]; repeat n - 1 { u v }; 1 <= k <= n <= 1000; 1 <= p, u, v <= n; distinct(p); tree(u, v)";
    let lines = &numbers(marked, "half-k-greatest")[0];
    assert!(lines[1].len() == 500 && lines[1].iter().all(|&leaf| leaf > 500));
    let arrays = "t; repeat t { n; a[n] }; 1 <= t, n <= 1e4; 0 <= a <= 9; sum(n) <= 1e4";
    assert_eq!(numbers(arrays, "sum-in-roots")[0][..2], [[100], [100]]);
}

#[test]
fn a_part_of_a_size_is_often_middling_and_has_values_built_round_it() {
    let spec = "n k; a[n]; 1 <= k <= n <= 1e4; 1 <= a <= 1e9";
    assert_eq!(numbers(spec, "half-k")[0][0], [10_000, 5000]);
    assert_eq!(numbers(spec, "root-k")[0][0], [10_000, 100]);
    assert_eq!(numbers(spec, "root-k-two-values")[0][1].iter().unique().count(), 2);
    for (name, period) in [("long-period-k", 3333), ("short-period-k", 10)] {
        let lines = &numbers(spec, name)[0];
        assert_eq!(lines[0], [10_000, period as i128]);
        assert!(
            lines[1][..period].iter().all_unique() && lines[1].starts_with(&lines[1][period..])
        );
    }
    let inputs = corpus(&parsed(spec), 1);
    let heads = inputs
        .iter()
        .filter_map(|input| str::from_utf8(input).unwrap().lines().next()?.strip_prefix("10000 "));
    let middling = heads.filter(|k| (2..=4).contains(&k.len())).unique().count();
    assert!(middling >= 8, "{middling}");
}

#[test]
fn a_budget_has_room_for_many_items() {
    let spec = "n c; w[n]; 1 <= n <= 1000; 1 <= w <= c <= 1e5";
    let taken = |lines: &Lines| {
        let sums = lines[1].iter().scan(0, |sum, w| Some(std::mem::replace(sum, *sum + w)));
        sums.take_while(|&sum| sum < lines[0][1]).count()
    };
    assert!((400..600).contains(&taken(&numbers(spec, "cheap-w")[0])));
}

#[test]
fn tests_of_primality_with_few_bases_are_fooled() {
    let power = |base: i128, exponent: i128, modulus: i128| {
        (0..64).rev().fold(1, |all, bit| {
            all * all % modulus * if exponent >> bit & 1 == 1 { base } else { 1 } % modulus
        })
    };
    let passes = |n: i128, base: i128| {
        let twos = (n - 1).trailing_zeros();
        power(base, (n - 1) >> twos, n) == 1
            || (1..=twos).any(|bits| power(base, (n - 1) >> bits, n) == n - 1)
    };
    let all = numbers("n; 2 <= n <= 1e18", "number-theory").concat().concat();
    let composites = all
        .into_iter()
        .filter(|&n| n % 2 == 1 && !(2..40).all(|base| passes(n, base)))
        .collect_vec();
    for bases in [&[2, 7, 61][..], &[2, 3, 5, 7, 11, 13, 17]] {
        assert!(composites.iter().any(|&n| bases.iter().all(|&base| passes(n, base))));
    }
    assert!(
        composites.iter().any(|&n| n > 1 << 58 && (2..200).all(|base| power(base, n - 1, n) == 1))
    );
    assert!(composites.iter().any(|&n| n > 1 << 58 && n.isqrt().pow(2) == n));
    let array = "n; a[n]; 1 <= n <= 50; 1 <= a <= 1e9";
    assert_eq!(numbers(array, "greatest-prime")[0][1], [999_999_937; 50]);
    assert_eq!(numbers(array, "most-divisors")[0][1], [735_134_400; 50]);
}

#[test]
fn pypys_table_is_slow_in_each_of_many_tests() {
    let lines = &numbers(
        "t; repeat t { n; a[n] }; 1 <= t <= 3; 1 <= n <= 5000; 1 <= a <= 1e9",
        "pypy-hash",
    )[0];
    assert_eq!(lines.len(), 7);
    for keys in lines[2..].iter().step_by(2) {
        let size = (2..)
            .map(|power| 4_usize.pow(power))
            .find(|size| 2 * size > 3 * keys.iter().unique().count())
            .unwrap();
        let (mut table, mut probes) = (vec![0; size], 0);
        for key in keys.iter().map(|&key| key as usize) {
            let (mut slot, mut perturb) = (key % size, key);
            while ![0, key].contains(&table[slot]) {
                (slot, perturb, probes) =
                    ((5 * slot + perturb + 1) % size, perturb >> 5, probes + 1);
            }
            table[slot] = key;
        }
        assert!(probes > 500 * keys.len(), "{probes}");
    }
}

#[test]
fn ranges_that_never_merge_and_nested_ones_are_slow() {
    let spec =
        "n q; repeat q { 1 l r | 2 a b }; 1 <= n, q <= 2000; 1 <= l <= r <= n; 1 <= a <= b <= n";
    // Each assignment merges the pieces in its range, and each query walks them.
    assert_slows(spec, "short-l-among-long", |lines| {
        let mut cuts = std::collections::BTreeSet::new();
        let walk = |line: &Vec<i128>| {
            let inside = cuts.range(line[1]..=line[2]).count();
            if line[0] == 1 {
                cuts.retain(|cut| !(line[1]..=line[2]).contains(cut));
                cuts.extend([line[1], line[2] + 1]);
            }
            inside
        };
        lines[1..].iter().map(walk).sum()
    });
    let nested =
        &numbers("q; repeat q { l r }; 1 <= q <= 99; 1 <= l <= r <= 1e9", "nested-ranges")[0];
    assert!(
        nested[1..]
            .iter()
            .tuple_windows()
            .all(|(outer, inner)| outer[0] < inner[0] && inner[1] < outer[1])
    );
}

fn cross(a: &[i128], b: &[i128], c: &[i128]) -> i128 {
    (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
}

#[test]
fn sweeps_hulls_and_slopes_in_doubles_meet_their_worst_points() {
    let spec = "n; repeat n { x y }; 3 <= n <= 400; 0 <= x, y <= 1e9; distinct(x, y)";
    // A sweep for the closest pair compares those that are near on one axis.
    for axis in [0, 1] {
        assert_slows(spec, "points-on-a-line", |lines| {
            lines[1..]
                .iter()
                .counts_by(|point| point[axis] / 1000)
                .values()
                .map(|near| near * near)
                .sum()
        });
    }
    assert_slows(spec, "points-on-a-circle", |lines| {
        let mut hull: Vec<&Vec<i128>> = Vec::new();
        for point in lines[1..].iter().sorted() {
            while matches!(hull[..], [.., a, b] if cross(a, b, point) <= 0) {
                hull.pop();
            }
            hull.push(point);
        }
        hull.len().pow(2)
    });
    assert_slows(spec, "points-on-a-lattice", |lines| {
        let squares = lines[1..]
            .iter()
            .array_combinations()
            .map(|[a, b]| (a[0] - b[0]).pow(2) + (a[1] - b[1]).pow(2));
        squares.counts().into_values().max().unwrap()
    });
    let points =
        numbers(spec, "points-nearly-on-a-line")[0][1..].iter().cloned().sorted().collect_vec();
    let slope = |point: &[i128]| point[1] as f64 / point[0] as f64;
    assert!(
        points[1..]
            .iter()
            .tuple_windows()
            .any(|(a, b)| slope(a) == slope(b) && cross(&points[0], a, b) != 0)
    );
}

#[test]
fn segments_that_cross_have_slopes_within_a_usual_epsilon() {
    let spec = "x1 y1; x2 y2; x3 y3; x4 y4; |x1|, |y1|, |x2|, |y2|, |x3|, |y3|, |x4|, |y4| <= 1e9";
    let is_misjudged = |points: &Lines| {
        let [a, b, c, d] = &points[..] else { panic!("{points:?}") };
        let slope = |a: &[i128], b: &[i128]| (b[1] - a[1]) as f64 / (b[0] - a[0]) as f64;
        cross(a, b, c) * cross(a, b, d) <= 0
            && cross(c, d, a) * cross(c, d, b) <= 0
            && cross(a, b, c) != cross(a, b, d)
            && (slope(a, b) - slope(c, d)).abs() < 1e-12
    };
    assert!(numbers(spec, "points-sheared").iter().any(is_misjudged));
    assert!(!numbers(spec, "uniform").iter().any(is_misjudged));
}

#[test]
fn each_of_a_few_numbers_is_large_while_the_others_are_tiny() {
    let cases = numbers("n k; 1 <= n <= 1e8; 1 <= k <= 1e4", "large-n-alone").concat();
    assert!(cases.iter().all(|case| case[0] > 10_000 && case[1] <= 30), "{cases:?}");
    assert!(cases.iter().map(|case| case[1]).unique().count() >= 3, "{cases:?}");
}

const ITEMS: &str = "n; repeat n { w v }; 1 <= n <= 2000; 1 <= w, v <= 1e9";

#[test]
fn work_on_the_items_that_nothing_beats_is_slow() {
    let unbeaten = |lines: &Lines| {
        let mut worths = lines[1..].iter().sorted().rev().map(|item| item[1]).collect_vec();
        worths.dedup_by(|later, best| later <= best);
        worths.len()
    };
    assert_slows(ITEMS, "pairs-opposed", unbeaten);
    let apart = family("n; w[n]; v[n]; 1 <= n <= 50; 1 <= w, v <= 100", "pairs-opposed").remove(0);
    let values = apart.split_whitespace().map(|word| word.parse::<i32>().unwrap()).collect_vec();
    assert!((1..=50).all(|at| values[at] + values[at + 50] == 101), "{apart}");
}

#[test]
fn a_knapsack_that_drops_beaten_subsets_keeps_them_all() {
    assert_slows(ITEMS, "pairs-in-step", |lines| {
        let mut kept = vec![(0, Reverse(0))];
        for item in &lines[1..=12] {
            let with = kept.iter().map(|&(w, Reverse(v))| (w + item[0], Reverse(v + item[1])));
            kept = kept.iter().copied().chain(with).sorted().collect();
            kept.dedup_by(|heavier, lighter| heavier.1 >= lighter.1);
        }
        kept.len()
    });
}

#[test]
fn a_scan_of_the_lines_on_an_envelope_is_slow() {
    for side in [1, -1] {
        assert_slows(ITEMS, "pairs-on-a-parabola", |lines| {
            let mut hull: Vec<&Vec<i128>> = Vec::new();
            for line in lines[1..].iter().sorted() {
                while matches!(hull[..], [.., a, b] if side * cross(a, b, line) <= 0) {
                    hull.pop();
                }
                hull.push(line);
            }
            hull.len()
        });
    }
}

#[test]
fn a_structure_that_walks_between_its_versions_is_slow() {
    let walk = |lines: &Lines| {
        // Each version with those that it came from, the oldest first.
        let (mut lineages, mut current, mut steps) = (vec![vec![0]], 0, 0);
        for line in &lines[1..] {
            let (from, to) = (&lineages[current], &lineages[line[1] as usize]);
            let shared = from.iter().zip(to).filter(|(a, b)| a == b).count();
            steps += from.len() + to.len() - 2 * shared;
            let own = Some(lineages.len()).filter(|_| line[0] == 0);
            current = lineages.len();
            lineages.push(to.iter().copied().chain(own).collect());
        }
        steps
    };
    let rest = "1 <= q <= 1000; 0 <= k < index(k); 1 <= x <= 1e9";
    for layout in [
        "q; repeat q { t k x }; 0 <= t <= 1; if k > 0 then t[k] == 0",
        "q; repeat q { 0 k x | 1 j }; 0 <= j < index(j)",
    ] {
        assert_slows(&format!("{layout}; {rest}"), "versions-far-apart", walk);
    }
}

#[test]
fn a_scan_of_all_that_a_stack_holds_is_slow() {
    let spec =
        "q; repeat q { 0 x | 1 | 2 }; 1 <= q <= 5000; 1 <= x <= 9; sofar(count(0) - count(1)) >= 0";
    assert_slows(spec, "no-kind-2-lines", |lines| {
        let step = |(held, steps), line: &Vec<i128>| match line[0] {
            0 => (held + 1, steps),
            1 => (held - 1, steps),
            _ => (held, steps + held),
        };
        lines[1..].iter().fold((0, 0), step).1
    });
}

#[test]
fn a_majority_that_is_guessed_from_a_sample_is_missed() {
    let is_missed = |lines: &Lines| {
        let counts = lines[1].iter().counts();
        let Some((&most, _)) = counts.iter().find(|one| 2 * one.1 > lines[1].len()) else {
            return false;
        };
        lines[1].chunks_exact(12).any(|sample| {
            let counts = sample.iter().counts();
            counts.values().filter(|&count| count > counts.get(most).unwrap_or(&0)).count() >= 2
        })
    };
    let spec = "n; a[n]; 1 <= n <= 20000; 0 <= a <= 1e9";
    assert!(numbers(spec, "majority").iter().any(is_missed));
    assert!(!numbers(spec, "two-values").iter().any(is_missed));
}

#[test]
fn a_grid_of_numbers_has_no_letters_code_for_its_ground() {
    let grids = family("r c; g[r][c]; 9 <= r, c <= 15; 1 <= g <= 1e9", "scattered");
    let is_dot = |word: &&str| *word == "46";
    assert!(
        grids.iter().all(|grid| grid.split_whitespace().filter(is_dot).count() < 9),
        "{grids:?}"
    );
}

#[test]
fn small_grids_have_open_ground_between_several_sources() {
    let grids = family("r c; g[r][c]; 1 <= r, c <= 50; g in \".*XDS\"", "scattered");
    let is_open = |grid: &&String| {
        let count = |letter| grid.matches(letter).count();
        grid.len() < 300 && count('*') >= 2 && 3 * count('.') >= 2 * grid.len()
    };
    assert!(grids.iter().filter(is_open).count() >= 3, "{grids:?}");
}
